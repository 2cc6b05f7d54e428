"""The folder of backups beside a database: naming them, adding one, and thinning them out."""

import re
import shutil
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta
from glob import escape
from pathlib import Path
from typing import NamedTuple

from bot.backups import contents
from bot.backups.contents import Surplus
from rating.errors import StoreError
from rating.store import files, forgetting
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

    def is_ahead_of(self, today: date) -> bool:
        return (self.day - today).days > 1  # time zones account for one day


def folder_of(database: Path) -> Path:
    return database.absolute().parent / "backups"


def newest_first(database: Path, today: date = date.max) -> list[Backup]:
    """List the backups that the bot itself named. Any that are dated in the future come last."""
    stem = re.escape(database.stem)
    suffix = re.escape(database.suffix)
    name = re.compile(rf"{stem}-(\d{{4}}-\d\d-\d\d)-(\d{{6}}){suffix}")
    found = []
    for path in folder_of(database).glob("*"):
        if stamp := name.fullmatch(path.name):
            with suppress(ValueError):
                found.append(Backup(datetime.fromisoformat("T".join(stamp.groups())), path))
    return sorted(found, key=lambda backup: (not backup.is_ahead_of(today), backup), reverse=True)


def check_is_not_lost(database: Path) -> None:
    """A new, empty ladder must not take the place of one that can be restored."""
    if not files.exists(database) and newest_first(database):
        raise StoreError("lost", database.absolute())


def make_private(database: Path) -> None:
    for backup in newest_first(database):
        files.make_private(backup.path)


def is_up_to_date(store: Store, today: date) -> bool:
    """Whether the latest backup holds what the database does now."""
    with store.reading() as db:
        current = revision(db)
    for latest in newest_first(store.path, today)[:1]:
        with suppress(StoreError), files.opened(latest.path) as db:
            return "revision" in db.table_names() and revision(db) == current
    return False


def holding_more(database: Path, *, than: Path) -> dict[Path, Surplus]:
    """Find the backups that hold what another file lacks, newest first."""
    found = {}
    for backup in newest_first(database):
        with suppress(StoreError):
            found[backup.path] = contents.surplus(backup.path, over=than)
    return {path: surplus for path, surplus in found.items() if not surplus.is_nothing}


def add(store: Store, local_time: datetime) -> None:
    """Make a checked backup. It replaces the day's earlier ones, unless they hold more."""
    database = store.path
    today = local_time.date()
    _make_folder(database)
    earlier = [old.path for old in newest_first(database) if old.day == today]
    made = _free_path(database, local_time)
    with files.draft_beside(made) as draft:
        _copy(store, draft)
        files.hand_over(draft, database.parent)
        draft.replace(made)
    _remove_if_contained(earlier, made)
    _thin_out(database, made, today)


def _copy(store: Store, draft: Path) -> None:
    try:
        if store.is_in_place():
            files.back_up(store.path, draft)
        else:
            files.create(draft)
            store.rescue(draft)
        files.inspect(draft, thoroughly=True)
    except StoreError as error:
        if error.problem == "damaged":  # the draft is a copy, page for page
            raise StoreError("damaged", store.path) from error
        raise


def _thin_out(database: Path, latest: Path, today: date) -> None:
    every = [backup for backup in newest_first(database) if not backup.is_ahead_of(today)]
    aged_out = expired(every)
    if aged_out:
        _remove_if_contained([backup.path for backup in aged_out], latest)
        _remove_copies_of_the_forgotten(database, min(set(every) - set(aged_out)).path)


def expired(every: Sequence[Backup]) -> list[Backup]:
    """Backups are kept for the last seven days that have any, and one a week for four weeks before.

    Only days with a backup count, so neither a holiday nor a wrong clock costs any.
    """
    recent_days = sorted({backup.day for backup in every}, reverse=True)[:_DAYS_KEPT]
    older = sorted(backup for backup in every if backup.day not in recent_days)
    last_of_week = {backup.day.isocalendar()[:2]: backup for backup in older}
    weekly = list(last_of_week.values())[-_WEEKS_KEPT:]
    return [backup for backup in older if backup not in weekly]


def _remove_copies_of_the_forgotten(database: Path, oldest: Path) -> None:
    """A copy from an upgrade, a move or a restore is kept, unless someone is forgotten after it.

    It then goes with the last backup that has their name.
    """
    try:
        with files.opened(oldest) as db:
            traces = forgetting.traces(db)
    except StoreError:  # a damaged backup tells nothing, and will age out in its turn
        return
    for copy in [*files.copies_beside(database), *_set_aside_files(database)]:
        written_at = copy.stat().st_mtime
        if any(written_at < trace.forgotten_at.timestamp() for trace in traces):
            for file in (*side_files(copy), copy):
                file.unlink(missing_ok=True)


def _set_aside_files(database: Path) -> list[Path]:
    name = f"{escape(database.stem)}{_REPLACED}-????-??-??-??????{escape(database.suffix)}"
    return list(folder_of(database).glob(name))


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


def _remove_if_contained(paths: Sequence[Path], later: Path) -> None:
    for path in paths:
        if _is_contained(path, later):
            path.unlink()


def _is_contained(path: Path, later: Path) -> bool:
    try:
        return contents.surplus(path, over=later).is_nothing
    except StoreError as error:
        return error.problem == "damaged"  # so nothing can be restored from it
