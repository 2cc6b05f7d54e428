"""Every command. This table drives dispatch and `help`, and a test holds the manual to it."""

from collections.abc import Callable
from dataclasses import dataclass
from difflib import get_close_matches
from functools import partial
from typing import Literal

from sqlite_utils import Database

from bot.commands import admin, explaining, matches, players, preferences, standings
from bot.context import Context
from bot.parsing.arguments import undecorated
from bot.parsing.markup import readable
from bot.refusal import Refusal
from bot.replies import help as wording
from bot.replies.model import Reply, Result


@dataclass(frozen=True)
class Command:
    name: str
    run: Callable[[Database, Context, str], Result]
    arguments: str = ""  # an example, for `help`
    purpose: str = ""  # for `help`
    access: Literal["look", "change", "admin"] = "look"
    shareable: bool = True
    example: str = ""  # to try after a refusal that has nothing better
    if_refused: str = "Nothing was changed."

    @property
    def writes(self) -> bool:
        return self.access != "look"


def _help(db: Database, context: Context, _: str) -> Reply:
    groups = {
        title: [(f"{c.name} {c.arguments}".strip(), c.purpose) for c in commands]
        for title, commands in _GROUPS.items()
    }
    return wording.manual(groups, context)


def _unknown(db: Database, context: Context, text: str) -> Reply:
    typed = undecorated(readable(text, context.directory))
    words = [*(command.name for group in _GROUPS.values() for command in group), *ALIASES]
    near = get_close_matches(typed.lower().partition(" ")[0], words, n=1, cutoff=0.65)
    return wording.unknown_command(typed, ALIASES.get(near[0], near[0]) if near else None, context)


def _edited(db: Database, context: Context, _: str) -> Reply:
    raise Refusal(
        "I don't act on an edited message, as it may have counted already. Send a new one.",
        instead="edit 12 @a vs @b 10-8",
    )


_GROUPS = {
    "The ladder": [
        Command("board", standings.board, "", "the top 15 and you; add `all` for everyone"),
        Command("king", standings.king, "june", "a month's race"),
        Command("kings", standings.kings, "", "every past king"),
        Command("week", standings.week, "", "who is idle, and the week in brief"),
        Command("history", standings.history, "@a", "the latest matches"),
        Command("chart", players.chart, "@a @b", "ratings over time, or `king`"),
    ],
    "Players": [
        Command("stats", players.stats, "@a", "form, streaks, eggs, nemesis"),
        Command("h2h", players.head_to_head, "@a @b", "head to head"),
        Command("odds", players.odds, "@a @b vs @c @d", "the points at stake"),
        Command("teams", players.teams, "@a @b @c @d", "the fairest line-ups"),
    ],
    "The points": [
        Command("formula", explaining.formula, "", "how ratings work"),
        Command("why", explaining.why, "12", "one match's arithmetic"),
        Command("elo", explaining.elo, "1200 1400 win", "the classic calculator"),
        Command("rules", explaining.rules, "", "every rule over time"),
    ],
    "Corrections": [
        Command("undo", matches.undo, "12", "alone, your last report", "change"),
        Command("restore", matches.restore, "12", "bring a match back", "change"),
        Command("edit", matches.edit, "12 @a vs @b 10-8", "or just a score or date", "change"),
    ],
    "More": [
        Command("mute", partial(preferences.mute, muted=True), "", "no idle mentions", "change"),
        Command("unmute", partial(preferences.mute, muted=False), "", "mention me", "change"),
        Command("export", admin.export, "", "every match as CSV", shareable=False),
        Command("ladder", admin.list_ladders, "", "the ladders"),
        Command("help", _help, "", "this list"),
    ],
    "For admins": [
        Command("rules set", admin.set_rules, "k=24", "from now on", "admin"),
        Command("ladder new", admin.new_ladder, "NAME", "in this channel", "admin"),
        Command("link", admin.link, "guest:Sam @a", "alone, lists the guests", "admin"),
    ],
}

REPORT = Command(
    "match",
    matches.report,
    access="change",
    example="match @a @b vs @c @d 10-7",
    if_refused="Nothing was recorded.",
)
CONFIRM = Command("confirm", matches.confirm, access="change")
DECLINE = Command("no", matches.decline, shareable=False)
FORM = Command("form", matches.form, shareable=False)
HOME = Command("home", standings.home, shareable=False)
GUESTS = Command("link", admin.guests, shareable=False)
EDITED = Command("", _edited, shareable=False)
UNKNOWN = Command("", _unknown, shareable=False)

COMMANDS = {
    command.name: command
    for group in (*_GROUPS.values(), (REPORT, CONFIRM, FORM, HOME))
    for command in group
}
ALIASES = {
    **dict.fromkeys(("leaderboard", "ranking", "rankings", "standings"), "board"),
    "ladders": "ladder",
    "report": "match",
    "yes": "confirm",
}
