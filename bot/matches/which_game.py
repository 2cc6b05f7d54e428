"""What a report is the result of: a game that waits, a cup's fixture, or neither."""

from dataclasses import dataclass
from datetime import timedelta

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.mrkdwn import typed_sides
from bot.base.refusal import Refusal
from bot.cups.parsing import split_at_cup, take_cup
from bot.matches import doubts
from bot.matches.parsing import ShortReport, split_at_game
from bot.play import store as games
from bot.play.game import Game
from bot.play.lineups import check_line_up_is_current, find_game
from rating.cups import Cup
from rating.match import Match, Side
from rating.service import cup_queries
from rating.store import cups, matches

_JUST_PLAYED = timedelta(minutes=30)
_JUST_REPORTED = timedelta(minutes=3)


@dataclass(frozen=True)
class PlayedFor:
    game: Game | None = None
    is_for_a_cup: bool = False
    cup_id: int | None = None  # if it is known which

    @classmethod
    def of(cls, game: Game) -> "PlayedFor":
        return cls(game, bool(game.cup_id), game.cup_id)

    @property
    def suffix(self) -> str:
        """What says this after a report, so that a question or a form keeps to it."""
        if self.game:
            return f" game {self.game.id} v{self.game.version}"
        return f" cup #{self.cup_id}" if self.cup_id else " cup" * self.is_for_a_cup


def take(db: Database, context: Context, text: str) -> tuple[str, PlayedFor]:
    """The report without its suffix."""
    if around := split_at_game(text):
        game, version = find_game(db, context, around[1])
        if not game.match:
            check_line_up_is_current(game, version)
        return around[0], PlayedFor.of(game)
    if around := split_at_cup(text):
        cup, after = take_cup(around[1].strip(), cups.in_state(db, context.ladder, "running"))
        return f"{around[0]} {after}", PlayedFor(None, True, cup.id if cup else None)
    return text, PlayedFor()


def cup_for(db: Database, context: Context, match: Match, played_for: PlayedFor) -> Cup | None:
    if not played_for.is_for_a_cup:
        return None
    due = [
        c
        for c in _cups(db, context, played_for)
        if cup_queries.due_fixture(db, context.ladder, c, match)
    ]
    if not due:
        raise Refusal("No cup game between those sides is due. Without “cup”, it is a friendly.")
    if due[1:]:
        raise Refusal(f"Say which cup, after that word: {' or '.join(cup.name for cup in due)}.")
    return due[0]


def _cups(db: Database, context: Context, played_for: PlayedFor) -> list[Cup]:
    running = cups.in_state(db, context.ladder, "running")
    return [cup for cup in running if played_for.cup_id in (None, cup.id)]


def readings_of(
    db: Database, context: Context, own: ShortReport, played_for: PlayedFor
) -> tuple[list[tuple[str, str]], str]:
    """The reports, with their suffixes, that `won 10-4` may mean; and what to ask, if anything."""
    me, ladder, now = context.asker, context.ladder, context.now

    def mine(cup_id: int | None) -> list[Game]:
        return [game for game in games.waiting(db, ladder, now, cup_id) if me in game.players]

    def line(side_a: Side, side_b: Side, goals: tuple[int, ...]) -> str:
        sides = typed_sides(side_a, side_b) if me in side_a else typed_sides(side_b, side_a)
        return f"{sides} {goals[0]}-{goals[1]} {own.draw}"

    friendlies = [] if played_for.is_for_a_cup else mine(None)
    # A cup game waits for days, so a friendly that was made after it is the one being played.
    waiting = friendlies + [
        game
        for cup in _cups(db, context, played_for)
        for game in mine(cup.id)
        if not any(friendly.made_at > game.made_at for friendly in friendlies)
    ]
    last = next(
        (e for e in matches.latest(db, ladder, 1, me) if now - e.match.played_at <= _JUST_PLAYED),
        None,
    )
    if len({game.cup_id for game in waiting if game.cup_id}) > 1:
        raise Refusal("You have games in several cups. Add “cup” and its name, or use its menu.")
    if waiting[2:] or (waiting[1:] and not own.says_who_won):
        raise Refusal("Several games of yours are waiting. Use the menu on the one that you mean.")

    lineups = [(game.side_a, game.side_b, PlayedFor.of(game).suffix) for game in waiting]
    if not waiting and last and not played_for.is_for_a_cup:
        lineups, question = [(last.match.side_a, last.match.side_b, "")], doubts.THE_SAME_SIDES
    elif not waiting:
        raise Refusal("No game of yours is waiting for its score, so I need the players too.")
    elif waiting[1:]:
        question = doubts.WHICH_GAME
    elif waiting[0].cup_id and not played_for.is_for_a_cup:
        question = doubts.THE_CUP_GAME  # it waits for days, so the result may be a friendly's
    elif (
        last
        and now - last.reported_at <= _JUST_REPORTED
        and _goals(last.match, context) == own.goals
    ):
        question = doubts.the_next_game(last)
    else:
        question = ""

    if own.says_who_won:
        return [(line(a, b, own.goals), suffix) for a, b, suffix in lineups], question
    ((a, b, suffix),) = lineups
    question = doubts.WHO_WON_THE_CUP_GAME if waiting and waiting[0].cup_id else doubts.WHO_WON
    return [(line(a, b, goals), suffix) for goals in (own.goals, own.goals[::-1])], question


def _goals(match: Match, context: Context) -> tuple[int, int]:
    seen = match.seen_by(context.asker)
    return seen.goals_a, seen.goals_b
