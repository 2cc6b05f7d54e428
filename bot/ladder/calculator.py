"""`elo`: the classic calculator."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.base.reply import Note, Reply
from bot.ladder.why import RESULT_WORDS
from bot.parsing.arguments import DECIMAL
from bot.parsing.lexicon import Kind, numbers_in
from bot.parsing.players import read_player
from bot.parsing.tokens import tokenize
from bot.replies import text
from bot.replies.text import name, points
from rating.elo import DRAW, LOSS, WIN, expected_score, rating_change
from rating.match import Player
from rating.rounding import tenths
from rating.rulebook import RULE_KINDS
from rating.service import queries

_MAX_RATING = 10_000
_RESULTS = {Kind.BEAT: WIN, Kind.DRAW: DRAW, Kind.LOST: LOSS}


@dataclass(frozen=True)
class EloQuestion:
    own: float | Player
    opponent: float | Player
    results: list[float]
    k: float | None
    opponent_k: float | None


@dataclass(frozen=True)
class Contender:
    player: Player | None
    rating: float
    k: float

    def label(self, otherwise: str) -> str:
        return name(self.player) if self.player else otherwise


def elo(db: Database, context: Context, text: str) -> Reply:
    asked = read_elo(text, context)

    def contender(given: float | Player, k: float) -> Contender:
        if not isinstance(given, Player):
            return Contender(None, given, k)
        ratings = queries.real_ratings(db, context.ladder, [given], context.now)
        return Contender(given, ratings[given], k)

    k = asked.k or context.rules.k
    own = contender(asked.own, k)
    opponent = contender(asked.opponent, asked.opponent_k or k)
    return _worded(own, opponent, asked.results)


def read_elo(text: str, context: Context) -> EloQuestion:
    option = re.compile(rf"\b(k2?)\s*[=:]\s*({DECIMAL})", re.IGNORECASE)
    ks = {name.lower(): float(value) for name, value in option.findall(text)}
    ratings: list[float | Player] = []
    results = []
    for token in tokenize(option.sub(" ", text), context):
        if token.kind in _RESULTS:
            results.append(_RESULTS[token.kind])
        elif token.kind is Kind.SCORE:
            ratings += numbers_in(token)
        elif re.fullmatch(DECIMAL, token.text) and token.kind is not Kind.GUEST:
            ratings.append(float(token.text))
        elif token.kind is not Kind.VERSUS:
            ratings.append(read_player(token, context))
    if len(ratings) != 2 or len(results) > 1:
        raise Refusal("I need two ratings, and one result at most.", instead="elo 1200 1400 win")
    if any(not isinstance(r, Player) and not 0 <= r <= _MAX_RATING for r in ratings):
        raise Refusal(f"A rating runs from 0 to {_MAX_RATING}.")
    if any(not 0 < k <= RULE_KINDS["k"].highest for k in ks.values()):
        raise Refusal(f"K is above 0, and {RULE_KINDS['k'].highest:g} at most.")
    own, opponent = ratings
    return EloQuestion(own, opponent, results or [WIN, DRAW, LOSS], ks.get("k"), ks.get("k2"))


def _worded(own: Contender, opponent: Contender, results: Sequence[float]) -> Reply:
    expected = expected_score(own.rating, opponent.rating)
    pair = [
        (own.label("Player"), own, expected),
        (opponent.label("Opponent"), opponent, 1 - expected),
    ]
    outcomes = []
    for actual in results:
        rows = [f"*{RESULT_WORDS[actual].title()}*"]
        for (label, contender, chance), score in zip(pair, (actual, 1 - actual), strict=True):
            change = rating_change(chance, score, contender.k)
            rows.append(f"{label}  {points(change)} → {tenths(contender.rating + change):.1f}")
        outcomes.append(text.lines(rows))
    title = f"Classic Elo: {tenths(own.rating):g} against {tenths(opponent.rating):g}"
    chances = [
        f"{label}: rated {tenths(contender.rating):g}, K = {contender.k:g}, expected {chance:.3f}"
        for label, contender, chance in pair
    ]
    return Reply(
        f"{title}, expected score {expected:.3f}",
        [
            text.lines([f"*{title}*", *chances]),
            *outcomes,
            Note("An estimate without the house bonuses. Nothing is stored."),
        ],
    )
