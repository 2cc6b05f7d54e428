"""Record, undo, restore, edit and merge: each changes the log, and re-rates from that point."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from sqlite_utils import Database

from rating import standings
from rating.calendar import Month
from rating.errors import Refusal
from rating.match import Match, Player, Side
from rating.service import replay
from rating.store import log, matches, people, ratings
from rating.store.ladders import Ladder
from rating.store.matches import Entry
from rating.store.ratings import Gain, Record

REPEAT_WINDOW = timedelta(minutes=10)


@dataclass(frozen=True)
class Change:
    """What an operation did to the ladder."""

    entries: list[Entry]
    before: list[Record]
    after: list[Record]
    new_kings: dict[Month, list[Gain]]  # past months whose crown moved; empty if it has none now


def record(
    db: Database, ladder: Ladder, games: Sequence[Match], by: Player, now: datetime
) -> Change:
    since = min(match.played_at for match in games)
    newest = matches.latest(db, ladder, 1)
    is_backdated = bool(newest) and since < newest[0].match.played_at

    def write() -> Sequence[int]:
        numbers = log.append(db, ladder, games, now, reporter=by)
        if is_backdated:
            replay.rerate(db, ladder, since)
        else:
            replay.rate_newest(db, ladder, since, numbers[0])
        return numbers

    return _observe(db, ladder, since, now, write)


def undo(db: Database, ladder: Ladder, numbers: Sequence[int], by: Player, now: datetime) -> Change:
    """Take back those of the matches that still stand."""
    targets = [entry for entry in find(db, ladder, numbers) if not entry.undone]
    if not targets:
        raise Refusal(f"{_these(numbers)} already undone.")
    return _correct(db, ladder, "undo", targets, {}, by, now)


def restore(
    db: Database, ladder: Ladder, numbers: Sequence[int], by: Player, now: datetime
) -> Change:
    targets = [entry for entry in find(db, ladder, numbers) if entry.undone]
    if not targets:
        raise Refusal(f"{_these(numbers)} not undone, so there is nothing to restore.")
    # A guest in an undone match may have been linked since.
    versions = {entry.number: as_known(db, ladder, entry.match) for entry in targets}
    return _correct(db, ladder, "restore", targets, versions, by, now)


def edit(
    db: Database, ladder: Ladder, number: int, match: Match, by: Player, now: datetime
) -> Change:
    (entry,) = find(db, ladder, [number])
    if entry.undone:
        raise Refusal(f"Match #{number} is undone. Restore it first.")
    if (match.result, match.played_at) == (entry.match.result, entry.match.played_at):
        raise Refusal(f"Match #{number} already says that.")
    return _correct(db, ladder, "edit", [entry], {number: match}, by, now)


def merge(
    db: Database, ladder: Ladder, guest: Player, account: Player, by: Player, now: datetime
) -> Change:
    """Give a guest's matches to an account. From then on the guest's name means the account."""
    guest_id = people.row_id(db, ladder, guest)
    if guest_id is None:
        raise Refusal(f"No guest called {guest.name} has played here.")
    if not (known := people.as_known(db, ladder, guest)).is_guest:
        raise Refusal(f"{guest.name} is already linked to {known.name}.")
    theirs = matches.involving(db, ladder, guest)
    for entry in theirs:
        if account in entry.match.players and not entry.undone:
            raise Refusal(
                f"{known.name} and {account.name} both played in match #{entry.number}, so they "
                "can't be one person. If that match is wrong, edit or undo it first."
            )
    people.link(db, guest_id, people.enrol(db, ladder, account))
    # Writing a match again resolves the link. One with both of them in it must stay as it is.
    targets = [entry for entry in theirs if account not in entry.match.players]
    versions = {entry.number: entry.match for entry in targets}
    return _correct(db, ladder, "link", targets, versions, by, now)


def find(db: Database, ladder: Ladder, numbers: Sequence[int]) -> list[Entry]:
    found = matches.numbered(db, ladder, numbers)
    if missing := set(numbers) - {entry.number for entry in found}:
        last = log.last_number(db, ladder)
        hint = f"The latest is #{last}." if last else "Nothing has been recorded yet."
        raise Refusal(f"There is no match #{min(missing)}. {hint}")
    return found


def repeats(db: Database, ladder: Ladder, match: Match) -> list[Entry]:
    """Matches that stand, were played at about this one's time, and had the same result."""
    near = matches.between(
        db,
        ladder,
        match.played_at - REPEAT_WINDOW,
        match.played_at + REPEAT_WINDOW,
        match.side_a[0],
    )
    return [entry for entry in near if entry.match.result == match.result]


def as_known(db: Database, ladder: Ladder, match: Match) -> Match:
    """The match with linked guests replaced by their accounts."""

    def known(side: Side) -> Side:
        return tuple(people.as_known(db, ladder, player) for player in side)

    return replace(match, side_a=known(match.side_a), side_b=known(match.side_b))


def _correct(
    db: Database,
    ladder: Ladder,
    action: log.Action,
    targets: Sequence[Entry],
    versions: dict[int, Match],
    by: Player,
    now: datetime,
) -> Change:
    numbers = [entry.number for entry in targets]
    touched = [*(entry.match for entry in targets), *versions.values()]
    since = min((match.played_at for match in touched), default=now)

    def write() -> Sequence[int]:
        log.keep_trail(db, ladder, numbers, action, by, now)
        log.rewrite(db, ladder, versions)
        if action in ("undo", "restore"):
            log.set_undone(db, ladder, numbers, action == "undo")
        replay.rerate(db, ladder, since)
        return numbers

    return _observe(db, ladder, since, now, write)


def _observe(
    db: Database, ladder: Ladder, since: datetime, now: datetime, write: Callable[[], Sequence[int]]
) -> Change:
    first_month = Month.of(since, ladder.zone)
    before, old_kings = ratings.records(db, ladder), standings.kings(db, ladder, now, first_month)
    numbers = write()
    after, kings = ratings.records(db, ladder), standings.kings(db, ladder, now, first_month)
    new_kings = {
        month: kings.get(month, [])
        for month in sorted(old_kings | kings)
        if _wearers(old_kings.get(month, [])) != _wearers(kings.get(month, []))
    }
    return Change(matches.numbered(db, ladder, numbers), before, after, new_kings)


def _wearers(crown: list[Gain]) -> set[Player]:
    return {gain.player for gain in crown}


def _these(numbers: Sequence[int]) -> str:
    return f"Match #{numbers[0]} is" if len(numbers) == 1 else "Those matches are"
