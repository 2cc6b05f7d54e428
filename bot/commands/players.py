"""Look-ups about particular players."""

from collections import Counter

from bot.commands.context import Context
from bot.parsing.arguments import undecorated
from bot.parsing.players import read_players
from bot.parsing.sides import read_lineup
from bot.parsing.tokens import tokenize
from bot.parsing.when import read_month
from bot.replies import charts, players, tables
from bot.replies.model import Reply
from rating import matchmaking, standings
from rating.calendar import Month, midnight
from rating.errors import Refusal
from rating.stats import career, race_curves, rating_curve, rivalry
from rating.store import matches

_LEADERS_CHARTED = 4


def stats(context: Context, text: str) -> Reply:
    player = context.one_player(text) or context.asker
    found = career(context.db, context.ladder, player, context.now)
    if found is None:
        return tables.has_not_played(player)
    board = standings.board(context.db, context.ladder, context.now)
    return players.stats(
        player, found, standings.place_of(player, board), len(board), context.voice
    )


def head_to_head(context: Context, text: str) -> Reply:
    pair = read_players(text, context.speaker)
    if len(pair) == 1:
        pair.insert(0, context.asker)
    if len(pair) != 2 or pair[0] == pair[1]:
        raise Refusal("I need one other player, or two players.", instead="h2h @a @b")
    one, other = pair
    found = rivalry(context.db, context.ladder, one, other)
    return players.head_to_head(one, other, found, context.voice)


def odds(context: Context, text: str) -> Reply:
    lineup = read_lineup(tokenize(text), context.speaker)
    everyone = lineup.side_a + lineup.side_b
    ratings = standings.real_ratings(context.db, context.ladder, everyone, context.now)
    return players.odds(matchmaking.odds(context.rules, ratings, lineup.side_a, lineup.side_b))


def teams(context: Context, text: str) -> Reply:
    db, ladder, now = context.db, context.ladder, context.now
    present = read_players(text, context.speaker)
    today = matches.between(
        db, ladder, midnight(now.astimezone(ladder.zone).date(), ladder.zone), now
    )
    played = Counter(player for entry in today for player in entry.match.players)
    ratings = standings.real_ratings(db, ladder, present, now)
    return players.teams(matchmaking.fair_lineups(context.rules, ratings, played), present)


def chart(context: Context, text: str) -> Reply:
    word, _, rest = undecorated(text).partition(" ")
    return _race_chart(context, rest) if word.lower() == "king" else _ratings_chart(context, text)


def _race_chart(context: Context, text: str) -> Reply:
    month = read_month(text, Month.of(context.now, context.ladder.zone))
    curves = race_curves(context.db, context.ladder, month, charts.MOST_LINES)
    if not curves:
        return tables.king(month, [], context.asker, context.voice)
    return charts.captioned(charts.race(month, curves, context.ladder.zone), curves)


def _ratings_chart(context: Context, text: str) -> Reply:
    chosen = read_players(text, context.speaker)
    if len(chosen) > charts.MOST_LINES:
        raise Refusal(f"A chart has room for {charts.MOST_LINES} players, not {len(chosen)}.")
    if not chosen:
        board = standings.board(context.db, context.ladder, context.now)
        chosen = [
            standing.player
            for index, standing in enumerate(board)
            if index < _LEADERS_CHARTED or standing.player == context.asker
        ]
    if not chosen:
        return tables.nothing_yet(context.voice)
    curves = {player: rating_curve(context.db, context.ladder, player) for player in chosen}
    for player, curve in curves.items():
        if not curve:
            return tables.has_not_played(player)
    return charts.captioned(charts.ratings(curves, context.ladder.zone), curves)
