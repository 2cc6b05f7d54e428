"""The formula, one match's arithmetic, and the calculator."""

from sqlite_utils import Database

from bot.context import Context
from bot.parsing.arguments import read_elo, read_match_numbers
from bot.parsing.players import names_a_player, read_one_player
from bot.parsing.tokens import tokenize
from bot.refusal import Refusal
from bot.replies import formula as wording
from bot.replies import history
from bot.replies import why as arithmetic
from bot.replies.model import Reply
from rating.match import Player
from rating.service import match_log, queries
from rating.store import corrections, matches


def formula(db: Database, context: Context, _: str) -> Reply:
    return wording.formula(context)


def rules(db: Database, context: Context, text: str) -> Reply:
    if "=" in text:
        raise Refusal("To change a rule, say “set”.", instead=f"rules set {text}")
    return wording.rules_over_time(context)


def why(db: Database, context: Context, text: str) -> Reply:
    ladder = context.ladder
    if names_a_player(tokenize(text)) and (player := read_one_player(text, context)):
        if not (found := matches.latest(db, ladder, 1, player)):
            return history.has_not_played(player)
    elif numbers := read_match_numbers(text, "why"):
        found = match_log.find(db, ladder, numbers)
    else:
        found = matches.latest(db, ladder, 1, context.asker)
        found = found or matches.last_report(db, ladder, context.asker)
    if not found:
        raise Refusal("You have no match yet. Give the number of one.", instead="why 12")
    trails = [(entry, corrections.trail(db, ladder, entry.number)) for entry in found]
    return arithmetic.why(trails, context)


def elo(db: Database, context: Context, text: str) -> Reply:
    asked = read_elo(text, context)

    def contender(given: float | Player, k: float) -> arithmetic.Contender:
        if not isinstance(given, Player):
            return arithmetic.Contender(None, given, k)
        ratings = queries.real_ratings(db, context.ladder, [given], context.now)
        return arithmetic.Contender(given, ratings[given], k)

    k = asked.k or context.rules.k
    own, opponent = contender(asked.own, k), contender(asked.opponent, asked.opponent_k or k)
    return arithmetic.calculator(own, opponent, asked.results)
