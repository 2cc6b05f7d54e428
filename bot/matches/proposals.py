"""A report on its way to being recorded, and the games and the cup that it may be for."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from typing import NamedTuple

from sqlite_utils import Database

from bot.base.context import About, Context
from bot.base.mrkdwn import typed_sides
from bot.base.refusal import Refusal
from bot.cups import queries as cup_queries
from bot.cups import store as cups
from bot.cups.cup import Cup
from bot.cups.parsing import split_at_cup, take_cup
from bot.matches import which_game
from bot.matches.parsing import Report
from bot.parsing import names
from bot.play import store as games
from bot.play.game import Game
from bot.play.lineups import check_version, game_with_id
from rating.entry import Entry
from rating.match import Match
from rating.store import corrections, matches


@dataclass(frozen=True)
class PlayedFor:
    """What a report is said to be the result of."""

    game: Game | None = None
    is_for_a_cup: bool = False
    cup_id: int | None = None  # if it is known which
    is_for_no_game: bool = False  # its reporter has said so
    is_named: bool = False  # by the game's own menu, form or thread

    @classmethod
    def of(cls, game: Game | None, *, is_named: bool = False) -> "PlayedFor":
        if game is None:
            return cls(is_for_no_game=True)
        return cls(game, bool(game.cup_id), game.cup_id, is_named=is_named)

    def allows(self, game: Game) -> bool:
        if self.is_for_a_cup:
            return game.is_for_cup and self.cup_id in (None, game.cup_id)
        return not self.is_for_no_game

    def played_at(self, context: Context) -> datetime:
        return self.game.played_at(context.typed_at) if self.game else context.typed_at

    @property
    def about(self) -> About:
        """A question stores this, so that its answer is for the same game or cup."""
        if self.game:
            return About(self.game.id, self.game.version)
        return About(cup_id=self.cup_id, is_no_game=self.is_for_no_game)

    @property
    def cup_word(self) -> str:
        """People type this word after a report to say that it is for a cup."""
        return " cup" if self.is_for_a_cup and not self.game else ""


class Proposal(NamedTuple):
    """A report that has been read, and is yet to be recorded or asked about."""

    report: Report
    played_for: PlayedFor
    text: str  # as it would be typed, in case a question has to hold it
    editing: Entry | None = None  # the match that it would replace

    @classmethod
    def of(
        cls,
        report: Report,
        played_for: PlayedFor,
        context: Context,
        editing: Entry | None = None,
    ) -> "Proposal":
        """Make a proposal whose text names every player."""
        undated_at = editing.match.played_at if editing else played_for.played_at(context)
        lines = (typed_match(match, context, undated_at) for match in report.matches)
        return cls(report, played_for, "\n".join(lines), editing)


def typed_match(match: Match, context: Context, undated_at: datetime) -> str:
    """Write a match as it would be typed, with its date unless that goes without saying."""
    line = f"{typed_sides(match.side_a, match.side_b)} {match.goals_a}-{match.goals_b}"
    if match.is_draw:
        line += " draw"
    if match.played_at != undated_at:
        line += f" {match.played_at.astimezone(context.ladder.zone):%Y-%m-%d at %I:%M%p}"
    return line


def take(db: Database, context: Context, text: str) -> tuple[str, PlayedFor]:
    """Return the report without the word `cup`, and what it is said to be played for."""
    if context.about.game_id:
        game = game_with_id(db, context, context.about.game_id)
        if not game.match:
            check_version(game, context.about.version)
        return text, PlayedFor.of(game, is_named=True)
    if context.about.is_no_game:
        return text, PlayedFor.of(None)
    around = split_at_cup(text)
    if around and not names.called(text.removeprefix(around[0]).split()[0], context):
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


def series_of(played: Sequence[Match]) -> list[list[Match]]:
    """Group the games in a row that are between the same sides."""
    return [list(series) for _, series in groupby(played, key=lambda match: match.sides)]


def games_for(
    db: Database, context: Context, match: Match, played_for: PlayedFor
) -> list[PlayedFor]:
    """Find the game that a full report is the result of, or several if the reporter must say."""
    if played_for.is_for_no_game or not games.any_waiting(db, context.ladder):
        return []
    named = played_for.game or game_of_the_thread(db, context)
    if named and which_game.can_end_in(named, match):
        return [played_for if played_for.game else PlayedFor.of(named, is_named=True)]
    waiting = games.waiting(db, context.ladder, context.now, match.players[0])
    if played_for.is_for_a_cup:
        found = [game for game in waiting if played_for.allows(game) and game.sides == match.sides]
    else:
        found = which_game.closed_by(match, context.asker, waiting)
    readings = [PlayedFor.of(game) for game in found]
    if found and not played_for.is_for_a_cup:
        undone = awaiting_retyping(db, context, found[0].table_at or found[0].made_at)
        if any({*one.players} == {*match.players} for one in undone):
            readings.append(PlayedFor.of(None))
    return readings


def awaiting_retyping(db: Database, context: Context, since: datetime) -> list[Match]:
    """Return the asker's matches that were undone since then, and have no game to reopen."""
    numbers = corrections.undone_since(db, context.ladder, since)
    return [
        entry.match
        for entry in matches.numbered(db, context.ladder, numbers)
        if context.asker in entry.match.players
        if not games.any_for_match(db, context.ladder, entry.number)
    ]


def game_of_the_thread(db: Database, context: Context) -> Game | None:
    """Return the game that waits for a score, if this is its thread or its undone card's."""
    ladder = context.ladder
    if id_ := context.thread_of("game"):
        game = games.find(db, ladder, id_)
    elif report := context.thread_of("report"):
        game = games.reopened_by(db, ladder, report)
    else:
        return None
    return game if game and game.kind == "lineup" and game.is_open(context.now) else None
