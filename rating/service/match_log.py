"""Record, undo, restore and edit: each changes the log, and re-rates from that point."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime

from sqlite_utils import Database

from rating.calendar import Month
from rating.entry import Action, Change, Entry
from rating.errors import KeptOutByImport, NoSuchMatch, NothingToCorrect
from rating.ladder import Ladder
from rating.match import Match, Player, Side
from rating.service import queries, replay
from rating.standings import Gain
from rating.store import corrections, matches, people, ratings
from rating.store.database import note_change


def record(
    db: Database, ladder: Ladder, games: Sequence[Match], by: Player, now: datetime
) -> Change:
    numbers = matches.append(db, ladder, games, now, reporter=by)
    since = min((match.played_at for match in games), default=now)
    return rerate_since(db, ladder, "record", numbers, since, now)


def undo(db: Database, ladder: Ladder, numbers: Sequence[int], by: Player, now: datetime) -> Change:
    """Take back those of the matches that still stand."""
    targets = [entry for entry in find(db, ladder, numbers) if not entry.undone]
    if not targets:
        raise NothingToCorrect("already undone", numbers)
    return _correct(db, ladder, "undo", targets, {}, by, now)


def restore(
    db: Database, ladder: Ladder, numbers: Sequence[int], by: Player, now: datetime
) -> Change:
    targets = [entry for entry in find(db, ladder, numbers) if entry.undone]
    if not targets:
        raise NothingToCorrect("not undone", numbers)
    if kept_out := corrections.kept_out_by_import(db, ladder, numbers):
        raise KeptOutByImport(*kept_out)
    # A guest in an undone match may have been linked since.
    versions = {entry.number: as_known(db, ladder, entry.match) for entry in targets}
    return _correct(db, ladder, "restore", targets, versions, by, now)


def edit(
    db: Database, ladder: Ladder, number: int, match: Match, by: Player, now: datetime
) -> Change:
    """Replace an entry's match, and replay. Swapping sides or partners alone is no change."""
    (entry,) = find(db, ladder, [number])
    if entry.undone:
        raise NothingToCorrect("undone", [number])
    if (match.result, match.played_at) == (entry.match.result, entry.match.played_at):
        raise NothingToCorrect("unchanged", [number])
    return _correct(db, ladder, "edit", [entry], {number: match}, by, now)


def find(db: Database, ladder: Ladder, numbers: Sequence[int]) -> list[Entry]:
    found = matches.numbered(db, ladder, numbers)
    if missing := set(numbers) - {entry.number for entry in found}:
        raise NoSuchMatch(min(missing), matches.last_number(db, ladder))
    return found


def as_known(db: Database, ladder: Ladder, match: Match) -> Match:
    """The match with linked guests replaced by their accounts."""

    def known(side: Side) -> Side:
        return tuple(people.as_known(db, ladder, player) for player in side)

    return replace(match, side_a=known(match.side_a), side_b=known(match.side_b))


def _correct(
    db: Database,
    ladder: Ladder,
    action: Action,
    targets: Sequence[Entry],
    versions: dict[int, Match],
    by: Player,
    now: datetime,
) -> Change:
    numbers = [entry.number for entry in targets]
    former = matches.player_ids(db, ladder, numbers)
    corrections.keep_trail(db, ladder, numbers, action, by, now)
    corrections.rewrite(db, ladder, versions)
    if action in ("undo", "restore"):
        corrections.set_undone(db, ladder, numbers, action == "undo")
    touched = [*(entry.match for entry in targets), *versions.values()]
    since = min(match.played_at for match in touched)
    return rerate_since(db, ladder, action, numbers, since, now, former)


def rerate_since(
    db: Database,
    ladder: Ladder,
    action: Action,
    numbers: Sequence[int],
    since: datetime,
    now: datetime,
    former_players: Iterable[int] = (),
    links: Mapping[Player, Player] = {},
    progress: replay.Progress | None = None,
) -> Change:
    """Bring what is derived in line with the log, and note what that changes."""
    first_month = Month.of(since, ladder.zone)
    old_leaders = queries.leaders(db, ladder, now)
    old_month_leaders = queries.month_leaders(db, ladder, now)
    old_kings = queries.kings(db, ladder, now, first_month)

    reached = replay.rerate(db, ladder, since, former_players, progress)
    before = ratings.records(db, ladder, reached)
    ratings.refresh_records(db, ladder, reached)

    def wearers(crown: list[Gain]) -> set[Player]:
        """Links are followed, because a crown whose wearer is only renamed has not moved."""
        return {links.get(gain.player, gain.player) for gain in crown}

    kings = queries.kings(db, ladder, now, first_month)
    change = Change(
        action=action,
        entries=matches.numbered(db, ladder, numbers),
        links=dict(links),
        first_month=first_month,
        before=before,
        after=ratings.records(db, ladder, reached),
        leaders_before=old_leaders,
        leaders=queries.leaders(db, ladder, now),
        month_leaders_before=old_month_leaders,
        month_leaders=queries.month_leaders(db, ladder, now),
        new_kings={
            month: kings.get(month, [])
            for month in sorted(old_kings | kings)
            if wearers(old_kings.get(month, [])) != wearers(kings.get(month, []))
        },
    )
    note_change(db, change)
    return change
