"""The board, the month's race, past kings, and lists of matches."""

from collections.abc import Mapping, Sequence
from datetime import timedelta

from bot.context import Context
from bot.replies import text
from bot.replies.model import Note, Reply, say
from bot.replies.text import name
from rating.calendar import Month
from rating.entry import Entry
from rating.match import Player
from rating.rounding import tenths
from rating.standings import Gain, Standing, crowned, place_of, shared_ranks

TOP = 15
_FULL_NAME = 100  # Slack allows 80
_FOLDED_AFTER = timedelta(days=90)


def nothing_yet(context: Context) -> Reply:
    return say(
        f"No matches yet. Play one, then type {text.code(context, 'match beat @someone 10-7')}."
    )


def board(
    standings: Sequence[Standing], asker: Player | None, context: Context, *, top: int | None
) -> Reply:
    """The first `top` and the asker, or everyone."""
    if not standings:
        return nothing_yet(context)
    around = standings
    if top:
        cutoff = context.now - _FOLDED_AFTER
        around = [s for s in standings if s.record.last_played >= cutoff or s.player == asker]
    shown = list(around[:top])
    accounts = {s.player.name.casefold() for s in standings if not s.player.is_guest}
    rows = [_board_row(standing, asker, accounts, in_full=not top) for standing in shown]
    if mine := place_of(asker, around[len(shown) :]):
        shown.append(mine)
        rows += ["⋮", _board_row(mine, asker, accounts)]

    more, folded = len(around) - len(shown), len(standings) - len(around)
    left_out = text.dotted(
        f"{more:,} more" if more else "", f"{folded:,} idle for over 90 days" if folded else ""
    )
    key = text.dotted(
        "Rating · won-lost",
        "💤 idle penalty, already taken off" if any(s.penalty for s in shown) else "",
        "🌱 provisional" if any(s.provisional for s in shown) else "",
    )
    leader = standings[0]
    return Reply(
        f"The board: {name(leader.player)} leads with {text.rating(leader.shown)}",
        [
            text.lines(["*The board*", *rows]),
            Note(text.lines([left_out and f"{left_out}: {text.code(context, 'board all')}", key])),
        ],
    )


def _board_row(
    standing: Standing, asker: Player | None, account_names: set[str], *, in_full: bool = False
) -> str:
    record = standing.record
    who = name(standing.player, _FULL_NAME) if in_full else name(standing.player)
    if standing.player.is_guest and standing.player.name.casefold() in account_names:
        who += " (guest)"
    who += " 🌱" if standing.provisional else ""
    penalty = f" (💤 -{standing.penalty:g})" if standing.penalty else ""
    return (
        f"{standing.rank}. {who}  *{text.rating(standing.shown)}*{penalty} · "
        f"{text.won_lost(record.won, record.lost, record.drawn)}"
        f"{'  👈' if standing.player == asker else ''}"
    )


def race_rows(race: Sequence[Gain], top: int, asker: Player | None = None) -> str:
    ranks = shared_ranks(tenths(gain.points) for gain in race)
    return text.lines(
        f"{'👑' if rank == 1 else f'{rank}.'} {name(gain.player)}  *{text.points(gain.points)}* · "
        f"{text.matches(gain.matches)}"
        for index, (rank, gain) in enumerate(zip(ranks, race, strict=True))
        if index < top or gain.player == asker
    )


def crown(kings: Sequence[Gain]) -> str:
    return f"{text.listing([name(k.player) for k in kings])} with {text.points(kings[0].points)}"


def king(month: Month, race: Sequence[Gain], asker: Player, context: Context) -> Reply:
    is_over = month < context.month
    if not race:
        tail = ", so it has no king." if is_over else " yet. The crown is up for grabs."
        return say(f"No matches in {text.month_name(month)}{tail}")
    title = f"King of {text.month_name(month)}" + ("" if is_over else ": the race so far")
    return Reply(
        f"{title}: {crown(crowned(race))}",
        [
            f"*{title}*\n{race_rows(race, TOP, asker)}",
            Note(f"Points won minus points lost in the month · {text.count(len(race), 'player')}"),
        ],
    )


def kings(crowns: Mapping[Month, Sequence[Gain]], context: Context) -> Reply:
    if not crowns:
        return say(
            f"No month has ended with a king yet. {text.code(context, 'king')} shows the race."
        )
    rows = [f"{text.month_name(month)}: {crown(crowns[month])}" for month in reversed(list(crowns))]
    return Reply(f"Kings of the month. {rows[0]}", [text.lines(["👑 *Kings of the month*", *rows])])


def match_rows(entries: Sequence[Entry], context: Context, player: Player | None = None) -> str:
    return text.lines(
        text.dotted(
            f"*#{entry.number}* {text.result(entry.match)}",
            text.points(entry.change_for(player)) if player else "",
            text.day(context, entry.match.played_at),
        )
        for entry in entries
    )


def history(entries: Sequence[Entry], player: Player | None, context: Context) -> Reply:
    if not entries:
        return has_not_played(player) if player else nothing_yet(context)
    title = f"Latest matches of {name(player)}" if player else "Latest matches"
    return Reply(
        f"{title}: #{entries[0].number} {text.result(entries[0].match)}",
        [
            f"*{title}*\n{match_rows(entries, context, player)}",
            Note(f"{text.code(context, f'why {entries[0].number}')} explains or corrects it."),
        ],
    )


def has_not_played(player: Player) -> Reply:
    return say(f"{name(player)} has no matches here yet.")
