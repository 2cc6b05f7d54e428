from bot.base.command import Command, Topic
from bot.play import calls, leaving, lineups, turns

_PLAY = {
    "": "who's in?",
    "with @b": "as partners",
    "1v1 in 10 min": "or `at 14:30`",
    "@a @b vs @c @d": "these sides",
}
_SAYINGS = {
    "play [WHEN]": """find players for a game | anyone up for a game! |
        is anyone up for a game! | anyone for foosball! | anyone want to play! |
        who wants to play! | who's up for a game! | who's in! | wanna play | let's play |
        I want to play | foosball anyone | foos | foosball | anybody fancy a quick game! |
        looking for a game | need players | we need a fourth | start a game | game at 14:30 |
        play in 10 min | book the table at 12:00 | need 2 more for doubles |
        er der nogen der er frisk på et spil! | nogen frisk på en kamp! | hvem vil spille! |
        skal vi spille | up for a match | find me some people to play | gather players |
        ping people for a game | I'm bored, who wants to play | table time |
        anyone free for a game | get a game going | looking for 3 more | organise a 2v2 |
        nogen der vil spille | nogen til bordfodbold""",
    "play 1v1 [WHEN]": """find an opponent | anyone for singles | quick 1v1 |
        find me an opponent | one on one""",
    "challenge WHO [WHEN]": """challenge someone | I want to play @a | ask @a for a game |
        play against @a | invite @a to a match | rematch with @a | jeg vil spille mod @a |
        does @a want to play | tell @a to come and play | 1v1 @a""",
    "game join": """take a seat | I'm in! | I am in! | count me in! | me too! | join |
        I'll play | add me to the queue | put me in the queue | I got next | jeg er med! |
        jeg er på! | sæt mig i kø | dibs on the table | I'll join |
        count me in for the next one | we're next | queue me up | sign me up for the next game |
        get in line | I'm up for it""",
    "leave": """give up your seat | I'm out! | I am out! | count me out! | can't make it |
        take me out of the queue | take me out of the line | remove me from the queue |
        drop out | jeg er ude! | jeg springer fra! | take me off the list | I have to go |
        skip me | leave the queue | cancel my spot | I can't play after all""",
    "queue": """whose turn it is | is the table free | is the table busy | is anyone playing |
        who's playing right now | who's next | who is waiting | how long is the queue |
        when is it my turn | show the line | er bordet ledigt | hvem spiller nu | hvem venter |
        anyone at the table | how many are ahead of me | is it occupied | how long is the wait |
        can we use the table | hvor lang er køen""",
    "start": "play with those who are in | start with three | begin without a fourth",
    "game shuffle": "other sides | shuffle the teams | mix up the sides",
    "game cancel": """call your game off | cancel the game | call off the game |
        we're not playing after all | aflys kampen""",
    "rematch": "the same sides again | rematch | again | one more | run it back | revenge",
    "rotate": "new partners | switch partners | swap teams",
    "stay": "the winners stay on | winner stays",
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
    _SAYINGS,
)
