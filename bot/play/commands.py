from bot.base.command import Command, Topic
from bot.play import calls, leaving, lineups, turns

_PLAY = {
    "": "who's in?",
    "with @b": "as partners",
    "1v1 in 10 min": "or `at 14:30`",
    "@a @b vs @c @d": "these sides",
}
PLAY = Topic(
    "play",
    "Playing",
    [
        Command("play", calls.play, _PLAY, "change"),
        Command("challenge", calls.challenge, {"@b": "a 1v1"}, "change"),
        Command("queue", turns.show_queue, {"": "whose turn it is"}),
        Command("leave", leaving.leave, {"": "give up your seat", "@a": "a no-show's"}, "change"),
        Command("start", calls.start, {"": "play with those who are in"}, "change"),
        Command("game shuffle", lineups.shuffle, {"": "other sides"}, "change"),
        Command("game cancel", lineups.cancel, {"": "call it off"}, "change"),
        Command("rematch", lineups.rematch, {"": "the same sides again"}, "change"),
        Command("rotate", lineups.rotate, {"": "new partners"}, "change"),
        Command("stay", calls.winners_stay, {"": "the winners stay on"}, "change"),
        Command("game decline", leaving.decline, access="change"),
        Command("game join", calls.join, access="change"),
    ],
)
