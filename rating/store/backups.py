"""The folder of backups beside a database: naming them, adding one, and thinning them out."""

import re
import shutil
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta
from glob import escape
from pathlib import Path
from typing import NamedTuple

from rating.errors import StoreError
from rating.store import contents, files, forgetting
from rating.store.database import Store, revision, side_files

_DAYS_KEPT = 7
_WEEKS_KEPT = 4
_STAMP = "%Y-%m-%d-%H%M%S"
_REPLACED = "-replaced"


class Backup(NamedTuple):
    made_at: datetime  # as the office's clock read, with no zone
    path: Path

    @property
    def day(self) -> date:
        return self.made_at.date()


def folder_of(database: Path) -> Path:
    return database.absolute().parent / "backups"


def newest_first(database: Path) -> list[Backup]:
    """Only the files that were named here. Anything else in the folder is left alone."""
    stem = re.escape(database.stem)
    suffix = re.escape(database.suffix)
    name = re.compile(rf"{stem}-(\d{{4}}-\d\d-\d\d)-(\d{{6}}){suffix}")
    found = []
    for path in folder_of(database).glob("*"):
        if stamp := name.fullmatch(path.name):
            with suppress(ValueError):
                found.append(Backup(datetime.fromisoformat("T".join(stamp.groups())), path))
    return sorted(found, reverse=True)


def check_is_not_lost(database: Path) -> None:
    """A new, empty ladder must not take the place of one that can be restored."""
    if not files.exists(database) and newest_first(database):
        raise StoreError("lost", database.absolute())


def make_private(database: Path) -> None:
    for backup in newest_first(database):
        files.make_private(backup.path)


def is_up_to_date(store: Store) -> bool:
    """Whether the latest backup holds what the database does now."""
    with store.reading() as db:
        current = revision(db)
    for latest in newest_first(store.path)[:1]:
        with suppress(StoreError), files.opened(latest.path) as db:
            return "revision" in db.table_names() and revision(db) == current
    return False


def add(store: Store, local_time: datetime) -> None:
    """Make a checked backup. It replaces the day's earlier ones, unless they hold more."""
    database = store.path
    _make_folder(database)
    with files.draft_beside(_free_path(database, local_time)) as draft:
        if store.is_in_place():
            files.back_up(database, draft)
        else:
            files.create(draft)
            store.rescue(draft)
        files.inspect(draft, thoroughly=True)
        todays = [old.path for old in newest_first(database) if old.day == local_time.date()]
        superseded = [path for path in todays if _is_contained(path, draft)]
        files.hand_over(draft, database.parent)
        draft.replace(_free_path(database, local_time))
    for path in superseded:
        path.unlink()
    aged_out = expired(newest_first(database))
    for backup in aged_out:
        backup.path.unlink()
    if aged_out:
        _remove_copies_of_the_forgotten(database)


def expired(every: Sequence[Backup]) -> list[Backup]:
    """All but those of the last seven days that have any, and the last of four weeks before.

    It counts backups, not days on the calendar, so neither a holiday nor a wrong clock costs any.
    """
    recent_days = sorted({backup.day for backup in every}, reverse=True)[:_DAYS_KEPT]
    older = sorted(backup for backup in every if backup.day not in recent_days)
    last_of_week = {backup.day.isocalendar()[:2]: backup for backup in older}
    weekly = list(last_of_week.values())[-_WEEKS_KEPT:]
    return [backup for backup in older if backup not in weekly]


def _remove_copies_of_the_forgotten(database: Path) -> None:
    """A copy from an upgrade, a move or a restore is kept, unless someone is forgotten after it.

    It then goes with the last backup that has their name.
    """
    oldest = newest_first(database)[-1].path
    try:
        with files.opened(oldest) as db:
            traces = forgetting.traces(db)
    except StoreError:  # a damaged backup tells nothing, and will age out in its turn
        return
    for copy in [*files.copies_beside(database), *_replaced(database)]:
        written_at = copy.stat().st_mtime
        if any(written_at < trace.forgotten_at.timestamp() for trace in traces):
            for file in (*side_files(copy), copy):
                file.unlink(missing_ok=True)


def _replaced(database: Path) -> list[Path]:
    """The files that `set_aside` has kept."""
    name = f"{escape(database.stem)}{_REPLACED}-????-??-??-??????{escape(database.suffix)}"
    return list(folder_of(database).glob(name))


def redate_after(database: Path, local_time: datetime) -> None:
    """Name for this moment the backups that a wrong clock named for a later one."""
    for backup in reversed(newest_first(database)):
        if backup.day > local_time.date():
            backup.path.rename(_free_path(database, local_time))


def clear_drafts(database: Path) -> None:
    """Remove what a crash in the middle of a backup has left."""
    for draft_folder in folder_of(database).glob(f"{files.DRAFT_PREFIX}*"):
        shutil.rmtree(draft_folder, ignore_errors=True)


def set_aside(database: Path, local_time: datetime) -> Path:
    """Move the database, sound or not, to a name in the folder that is not thinned out."""
    _make_folder(database)
    kept = _free_path(database, local_time, _REPLACED)
    for old, new in zip(side_files(database.resolve()), side_files(kept), strict=True):
        if old.exists():
            shutil.move(old, new)
    shutil.move(database.resolve(), kept)
    files.make_private(kept)
    return kept


def _make_folder(database: Path) -> None:
    folder = folder_of(database)
    if not folder.is_dir():
        folder.mkdir(0o700)
        files.hand_over(folder, folder.parent)


def _free_path(database: Path, local_time: datetime, label: str = "") -> Path:
    while True:
        name = f"{database.stem}{label}-{local_time:{_STAMP}}{database.suffix}"
        path = folder_of(database) / name
        if not path.exists():
            return path
        local_time += timedelta(seconds=1)


def _is_contained(path: Path, later: Path) -> bool:
    try:
        return contents.surplus(path, over=later).is_nothing
    except StoreError:
        return False
