"""Being the only bot on a database.

The bot holds an SQLite lock on a side file. That works everywhere, and dies with the process.
"""

import sqlite3
from pathlib import Path

from rating.errors import StoreError
from rating.store import files


def lock_file(database: Path) -> Path:
    return Path(f"{database.resolve()}.lock")


class DatabaseLock:
    def __init__(self, database: Path) -> None:
        self._database = database
        self._file = lock_file(database)
        self._connection = self._take()

    def renew(self) -> None:
        """Take the lock again if somebody has tidied its file away."""
        if not self._file.exists():
            former = self._connection
            self._connection = self._take()
            former.close()

    def close(self) -> None:
        self._connection.close()

    def _take(self) -> sqlite3.Connection:
        if not self._file.exists():
            files.check_writable(self._database)
            files.create(self._file)
        try:
            return _lock(self._file)
        except sqlite3.Error as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise StoreError("in use", self._database) from error
            raise StoreError("lock file", self._file) from error


def _lock(file: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(file, timeout=0, check_same_thread=False)
    try:
        connection.execute("PRAGMA journal_mode = OFF")
        connection.execute("BEGIN EXCLUSIVE")
        # On a file that it may only read, SQLite takes no lock and says nothing until a write.
        connection.execute("PRAGMA user_version = 1")
    except sqlite3.Error:
        connection.close()
        raise
    return connection
