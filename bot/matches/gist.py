"""The gist of a report that can't be read: who played, and the score. It is only ever offered."""

from contextlib import suppress
from typing import NamedTuple

from bot.base.context import Context
from bot.parsing.languages import means
from bot.parsing.lexicon import BEAT_OR_LOST, PLAYER_KINDS, Kind, Token, numbers_in, of_kind
from bot.parsing.players import read_player
from rating.errors import Refused
from rating.match import MAX_GOALS, Player, Side

_DIVIDERS = {Kind.VERSUS}, BEAT_OR_LOST, {Kind.PLAYED}  # the strongest first


class Gist(NamedTuple):
    side_a: Side
    side_b: Side
    goals: tuple[int, int] | None


def gist_of(tokens: list[Token], context: Context) -> Gist:
    """Pick the players and the score out of a sentence, and pass over every other word."""
    places = _players(tokens, context)
    side_a, side_b = _sides(tokens, places, context)
    score = next(map(numbers_in, of_kind(tokens, Kind.SCORE)), None)
    if not score or max(score) > MAX_GOALS:
        return Gist(side_a, side_b, None)
    for at, token in enumerate(tokens):
        if token.kind in BEAT_OR_LOST:
            subject = places.get(at - 1, context.asker)
            is_of_side_a = subject not in side_b and not means("they", tokens[at - 1].text)
            score.sort(reverse=is_of_side_a == (token.kind is Kind.BEAT))
            break
    return Gist(side_a, side_b, (score[0], score[1]))


def _players(tokens: list[Token], context: Context) -> dict[int, Player]:
    """Map the place of each token that surely names a player to that player."""
    places = {}
    for at, token in enumerate(tokens):
        with suppress(Refused):
            if token.kind in PLAYER_KINDS:
                places[at] = read_player(token, context)
    return places


def _sides(tokens: list[Token], places: dict[int, Player], context: Context) -> tuple[Side, Side]:
    everyone = list(dict.fromkeys(places.values()))
    dividers = (at for kinds in _DIVIDERS for at, one in enumerate(tokens) if one.kind in kinds)
    divider = next((at for at in dividers if at < max(places, default=0)), None)
    if divider is None:
        left = everyone[: len(everyone) // 2]
    else:
        left = list(dict.fromkeys(player for at, player in places.items() if at < divider))
    right = [player for player in everyone if player not in left]
    me = context.asker
    lacks_me = not left or (len(left) < len(right) and me not in everyone)
    if lacks_me and not context.member.is_bot:
        left.insert(0, me)
        right = [player for player in right if player != me]
    return tuple(left), tuple(right)
