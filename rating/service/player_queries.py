"""Questions about players. All are answered from the log, so corrections flow into them."""

from collections import Counter, defaultdict
from datetime import datetime
from itertools import takewhile

from sqlite_utils import Database

from rating.calendar import FOR_GOOD, Month, from_micros
from rating.entry import Entry
from rating.ladder import Ladder
from rating.match import Player, Side, sides_of
from rating.period import Span
from rating.rulebook import THE_START
from rating.service import queries
from rating.stats import (
    FORM_LENGTH,
    Appearance,
    Balance,
    Career,
    Rivalry,
    Showing,
    result_letter,
    standout,
)
from rating.store import matches, people, player_history, ratings, set_ratings


def career(db: Database, ladder: Ladder, player: Player, now: datetime) -> Career | None:
    player_id = people.row_id(db, ladder, player)
    games = player_history.appearances(db, ladder, player_id)
    if not games.numbers:
        return None
    (tally,) = ratings.resume(db, ladder, Month.of(now, ladder.zone), [player_id]).values()
    results = "".join(map(result_letter, games.scored, games.conceded))

    def standing_out(ids: tuple[int | None, ...], direction: int) -> tuple[Player, Balance] | None:
        """`ids` is one or more whole columns, end to end, so the results repeat to match."""
        columns = len(ids) // len(results)
        found = standout(ids, results * columns, direction)
        if found is None:
            return None
        id_, balance = found
        return people.by_row_id(db, [id_])[id_], balance

    scores = Counter(zip(games.scored, games.conceded, strict=True))
    return Career(
        peak=tally.peak,
        peak_at=from_micros(tally.peak_at),
        results=results,
        eggs_given=sum(times for (own, other), times in scores.items() if other == 0 < own),
        eggs_taken=sum(times for (own, other), times in scores.items() if own == 0 < other),
        best_partner=standing_out(games.partners, +1),
        nemesis=standing_out(games.opponents + games.other_opponents, -1),
        crowns=[
            month
            for month, crown in queries.kings(db, ladder, now).items()
            if any(gain.player == player for gain in crown)
        ],
    )


def showing(db: Database, ladder: Ladder, player: Player, span: Span) -> Showing:
    player_id = people.row_id(db, ladder, player) or 0
    return Showing.of(player_history.with_changes(db, ladder, player_id, span))


def rivalry(
    db: Database, ladder: Ladder, player: Player, other: Player, span: Span | None
) -> Rivalry:
    """Two players' record against and with each other, from the first one's side."""
    player_id, other_id = (people.row_id(db, ladder, person) or 0 for person in (player, other))
    played = player_history.with_changes(db, ladder, player_id, span, other_id)
    return Rivalry(
        against=Showing.of([one for one in played if other_id in one.opponent_ids]),
        together=Showing.of([one for one in played if other_id not in one.opponent_ids]),
        latest=_newest_first(db, ladder, [one.number for one in played[-FORM_LENGTH:]]),
    )


def rivals(
    db: Database, ladder: Ladder, player: Player, span: Span | None, most: int
) -> list[tuple[Player, Showing]]:
    """The opponents whom the player has met most, with how that has gone for the player."""
    player_id = people.row_id(db, ladder, player) or 0
    against: dict[int, list[Appearance]] = defaultdict(list)
    for one in player_history.with_changes(db, ladder, player_id, span):
        for opponent_id in filter(None, one.opponent_ids):
            against[opponent_id].append(one)
    most_met = sorted(against, key=lambda id_: len(against[id_]), reverse=True)[:most]
    names = people.by_row_id(db, most_met)
    return [(names[id_], Showing.of(against[id_])) for id_ in most_met]


def rating_curve(
    db: Database, ladder: Ladder, player: Player, span: tuple[datetime, datetime] | None = None
) -> list[tuple[datetime, float]]:
    """A curve has the rating before the span's first match, after each, and where it was set."""
    player_id = people.row_id(db, ladder, player) or 0
    start, end = span or (THE_START, FOR_GOOD)
    timeline = set_ratings.timelines(db, ladder, [player_id])[player_id]
    steps = [(at, rating, 0.0) for at, rating in timeline if start <= from_micros(at) < end]
    played = ratings.steps(db, ladder, [player_id], start, end)
    steps += [(at, before, change) for at, _, _, before, change, _ in played]
    steps.sort(key=lambda step: step[0])
    first = [(from_micros(at), before) for at, before, _ in steps[:1]]
    return first + [(from_micros(at), before + change) for at, before, change in steps]


def winning_streak(db: Database, ladder: Ladder, player: Player) -> int:
    leads = player_history.results_newest_first(db, ladder, people.row_id(db, ladder, player))
    return sum(1 for _ in takewhile(lambda lead: lead > 0, leads))


def meetings(
    db: Database, ladder: Ladder, side_a: Side, side_b: Side, span: Span | None
) -> tuple[Showing, list[Entry]]:
    """Return side A's totals against exactly side B, and those matches, newest first."""
    one_id, other_id = (people.row_id(db, ladder, side[0]) or 0 for side in (side_a, side_b))
    played = player_history.with_changes(db, ladder, one_id, span, other_id)
    both = _newest_first(db, ladder, [one.number for one in played])
    entries = [entry for entry in both if entry.match.sides == sides_of(side_a, side_b)]
    numbers = {entry.number for entry in entries}
    return Showing.of([one for one in played if one.number in numbers]), entries


def _newest_first(db: Database, ladder: Ladder, numbers: list[int]) -> list[Entry]:
    found = matches.numbered(db, ladder, numbers)
    return sorted(found, key=lambda entry: (entry.match.played_at, entry.number), reverse=True)
