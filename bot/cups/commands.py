from bot.base.command import Command, Topic
from bot.cups import counting, ending, messages, running, series, sign_up

_NEW = {
    "NAME": "a knockout of drawn pairs; or add `league`, `singles`, `pairs`",
    "NAME league": "everyone meets everyone",
    "NAME singles": "one against one",
    "NAME pairs": "choose your own partner",
}
_EXTEND = {"12": "play on as a best of three, or tap *Best of 3* on its card"}
_COUNT = {"12": "it was a cup game; `13..14` adds the rest of a best of three"}
_SAYINGS = {
    "cup": """the standing, and your next games | show the bracket |
        how is the tournament going | tournament standings | who do I play next in the cup |
        when is my next tournament match | is there a tournament on | who is in the final |
        hvordan går turneringen | tournament status | who's left in the tournament |
        cup schedule | who am I facing next round | vis turneringen""",
    "cup new [NAME]": """open a sign-up for a cup | start a tournament | create a tournament |
        let's have a cup | set up a knockout | organise a competition |
        make a new tournament called | run a doubles championship | can we do a bracket |
        lav en turnering | start en turnering | let's do a tournament | host a summer cup |
        start a knockout with all of us | plan a tourney | opret en turnering""",
    "cup new [NAME] singles": """open a cup for singles | create a singles tournament |
        set up a 1v1 knockout""",
    "cup new [NAME] league": """open a league | start a round robin |
        make a league where everyone plays everyone""",
    "cup join [WHO]": """enter the cup | sign me up for the tournament | join the tournament |
        add me to the cup | register me and @a for the tournament | tilmeld mig turneringen |
        I want to be in the tournament | enter me in the tourney""",
    "cup leave": """leave the cup | take me out of the tournament |
        withdraw from the tournament | meld mig fra turneringen | drop me from the cup""",
    "cups": "past cups and their winners | who won the last tournament | list the tournaments",
}
CUPS = Topic(
    "cups",
    "Cups",
    [
        Command("cup", running.show, {"": "the standing, and your next games"}),
        Command("cup new", sign_up.new, _NEW, "change"),
        Command("cup join", sign_up.join, {"": "enter", "with @b": "as a pair"}, "change"),
        Command("cup leave", sign_up.leave, {"": "or withdraw, once it has started"}, "change"),
        Command("cup play", running.play, {"@b": "your game against them"}, "change"),
        Command("cup extend", series.extend, _EXTEND, "change"),
        Command("cup shorten", series.shorten, access="change"),
        Command("cup count", counting.count, _COUNT, "change"),
        Command("cup uncount", counting.uncount, {"12": "it was not one"}, "change"),
        Command("cup chart", running.chart, {"": "the picture"}),
        Command("cups", messages.every, {"": "past cups and their winners"}),
    ],
    _SAYINGS,
)
_ORGANISERS_SAYINGS = {
    "cup add WHO": "enter someone in the cup | add @a to the tournament | sign @a up for the cup",
    "cup start": "make the draw | draw the bracket | close the sign-up | kick off the tournament",
    "cup remind": "ping those with games due | remind people to play their tournament games",
    "cup finish": "rank a league as it stands | end the tournament",
    "cup cancel": "call the cup off | cancel the tournament | delete the cup",
}
ORGANISING = Topic(
    "organising",
    "Running a cup",
    [
        Command("cup add", sign_up.add, {"@a": "others, even late"}, "change"),
        Command("cup remove", sign_up.remove, {"@a": "before it starts"}, "change"),
        Command("cup kind", sign_up.change_kind, {"league singles": "until the draw"}, "change"),
        Command("cup start", sign_up.start, {"": "make the draw"}, "change"),
        Command("cup walkover", ending.walkover, {"@a": "they give up one game"}, "change"),
        Command("cup withdraw", ending.withdraw, {"@a": "they give up the rest"}, "change"),
        Command("cup remind", running.remind, {"": "ping those with games due"}, "change"),
        Command("cup finish", ending.finish, {"": "rank a league as it stands"}, "change"),
        Command("cup reopen", ending.reopen, {"": "undo finish or cancel"}, "change"),
        Command("cup swap", running.swap, {"@out @in": "a substitute"}, "change"),
        Command("cup rename", sign_up.rename, {"OLD to NEW": "rename it"}, "change"),
        Command("cup cancel", ending.cancel, {"": "call it off"}, "change"),
        Command("cup reinstate", ending.reinstate, access="change"),
    ],
    _ORGANISERS_SAYINGS,
)
