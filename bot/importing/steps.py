"""Adding, undoing and restoring an import. Each is one change to the log."""

from collections.abc import Sequence
from datetime import datetime

from sqlite_utils import Database

from bot.importing import store
from bot.importing.model import Changes, Import, ImportedFile
from rating.ladder import Ladder
from rating.match import Player
from rating.service import replay
from rating.service.match_log import rerate_since
from rating.store import corrections, matches
from rating.store.database import prepare_for_bulk


def add(
    db: Database,
    ladder: Ladder,
    source: ImportedFile,
    changes: Changes,
    by: Player,
    now: datetime,
    progress: replay.Progress | None = None,
) -> Import:
    prepare_for_bulk(db)
    import_id = store.add(db, ladder, source, now)
    store.add_replacements(db, ladder, import_id, changes.removed)
    store.add_amendments(db, ladder, import_id, changes.amended)
    matches.append(db, ladder, changes.added, now, import_id=import_id)
    since = min((match.played_at for match in changes.added), default=now)
    _bring_in_line(db, ladder, [import_id], by, now, since, progress)
    return store.every(db, ladder)[-1]


def with_dependants(one: Import, every: Sequence[Import]) -> list[Import]:
    """An import, with the standing imports that have replaced a part of it or of one another."""
    found = {one.number: one}
    for later in every:
        if later.stands and found.keys() & later.replaces:
            found[later.number] = later
    return list(found.values())


def set_undone_with(
    db: Database,
    ladder: Ladder,
    these: Sequence[Import],
    number: int | None,
    by: Player,
    now: datetime,
) -> None:
    """Undo imports, to be restored with import `number`. None restores them."""
    store.set_undone_with(db, these, number)
    _bring_in_line(db, ladder, [one.id for one in these], by, now, now)


def _bring_in_line(
    db: Database,
    ladder: Ladder,
    import_ids: Sequence[int],
    by: Player,
    now: datetime,
    since: datetime,
    progress: replay.Progress | None = None,
) -> None:
    """Make the log say what the imports that stand say, and rate it from `since` or earlier."""
    prepare_for_bulk(db)
    versions = store.amended_by(db, import_ids)
    stale = [e for e in matches.numbered(db, ladder, versions) if e.match != versions[e.number]]
    numbers = [entry.number for entry in stale]
    former_players = matches.player_ids(db, ladder, numbers)
    corrections.keep_trail(db, ladder, numbers, "edit", by, now, is_amendment=True)
    corrections.rewrite(db, ladder, versions)
    first_moved, moved_players = store.bring_matches_in_line(db, ladder, by, now)
    touched = [*(entry.match for entry in stale), *versions.values()]
    since = min(since, first_moved, *(match.played_at for match in touched))
    former_players |= moved_players
    rerate_since(db, ladder, "import", [], since, now, former_players, progress=progress)
