"""Adding, undoing and restoring an import. Each is one change to the log."""

from collections.abc import Collection, Sequence
from datetime import datetime

from sqlite_utils import Database

from rating.entry import Change
from rating.imports import Import, Source
from rating.ladder import Ladder
from rating.match import Match, Player
from rating.service import replay
from rating.service.match_log import rerate_since
from rating.store import imports, matches
from rating.store.database import prepare_for_bulk


def add(
    db: Database,
    ladder: Ladder,
    source: Source,
    games: Sequence[Match],
    by: Player,
    now: datetime,
    replacing: Collection[int] = (),
    progress: replay.Progress | None = None,
) -> Import:
    """Enter the matches, in place of those whose numbers are in `replacing`."""
    prepare_for_bulk(db)
    import_id = imports.add(db, ladder, source, now)
    moved = imports.Moved(None, set())
    if replacing:
        imports.add_replacements(db, ladder, import_id, replacing)
        moved = imports.bring_matches_in_line(db, ladder, by, now)
    matches.append(db, ladder, games, now, import_id=import_id)
    since = min([moved.since or now, *(match.played_at for match in games)])
    rerate_since(db, ladder, "import", [], since, now, moved.player_ids, progress=progress)
    return imports.every(db, ladder)[-1]


def with_dependants(one: Import, every: Sequence[Import]) -> list[Import]:
    """The import, and those that stand and have replaced a part of it, or of one another."""
    found = {one.number: one}
    for later in every:
        if later.stands and found.keys() & later.replaces:
            found[later.number] = later
    return list(found.values())


def undo(
    db: Database, ladder: Ladder, these: Sequence[Import], by: Player, now: datetime
) -> Change:
    """Take them back, to be restored with the first."""
    imports.set_undone_with(db, these, these[0].number)
    return _bring_in_line(db, ladder, by, now)


def restore(
    db: Database, ladder: Ladder, these: Sequence[Import], by: Player, now: datetime
) -> Change:
    imports.set_undone_with(db, these, None)
    return _bring_in_line(db, ladder, by, now)


def _bring_in_line(db: Database, ladder: Ladder, by: Player, now: datetime) -> Change:
    prepare_for_bulk(db)
    moved = imports.bring_matches_in_line(db, ladder, by, now)
    return rerate_since(db, ladder, "import", [], moved.since or now, now, moved.player_ids)
