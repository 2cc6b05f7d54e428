"""The ladder's records."""

from collections.abc import Callable

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.reply import Reply
from bot.ladder.board import nothing_yet
from bot.ladder.races import of_period, take_length
from bot.ladder.weekly_post import upset_line
from bot.parsing.periods import read_period
from bot.replies import text
from rating.calendar import midnight
from rating.highlights import Best
from rating.match import Player
from rating.service import bests

_HOLDERS_NAMED = 2


def records(db: Database, context: Context, words: str) -> Reply:
    _, words = take_length(words)  # "all time"
    period = read_period(words, context) if words else None
    if period:
        title = f"Records {text.during(period, context)}"
        found = bests.of_period(db, context.ladder, context.now, period)
    else:
        title = "All-time records"
        found = bests.of_ladder(db, context.ladder, context.now)
    if not found.games_in_a_day:
        return of_period(db, context, period) if period else nothing_yet(db, context)

    def peak_day(player: Player) -> str:
        return text.day(context, found.peaked_at[player])

    def best_month(player: Player) -> str:
        return text.month_name(found.best_months[player])

    def busiest_day(player: Player) -> str:
        return text.day(context, midnight(found.busiest_days[player], context.ladder.zone))

    lines = [
        f"*{title}*",
        _line("🏔️ Highest rating", found.rating, text.rating, peak_day),
        _line("🔥 Longest streak", found.streak, lambda wins: text.count(int(wins), "win")),
        _line("📈 Best month", found.month, text.points, best_month),
        _line("🥚 Most eggs given", found.eggs, _number),
        _line("🏃 Most games in a day", found.games_in_a_day, _number, busiest_day),
        upset_line([found.upset] if found.upset else []),
    ]
    return Reply(title, [text.lines(lines)])


def _line(
    title: str,
    best: Best | None,
    worded: Callable[[float], str],
    when: Callable[[Player], str] | None = None,
) -> str:
    """A record and its holders. A shared one has no date, as each has their own."""
    if not best:
        return ""
    names = sorted(map(text.name, best.players), key=str.casefold)
    line = f"{title}: *{worded(best.figure)}* · {text.listing(names, _HOLDERS_NAMED)}"
    if when and len(best.players) == 1:
        line += f", {when(best.players[0])}"
    return line


def _number(figure: float) -> str:
    return f"{figure:,.0f}"
