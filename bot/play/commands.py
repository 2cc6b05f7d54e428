from bot.base.command import Command, Topic
from bot.play import calls, lineups

_PLAY = {
    "": "who's in?",
    "1v1 @b": "invite someone",
    "at 14:30": "for later",
    "@a @b vs @c @d": "these sides",
}
PLAY = Topic(
    "play",
    "Playing",
    [
        Command("play", calls.play, _PLAY, "change"),
        Command("leave", calls.leave, {"": "give up your seat"}, "change"),
        Command("start", calls.start, {"": "play with those who are in"}, "change"),
        Command("game shuffle", lineups.shuffle, {"": "other sides"}, "change"),
        Command("game cancel", lineups.cancel, {"": "call it off"}, "change"),
        Command("rematch", lineups.rematch, {"": "the same sides again"}, "change"),
        Command("rotate", lineups.rotate, {"": "new partners"}, "change"),
        Command("stay", calls.winners_stay, {"": "the winners stay on"}, "change"),
        Command("game join", calls.join, access="change"),
    ],
)
