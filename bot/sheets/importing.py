"""Adding a sheet's matches to the log, each only once however often the sheet is imported."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, time
from functools import cache
from itertools import count, groupby
from zoneinfo import ZoneInfo

from sqlite_utils import Database

from bot.base.context import Context
from bot.replies import text
from bot.replies.errors import cause
from bot.sheets.comparison import Comparison, Line, Seats, Stored, compare
from bot.sheets.rows import Found
from rating.calendar import NOON, from_micros
from rating.errors import Refused
from rating.imports import Import, Source
from rating.ladder import Ladder
from rating.match import Match, Player, Side
from rating.service import imports as import_log
from rating.service.replay import Progress
from rating.store import imports, matches, people
from rating.store.imports import Row

_EXAMPLES = 3


@dataclass(frozen=True)
class Plan:
    """What importing a file would do, if it is added and if it replaces its earlier version."""

    source: Source
    bad: list[tuple[int, str]]  # line and cause
    same: int
    kept: int  # rows that differ from a match that was corrected in Slack, which wins
    changed: list[Match]
    new: list[Match]
    gone: list[int]  # the numbers of matches that the earlier version had
    examples: list[tuple[Match, Match | None]]  # as it is stored, and as the file has it
    to_add: list[Match]
    to_enter_anew: list[Match]
    to_replace: list[int]

    @property
    def needs_choice(self) -> bool:
        """Whether the file could either mend an earlier import or add to it."""
        return bool(self.changed)


def plan(db: Database, ladder: Ladder, rows: Sequence[Found], *, is_undated: bool = False) -> Plan:
    games, bad = _with_links_followed(db, ladder, rows)
    stored = _stored(db, ladder)
    lines = _lines(db, ladder, games) if stored else []
    found = compare(lines, stored, ladder.zone, is_undated=is_undated) if lines else Comparison()

    changed = {place: was for place, was in found.changed.items() if not was.is_corrected}
    paired = found.same | found.changed
    unpaired = [place for place in range(len(games)) if place not in paired]
    gone = [match.number for match in found.gone]
    anew = list(_to_enter_anew(lines, found)) if found.sheets else unpaired
    return Plan(
        source=Source("", is_undated, found.sheets[0] if found.sheets else None),
        bad=bad,
        same=len(found.same),
        kept=len(found.changed) - len(changed),
        changed=[games[place] for place in sorted(changed)],
        new=[games[place] for place in unpaired],
        gone=gone,
        examples=_examples(db, ladder, games, changed, gone),
        to_add=[games[place] for place in sorted([*unpaired, *changed])],
        to_enter_anew=[games[place] for place in anew],
        to_replace=gone + [paired[place].number for place in anew if place in paired],
    )


def carry_out(
    db: Database,
    context: Context,
    plan: Plan,
    name: str,
    *,
    replace: bool,
    progress: Progress | None = None,
) -> Import | None:
    """Import the file called `name`. None if that would change nothing."""
    games = plan.to_enter_anew if replace else plan.to_add
    replacing = plan.to_replace if replace else []
    if not (games or replacing):
        return None
    source = plan.source._replace(name=name)
    if plan.needs_choice and not replace:  # they are further matches, so it is another sheet
        source = source._replace(sheet=None)
    return import_log.add(
        db, context.ladder, source, games, context.asker, context.now, replacing, progress
    )


def summary(plan: Plan, zone: ZoneInfo) -> list[str]:
    """How the file compares with the ladder, as plain text."""
    if plan.changed:
        counts = f"{plan.same:,} the same, {len(plan.changed):,} changed, {len(plan.gone):,} gone"
        if plan.new:
            counts += f", {len(plan.new):,} new"
        lines = [f"This looks like another version of import {plan.source.sheet}: {counts}."]
    else:
        lines = [f"{len(plan.new):,} new, {plan.same + plan.kept:,} already on the ladder."]
        if plan.gone:
            missing = text.matches(len(plan.gone))
            lines.append(f"The file lacks {missing} of import {plan.source.sheet}.")

    def shown(match: Match) -> str:
        return f"{match.played_at.astimezone(zone):%Y-%m-%d %H:%M} {text.plain(text.result(match))}"

    for was, now in plan.examples:
        if now:
            lines += [f"  was:  {shown(was)}", f"  now:  {shown(now)}"]
        else:
            lines.append(f"  gone: {shown(was)}")
    if plan.kept:
        lines.append(f"What was corrected in Slack stays so: {text.matches(plan.kept)}.")
    return lines


def overlapping(db: Database, ladder: Ladder, one: Import) -> int | None:
    """The number of another import that has the same matches as this one, or versions of them."""
    every = imports.every(db, ladder)
    strangers = [
        other
        for other in every
        if other.stands and other.id != one.id
        if not other.was_compared_with(one)
    ]
    if not strangers:
        return None
    stored = _stored(db, ladder, by_import=True)
    own = [match.versions[0] for match in stored if match.sheet == one.number]
    numbers = {other.number for other in strangers}
    others = [match for match in stored if match.sheet in numbers]
    if not own:
        return None
    found = compare(own, others, ladder.zone, is_undated=one.is_undated)
    return next((match.sheet for match in (found.same | found.changed).values()), None)


def _with_links_followed(
    db: Database, ladder: Ladder, rows: Sequence[Found]
) -> tuple[list[Match], list[tuple[int, str]]]:
    """The rows' matches with linked guests replaced, and the rows which that makes impossible."""
    if not people.link_ends(db):
        return [row.match for row in rows], []

    @cache
    def known(side: Side) -> Side:
        return tuple(map(as_known, side))

    @cache
    def as_known(player: Player) -> Player:
        return people.as_known(db, ladder, player)

    games = []
    bad = []
    for row in rows:
        match = row.match
        try:
            games.append(replace(match, side_a=known(match.side_a), side_b=known(match.side_b)))
        except Refused as refusal:  # two names that are linked to one account
            bad.append((row.line, cause(refusal)))
    return games, bad


