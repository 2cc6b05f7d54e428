"""Choosing what a chart shows."""

from datetime import datetime

from sqlite_utils import Database

from bot.context import Context
from bot.live import race_chart
from bot.parsing.arguments import undecorated
from bot.parsing.languages import COMMAND_WORDS
from bot.parsing.periods import read_players_and_period
from bot.parsing.when import read_month
from bot.refusal import Refusal
from bot.replies import board, charts, history, text
from bot.replies.model import Reply
from rating.match import Player
from rating.service import player_queries, queries
from rating.store import ratings

_LEADERS = 4


def chart(db: Database, context: Context, words: str) -> Reply:
    word, _, rest = undecorated(words).lower().partition(" ")
    if COMMAND_WORDS.get(word, word) == "king":
        return race_chart(db, context, read_month(rest, context.month))

    named, period = read_players_and_period(words, context)
    if len(named) > charts.MOST_LINES:
        raise Refusal(f"A chart has room for {charts.MOST_LINES} players, not {len(named)}.")
    ladder, span = context.ladder, period.span if period else None
    shown = named or _leaders(db, context, span)
    curves = {
        p: curve for p in shown if (curve := player_queries.rating_curve(db, ladder, p, span))
    }
    if not period and (missing := [player for player in named if player not in curves]):
        return history.has_not_played(missing[0])
    label = text.period(period.value) if period else ""
    if not curves:
        return (
            history.history([], named, label, "", context) if period else board.nothing_yet(context)
        )
    return charts.ratings(curves, label, context)


def _leaders(
    db: Database, context: Context, span: tuple[datetime, datetime] | None
) -> list[Player]:
    """The top of the board, now or as the span ended; and the asker."""
    if span:
        records = (
            r for r in ratings.records_at(db, context.ladder, span[1]) if r.last_played >= span[0]
        )
        ranked = [record.player for record in sorted(records, key=lambda record: -record.rating)]
    else:
        ranked = [standing.player for standing in queries.board(db, context.ladder, context.now)]
    return [
        player for place, player in enumerate(ranked) if place < _LEADERS or player == context.asker
    ]
