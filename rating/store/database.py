"""Connections and transactions."""

import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlite_utils import Database

from rating.errors import StoreError

LOCK_WAIT_SECONDS = 15.0
_CACHE_KIB = 512  # small, as each thread has a connection and the system caches the file anyway
_BULK_CACHE_KIB = 64 * 1024

_LOCKED = "is locked by another program: try again when that has finished"
_DAMAGED = "is damaged or is not a database: put your latest backup in its place"
_FAULTS = {
    sqlite3.SQLITE_BUSY: _LOCKED,
    sqlite3.SQLITE_LOCKED: _LOCKED,
    sqlite3.SQLITE_FULL: "is on a full disk: free some space there",
    sqlite3.SQLITE_IOERR: "can't be read or written: check that its disk is not full or failing",
    sqlite3.SQLITE_READONLY: "is read-only: let Foosking's user write to it and to its folder",
    sqlite3.SQLITE_CANTOPEN: "can't be opened: check that its folder exists and is writable",
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: _DAMAGED,
}


def fault(path: Path, code: int) -> StoreError:
    return StoreError(f"The database {path.name} {_FAULTS[code]}.")


@contextmanager
def plain_faults(path: Path) -> Iterator[None]:
    """Turn the errors that a person can mend into a `StoreError`. The others are bugs."""
    try:
        yield
    except sqlite3.Error as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in _FAULTS:
            raise fault(path, code) from error
        raise


def connect(path: Path, *, read_only: bool = False) -> Database:
    connection = sqlite3.connect(
        f"{path.resolve().as_uri()}?mode={'ro' if read_only else 'rwc'}",
        uri=True,
        timeout=LOCK_WAIT_SECONDS,
        check_same_thread=False,
    )
    try:
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
    except sqlite3.Error:
        connection.close()
        raise
    return Database(connection, execute_plugins=False)


def prepare_for_bulk(db: Database) -> None:
    """A long import writes to every player's part of four indexes, over and over."""
    db.execute(f"PRAGMA cache_size = -{_BULK_CACHE_KIB}")


class Store:
    """One database file, safe to share between threads."""

    def __init__(self, path: Path, *, read_only: bool = False) -> None:
        self.path = path
        self._read_only = read_only
        self._spare: list[Database] = []
        # SQLite's own wait polls, and can starve a thread. A lock hands over at once.
        self._writer = threading.Lock()

    @contextmanager
    def reading(self) -> Iterator[Database]:
        """A consistent view, which never waits for a writer."""
        with self._transaction("BEGIN", LOCK_WAIT_SECONDS) as db:
            yield db

    @contextmanager
    def writing(self, wait: float = LOCK_WAIT_SECONDS) -> Iterator[Database]:
        """All or nothing, and on the disk once the block ends."""
        deadline = time.monotonic() + wait
        if not self._writer.acquire(timeout=wait):
            raise fault(self.path, sqlite3.SQLITE_BUSY)
        try:
            # A deferred transaction that reads first fails, rather than waits, when it writes.
            with self._transaction("BEGIN IMMEDIATE", deadline - time.monotonic()) as db:
                yield db
        finally:
            self._writer.release()

    def close(self) -> None:
        while self._spare:
            self._spare.pop().close()

    @contextmanager
    def _transaction(self, begin: str, wait: float) -> Iterator[Database]:
        with plain_faults(self.path):
            try:
                db = self._spare.pop()
            except IndexError:
                db = connect(self.path, read_only=self._read_only)
            try:
                db.execute(f"PRAGMA busy_timeout = {max(0, int(wait * 1000))}")
                db.execute(begin)
                yield db
                db.commit()
            except sqlite3.Error:
                # A connection remembers faults, such as a read-only file, after they are mended.
                db.close()
                raise
            except BaseException:
                db.rollback()
                self._spare.append(db)
                raise
            self._spare.append(db)