def _line(moment: datetime, a: Seats, b: Seats, goals_a: int, goals_b: int) -> Line:
    minute = datetime.combine(moment.date(), time(moment.hour, moment.minute))
    if minute.time() == time() and not moment.second:  # a bare date that was saved again
        minute = datetime.combine(minute.date(), NOON)
    if a <= b:
        return Line(minute, moment.second, (a, b), (goals_a, goals_b))
    return Line(minute, moment.second, (b, a), (goals_b, goals_a))


def _lines(db: Database, ladder: Ladder, games: Sequence[Match]) -> list[Line]:
    newcomers = count(-1, -1)
    players = {player.key: player for match in games for player in match.players}
    ids = {key: people.row_id(db, ladder, p) or next(newcomers) for key, p in players.items()}

    def seats(side: Side) -> Seats:
        return tuple(sorted([ids[player.key] for player in side]))

    return [
        _line(
            m.played_at.astimezone(ladder.zone),
            seats(m.side_a),
            seats(m.side_b),
            m.goals_a,
            m.goals_b,
        )
        for m in games
    ]


def _stored(db: Database, ladder: Ladder, *, by_import: bool = False) -> list[Stored]:
    """The log as the comparison wants it. With `by_import`, each import is a sheet of its own."""
    by_id = {one.id: one for one in imports.every(db, ladder)}
    ends = people.link_ends(db)

    def seats(first: int, second: int | None) -> Seats:
        first = ends.get(first, first)
        return tuple(sorted((first, ends.get(second, second)))) if second else (first,)

    def line(row: Row, zone: ZoneInfo) -> Line:
        played_at, a1, a2, b1, b2, goals_a, goals_b = row
        moment = from_micros(played_at).astimezone(zone)
        return _line(moment, seats(a1, a2), seats(b1, b2), goals_a, goals_b)

    stored = []
    for match in imports.stored_matches(db, ladder):
        versions = [line(row, ladder.zone) for row in match.versions]
        origin = by_id[match.import_id] if match.import_id else None
        if not origin:
            stored.append(
                Stored(match.number, None, False, versions, match.is_corrected, match.is_undone)
            )
            continue
        if origin.zone != ladder.zone:  # the file still says what it said then
            versions.insert(0, line(match.versions[0], origin.zone))
        if match.versions[0][0] == match.entered_at:  # today's bare date, before noon
            noon = datetime.combine(versions[0].minute.date(), NOON)
            versions.insert(0, versions[0]._replace(minute=noon, second=0))
        sheet = origin.number if by_import else origin.sheet
        stored.append(
            Stored(
                match.number,
                sheet,
                origin.is_undated,
                versions,
                match.is_corrected,
                match.is_undone,
            )
        )
    return stored


def _to_enter_anew(lines: Sequence[Line], found: Comparison) -> Iterator[int]:
    """The places of the rows that a replacement enters.

    Matches of one moment are rated in the order of entry. So once one row of a moment is entered,
    so are those after it, and the ratings are those of a first import of the file.
    """
    for _, places in groupby(range(len(lines)), key=lambda place: lines[place][:2]):
        latest_number = 0
        is_in_order = True
        for place in places:
            match = found.same.get(place) or found.changed.get(place)
            if match and (match.is_corrected or match.sheet not in found.sheets):
                continue
            if match and place in found.same and is_in_order:
                is_at_its_time = match.versions[-1].minute == lines[place].minute
                if is_at_its_time and match.number > latest_number:
                    latest_number = match.number
                    continue
            is_in_order = False
            yield place


def _examples(
    db: Database,
    ladder: Ladder,
    games: Sequence[Match],
    changed: dict[int, Stored],
    gone: Sequence[int],
) -> list[tuple[Match, Match | None]]:
    versions: dict[int, Match | None] = {
        changed[place].number: games[place] for place in sorted(changed)[:_EXAMPLES]
    }
    versions |= dict.fromkeys(gone[:_EXAMPLES])
    stored = {entry.number: entry.match for entry in matches.numbered(db, ladder, versions)}
    return [(stored[number], now) for number, now in versions.items()]
