"""Connections and transactions."""

import os
import shutil
import sqlite3
import threading
import time
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar
from weakref import WeakKeyDictionary, WeakSet

from sqlite_utils import Database

from rating.entry import Change
from rating.errors import StoreError, StoreProblem

LOCK_WAIT_SECONDS = 15.0
BRIEF_WAIT_SECONDS = 0.1  # for a write that can be done without
_CACHE_KIB = 512  # small, as each thread has a connection and the system caches the file anyway
_BULK_CACHE_KIB = 64 * 1024

_SETTINGS = (
    "foreign_keys = ON",
    "synchronous = EXTRA",  # with less, a power cut can bring back the journal of a commit
    "fullfsync = ON",  # without it, macOS leaves a commit in the drive's cache
    "cache_spill = OFF",  # or a long change would lock readers out before its commit
    "temp_store = MEMORY",  # many queries make a small table of their own, as for IN (...)
    f"cache_size = -{_CACHE_KIB}",
)

T = TypeVar("T")

_log_changes: WeakKeyDictionary[Database, list[Change]] = WeakKeyDictionary()
_only_reading: WeakSet[Database] = WeakSet()

OLDEST_SQLITE = 3, 37  # for STRICT tables

_PROBLEMS: dict[int, StoreProblem] = {
    sqlite3.SQLITE_BUSY: "locked",
    sqlite3.SQLITE_LOCKED: "locked",
    sqlite3.SQLITE_FULL: "full",
    sqlite3.SQLITE_IOERR: "io",
    sqlite3.SQLITE_READONLY: "read-only",
    sqlite3.SQLITE_CANTOPEN: "unopenable",
    sqlite3.SQLITE_CORRUPT: "damaged",
    sqlite3.SQLITE_NOTADB: "damaged",
}


def unwritable_part(path: Path) -> Path | None:
    """SQLite writes to the file, its side files and its folder. Find the first that it may not."""
    real = path.resolve()
    parts = real, *side_files(real), real.parent
    return next((part for part in parts if part.exists() and not os.access(part, os.W_OK)), None)


def side_files(path: Path) -> list[Path]:
    """A crash may leave a journal beside a database or, up to format 3, a WAL."""
    return [Path(f"{path}{ending}") for ending in ("-journal", "-wal", "-shm")]


@contextmanager
def plain_faults(path: Path) -> Iterator[None]:
    """Turn the errors that a person can mend into a `StoreError`. The others are bugs."""
    try:
        yield
    except sqlite3.Error as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code not in _PROBLEMS:
            raise
        if _PROBLEMS[code] in ("read-only", "unopenable") and (part := unwritable_part(path)):
            raise StoreError("read-only", part) from error
        raise StoreError(_PROBLEMS[code], path) from error


def check_sqlite(path: Path) -> None:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise StoreError("old sqlite", path)


def connect(path: Path) -> Database:
    """Open a file that exists. Even to read, it must be able to roll back what a crash left."""
    check_sqlite(path)
    connection = sqlite3.connect(
        f"{path.resolve().as_uri()}?mode=rw",
        uri=True,
        timeout=LOCK_WAIT_SECONDS,
        check_same_thread=False,
        cached_statements=512,
    )
    try:
        for setting in _SETTINGS:
            connection.execute(f"PRAGMA {setting}")
    except sqlite3.Error:
        connection.close()
        raise
    return Database(connection, execute_plugins=False)


def named_rows(db: Database, sql: str, values: Sequence[Any] | dict[str, Any]) -> sqlite3.Cursor:
    """The rows are read by column name, as `db.query`'s are, but take far less time and memory."""
    cursor = db.conn.cursor()
    cursor.row_factory = sqlite3.Row
    return cursor.execute(sql, values)


def prepare_for_bulk(db: Database) -> None:
    """Enlarge the cache, as an import writes to every player's part of four indexes repeatedly."""
    db.execute(f"PRAGMA cache_size = -{_BULK_CACHE_KIB}")


class _Progress(NamedTuple):
    """The lineage tells which database a file holds, and the commits how far that has come."""

    lineage: int
    commits: int

    def follows(self, earlier: "_Progress") -> bool:
        return self.lineage == earlier.lineage and self.commits >= earlier.commits


