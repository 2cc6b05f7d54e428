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
from rating.entry import Entry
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
        lines = []
        for match in report.matches:
            line = f"{typed_sides(match.side_a, match.side_b)} {match.goals_a}-{match.goals_b}"
            if match.is_draw and not report.doubts:
                line += " draw"
            lines.append(line)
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
        return f"{around[0]} {after}", PlayedFor(is_for_a_cup=True, cup_id=cup_id)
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
    if len(due) > 1:
        raise Refusal(f"Say which cup, after that word: {' or '.join(cup.name for cup in due)}.")
    return due[0]


def at_the_table(db: Database, context: Context, played: Sequence[Match]) -> PlayedFor:
    """A cup game that has the table is what its players report, with or without the word."""
    for game in games.waiting(db, context.ladder, context.now, context.asker):
        is_its_result = [game.sides] == [match.sides for match in played]
        if game.cup_id and game.has_table_at(played[0].played_at) and is_its_result:
            return PlayedFor.of(game)
    return PlayedFor()


def proposals_for(
    db: Database, context: Context, own: ShortReport, played_for: PlayedFor
) -> tuple[list[Proposal], str]:
    """The reports that `won 10-4` may mean; and what to ask, if anything."""
    played_for = _as_the_thread_says(db, context, played_for)
    waiting = _candidates(db, context, played_for)
    _check_can_be_asked(waiting, own)
    last = _just_played(db, context)

    if waiting:
        lineups = [_Lineup(game.side_a, game.side_b, PlayedFor.of(game)) for game in waiting]
        question = _question_about(waiting, own, played_for, last, context)
    elif last and not played_for.is_for_a_cup:
        lineups = [_Lineup(last.match.side_a, last.match.side_b, played_for)]
        question = "No game of yours is waiting. Was it these sides again?"
    else:
        raise Refusal("No game of yours is waiting for its score, so I need the players too.")

    if own.says_who_won:
        return [lineup.with_goals(own.goals, own, context) for lineup in lineups], question
    either_way = [
        lineups[0].with_goals(goals, own, context) for goals in (own.goals, own.goals[::-1])
    ]
    return either_way, "Who won your cup game?" if lineups[0].played_for.cup_id else "Who won?"


class _Lineup(NamedTuple):
    side_a: Side
    side_b: Side
    played_for: PlayedFor

    def with_goals(self, goals: tuple[int, int], own: ShortReport, context: Context) -> Proposal:
        """The asker's side gets the first number."""
        sides = [self.side_a, self.side_b]
        if context.asker not in self.side_a:
            sides.reverse()
        match = Match(sides[0], sides[1], *goals, self.played_for.played_at(context))
        return Proposal.of(Report([match], own.doubts), self.played_for)


def _as_the_thread_says(db: Database, context: Context, played_for: PlayedFor) -> PlayedFor:
    if context.thread_of("game"):
        game = waiting_game(db, context, "", "give its score")
        if context.asker not in game.players:
            raise Refusal("You are not in that game. Pick the score from its menu.")
        return PlayedFor.of(game)
    if context.thread_of("cup") and not played_for.cup_id:
        return PlayedFor(is_for_a_cup=True, cup_id=context.thread_of("cup"))
    return played_for


def _candidates(db: Database, context: Context, played_for: PlayedFor) -> list[Game]:
    """The asker's games that a score without players may be for."""
    if played_for.game:
        return [played_for.game]
    mine = games.waiting(db, context.ladder, context.now, context.asker)
    if played_for.is_for_a_cup:
        mine = [game for game in mine if game.cup_id and played_for.cup_id in (None, game.cup_id)]
    return _likeliest(mine)


def _check_can_be_asked(waiting: list[Game], own: ShortReport) -> None:
    if len({game.cup_id for game in waiting if game.state == "due"}) > 1:
        raise Refusal("You have games in several cups. Add “cup” and its name, or use its menu.")
    most = len(CHOICES) if own.says_who_won else 1
    if len(waiting) > most:
        raise Refusal("Several games of yours are waiting. Use the menu on the one that you mean.")


def _just_played(db: Database, context: Context) -> Entry | None:
    for entry in matches.latest(db, context.ladder, 1, context.asker):
        if context.now - entry.match.played_at <= _JUST_PLAYED:
            return entry
    return None


def _question_about(
    waiting: list[Game],
    own: ShortReport,
    played_for: PlayedFor,
    last: Entry | None,
    context: Context,
) -> str:
    """Empty if the score is surely for the one game that waits."""
    if len(waiting) > 1:
        return "Which of your games was that?"
    (game,) = waiting
    if game.cup_id and not played_for.is_for_a_cup and game.state != "playing":
        return "Was that your cup game?"  # it waits for days, so the result may be another's
    if last and context.now - last.reported_at <= _JUST_REPORTED:
        seen = last.match.seen_by(context.asker)
        if (seen.goals_a, seen.goals_b) == own.goals:
            return f"#{last.number} has just been recorded with that score. Was this the next game?"
    return ""


def _likeliest(mine: list[Game]) -> list[Game]:
    """Someone who has the table does not mean a game that is still in line."""
    is_playing = any(game.state == "playing" for game in mine)
    played = [game for game in mine if game.table_at or (game.state == "queued" and not is_playing)]
    # A cup game is due for days, so another game that was made after it is the one being played.
    due = (game for game in mine if game.state == "due")
    return played + [g for g in due if not any(other.made_at > g.made_at for other in played)]
