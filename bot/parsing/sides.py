"""Who played whom.

line-up = [side] divider side ["with" player]      no left side means the speaker
        | player player | player player player player
side    = player [["and" | "with"] player]
divider = "vs" | "beat" | "lost to" | "drew" | "played" | a score | a dash
"""

from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.parsing.languages import means
from bot.parsing.lexicon import BEAT_OR_LOST, ME, PLAYER_KINDS, Kind, Token, of_kind
from bot.parsing.players import read_player, stray
from rating.match import Player, Side, check_sides

_GOALS = {Kind.SCORE, Kind.NUMBER}
# Strongest first: a weaker divider counts only where there is no stronger one.
_DIVIDERS = ({Kind.VERSUS}, BEAT_OR_LOST, {Kind.PLAYED}, _GOALS, {Kind.DRAW}, {Kind.DASH})
_LINKS = {Kind.AND, Kind.WITH}.union(*_DIVIDERS)

_UNCLEAR = "I can't tell who played whom. Write one side, “vs”, the other side, and the score."


@dataclass(frozen=True)
class Lineup:
    side_a: Side
    side_b: Side
    verb: Token | None = None  # what was said of side A
    is_short: bool = False  # side A is only "I", said or implied, who may have had a partner


class _Seat(NamedTuple):
    """A player in the text, with the kinds of word that lead up to them."""

    gap: list[Kind]  # what stands between this player and the one before
    player: Player

    @property
    def follows_with(self) -> bool:
        return self.gap[-1:] == [Kind.WITH]

    @property
    def follows_a_verb(self) -> bool:
        return not BEAT_OR_LOST.isdisjoint(self.gap)

    @property
    def can_open_right_side(self) -> bool:
        if self.follows_with and Kind.DRAW not in self.gap:  # only "drew with" names an opponent
            return False
        if self.gap.count(Kind.VERSUS) > 1:
            return False
        return Kind.AND not in self.gap or self.gap == [Kind.AND] or Kind.SCORE in self.gap


def read_lineup(tokens: list[Token], context: Context) -> Lineup:
    seats, tail = _seats(tokens, context)
    if not seats or Kind.VERSUS in tail:
        raise Refusal("I need to know who played on each side.")
    split = _divider(seats)
    if split is None:
        split = _halfway(seats, tail)
    _check_links(seats, split, tail)

    left = [seat.player for seat in seats[:split]]
    right = [seat.player for seat in seats[split:]]
    if not left or seats[0].follows_with:
        left.insert(0, read_player(ME, context))
    if len(right) > 1 and seats[-1].follows_with and _partner_goes_left(left, right, context):
        left.append(right.pop())
    check_sides(tuple(left), tuple(right))
    verb = next((token for token in tokens if token.kind in BEAT_OR_LOST), None)
    names_self = split > 0 and not of_kind(tokens, Kind.ME)
    is_short = left == [context.asker] and not names_self
    return Lineup(tuple(left), tuple(right), verb, is_short)


def with_subject_first(tokens: list[Token]) -> list[Token]:
    """Danish puts the verb first after a date: “i går slog jeg @b”. This puts it back."""
    first = next((i for i, token in enumerate(tokens) if token.kind in PLAYER_KINDS), 0)
    if first == 0 or not means("verb before subject", tokens[first - 1].text):
        return tokens
    *before, verb = tokens[:first]
    rest = tokens[first:]
    players = list(takewhile(lambda token: token.kind in {Kind.AND, *PLAYER_KINDS}, rest))
    opponents_follow = of_kind(rest[len(players) :], Kind.VERSUS, Kind.BEAT)
    if opponents_follow:
        subject = players
    elif rest[0].kind is Kind.ME:
        has_partner = len(rest) > 1 and rest[1].kind is Kind.AND
        subject = rest[:3] if has_partner else rest[:1]
    elif means("verb without object", verb.text) or (before and len(players) > 1):
        raise Refusal(f"I can't tell who “{verb.text}” is said of. Write them before it.")
    else:
        return tokens
    return [*before, *subject, verb, *rest[len(subject) :]]


def _seats(tokens: list[Token], context: Context) -> tuple[list[_Seat], list[Kind]]:
    """Return a seat for each player, and the kinds of word that follow the last."""
    seats: list[_Seat] = []
    gap: list[Kind] = []
    for token in tokens:
        if token.kind in PLAYER_KINDS:
            seats.append(_Seat(gap, read_player(token, context)))
            gap = []
        elif token.kind in _LINKS:
            gap.append(token.kind)
        else:
            raise stray(token)
    return seats, gap


def _divider(seats: list[_Seat]) -> int | None:
    """Return the index of the right side's first seat, if a word or a score marks it."""
    for kinds in _DIVIDERS:
        places = [index for index, seat in enumerate(seats) if kinds.intersection(seat.gap)]
        # A line can open with a score, a bullet or "draw" without the speaker having played.
        opens_idly = kinds in (_GOALS, {Kind.DASH}, {Kind.DRAW}) and not seats[0].follows_with
        if opens_idly and 0 in places:
            places.remove(0)
        if len(places) > 1:
            raise Refusal(_UNCLEAR)
        if places:
            return places[0]
    return None


def _halfway(seats: list[_Seat], tail: list[Kind]) -> int:
    if len(seats) == 1:
        raise Refusal("I see only one player. Who was on the other side?")
    if len(seats) == 3:
        raise Refusal("I see three players and no “vs”, so I can't tell who played alone.")
    if len(seats) > 4:
        raise Refusal(f"I see {len(seats)} players, and a side has one or two.")
    half = len(seats) // 2
    # "@a and @b" are partners, unless they drew.
    if Kind.AND in seats[half].gap and Kind.DRAW not in tail:
        raise Refusal(_UNCLEAR)
    return half


def _check_links(seats: list[_Seat], split: int, tail: list[Kind]) -> None:
    """Refuse a line-up if any word in it is at odds with dividing it at `split`."""
    verbs = {kind for seat in seats for kind in seat.gap if kind in BEAT_OR_LOST}
    has_loose_end = not BEAT_OR_LOST.isdisjoint(tail) or tail[:1] == [Kind.AND]
    seats_fit = all(_fits(seats, index, split) for index in range(len(seats)))
    if len(verbs) > 1 or has_loose_end or not seats_fit:
        raise Refusal(_UNCLEAR)


def _fits(seats: list[_Seat], index: int, split: int) -> bool:
    """Tell whether the words before a seat suit it, if the right side starts at `split`."""
    seat = seats[index]
    if index == split:
        return seat.can_open_right_side
    if seat.follows_with:
        is_last = index == len(seats) - 1
        return index < split or (is_last and not seat.follows_a_verb)
    if index == 0:
        return seat.gap[-1:] != [Kind.AND] and not seat.follows_a_verb
    return not seat.follows_a_verb and _GOALS.isdisjoint(seat.gap)


def _partner_goes_left(left: list[Player], right: list[Player], context: Context) -> bool:
    """In "lost to @c @d with @b", the last player is the left side's partner."""
    if len(left) > 1:
        return False
    if len(right) > 2 or left == [context.asker]:
        return True
    raise Refusal(f"I can't tell whose partner {right[-1].name} was. Write partners side by side.")
