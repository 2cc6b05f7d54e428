"""Look-ups about particular players."""

from collections import Counter

from sqlite_utils import Database

from bot.context import Context
from bot.parsing.arguments import undecorated
from bot.parsing.languages import COMMAND_WORDS
from bot.parsing.players import read_one_player, read_players
from bot.parsing.sides import read_lineup
from bot.parsing.tokens import tokenize
from bot.parsing.when import read_month
from bot.refusal import Refusal
from bot.replies import charts, players, tables
from bot.replies.model import Reply
from rating import matchmaking, standings
from rating.calendar import midnight
from rating.service import player_queries, queries
from rating.store import matches

_LEADERS_CHARTED = 4


def stats(db: Database, context: Context, text: str) -> Reply:
    player = read_one_player(text, context) or context.asker
    found = player_queries.career(db, context.ladder, player, context.now)
    if found is None:
        return tables.has_not_played(player)
    board = queries.board(db, context.ladder, context.now)
    return players.stats(player, found, standings.place_of(player, board), len(board), context)


def head_to_head(db: Database, context: Context, text: str) -> Reply:
    pair = read_players(text, context)
    if len(pair) == 1:
        pair.insert(0, context.asker)
    if len(pair) != 2 or pair[0] == pair[1]:
        raise Refusal("I need one other player, or two players.", instead="h2h @a @b")
    one, other = pair
    found = player_queries.rivalry(db, context.ladder, one, other)
    return players.head_to_head(one, other, found, context)


def odds(db: Database, context: Context, text: str) -> Reply:
    lineup = read_lineup(tokenize(text, context.directory), context)
    everyone = lineup.side_a + lineup.side_b
    ratings = queries.real_ratings(db, context.ladder, everyone, context.now)
    return players.odds(matchmaking.odds(context.rules, ratings, lineup.side_a, lineup.side_b))


def teams(db: Database, context: Context, text: str) -> Reply:
    ladder, now = context.ladder, context.now
    present = read_players(text, context)
    today = matches.between(
        db, ladder, midnight(now.astimezone(ladder.zone).date(), ladder.zone), now
    )
    played = Counter(player for entry in today for player in entry.match.players)
    ratings = queries.real_ratings(db, ladder, present, now)
    return players.teams(matchmaking.fair_lineups(context.rules, ratings, played), present)


def chart(db: Database, context: Context, text: str) -> Reply:
    word, _, rest = undecorated(text).partition(" ")
    return (
        _race_chart(db, context, rest)
        if COMMAND_WORDS.get(word.lower(), word.lower()) == "king"
        else _ratings_chart(db, context, text)
    )


def _race_chart(db: Database, context: Context, text: str) -> Reply:
    month = read_month(text, context.month)
    curves = queries.race_curves(db, context.ladder, month, charts.MOST_LINES)
    if not curves:
        return tables.king(month, [], context.asker, context)
    return charts.captioned(charts.race(month, curves, context.ladder.zone), curves)


def _ratings_chart(db: Database, context: Context, text: str) -> Reply:
    chosen = read_players(text, context)
    if len(chosen) > charts.MOST_LINES:
        raise Refusal(f"A chart has room for {charts.MOST_LINES} players, not {len(chosen)}.")
    if not chosen:
        board = queries.board(db, context.ladder, context.now)
        chosen = [
            standing.player
            for index, standing in enumerate(board)
            if index < _LEADERS_CHARTED or standing.player == context.asker
        ]
    if not chosen:
        return tables.nothing_yet(context)
    curves = {player: player_queries.rating_curve(db, context.ladder, player) for player in chosen}
    for player, curve in curves.items():
        if not curve:
            return tables.has_not_played(player)
    return charts.captioned(charts.ratings(curves, context.ladder.zone), curves)
