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

_LEADERS = 4


def chart(db: Database, context: Context, words: str) -> Reply:
    word, _, rest = undecorated(words).lower().partition(" ")
    if COMMAND_WORDS.get(word, word) == "king":
        return race_chart(db, context, read_month(rest, context.month))

    named, period = read_players_and_period(words, context)
    if len(named) > charts.MOST_LINES:
        raise Refusal(f"A chart has room for {charts.MOST_LINES} players, not {len(named)}.")
    curves: dict[Player, list[tuple[datetime, float]]] = {}
    for player in named or (s.player for s in queries.board(db, context.ladder, context.now)):
        if named or len(curves) < _LEADERS or player == context.asker:
            curve = player_queries.rating_curve(
                db, context.ladder, player, period.span if period else None
            )
            if curve:
                curves[player] = curve
            elif named and not period:
                return history.has_not_played(player)
    label = text.period(period.value) if period else ""
    if not curves:
        return (
            history.history([], named, label, "", context) if period else board.nothing_yet(context)
        )
    return charts.ratings(curves, label, context)
