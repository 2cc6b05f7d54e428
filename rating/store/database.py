"""Connections and transactions."""

import os
import sqlite3
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from sqlite_utils import Database

from rating.errors import StoreError, StoreProblem

LOCK_WAIT_SECONDS = 15.0
BRIEF_WAIT_SECONDS = 0.1  # for a write that can be done without
_CACHE_KIB = 512  # small, as each thread has a connection and the system caches the file anyway
_BULK_CACHE_KIB = 64 * 1024

T = TypeVar("T")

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
    """The first of the files and the folder that SQLite writes to, that it may not."""
    real = path.resolve()
    parts = real, Path(f"{real}-wal"), Path(f"{real}-shm"), real.parent
    return next((part for part in parts if part.exists() and not os.access(part, os.W_OK)), None)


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


def connect(path: Path, *, read_only: bool = False) -> Database:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise StoreError("old sqlite", path)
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

    def __init__(self, path: Path) -> None:
        self.path = path
        self._spare: list[Database] = []
        # SQLite's own wait polls, and can starve a thread. A lock hands over at once.
        self._writer = threading.Lock()

    @contextmanager
    def reading(self) -> Iterator[Database]:
        """A consistent view, which never waits for a writer."""
        with self._transaction("BEGIN", LOCK_WAIT_SECONDS) as db:
            yield db

    @contextmanager
    def writing(self, wait: float = LOCK_WAIT_SECONDS, *, sync: bool = True) -> Iterator[Database]:
        """All or nothing, and on the disk once the block ends.

        Without `sync` it is quicker, and outlasts a crash but perhaps not a power cut.
        """
        deadline = time.monotonic() + wait
        if not self._writer.acquire(timeout=wait):
            raise StoreError("locked", self.path)
        try:
            # A deferred transaction that reads first fails, rather than waits, when it writes.
            with self._transaction("BEGIN IMMEDIATE", deadline - time.monotonic(), sync) as db:
                yield db
        finally:
            self._writer.release()

    def close(self) -> None:
        while self._spare:
            self._spare.pop().close()

    @contextmanager
    def _transaction(self, begin: str, wait: float, sync: bool = True) -> Iterator[Database]:
        with plain_faults(self.path):
            try:
                db = self._spare.pop()
            except IndexError:
                db = connect(self.path)
            try:
                db.execute(f"PRAGMA busy_timeout = {max(0, int(wait * 1000))}")
                db.execute(f"PRAGMA synchronous = {'FULL' if sync else 'NORMAL'}")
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


def memo(db: Database) -> dict[Hashable, Any]:
    """A place for answers that hold until a rating, a person or a rule changes."""
    return _memo(revision(db))


def remembered(db: Database, key: Hashable, work_out: Callable[[], T]) -> T:
    """The answer in the memo, worked out first if it is not there."""
    answers: dict[Hashable, T] = memo(db)
    if key not in answers:
        answers[key] = work_out()
    return answers[key]


def past_revision(db: Database) -> int:
    """Unlike the memo, it outlasts a match that was only just played."""
    return int(db.execute("SELECT past FROM revision").fetchone()[0])


def revise_past(db: Database) -> None:
    db.execute("UPDATE revision SET past = random()")


def revision(db: Database) -> int:
    return int(db.execute("SELECT value FROM revision").fetchone()[0])


@lru_cache(maxsize=1)
def _memo(_revision: int) -> dict[Hashable, Any]:
    return {}
