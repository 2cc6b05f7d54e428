"""The formula, one match's arithmetic, and the calculator."""

from bot.commands.context import Context
from bot.parsing.arguments import read_elo, read_match_numbers
from bot.parsing.players import names_a_player
from bot.parsing.tokens import tokenize
from bot.replies import arithmetic, tables
from bot.replies import formula as wording
from bot.replies.model import Reply
from rating import ladder, standings
from rating.errors import Refusal
from rating.match import Player
from rating.store import entries


def formula(context: Context, _: str) -> Reply:
    return wording.formula(context.rulebook, context.voice)


def rules(context: Context, text: str) -> Reply:
    if "=" in text:
        raise Refusal("To change a rule, say “set”.", instead=f"rules set {text}")
    return wording.rules_over_time(context.rulebook, context.voice)


def why(context: Context, text: str) -> Reply:
    db, pool = context.db, context.ladder
    if names_a_player(tokenize(text)) and (player := context.one_player(text)):
        if not (found := entries.latest(db, pool, 1, player)):
            return tables.has_not_played(player)
    elif numbers := read_match_numbers(text, "why"):
        found = ladder.find(db, pool, numbers)
    else:
        found = entries.latest(db, pool, 1, context.asker)
        found = found or entries.last_report(db, pool, context.asker)
    if not found:
        raise Refusal("You have no match yet. Give the number of one.", instead="why 12")
    matches = [(entry, entries.trail(db, pool, entry.number)) for entry in found]
    return arithmetic.why(matches, context.rulebook, context.voice)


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
