"""A report on its way to being recorded, and the games and the cup that it may be for."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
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
from bot.matches import repeats
from bot.matches.parsing import Report, ShortReport, read_report
from bot.matches.which_game import (
    ONLY_JUST,
    TIME_TO_RETYPE,
    Ask,
    Claim,
    NoGame,
    ThisGame,
    Undone,
    Verdict,
    decide,
)
from bot.play import store as games
from bot.play.game import Game
from bot.play.lineups import check_version, game_with_id, waiting_game
from bot.replies import text
from rating.entry import Entry
from rating.match import Match
from rating.store import corrections, matches

_JUST_PLAYED = timedelta(minutes=30)
_MOST_OVERTAKEN = 10  # how far back among one's matches a late score is looked for
CHOICES = "first", "second", "third", "fourth", "fifth"


@dataclass(frozen=True)
class PlayedFor:
    """What a report is said to be the result of."""

    game: Game | None = None
    is_for_a_cup: bool = False
    cup_id: int | None = None  # if it is known which
    is_for_no_game: bool = False  # its reporter has said so

    @classmethod
    def of(cls, game: Game | None) -> "PlayedFor":
        if game is None:
            return cls(is_for_no_game=True)
        return cls(game, bool(game.cup_id), game.cup_id)

    def played_at(self, context: Context) -> datetime:
        return self.game.played_at(context.typed_at) if self.game else context.typed_at

    @property
    def about(self) -> About:
        """For a question to keep to."""
        if self.game:
            return About(self.game.id, self.game.version)
        return About(cup_id=self.cup_id, is_no_game=self.is_for_no_game)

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
    if context.about.is_no_game:
        return text, PlayedFor.of(None)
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


def series_of(played: Sequence[Match]) -> list[list[Match]]:
    """A report's games, with those in a row between the same sides together."""
    return [list(series) for _, series in groupby(played, key=lambda match: match.sides)]


def verdict_on(db: Database, context: Context, match: Match, played_for: PlayedFor) -> Verdict:
    """Which game a report with players is the result of."""
    if played_for.is_for_no_game or not games.any_waiting(db, context.ladder):
        return NoGame()
    claim = replace(_claim(db, context, played_for), match=match)
    if claim.named and claim.named.is_for_cup and claim.named.sides != match.sides:
        claim = replace(claim, named=None)
    waiting = {
        game.id: game
        for player in {context.asker, *match.players[:2]}
        for game in games.waiting(db, context.ladder, context.now, player)
    }
    oldest_first = [waiting[id_] for id_ in sorted(waiting)]
    return decide(claim, oldest_first, None, _just_undone(db, context))


def for_a_bare_result(
    db: Database, context: Context, own: ShortReport, played_for: PlayedFor
) -> tuple[list[Proposal], str]:
    """The reports that `won 10-4` may mean; and what to ask, if anything."""
    if context.thread_of("cup") and not played_for.cup_id:
        played_for = PlayedFor(is_for_a_cup=True, cup_id=context.thread_of("cup"))
    if context.thread_of("game"):
        game = waiting_game(db, context, "", "give its score")
        if context.asker not in game.players:
            raise Refusal("You are not in that game. Pick the score from its menu.")
    claim = replace(_claim(db, context, played_for), goals=own.goals)
    undone = _just_undone(db, context)
    last = _last_match(db, context)
    waiting = games.waiting(db, context.ladder, context.now, context.asker)
    verdict = decide(claim, waiting, last, undone)

    options = _options(verdict)
    _check_can_be_asked(options, own)

    def reading(game: Game | None, goals: tuple[int, int]) -> Proposal:
        lineup = game or _previous_match(context, played_for, last, undone)
        sides = [lineup.side_a, lineup.side_b]
        if context.asker not in lineup.side_a:
            sides.reverse()
        its = PlayedFor.of(game)
        match = Match(sides[0], sides[1], *goals, its.played_at(context))
        return Proposal.of(Report([match], own.doubts), its)

    if own.says_who_won:
        return [reading(game, own.goals) for game in options], _question(verdict, last, context)
    (game_meant,) = options
    either_way = [reading(game_meant, goals) for goals in (own.goals, own.goals[::-1])]
    is_for_a_cup = game_meant and game_meant.is_for_cup
    return either_way, "Who won your cup game?" if is_for_a_cup else "Who won?"


