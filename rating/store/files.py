"""The database as a file: checking, upgrading, copying and claiming it."""

import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlite_utils import Database

from rating.errors import StoreError
from rating.store.database import Store, connect, plain_faults, unwritable_part
from rating.store.migrations import migrations

_SQLITE_HEADER = b"SQLite format 3\0"


def inspect(path: Path) -> tuple[int, bool]:
    """The file's format version (0 if it is new), and whether it needs an upgrade.

    It only reads, so a file that it refuses is left exactly as it was.
    """
    if not path.exists():
        return 0, True
    with plain_faults(path), connect(path, read_only=True) as db:
        if db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
            raise StoreError("damaged", path)
        applied = {migration.name for migration in migrations.applied(db)}
        version = len(applied)
        if not version and db.table_names():
            raise StoreError("foreign", path)
        if applied - _known_migrations():
            raise StoreError("newer", path)
        return version, bool(migrations.pending(db))


def _known_migrations() -> set[str]:
    with Database(memory=True) as empty:
        return {migration.name for migration in migrations.pending(empty)}


def open_store(path: Path) -> Store:
    """Create or upgrade the database. An upgrade first leaves a copy beside it."""
    version, outdated = inspect(path)
    store = Store(path)
    with plain_faults(path), connect(path) as db:
        db.enable_wal()  # every time, because a restored backup is not in WAL mode
    if outdated:
        with store.writing() as db:
            if version:
                back_up(path, path.with_name(f"{path.name}.v{version}.backup"))
            migrations.apply(db)
    return store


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


def holds_matches(path: Path) -> bool:
    with plain_faults(path), connect(path, read_only=True) as db:
        return "matches" in db.table_names() and db.table("matches").count > 0


@contextmanager
def replacing(destination: Path) -> Iterator[Path]:
    """A draft to write. It takes the destination's place only once it is whole."""
    destination = destination.resolve()
    with tempfile.TemporaryDirectory(dir=destination.parent, prefix=".foosking-") as folder:
        draft = Path(folder) / destination.name
        yield draft
        if destination.exists():
            shutil.copymode(destination, draft)
        draft.replace(destination)


def back_up(path: Path, destination: Path) -> None:
    """Write a consistent copy in one file. Copying the live file would miss its newest rows."""
    with replacing(destination) as draft:
        with plain_faults(path):
            live = connect(path, read_only=True)
        with live, plain_faults(draft), connect(draft) as copy:
            live.conn.backup(copy.conn)
            copy.disable_wal()


@contextmanager
def sole_use(path: Path) -> Iterator[None]:
    """Be the only bot on this database.

    The claim is an SQLite lock on a side file: it works everywhere, and dies with the process.
    """
    lock = Path(f"{path.resolve()}.lock")
    with plain_faults(path), closing(sqlite3.connect(lock, timeout=0)) as connection:
        try:
            connection.execute("PRAGMA journal_mode = OFF")
            connection.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            raise StoreError("in use", path) from error
        yield
