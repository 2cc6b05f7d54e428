"""The formula, one match's arithmetic, and the calculator."""

from bot.commands.context import Context
from bot.parsing.arguments import read_elo, read_match_numbers
from bot.parsing.players import names_a_player
from bot.parsing.tokens import tokenize
from bot.replies import formula as wording
from bot.replies import tables
from bot.replies import why as arithmetic
from bot.replies.model import Reply
from rating import standings
from rating.errors import Refusal
from rating.match import Player
from rating.service import match_log
from rating.store import matches


def formula(context: Context, _: str) -> Reply:
    return wording.formula(context.rulebook, context.voice)


def rules(context: Context, text: str) -> Reply:
    if "=" in text:
        raise Refusal("To change a rule, say “set”.", instead=f"rules set {text}")
    return wording.rules_over_time(context.rulebook, context.voice)


def why(context: Context, text: str) -> Reply:
    db, pool = context.db, context.ladder
    if names_a_player(tokenize(text)) and (player := context.one_player(text)):
        if not (found := matches.latest(db, pool, 1, player)):
            return tables.has_not_played(player)
    elif numbers := read_match_numbers(text, "why"):
        found = match_log.find(db, pool, numbers)
    else:
        found = matches.latest(db, pool, 1, context.asker)
        found = found or matches.last_report(db, pool, context.asker)
    if not found:
        raise Refusal("You have no match yet. Give the number of one.", instead="why 12")
    trails = [(entry, matches.trail(db, pool, entry.number)) for entry in found]
    return arithmetic.why(trails, context.rulebook, context.voice)


def elo(context: Context, text: str) -> Reply:
    asked = read_elo(text, context.speaker)

    def contender(given: float | Player, k: float) -> arithmetic.Contender:
        if not isinstance(given, Player):
            return arithmetic.Contender(None, given, k)
        ratings = standings.real_ratings(context.db, context.ladder, [given], context.now)
        return arithmetic.Contender(given, ratings[given], k)

    k = asked.k or context.rules.k
    own, opponent = contender(asked.own, k), contender(asked.opponent, asked.opponent_k or k)
    return arithmetic.calculator(own, opponent, asked.results)
