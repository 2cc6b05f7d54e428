"""What a report is the result of: a game that waits, a cup's fixture, or neither."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlite_utils import Database

from bot.base.context import About, Context
from bot.base.mrkdwn import typed_sides
from bot.base.refusal import Refusal
from bot.cups import queries as cup_queries
from bot.cups import store as cups
from bot.cups.cup import Cup
from bot.cups.parsing import split_at_cup, take_cup
from bot.matches.parsing import Report, ShortReport, read_report
from bot.play import store as games
from bot.play.game import Game
from bot.play.lineups import check_version, game_with_id, waiting_game
from rating.match import Match, Side
from rating.store import matches

_JUST_PLAYED = timedelta(minutes=30)
_JUST_REPORTED = timedelta(minutes=3)
CHOICES = "first", "second", "third", "fourth", "fifth"


@dataclass(frozen=True)
class PlayedFor:
    game: Game | None = None
    is_for_a_cup: bool = False
    cup_id: int | None = None  # if it is known which

    @classmethod
    def of(cls, game: Game) -> "PlayedFor":
        return cls(game, bool(game.cup_id), game.cup_id)

    def played_at(self, context: Context) -> datetime:
        return self.game.played_at(context.typed_at) if self.game else context.typed_at

    @property
    def about(self) -> About:
        """For a question to keep to."""
        if self.game:
            return About(self.game.id, self.game.version)
        return About(cup_id=self.cup_id)

    @property
    def cup_word(self) -> str:
        """What a person types after a report to say that it is for a cup."""
        return " cup" if self.is_for_a_cup and not self.game else ""


class Proposal(NamedTuple):
    """A report on its way to being recorded."""

    report: Report
    played_for: PlayedFor
    text: str  # as it would be typed, in case a question has to hold it

    @classmethod
    def read(cls, text: str, played_for: PlayedFor, context: Context) -> "Proposal":
        report = read_report(text, context, context.typed_at, played_for.played_at(context))
        return cls(report, played_for, text)

    @classmethod
    def of(cls, report: Report, played_for: PlayedFor) -> "Proposal":
        lines = (
            f"{typed_sides(m.side_a, m.side_b)} {m.goals_a}-{m.goals_b}"
            + " draw" * (m.is_draw and not report.doubts)
            for m in report.matches
        )
        return cls(report, played_for, "\n".join(lines))


def take(db: Database, context: Context, text: str) -> tuple[str, PlayedFor]:
    """The report without the word `cup`, and what it is said to be played for."""
    if context.about.game_id:
        game = game_with_id(db, context, context.about.game_id)
        if not game.match:
            check_version(game, context.about.version)
        return text, PlayedFor.of(game)
    if around := split_at_cup(text):
        cup, after = take_cup(around[1].strip(), cups.in_state(db, context.ladder, "running"))
        cup_id = cup.id if cup else context.about.cup_id or context.thread_of("cup")
        return f"{around[0]} {after}", PlayedFor(None, True, cup_id)
    return text, PlayedFor()


def cup_for(db: Database, context: Context, match: Match, played_for: PlayedFor) -> Cup | None:
    if not played_for.is_for_a_cup:
        return None
    due = [
        cup
        for cup in cups.in_state(db, context.ladder, "running")
        if played_for.cup_id in (None, cup.id)
        and cup_queries.due_fixture(db, context.ladder, cup, match)
    ]
    if not due:
        raise Refusal("No cup game between those sides is due. Without “cup”, it is only rated.")
    if due[1:]:
        raise Refusal(f"Say which cup, after that word: {' or '.join(cup.name for cup in due)}.")
    return due[0]


def at_the_table(db: Database, context: Context, played: Sequence[Match]) -> PlayedFor:
    """A cup game that has the table is what its players report, with or without the word."""
    for game in games.waiting(db, context.ladder, context.now, context.asker):
        if (
            game.cup_id
            and game.has_table_at(played[0].played_at)
            and [game.sides] == [m.sides for m in played]
        ):
            return PlayedFor.of(game)
    return PlayedFor()


def proposals_for(
    db: Database, context: Context, own: ShortReport, played_for: PlayedFor
) -> tuple[list[Proposal], str]:
    """The reports that `won 10-4` may mean; and what to ask, if anything."""
    me, ladder, now = context.asker, context.ladder, context.now

    def proposal(a: Side, b: Side, its: PlayedFor, goals: tuple[int, int]) -> Proposal:
        own_side, other = (a, b) if me in a else (b, a)
        match = Match(own_side, other, *goals, its.played_at(context))
        return Proposal.of(Report([match], own.doubts), its)

    mine = games.waiting(db, ladder, now, me)
    if context.thread_of("game"):
        game = waiting_game(db, context, "", "give its score")
        if game not in mine:
            raise Refusal("You are not in that game. Pick the score from its menu.")
        mine, played_for = [game], PlayedFor.of(game)
    elif context.thread_of("cup") and not played_for.cup_id:
        played_for = PlayedFor(None, True, context.thread_of("cup"))
    if played_for.is_for_a_cup:
        mine = [game for game in mine if game.cup_id and played_for.cup_id in (None, game.cup_id)]
    waiting = _likeliest(mine)
    last = next(
        (e for e in matches.latest(db, ladder, 1, me) if now - e.match.played_at <= _JUST_PLAYED),
        None,
    )
    if len({game.cup_id for game in waiting if game.state == "due"}) > 1:
        raise Refusal("You have games in several cups. Add “cup” and its name, or use its menu.")
    if waiting[len(CHOICES) :] or (waiting[1:] and not own.says_who_won):
        raise Refusal("Several games of yours are waiting. Use the menu on the one that you mean.")

    lineups = [(game.side_a, game.side_b, PlayedFor.of(game)) for game in waiting]
    if not waiting and last and not played_for.is_for_a_cup:
        lineups = [(last.match.side_a, last.match.side_b, played_for)]
        question = "No game of yours is waiting. Was it these sides again?"
    elif not waiting:
        raise Refusal("No game of yours is waiting for its score, so I need the players too.")
    elif waiting[1:]:
        question = "Which of your games was that?"
    elif waiting[0].cup_id and not (played_for.is_for_a_cup or waiting[0].state == "playing"):
        question = "Was that your cup game?"  # it waits for days, so the result may be another's
    elif (
        last
        and now - last.reported_at <= _JUST_REPORTED
        and ((seen := last.match.seen_by(me)).goals_a, seen.goals_b) == own.goals
    ):
        question = f"#{last.number} has just been recorded with that score. Was this the next game?"
    else:
        question = ""

    if own.says_who_won:
        return [proposal(*lineup, own.goals) for lineup in lineups], question
    question = "Who won your cup game?" if waiting and waiting[0].cup_id else "Who won?"
    return [proposal(*lineups[0], goals) for goals in (own.goals, own.goals[::-1])], question


def _likeliest(mine: list[Game]) -> list[Game]:
    """Someone who has the table does not mean a game that is still in line."""
    is_playing = any(game.state == "playing" for game in mine)
    played = [game for game in mine if game.table_at or (game.state == "queued" and not is_playing)]
    # A cup game is due for days, so another game that was made after it is the one being played.
    due = (game for game in mine if game.state == "due")
    return played + [g for g in due if not any(other.made_at > g.made_at for other in played)]
