"""Lists of matches."""

import re
from collections.abc import Sequence
from itertools import groupby

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.base.reply import Button, Note, Reply, say
from bot.parsing.periods import read_players_and_period
from bot.replies import text
from bot.replies.text import name
from rating.entry import Entry
from rating.match import Player
from rating.service import match_log
from rating.stats import result_letter
from rating.store import matches

_DOTS = {"W": "🟢", "D": "⚪", "L": "🔴"}
_PAGE = 10
_CURSOR = re.compile(r" ?\bbefore #?(\d{1,9})$")


def history(db: Database, context: Context, words: str) -> Reply:
    ladder = context.ladder
    cursor = _CURSOR.search(words)
    before = match_log.find(db, ladder, [int(cursor[1])])[0] if cursor else None
    words = _CURSOR.sub("", words)
    named, period = read_players_and_period(words, context)
    if len(named) > 2:
        raise Refusal("I can show the matches of one player, or two.")
    found = matches.latest(
        db,
        ladder,
        _PAGE + 1,
        *named,
        span=context.span_of(period),
        before=before,
    )
    page = found[:_PAGE]
    older = f"history {words} before {page[-1].number}" if len(found) > _PAGE else ""
    label = text.during(period, context)
    return page_of(page, named, label, older, context)


def rows(entries: Sequence[Entry], context: Context, player: Player | None = None) -> str:
    """A line for each match, grouped by day, and seen from the player's side if there is one."""
    lines = []
    for day, group in groupby(entries, lambda entry: _day(entry, context)):
        lines += [f"*{day}*", *(_row(entry, player) for entry in group)]
    return text.lines(lines)


def _day(entry: Entry, context: Context) -> str:
    return text.day(context, entry.match.played_at, with_weekday=True)


def _row(entry: Entry, player: Player | None) -> str:
    if player is None:
        return f"{text.result(entry.match)} · #{entry.number}"
    match = entry.match.seen_by(player)
    dot = _DOTS[result_letter(match.goals_a, match.goals_b)]
    partner = "".join(f"with {name(other)} " for other in match.side_a if other.key != player.key)
    return (
        f"{dot} *{match.goals_a}-{match.goals_b}* {partner}vs {text.side(match.side_b)} · "
        f"{text.points(entry.change_for(player))} · #{entry.number}"
    )


def page_of(
    entries: Sequence[Entry], players: Sequence[Player], period: str, older: str, context: Context
) -> Reply:
    """One page of matches. `older` is the command for the next page, if there is one."""
    whose = f"of {text.listing([name(player) for player in players])}" if players else ""
    if not entries:
        return say(text.spaced("There are no matches", whose, period or "yet") + ".")
    title = text.spaced("Matches", whose, period)
    return Reply(
        f"{title}: #{entries[0].number} {text.result(entries[0].match)}",
        [
            f"*{title}*\n{rows(entries, context, players[0] if players else None)}",
            Note(f"{text.code(context, f'why {entries[0].number}')} explains or corrects a match."),
            (Button("Older", older),) if older else (),
        ],
    )


def has_not_played(player: Player) -> Reply:
    return say(f"{name(player)} has no matches here yet.")