class Store:
    """One database file, safe to share between threads.

    It refuses to go on with a file that was moved, deleted or replaced since it was opened.
    """

    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self._file = self.path.open("rb")  # keeps its contents within reach if it loses its name
        self._latest: _Progress | None = None
        self._spare: list[Database] = []
        self._disk_fault: StoreError | None = None
        # SQLite's own wait polls, and can starve a thread. A lock hands over at once.
        self._writer = threading.Lock()

    @contextmanager
    def reading(self) -> Iterator[Database]:
        """A read sees one consistent state. Commits wait for it, so keep it short."""
        with self._transaction("BEGIN", LOCK_WAIT_SECONDS) as db:
            _only_reading.add(db)
            try:
                yield db
            finally:
                _only_reading.discard(db)

    @contextmanager
    def writing(self, wait: float = LOCK_WAIT_SECONDS) -> Iterator[Database]:
        """A write is all or nothing, and is on the disk once the block ends."""
        deadline = time.monotonic() + wait
        if not self._writer.acquire(timeout=wait):
            raise StoreError("locked", self.path)
        try:
            # A deferred transaction that reads first fails, rather than waits, when it writes.
            with self._transaction("BEGIN IMMEDIATE", deadline - time.monotonic()) as db:
                changes_before = db.conn.total_changes
                _log_changes[db] = []
                yield db
                if db.conn.in_transaction and db.conn.total_changes > changes_before:
                    self._commit(db)
        except StoreError as error:
            if error.problem in ("full", "io"):
                self._disk_fault = error
            raise
        finally:
            self._writer.release()

    def take_disk_fault(self) -> StoreError | None:
        """Return the latest write that the disk has refused since the last call, if any."""
        fault = self._disk_fault
        if fault:
            self._disk_fault = None
        return fault

    def is_in_place(self) -> bool:
        """Tell whether the store's path still leads to the file that was opened."""
        try:
            return os.path.samestat(self.path.stat(), os.fstat(self._file.fileno()))
        except OSError:
            return False

    def rescue(self, destination: Path) -> None:
        """Copy the file that was opened, after it has been moved, deleted or replaced."""
        with self._writer, destination.open("wb") as copy:
            self._file.seek(0)
            shutil.copyfileobj(self._file, copy)

    def close(self) -> None:
        while self._spare:
            self._spare.pop().close()
        self._file.close()  # last, as closing a file drops all of the process's locks on it

    def _commit(self, db: Database) -> None:
        sql = "UPDATE revision SET commits = commits + 1 RETURNING needs_vacuum"
        ((needs_vacuum,),) = db.execute(sql).fetchall()
        progress = self._progress(db)
        self._check_is_in_place()
        db.commit()
        self._latest = progress
        if needs_vacuum:
            # The change itself stands. If this fails, the next commit tries again.
            with suppress(sqlite3.OperationalError):
                db.conn.executescript("VACUUM; UPDATE revision SET needs_vacuum = 0")

    @contextmanager
    def _transaction(self, begin: str, wait: float) -> Iterator[Database]:
        self._check_is_in_place()
        with plain_faults(self.path):
            try:
                db = self._spare.pop()
            except IndexError:
                db = connect(self.path)
            try:
                db.execute(f"PRAGMA busy_timeout = {max(0, int(wait * 1000))}")
                db.execute(begin)
                self._check_is_not_overwritten(db)
                yield db
                db.commit()
            except (sqlite3.Error, StoreError):
                # A connection remembers faults, such as a read-only file, after they are mended.
                db.close()
                self._check_is_in_place()  # SQLite calls a file that has moved read-only
                raise
            except BaseException:
                db.rollback()
                self._spare.append(db)
                raise
            self._spare.append(db)

    def _check_is_in_place(self) -> None:
        if not self.is_in_place():
            raise StoreError("replaced" if self.path.exists() else "missing", self.path)

    def _check_is_not_overwritten(self, db: Database) -> None:
        """Copying another file over this one keeps its inode, so only its contents can tell."""
        latest = self._latest  # before reading, as another thread may commit meanwhile
        found = self._progress(db)
        if latest is None:
            self._latest = found
        elif not found.follows(latest):
            raise StoreError("replaced", self.path)

    def _progress(self, db: Database) -> _Progress:
        try:
            return _Progress(*db.execute("SELECT lineage, commits FROM revision").fetchone())
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_ERROR:  # a file of an earlier format
                raise StoreError("replaced", self.path) from error
            raise


def let_commits_pass(db: Database) -> None:
    """Give up a reader's view, and take a new one at its next query. A writer keeps its own."""
    if db in _only_reading:
        db.commit()
        db.execute("BEGIN")


@contextmanager
def trial(db: Database) -> Iterator[None]:
    """Whatever is changed within is rolled back, and the rest of the transaction stays."""
    earlier = take_changes(db)
    db.execute("SAVEPOINT trial")
    try:
        yield
    finally:
        if db.conn.in_transaction:  # a full disk has already rolled back all of it
            db.execute("ROLLBACK TO trial")
            db.execute("RELEASE trial")
        _log_changes[db] = earlier


def vacuum_after_commit(db: Database) -> None:
    """Have the file written anew, so that nothing deleted lingers in it."""
    db.execute("UPDATE revision SET needs_vacuum = 1")


def note_change(db: Database, change: Change) -> None:
    _log_changes.setdefault(db, []).append(change)


def take_changes(db: Database) -> list[Change]:
    """Return the changes to the match log that this transaction has made since the last call."""
    return _log_changes.pop(db, [])


def remembered(db: Database, key: Hashable, work_out: Callable[[], T]) -> T:
    """The memo keeps each answer until a rating, a person, a rule or a cup changes."""
    answers: dict[Hashable, T] = _memo(revision(db))
    if key not in answers:
        answers[key] = work_out()
    return answers[key]


def revision(db: Database) -> int:
    return int(db.execute("SELECT value FROM revision").fetchone()[0])


@lru_cache(maxsize=1)
def _memo(_revision: int) -> dict[Hashable, Any]:
    return {}
