"""Adding a sheet's matches to the log, each only once however often the sheet is imported."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Literal

from sqlite_utils import Database

from bot.base.context import Context
from bot.importing import steps
from bot.importing.comparable import rows_of_file, rows_of_log
from bot.importing.comparison import Comparison, compare
from bot.importing.model import Changes, Import, ImportedFile
from bot.importing.sheets.rows import Found
from bot.importing.sheets.table import BadRows
from bot.replies.errors import cause
from rating.calendar import from_micros
from rating.errors import Refused
from rating.ladder import Ladder
from rating.match import Match, Player
from rating.service.replay import Progress
from rating.store import forgetting, people

Answer = Literal["replace", "add", "add-all"]

_DAY = timedelta(days=1)


@dataclass(frozen=True)
class Plan:
    """What importing a file would do, for each answer. Rows go by their places in `games`."""

    games: list[Match]
    bad: BadRows
    is_undated: bool
    comparison: Comparison
    new: list[int]
    rezoned: list[int]  # rows that are unchanged, but now read in another zone

    @property
    def needs_answer(self) -> bool:
        found = self.comparison
        if self.new:  # with few players, a second undated season has every result of the first
            return bool(found.missing or (self.is_undated and found.sheets))
        # An older copy of a sheet that has grown lacks only whole imports.
        present = {one.match.import_id for one in found.same.values()}
        return any(one.match.import_id in present for one in found.missing)

    @property
    def fingerprint(self) -> int:
        """A number that changes when the log does, in any way that bears on this file."""
        found = self.comparison
        missing = [(one.match.number, one.match.is_corrected) for one in found.missing]
        changed = [(place, one.match.number) for place, one in found.changed.items()]
        facts = self.new, self.rezoned, self.bad, found.sheets, missing, changed
        return zlib.crc32(repr(facts).encode())

    def changes(self, answer: Answer | None) -> Changes:
        found = self.comparison
        if answer == "add-all":
            reported = {place for place, one in found.same.items() if not one.origin}
            return Changes([game for place, game in enumerate(self.games) if place not in reported])
        if answer != "replace":
            return Changes([self.games[place] for place in self.new])

        amended: dict[int, Match | None] = {
            one.match.number: None for one in found.missing if one.match.is_corrected
        }
        for place, one in (found.changed | {at: found.same[at] for at in self.rezoned}).items():
            game = self.games[place]
            if self.is_undated:
                game = replace(game, played_at=from_micros(one.match.versions[-1][0]))
            amended[one.match.number] = game
        added = [self.games[place] for place in self.new if place not in found.changed]
        removed = [one.match.number for one in found.missing if one.match.number not in amended]
        return Changes(added, amended, removed)


def plan(db: Database, ladder: Ladder, rows: Sequence[Found], *, is_undated: bool = False) -> Plan:
    games, bad = _as_known(db, ladder, rows, is_undated=is_undated)
    in_file = [row.undated if is_undated else row for row in rows_of_file(db, ladder, games)]
    found = compare(in_file, rows_of_log(db, ladder), is_undated=is_undated)
    new = [place for place in range(len(games)) if place not in found.same]
    rezoned = [
        place
        for place, one in found.same.items()
        if one.origin and not (is_undated or one.match.is_edited)
        if one.versions[-1].minute != in_file[place].minute
    ]
    return Plan(games, bad, is_undated, found, new, rezoned)


def carry_out(
    db: Database,
    context: Context,
    plan: Plan,
    name: str,
    answer: Answer | None,
    progress: Progress | None = None,
) -> Import | None:
    """Import the file called `name`. None if that would change nothing."""
    changes = plan.changes(answer)
    if not any(changes):
        return None
    found = plan.comparison
    shares_rows = any(one.origin for one in found.same.values())
    is_a_version = answer == "replace" or (shares_rows and answer != "add-all")
    source = ImportedFile(
        name, plan.is_undated, found.sheets[0] if found.sheets and is_a_version else None
    )
    return steps.add(db, context.ladder, source, changes, context.asker, context.now, progress)


def _as_known(
    db: Database, ladder: Ladder, rows: Sequence[Found], *, is_undated: bool
) -> tuple[list[Match], BadRows]:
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
