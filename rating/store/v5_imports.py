"""The imports' part of format 5."""

from sqlite_utils import Database


def upgrade(db: Database) -> None:
    db.executescript("""
        -- What each import's file says of a match that one of them has mended in place.
        -- The row is empty if the file lacks a match that stays, as a person has corrected it.
        CREATE TABLE amendments (
            match_id INTEGER NOT NULL REFERENCES matches,
            import_id INTEGER NOT NULL REFERENCES imports,
            played_at INTEGER,
            a1 INTEGER REFERENCES people,
            a2 INTEGER REFERENCES people,
            b1 INTEGER REFERENCES people,
            b2 INTEGER REFERENCES people,
            goals_a INTEGER,
            goals_b INTEGER,
            PRIMARY KEY (match_id, import_id)
        ) STRICT, WITHOUT ROWID;

        -- The edit follows an amendment, so it is no person's correction.
        ALTER TABLE corrections ADD COLUMN is_amendment INTEGER NOT NULL DEFAULT 0;
    """)
