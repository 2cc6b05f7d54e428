"""Look-ups about particular players."""

from collections import Counter

from sqlite_utils import Database

from bot.context import Context
from bot.parsing.players import read_one_player, read_players
from bot.parsing.sides import read_lineup
from bot.parsing.tokens import tokenize
from bot.refusal import Refusal
from bot.replies import history, players
from bot.replies.model import Reply
from rating import matchmaking, standings
from rating.calendar import midnight
from rating.service import cup_queries, player_queries, queries
from rating.store import matches


def stats(db: Database, context: Context, text: str) -> Reply:
    player = read_one_player(text, context) or context.asker
    found = player_queries.career(db, context.ladder, player, context.now)
    if found is None:
        return history.has_not_played(player)
    board = queries.board(db, context.ladder, context.now)
    return players.stats(
        player,
        found,
        cup_queries.titles(db, context.ladder, player),
        standings.place_of(player, board),
        len(board),
        context,
    )


def head_to_head(db: Database, context: Context, text: str) -> Reply:
    pair, tokens = read_players(text, context), tokenize(text, context.directory)
    if len(pair) > 2:
        lineup = read_lineup(tokens, context)
        found_meetings = player_queries.meetings(db, context.ladder, lineup.side_a, lineup.side_b)
        return players.two_sides(lineup.side_a, lineup.side_b, found_meetings, context)
    if len(pair) == 1:
        pair.insert(0, context.asker)
    if len(pair) != 2 or pair[0] == pair[1]:
        raise Refusal("I need one other player, or two players.", instead="h2h @a @b")
    one, other = pair
    found = player_queries.rivalry(db, context.ladder, one, other)
    return players.head_to_head(one, other, found, context)


def odds(db: Database, context: Context, text: str) -> Reply:
    lineup = read_lineup(tokenize(text, context.directory), context)
    return players.odds(queries.odds(db, context.ladder, lineup.side_a, lineup.side_b, context.now))


def teams(db: Database, context: Context, text: str) -> Reply:
    ladder, now = context.ladder, context.now
    present = read_players(text, context)
    today = matches.between(db, ladder, midnight(context.today, ladder.zone), now)
    played = Counter(player for entry in today for player in entry.match.players)
    ratings = queries.real_ratings(db, ladder, present, now)
    return players.teams(matchmaking.fair_lineups(context.rules, ratings, played), present)
