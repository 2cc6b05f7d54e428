"""Which game a report is the result of: this one, none, or it has to be asked. No I/O."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal, NamedTuple

from bot.play.game import Game
from rating.entry import Entry
from rating.match import Match, Player, Side

ONLY_JUST = timedelta(minutes=4)  # no game is over this soon
TIME_TO_RETYPE = timedelta(minutes=10)
_ABOUT_THEN = timedelta(hours=1)
_WHOLE_MINUTE = timedelta(minutes=1)  # a typed time has no seconds

Doubt = Literal["which", "not played", "cup", "repeat", "stand-in"]


@dataclass(frozen=True)
class Claim:
    """What a report says, and how it came."""

    reporter: Player
    reported_at: datetime
    match: Match | None = None  # its first game; None for `won` or `lost`, which name no players
    goals: tuple[int, int] | None = None  # of `won` or `lost`, with the reporter's first
    named: Game | None = None  # by a menu, a form or a thread
    is_for_a_cup: bool = False
    cup_id: int | None = None
    is_under_a_card: bool = False  # so it may be about the match on that card
    is_scripted: bool = False  # piped into a console, where a game takes no time


class Undone(NamedTuple):
    entry: Entry
    at: datetime


class ThisGame(NamedTuple):
    game: Game


@dataclass(frozen=True)
class NoGame:
    pass


class Ask(NamedTuple):
    doubt: Doubt
    options: Sequence[Game | None]  # None is a game that was never in the queue


Verdict = ThisGame | NoGame | Ask


def decide(
    claim: Claim, waiting: Sequence[Game], last: Entry | None, undone: Sequence[Undone]
) -> Verdict:
    """Choose among the games that wait for a score.

    `last` is the reporter's match that someone else has only just reported, or else their latest.
    `undone` are the matches that were just taken back, and have not been reported again.
    """
    if claim.named and _may_stand_in(claim.match, claim.named):
        return ThisGame(claim.named)
    if claim.is_for_a_cup:
        waiting = [game for game in waiting if game.cup_id and claim.cup_id in (None, game.cup_id)]
    retyped = [one for one in undone if _may_retype(claim, one.entry.match)]
    numbers = {one.entry.number for one in retyped}
    reopened = [game for game in waiting if game.undone_match in numbers]
    fresh = [one.entry for one in retyped if claim.reported_at - one.at <= ONLY_JUST]
    own = {entry.number for entry in fresh if entry.reporter == claim.reporter}
    may_be_a_repeat = last is not None and _is_fresh_from_another(claim, last)
    for game in reopened:
        is_meant = game.undone_match in own or _fits_no_other(claim, game, waiting)
        if is_meant and not may_be_a_repeat:
            return ThisGame(game)
    is_retyped = bool(fresh) and not reopened
    if claim.match is None:
        return _for_a_bare_result(claim, waiting, last, is_retyped=is_retyped)
    if is_retyped and not claim.is_for_a_cup:
        return NoGame()
    return _for_a_full_report(claim, claim.match, waiting)


def _fits_no_other(claim: Claim, reopened: Game, waiting: Sequence[Game]) -> bool:
    """Whether the report fits no other game that may be over."""
    over = [game for game in waiting if game != reopened and _may_be_over(game, claim)]
    if claim.match:
        return all(game.sides != claim.match.sides for game in over)
    return all(claim.reporter not in game.players for game in over)


def _for_a_bare_result(
    claim: Claim, waiting: Sequence[Game], last: Entry | None, *, is_retyped: bool
) -> Verdict:
    """`won 10-4` takes its sides from the game, so a wrong guess rates what nobody played."""
    games = _likeliest([game for game in waiting if claim.reporter in game.players])
    if not games:
        return NoGame()
    if is_retyped and not claim.is_for_a_cup:
        return Ask("which", [None, *games])
    if len(games) > 1:
        return Ask("which", games)
    (game,) = games
    if game.is_for_cup and not claim.is_for_a_cup and not _has_had_its_turn(game, claim):
        return Ask("cup", games)  # it waits for days, so the result may be another game's
    if game.is_in_queue and not (claim.is_scripted or _may_be_over(game, claim)):
        return Ask("not played", games)
    if last and (claim.is_under_a_card or _may_repeat(claim, last, game)):
        return Ask("repeat", games)
    return ThisGame(game)


def _for_a_full_report(claim: Claim, match: Match, waiting: Sequence[Game]) -> Verdict:
    """Its match is recorded as typed, so a wrong guess closes a game that has no result."""
    if claim.is_for_a_cup:
        alike = [game for game in waiting if game.sides == match.sides]
        return ThisGame(alike[0]) if alike else NoGame()
    possible = [game for game in waiting if _is_in_time(match, game) and _may_mean(claim, game)]
    alike = [game for game in possible if game.sides == match.sides]
    over = [game for game in alike if _may_be_over(game, claim)]
    if len(over) > 1:
        return Ask("which", over)

    # At the table, people change sides, or find someone to stand in.
    near = [
        game
        for game in possible
        if game.table_at and not game.is_for_cup and _are_near(match.players, game.players)
    ]
    near_and_over = [game for game in near if _may_be_over(game, claim)]
    if alike and near_and_over and not over:
        return Ask("stand-in", [*near_and_over, *alike])
    if alike:
        return ThisGame(min(over or alike, key=lambda game: game.state != "playing"))
    if len(near) == 1 and near[0].state == "playing" and claim.reporter in near[0].players:
        return ThisGame(near[0])
    if near:
        return Ask("stand-in", [*near, None])
    return NoGame()


def _likeliest(games: Sequence[Game]) -> list[Game]:
    """Someone who has the table does not mean a game that is still in line."""
    is_playing = any(game.state == "playing" for game in games)
    played = [g for g in games if g.table_at or (g.state == "queued" and not is_playing)]
    # A cup game is due for days, so another game that was made after it is the one being played.
    due = [game for game in games if game.state == "due"]
    return played + [g for g in due if not any(other.made_at > g.made_at for other in played)]


def _may_be_over(game: Game, claim: Claim) -> bool:
    if game.state == "unscored":
        return True
    return game.table_at is not None and claim.reported_at - game.table_at >= ONLY_JUST


def _has_had_its_turn(game: Game, claim: Claim) -> bool:
    """Whether it has the table, or got it within the hour."""
    return game.table_at is not None and claim.reported_at - game.table_at <= _ABOUT_THEN


def _may_mean(claim: Claim, game: Game) -> bool:
    """Without the word `cup`, only its players mean a cup game, and only around its turn."""
    if not game.is_for_cup:
        return True
    return claim.reporter in game.players and _has_had_its_turn(game, claim)


def _is_in_time(match: Match, game: Game) -> bool:
    """Whether the match is not dated before the game could have been played."""
    if game.state == "unscored":
        return match.played_at > game.made_at - _ABOUT_THEN
    return match.played_at > (game.table_at or game.queued_at or game.made_at) - _WHOLE_MINUTE


def _may_repeat(claim: Claim, last: Entry, game: Game) -> bool:
    """Whether the score may be for the reporter's last match, which is fresher than the game."""
    if _is_fresh_from_another(claim, last) and not claim.is_scripted:
        return True  # whatever the score, as either of the two may have it wrong
    seen = last.match.seen_by(claim.reporter)
    if (seen.goals_a, seen.goals_b) != claim.goals:
        return False
    is_fresh = claim.reported_at - last.reported_at <= ONLY_JUST
    return is_fresh or (game.table_at is not None and game.table_at < last.match.played_at)


def _is_fresh_from_another(claim: Claim, entry: Entry) -> bool:
    """Whether someone else has only just reported it, which this reporter may not have seen."""
    is_by_another = entry.reporter not in (None, claim.reporter)
    return is_by_another and claim.reported_at - entry.reported_at <= ONLY_JUST


def _may_retype(claim: Claim, undone: Match) -> bool:
    if claim.match is None:
        return claim.reporter in undone.players
    return _are_near(claim.match.players, undone.players)


def _may_stand_in(match: Match | None, game: Game) -> bool:
    """Whether at least half of the game's players are in the match."""
    return match is None or 2 * len({*match.players} & {*game.players}) >= len(game.players)


def _are_near(one: Side, other: Side) -> bool:
    """Whether they are the same players, or three of four."""
    shared = len({*one} & {*other})
    return shared == len(one) == len(other) or shared >= 3
