"""Adding a sheet's matches to the log, each only once however often the sheet is imported."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import groupby

from sqlite_utils import Database

from bot.base.context import Context
from bot.replies.errors import cause
from bot.sheets.comparison import Comparison, compare
from bot.sheets.lines import Line, Stored
from bot.sheets.log_lines import lines_of, stored_lines
from bot.sheets.rows import Found
from rating.errors import Refused
from rating.imports import Import, Source
from rating.ladder import Ladder
from rating.match import Match, Player
from rating.service import imports as import_log
from rating.service.replay import Progress
from rating.store import forgetting, matches, people

_EXAMPLES = 3
_DAY = timedelta(days=1)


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
    games, bad = _as_known(db, ladder, rows, is_undated=is_undated)
    stored = stored_lines(db, ladder)
    lines = lines_of(db, ladder, games) if stored else []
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


def _as_known(
    db: Database, ladder: Ladder, rows: Sequence[Found], *, is_undated: bool
) -> tuple[list[Match], list[tuple[int, str]]]:
    """The rows' matches with linked and forgotten players replaced, and any that this spoils."""
    if not (people.link_ends(db) or forgetting.traces(db)):
        return [row.match for row in rows], []
    everyone = {player for row in rows for player in row.match.players}
    linked = {player: people.as_known(db, ladder, player) for player in everyone}
    forgotten = forgetting.who_was(db, ladder, everyone)

    def known(player: Player, match: Match) -> Player:
        if player in forgotten:
            former, forgotten_at = forgotten[player]
            # A later match under that name is someone else's, or a fresh start.
            if is_undated or match.played_at < forgotten_at + _DAY:
                return former
        return linked[player]

    games = []
    bad = []
    for row in rows:
        match = row.match
        side_a = tuple(known(player, match) for player in match.side_a)
        side_b = tuple(known(player, match) for player in match.side_b)
        try:
            games.append(Match(side_a, side_b, match.goals_a, match.goals_b, match.played_at))
        except Refused as refusal:  # two names that are linked to one account
            bad.append((row.line, cause(refusal)))
    return games, bad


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
