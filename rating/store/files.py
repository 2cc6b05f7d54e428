"""The database as a file: checking, creating, upgrading and copying it."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from glob import escape
from pathlib import Path
from typing import NamedTuple

from sqlite_utils import Database

from rating.errors import StoreError
from rating.store.database import (
    Store,
    check_sqlite,
    connect,
    plain_faults,
    side_files,
    unwritable_part,
)
from rating.store.migrations import migrations

DRAFT_PREFIX = ".foosking-"
_SQLITE_HEADER = b"SQLite format 3\0"
_OWNER_ONLY = 0o700


class Format(NamedTuple):
    version: int  # 0 for a new file
    needs_upgrade: bool


@contextmanager
def opened(path: Path) -> Iterator[Database]:
    """Connect to a file of any format, outside a `Store`."""
    with plain_faults(path), connect(path) as db:
        yield db


def exists(path: Path) -> bool:
    """An empty file is no database: a mistyped command or a failed copy leaves one."""
    return path.exists() and path.stat().st_size > 0


def inspect(path: Path, *, thoroughly: bool = False) -> Format:
    """Refuse a file that is damaged, another program's or a later release's, and leave it as is."""
    if not exists(path):
        return Format(0, needs_upgrade=True)
    check = "integrity_check" if thoroughly else "quick_check"
    with opened(path) as db:
        if db.execute(f"PRAGMA {check}(1)").fetchone()[0] != "ok":
            raise StoreError("damaged", path)
        applied = {migration.name for migration in migrations.applied(db)}
        if not applied and db.table_names():
            raise StoreError("foreign", path)
        if applied - _known_migrations():
            raise StoreError("newer", path)
        return Format(len(applied), needs_upgrade=bool(migrations.pending(db)))


def _known_migrations() -> set[str]:
    with Database(memory=True) as empty:
        return {migration.name for migration in migrations.pending(empty)}


def open_store(path: Path) -> Store:
    """Create or upgrade the database. An upgrade first leaves a copy beside it."""
    check_sqlite(path)
    found = inspect(path)
    if not path.exists():
        check_writable(path)
        create(path)
    for file in (path, *side_files(path), *copies_beside(path)):
        make_private(file)
    with opened(path) as db:
        use_one_file(db)
        if found.needs_upgrade:
            _upgrade(db, path, found.version)
    return Store(path)


def use_one_file(db: Database) -> None:
    """In WAL mode the newest rows are in a second file, which a plain copy leaves behind."""
    db.execute("PRAGMA journal_mode = DELETE")


def _upgrade(db: Database, path: Path, version: int) -> None:
    db.execute("BEGIN IMMEDIATE")
    if version:
        back_up(path, path.with_name(f"{path.name}.v{version}.backup"))
    migrations.apply(db)
    db.commit()


def copy_before_a_move(path: Path) -> Path:
    return path.with_name(f"{path.name}.moved.backup")


def copies_beside(path: Path) -> list[Path]:
    """A copy is left beside the database before an upgrade, or a move to another workspace."""
    upgrades = path.parent.glob(f"{escape(path.name)}.v[0-9].backup")
    return [copy for copy in (*upgrades, copy_before_a_move(path)) if copy.exists()]


def create(path: Path) -> None:
    """Make an empty file that only its owner can read, as a database holds the page's secret."""
    path.resolve().touch(0o600)
    hand_over(path, path.resolve().parent)


def make_private(path: Path) -> None:
    """Take away others' access. Only a file's owner can, so `doctor` tells of what is left."""
    with suppress(OSError):
        if not is_private(path):
            path.chmod(path.stat().st_mode & _OWNER_ONLY)


def is_private(path: Path) -> bool:
    return os.name != "posix" or not path.stat().st_mode & 0o077  # Windows has no such modes


def hand_over(path: Path, model: Path) -> None:
    """Give what root has made to the owner of `model`, or `sudo` would lock the bot out."""
    if os.name == "posix" and os.geteuid() == 0:
        owner = model.stat()
        with suppress(OSError):  # some mounted folders have no owners
            os.chown(path, owner.st_uid, owner.st_gid)


def check_writable(path: Path) -> None:
    if not path.resolve().parent.is_dir():
        raise StoreError("unopenable", path)
    if part := unwritable_part(path):
        raise StoreError("read-only", part)


def is_database(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER


@contextmanager
def draft_beside(destination: Path) -> Iterator[Path]:
    """Yield a path on the destination's disk, in a private folder that is removed afterwards."""
    with tempfile.TemporaryDirectory(dir=destination.parent, prefix=DRAFT_PREFIX) as folder:
        yield Path(folder) / destination.name


@contextmanager
def replacing(destination: Path) -> Iterator[Path]:
    """Yield a draft to write, which takes the destination's place only once it is whole."""
    destination = destination.resolve()
    with draft_beside(destination) as draft:
        yield draft
        if destination.exists():
            shutil.copymode(destination, draft)
        draft.replace(destination)


def back_up(path: Path, destination: Path) -> None:
    """Write a private copy that is consistent, whatever is being committed meanwhile."""
    destination = destination.resolve()
    with draft_beside(destination) as draft:
        create(draft)
        with plain_faults(path):
            live = connect(path)
        with live, opened(draft) as copy:
            live.conn.backup(copy.conn)
            use_one_file(copy)
        hand_over(draft, destination.parent)
        draft.replace(destination)
