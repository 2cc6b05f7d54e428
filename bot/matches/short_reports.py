"""A report that leaves players out, such as `won 10-4`, and where they may be borrowed from."""

from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.matches import which_game
from bot.matches.parsing import Report, ShortReport
from bot.matches.proposals import PlayedFor, Proposal, awaiting_retyping, game_of_the_thread
from bot.play import store as games
from bot.play.game import Game
from bot.play.lineups import waiting_game
from rating.match import Match, Side
from rating.store import matches


class Options(NamedTuple):
    proposals: list[Proposal]
    question: str = ""  # empty if the only reading is certain


def of_a_bare_result(
    db: Database, context: Context, short: ShortReport, played_for: PlayedFor
) -> Options:
    """List the matches that `won 10-4`, or a score alone, may mean."""
    if context.thread_of("cup") and not played_for.cup_id:
        played_for = PlayedFor(is_for_a_cup=True, cup_id=context.thread_of("cup"))
    if context.thread_of("game"):
        game = waiting_game(db, context, "", "give its score")
        if context.asker not in game.players:
            raise Refusal("You are not in that game. Pick the score from its menu.")

    def readings(sides: tuple[Side, Side], source: PlayedFor) -> list[Proposal]:
        ways = [short.goals] if short.says_who_won else [short.goals, short.goals[::-1]]
        played = (Match(*sides, *goals, source.played_at(context)) for goals in ways)
        return [
            Proposal.of(Report([match], short.ambiguities, ()), source, context) for match in played
        ]

    sources, is_certain = _games_with_the_players(db, context, played_for, (), context.typed_at)
    found = [one for source in sources for one in readings(_sides(source, context), source)]
    is_open_question = not is_certain and not played_for.is_for_a_cup
    if is_open_question and (last := _last_sides(db, context, context.typed_at)):
        found += readings(last, PlayedFor.of(None))
    if not found:
        raise Refusal("No game of yours is waiting for its score, so I need the players too.")
    if not short.says_who_won:
        return Options(found, "Who won?")
    if not sources:
        return Options(found, "No game of yours is waiting. Was it these sides again?")
    if is_certain:
        return Options(found)
    return Options(found, "Which game was that?" if len(found) > 1 else "Was it this game?")


def completed(db: Database, context: Context, report: Report, played_for: PlayedFor) -> Options:
    """List the matches that a report may mean. `beat @c @d 10-2` may leave a partner out."""
    as_typed = [] if report.lacks_partner else [Proposal.of(report, played_for, context)]
    opponents = report.opponents
    if opponents is None:
        return Options(as_typed)
    played_at = report.matches[0].played_at

    def reading(sides: tuple[Side, Side], source: PlayedFor) -> Proposal:
        at = source.played_at(context) if played_at == context.typed_at else played_at
        played = [Match(*sides, match.goals_a, match.goals_b, at) for match in report.matches]
        return Proposal.of(replace(report, matches=played), source, context)

    sources, is_certain = _games_with_the_players(db, context, played_for, opponents, played_at)
    found = [reading(_sides(source, context), source) for source in sources]
    if not found:
        last = _last_sides(db, context, played_at)
        if last and len(last[0]) > 1 and {*last[1]} == {*opponents}:
            same = [reading(last, played_for), *as_typed]
            return Options(same, "Did you have the same partner as last time?")
        if not as_typed:
            raise Refusal("It says “we”. Name your partner: with @partner.")
        return Options(as_typed)
    names_the_whole_side = len(found[0].report.matches[0].side_b) == len(opponents)
    if is_certain and names_the_whole_side:
        return Options(found)
    return Options(found + as_typed, "Which game was that?")


def _games_with_the_players(
    db: Database, context: Context, played_for: PlayedFor, opponents: Side, played_at: datetime
) -> tuple[list[PlayedFor], bool]:
    """Return the games that may supply the missing players, and whether one is certain."""
    me = context.asker
    named = played_for.game or game_of_the_thread(db, context)
    mine = [named] if named else games.waiting(db, context.ladder, context.now, me)
    fitting = [
        game
        for game in mine
        if played_for.allows(game) and which_game.can_supply_players(game, me, opponents, played_at)
    ]
    if len(fitting) == 1 and (named or played_for.is_for_a_cup):
        return [PlayedFor.of(fitting[0], is_named=bool(named))], True
    played = [game for game in fitting if game.table_at]
    if len(played) == 1 and _is_the_latest(db, context, played[0], mine):
        return [PlayedFor.of(played[0])], True
    return [PlayedFor.of(game) for game in fitting], False


def _is_the_latest(db: Database, context: Context, game: Game, mine: list[Game]) -> bool:
    """A game is the asker's latest if they have gone on to no other since it got the table."""
    since = game.table_at or game.made_at
    has_played_others = any(
        entry.match.played_at > since and {*entry.match.players} != {*game.players}
        for entry in matches.between(db, context.ladder, since, context.now, context.asker)
    )
    has_lined_up_again = any(
        other.state == "queued" and (other.queued_at or other.made_at) > since for other in mine
    )
    return not (has_played_others or has_lined_up_again or awaiting_retyping(db, context, since))


def _last_sides(db: Database, context: Context, played_at: datetime) -> tuple[Side, Side] | None:
    """Return the sides of the asker's latest match that day, even if it was undone."""
    start, end = context.day_of(played_at)
    standing = matches.latest(db, context.ladder, 1, context.asker, span=(start, end))
    undone = [match for match in awaiting_retyping(db, context, start) if match.played_at < end]
    played = [*(entry.match for entry in standing), *undone]
    if not played:
        return None
    last = max(played, key=lambda match: match.played_at).seen_by(context.asker)
    return last.side_a, last.side_b


def _sides(played_for: PlayedFor, context: Context) -> tuple[Side, Side]:
    assert played_for.game
    return played_for.game.sides_seen_by(context.asker)
