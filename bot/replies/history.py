"""Lists of matches."""

from collections.abc import Sequence
from itertools import groupby

from bot.context import Context
from bot.replies import text
from bot.replies.model import Button, Note, Reply, say
from bot.replies.text import name
from rating.entry import Entry
from rating.match import Player


def rows(entries: Sequence[Entry], context: Context, player: Player | None = None) -> str:
    """Grouped by day, and from the player's side if there is one."""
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
    dot = "⚪" if match.is_draw else "🟢" if match.goals_a > match.goals_b else "🔴"
    partner = "".join(f"with {name(other)} " for other in match.side_a if other.key != player.key)
    return (
        f"{dot} *{match.goals_a}-{match.goals_b}* {partner}vs {text.side(match.side_b)} · "
        f"{text.points(entry.change_for(player))} · #{entry.number}"
    )


def history(
    entries: Sequence[Entry], players: Sequence[Player], period: str, older: str, context: Context
) -> Reply:
    """`older` is the command for the next page, if there is one."""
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