def _claim(db: Database, context: Context, played_for: PlayedFor) -> Claim:
    return Claim(
        reporter=context.asker,
        reported_at=context.typed_at,
        named=played_for.game or _game_of_the_thread(db, context),
        is_for_a_cup=played_for.is_for_a_cup,
        cup_id=played_for.cup_id,
        is_under_a_card=bool(context.thread_of("report")),
        is_scripted=context.via == "pipe",
    )


def _game_of_the_thread(db: Database, context: Context) -> Game | None:
    """The game that waits for a score, if this is its thread or that of its undone card."""
    ladder = context.ladder
    if id_ := context.thread_of("game"):
        game = games.find(db, ladder, id_)
    elif report := context.thread_of("report"):
        game = games.reopened_by(db, ladder, report)
    else:
        return None
    return game if game and game.kind == "lineup" and game.is_open(context.now) else None


def _last_match(db: Database, context: Context) -> Entry | None:
    """The asker's latest; but first one that another has just reported, however late."""
    latest = matches.latest(db, context.ladder, _MOST_OVERTAKEN, context.asker)
    by_others = [entry for entry in latest if entry.reporter not in (None, context.asker)]
    fresh = [entry for entry in by_others if context.typed_at - entry.reported_at <= ONLY_JUST]
    if fresh:
        return max(fresh, key=lambda entry: entry.reported_at)
    return next(iter(latest), None)


def _just_undone(db: Database, context: Context) -> list[Undone]:
    times = corrections.undone_since(db, context.ladder, context.typed_at - TIME_TO_RETYPE)
    entries = matches.numbered(db, context.ladder, times) if times else []
    still_missing = [entry for entry in entries if not repeats.of_undone(db, context, entry)]
    return [Undone(entry, times[entry.number]) for entry in still_missing]


def _options(verdict: Verdict) -> Sequence[Game | None]:
    match verdict:
        case ThisGame(game):
            return [game]
        case Ask(_, options):
            return options
        case NoGame():
            return [None]


def _previous_match(
    context: Context, played_for: PlayedFor, last: Entry | None, undone: Sequence[Undone]
) -> Match:
    """The asker's match whose sides a score without a game may have."""
    taken_back = [one.entry.match for one in undone if context.asker in one.entry.match.players]
    if not played_for.is_for_a_cup:
        if taken_back:
            return taken_back[-1]
        if last and context.now - last.match.played_at <= _JUST_PLAYED:
            return last.match
    raise Refusal("No game of yours is waiting for its score, so I need the players too.")


def _check_can_be_asked(options: Sequence[Game | None], own: ShortReport) -> None:
    if len({game.cup_id for game in options if game and game.state == "due"}) > 1:
        raise Refusal("You have games in several cups. Add “cup” and its name, or use its menu.")
    most = len(CHOICES) if own.says_who_won else 1
    if len(options) > most:
        raise Refusal("Several games of yours are waiting. Use the menu on the one that you mean.")


def _question(verdict: Verdict, last: Entry | None, context: Context) -> str:
    if isinstance(verdict, ThisGame):
        return ""
    if isinstance(verdict, NoGame):
        recorded = f" Your last is recorded: {text.numbered(last)}." if last else ""
        return f"No game of yours is waiting.{recorded} Was it these sides again?"
    if verdict.doubt == "which":
        return "Which of your games was that?"
    if verdict.doubt == "cup":
        return "Was that your cup game?"
    game = verdict.options[0]
    if last and game and game.state == "unscored":
        return f"A game of yours is recorded: {text.numbered(last)}. Was this another game?"
    if last and (verdict.doubt == "repeat" or context.now - last.reported_at <= _JUST_PLAYED):
        return f"Your last game is recorded: {text.numbered(last)}. Was this the next game?"
    state = "has only just got the table" if game and game.table_at else "has not had the table"
    return f"Your game {state}. Have you played it?"
