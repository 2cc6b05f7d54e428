"""Every command. This table drives dispatch and `help`, and a test holds the manual to it."""

from collections.abc import Callable
from dataclasses import dataclass
from difflib import get_close_matches
from functools import partial
from typing import Literal

from sqlite_utils import Database

from bot.commands import (
    admin,
    calls,
    charts,
    corrections,
    cup_entry,
    cups,
    explaining,
    games,
    guests,
    ladders,
    players,
    preferences,
    reports,
    standings,
)
from bot.context import Context
from bot.parsing.arguments import undecorated
from bot.parsing.languages import COMMAND_WORDS
from bot.parsing.markup import readable
from bot.parsing.questions import is_a_sentence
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
    always_teaches: bool = False  # any refusal shows the example
    if_refused: str = "Nothing was changed."

    @property
    def writes(self) -> bool:
        return self.access != "look"

    @property
    def example(self) -> str:
        return f"{self.name} {self.arguments}".strip()


def _help(db: Database, context: Context, text: str) -> Reply:
    if not text:
        return wording.in_short(context)
    groups = {
        title: [(c.example, c.purpose) for c in commands] for title, commands in _GROUPS.items()
    }
    return wording.manual(groups, context)


def _unknown(db: Database, context: Context, text: str) -> Reply:
    typed = undecorated(readable(text, context.directory))
    words = [*(command.name for group in _GROUPS.values() for command in group), *COMMAND_WORDS]
    first = typed.lower().partition(" ")[0]
    longer = [word for word in words if word.startswith(f"{first} ")]
    near = longer or get_close_matches(first, words, n=1, cutoff=0.65)
    if "?" in typed or is_a_sentence(typed) or len(typed.split()) > 3:
        return wording.unanswerable(context)
    return wording.unknown_command(
        typed, COMMAND_WORDS.get(near[0], near[0]) if near else None, context
    )


def _edited(db: Database, context: Context, _: str) -> Reply:
    raise Refusal(
        "I don't act on an edited message, as it may have counted already. Send a new one.",
        instead="edit 12 @a vs @b 10-8",
    )


_GROUPS = {
    "Playing": [
        Command("play", calls.play, "1v1 at 14:30 @a", "who's in? Each part is optional", "change"),
        Command("leave", calls.leave, "", "give up your seat", "change"),
        Command("start", calls.start, "", "don't wait for a full table", "change"),
        Command("game shuffle", games.shuffle, "", "the next split", "change"),
        Command("game cancel", games.cancel, "", "call it off", "change"),
        Command("rematch", games.rematch, "", "the same sides again", "change"),
        Command("rotate", games.rotate, "", "new partners", "change"),
        Command("stay", calls.winners_stay, "", "the winners take on the next two", "change"),
    ],
    "Cups": [
        Command("cup", cups.show, "", "the standing, and your next games"),
        Command(
            "cup new", cup_entry.new, "NAME league singles", "or `knockout`, `pairs`", "change"
        ),
        Command("cup join", cup_entry.join, "with @b", "a partner only for `pairs`", "change"),
        Command("cup leave", cup_entry.leave, "", "before the draw", "change"),
        Command("cup play", cups.play, "@b", "your game against them", "change"),
        Command("cup count", cups.count, "12", "a friendly that should count", "change"),
        Command("cup chart", cups.chart, "", "the picture"),
        Command("cups", cups.every, "", "past cups and their winners"),
    ],
    "For a cup's organiser": [
        Command("cup add", cup_entry.add, "@a", "others, and guests", "change"),
        Command("cup remove", cup_entry.remove, "@a", "before the draw", "change"),
        Command("cup start", cup_entry.start, "", "make the draw", "change"),
        Command("cup walkover", cups.walkover, "@a", "they give up their next game", "change"),
        Command("cup swap", cups.swap, "@out @in", "a substitute", "change"),
        Command("cup cancel", cups.cancel, "", "end it", "change"),
    ],
    "The ladder": [
        Command("board", standings.board, "", "the top 15 and you; add `all` for everyone"),
        Command("king", standings.king, "june", "a month's race"),
        Command("kings", standings.kings, "", "every past king"),
        Command("week", standings.week, "", "the week in brief, and who is idle"),
        Command("history", standings.history, "@a june", "find any match"),
        Command("year", standings.year, "", "the year in review"),
        Command("chart", charts.chart, "@a @b 2026", "ratings over time, or `king`"),
    ],
    "Players": [
        Command("stats", players.stats, "@a", "form, streaks, eggs, nemesis"),
        Command("h2h", players.head_to_head, "@a @b", "head to head; pairs too"),
        Command("pairs", standings.pairs, "", "the best partnerships"),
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
        Command("undo", corrections.undo, "12", "alone, your last report", "change"),
        Command("restore", corrections.restore, "12", "bring a match back", "change"),
        Command("edit", corrections.edit, "12 @a vs @b 10-8", "or just a score or date", "change"),
    ],
    "More": [
        Command("mute", partial(preferences.mute, muted=True), "", "no idle mentions", "change"),
        Command("unmute", partial(preferences.mute, muted=False), "", "mention me", "change"),
        Command("away", preferences.away, "until friday", "no mentions meanwhile", "change"),
        Command("retire", preferences.retire, "", "leave the board until you play", "change"),
        Command("back", preferences.back, "", "end either of those", "change"),
        Command("export", admin.export, "", "every match as CSV", shareable=False),
        Command("ladder", ladders.list_ladders, "", "the ladders"),
        Command("help", _help, "all", "this list"),
    ],
    "For admins": [
        Command("rules set", admin.set_rules, "k=24", "from now on", "admin"),
        Command("ladder new", ladders.new, "NAME", "in this channel", "admin"),
        Command("ladder move", ladders.move, "NAME", "to this channel", "admin"),
        Command("ladder rename", ladders.rename, "OLD NEW", "rename a ladder", "admin"),
        Command("ladder close", ladders.close, "NAME", "stop its posts, keep its data", "admin"),
        Command("link", guests.link, "guest:Sam @a", "alone, lists the guests", "admin"),
        Command("unlink", guests.unlink, "guest:Sam", "take a link back", "admin"),
    ],
}

REPORT = Command(
    "match",
    reports.report,
    "@a @b vs @c @d 10-7",
    access="change",
    always_teaches=True,
    if_refused="Nothing was recorded.",
)
EDITED = Command("", _edited, shareable=False)
UNKNOWN = Command("", _unknown, shareable=False)
# These are for buttons, and for words that only need a pointer.
UNLISTED = [
    Command("confirm", reports.confirm, access="change", if_refused="Nothing was recorded."),
    Command("decline", reports.decline, access="change"),
    Command("form", reports.form, shareable=False),
    Command("game join", calls.join, access="change"),
    Command("game score", games.score, access="change", if_refused="Nothing was recorded."),
    Command("game form", games.form, shareable=False),
    Command("cup reinstate", cups.reinstate, access="change"),
    Command("cup help", lambda db, context, _: _help(db, context, "all")),
    Command("home", standings.home, shareable=False),
    Command("link choose", guests.choose, shareable=False),
    Command("help join", lambda _, context, __: wording.how_to_join(context)),
    Command("thanks", lambda *_: wording.thanked(), shareable=False),
    Command("remove", corrections.remove, shareable=False),
]
COMMANDS = {
    command.name: command for group in (*_GROUPS.values(), [REPORT], UNLISTED) for command in group
}
# Alone, these words look rather than change.
BARE = {"match": COMMANDS["form"], "link": Command("link", guests.offer, shareable=False)}
