"""Every command. This table drives dispatch and `help`, and a test holds the manual to it."""

from collections.abc import Callable
from dataclasses import dataclass
from difflib import get_close_matches
from functools import partial
from typing import Literal

from sqlite_utils import Database

from bot.admin import export, guests, ladders, preferences, rules
from bot.app import help
from bot.app.plain_questions import is_a_sentence
from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.base.reply import Reply, Response
from bot.cups import running, sign_up
from bot.ladder import (
    board,
    calculator,
    charts,
    formula,
    history,
    home,
    kings,
    odds,
    players,
    weekly_post,
    why,
    year_review,
)
from bot.matches import corrections, reports
from bot.parsing.arguments import undecorated
from bot.parsing.languages import COMMAND_WORDS
from bot.parsing.markup import readable
from bot.play import calls, lineups


@dataclass(frozen=True)
class Command:
    name: str
    run: Callable[[Database, Context, str], Response]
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
        return help.in_short(context)
    groups = {
        title: [(c.example, c.purpose) for c in commands] for title, commands in _GROUPS.items()
    }
    return help.manual(groups, context)


def _unknown(db: Database, context: Context, text: str) -> Reply:
    typed = undecorated(readable(text, context.directory))
    words = [*(command.name for group in _GROUPS.values() for command in group), *COMMAND_WORDS]
    first = typed.lower().partition(" ")[0]
    longer = [word for word in words if word.startswith(f"{first} ")]
    near = longer or get_close_matches(first, words, n=1, cutoff=0.65)
    if "?" in typed or is_a_sentence(typed) or len(typed.split()) > 3:
        return help.unanswerable(context)
    return help.unknown_command(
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
        Command("game shuffle", lineups.shuffle, "", "the next split", "change"),
        Command("game cancel", lineups.cancel, "", "call it off", "change"),
        Command("rematch", lineups.rematch, "", "the same sides again", "change"),
        Command("rotate", lineups.rotate, "", "new partners", "change"),
        Command("stay", calls.winners_stay, "", "the winners take on the next two", "change"),
    ],
    "Cups": [
        Command("cup", running.show, "", "the standing, and your next games"),
        Command("cup new", sign_up.new, "NAME league singles", "or `knockout`, `pairs`", "change"),
        Command("cup join", sign_up.join, "with @b", "a partner only for `pairs`", "change"),
        Command("cup leave", sign_up.leave, "", "before the draw", "change"),
        Command("cup play", running.play, "@b", "your game against them", "change"),
        Command(
            "cup count", corrections.count_for_cup, "12", "a friendly that should count", "change"
        ),
        Command("cup chart", running.chart, "", "the picture"),
        Command("cups", running.every, "", "past cups and their winners"),
    ],
    "For a cup's organiser": [
        Command("cup add", sign_up.add, "@a", "others, and guests", "change"),
        Command("cup remove", sign_up.remove, "@a", "before the draw", "change"),
        Command("cup start", sign_up.start, "", "make the draw", "change"),
        Command("cup walkover", running.walkover, "@a", "they give up their next game", "change"),
        Command("cup swap", running.swap, "@out @in", "a substitute", "change"),
        Command("cup cancel", running.cancel, "", "end it", "change"),
    ],
    "The ladder": [
        Command("board", board.board, "", "the top 15 and you; add `all` for everyone"),
        Command("king", kings.king, "june", "a month's race"),
        Command("kings", kings.past_kings, "", "every past king"),
        Command("week", weekly_post.week, "", "the week in brief, and who is idle"),
        Command("history", history.history, "@a june", "find any match"),
        Command("year", year_review.year, "", "the year in review"),
        Command("chart", charts.chart, "@a @b 2026", "ratings over time, or `king`"),
    ],
    "Players": [
        Command("stats", players.stats, "@a", "form, streaks, eggs, nemesis"),
        Command("h2h", players.head_to_head, "@a @b", "head to head; pairs too"),
        Command("pairs", players.pairs, "", "the best partnerships"),
        Command("odds", odds.odds, "@a @b vs @c @d", "the points at stake"),
        Command("teams", odds.teams, "@a @b @c @d", "the fairest line-ups"),
    ],
    "The points": [
        Command("formula", formula.formula, "", "how ratings work"),
        Command("why", why.why, "12", "one match's arithmetic"),
        Command("elo", calculator.elo, "1200 1400 win", "the classic calculator"),
        Command("rules", formula.list_rules, "", "every rule over time"),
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
        Command("export", export.export, "", "every match as CSV", shareable=False),
        Command("ladder", ladders.list_ladders, "", "the ladders"),
        Command("help", _help, "all", "this list"),
    ],
    "For admins": [
        Command("rules set", rules.set_rules, "k=24", "from now on", "admin"),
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
    Command("game score", reports.score, access="change", if_refused="Nothing was recorded."),
    Command("game form", reports.game_form, shareable=False),
    Command("cup reinstate", running.reinstate, access="change"),
    Command("cup help", lambda db, context, _: _help(db, context, "all")),
    Command("home", home.home, shareable=False),
    Command("link choose", guests.choose, shareable=False),
    Command("help join", lambda _, context, __: help.how_to_join(context)),
    Command("thanks", lambda *_: help.thanked(), shareable=False),
    Command("remove", corrections.remove, shareable=False),
]
COMMANDS = {
    command.name: command for group in (*_GROUPS.values(), [REPORT], UNLISTED) for command in group
}
# Alone, these words look rather than change.
WITHOUT_ARGUMENTS = {
    "match": COMMANDS["form"],
    "link": Command("link", guests.offer, shareable=False),
}
