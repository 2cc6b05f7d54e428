"""The schema. A released migration is never edited: add another below it.

Instants are microseconds since 1970 UTC. Months are `YYYY-MM` in the ladder's zone.
"""

import json
import re

from sqlite_utils import Database, Migrations

migrations = Migrations("foosking")


@migrations(name="v1")
def _first_schema(db: Database) -> None:
    db.executescript("""
        CREATE TABLE ladders (
            id INTEGER PRIMARY KEY,
            name TEXT NOT NULL UNIQUE,
            zone TEXT NOT NULL,
            channel TEXT UNIQUE,
            connected_at INTEGER
        ) STRICT;

        CREATE TABLE rules (
            ladder_id INTEGER NOT NULL REFERENCES ladders,
            name TEXT NOT NULL,
            since INTEGER NOT NULL,
            numbers TEXT NOT NULL, -- a JSON list
            PRIMARY KEY (ladder_id, name, since)
        ) STRICT, WITHOUT ROWID;

        CREATE TABLE people (
            id INTEGER PRIMARY KEY,
            key TEXT NOT NULL,
            guest_of INTEGER REFERENCES ladders, -- an account belongs to every ladder
            name TEXT NOT NULL,
            handle TEXT NOT NULL DEFAULT '',
            active INTEGER NOT NULL DEFAULT 1,
            muted INTEGER NOT NULL DEFAULT 0,
            linked_to INTEGER REFERENCES people
        ) STRICT;
        CREATE UNIQUE INDEX people_by_key ON people (key, ifnull(guest_of, 0));

        -- The log: the only truth. Matches are rated in order of (played_at, id).
        CREATE TABLE matches (
            id INTEGER PRIMARY KEY,
            ladder_id INTEGER NOT NULL REFERENCES ladders,
            number INTEGER NOT NULL,
            report INTEGER NOT NULL, -- the first number of the games reported together
            played_at INTEGER NOT NULL,
            a1 INTEGER NOT NULL REFERENCES people,
            a2 INTEGER REFERENCES people,
            b1 INTEGER NOT NULL REFERENCES people,
            b2 INTEGER REFERENCES people,
            goals_a INTEGER NOT NULL CHECK (goals_a BETWEEN 0 AND 99),
            goals_b INTEGER NOT NULL CHECK (goals_b BETWEEN 0 AND 99),
            reporter_id INTEGER REFERENCES people, -- none for an imported match
            reported_at INTEGER NOT NULL,
            fingerprint INTEGER, -- of the imported row, as it was written
            undone INTEGER NOT NULL DEFAULT 0,
            UNIQUE (ladder_id, number),
            CHECK (a1 != a2 AND a1 != b1 AND a1 != b2 AND a2 != b1 AND a2 != b2 AND b1 != b2)
        ) STRICT;
        CREATE INDEX matches_in_order ON matches (ladder_id, played_at) WHERE NOT undone;
        CREATE INDEX matches_by_a1 ON matches (a1, ladder_id, played_at) WHERE NOT undone;
        CREATE INDEX matches_by_a2 ON matches (a2, ladder_id, played_at) WHERE NOT undone;
        CREATE INDEX matches_by_b1 ON matches (b1, ladder_id, played_at) WHERE NOT undone;
        CREATE INDEX matches_by_b2 ON matches (b2, ladder_id, played_at) WHERE NOT undone;
        CREATE INDEX matches_by_reporter ON matches (reporter_id, ladder_id)
            WHERE reporter_id IS NOT NULL;

        -- Who changed a match, when, and what it said before.
        CREATE TABLE corrections (
            id INTEGER PRIMARY KEY,
            match_id INTEGER NOT NULL REFERENCES matches,
            action TEXT NOT NULL,
            made_by INTEGER NOT NULL REFERENCES people,
            made_at INTEGER NOT NULL,
            played_at INTEGER NOT NULL,
            a1 INTEGER NOT NULL REFERENCES people,
            a2 INTEGER REFERENCES people,
            b1 INTEGER NOT NULL REFERENCES people,
            b2 INTEGER REFERENCES people,
            goals_a INTEGER NOT NULL,
            goals_b INTEGER NOT NULL
        ) STRICT;
        CREATE INDEX corrections_by_match ON corrections (match_id);

        -- Derived from the log: each player's rating before a match, and each side's change.
        CREATE TABLE ratings (
            match_id INTEGER PRIMARY KEY REFERENCES matches,
            before_a1 REAL NOT NULL,
            before_a2 REAL,
            before_b1 REAL NOT NULL,
            before_b2 REAL,
            change_a REAL NOT NULL,
            change_b REAL NOT NULL
        ) STRICT;

        -- Derived from the log: where a player stood at the end of each month they played in.
        CREATE TABLE tallies (
            ladder_id INTEGER NOT NULL REFERENCES ladders,
            player_id INTEGER NOT NULL REFERENCES people,
            month TEXT NOT NULL,
            rating REAL NOT NULL,
            won INTEGER NOT NULL,
            lost INTEGER NOT NULL,
            drawn INTEGER NOT NULL,
            last_played INTEGER NOT NULL,
            peak REAL NOT NULL, -- the highest rating after a match
            peak_at INTEGER NOT NULL,
            month_gain REAL NOT NULL,
            month_matches INTEGER NOT NULL,
            PRIMARY KEY (ladder_id, player_id, month)
        ) STRICT, WITHOUT ROWID;
        CREATE INDEX tallies_by_month ON tallies (ladder_id, month, month_gain);

        -- Derived from the tallies: each player's latest, side by side so that the board is quick.
        CREATE TABLE records (
            ladder_id INTEGER NOT NULL REFERENCES ladders,
            player_id INTEGER NOT NULL REFERENCES people,
            rating REAL NOT NULL,
            won INTEGER NOT NULL,
            lost INTEGER NOT NULL,
            drawn INTEGER NOT NULL,
            last_played INTEGER NOT NULL,
            PRIMARY KEY (ladder_id, player_id)
        ) STRICT, WITHOUT ROWID;

        -- Announcements not yet delivered, written in the transaction that they announce.
        CREATE TABLE outbox (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            ladder_id INTEGER NOT NULL REFERENCES ladders,
            message TEXT NOT NULL,
            made_at INTEGER NOT NULL
        ) STRICT;

        CREATE TABLE handled_requests (
            key TEXT PRIMARY KEY,
            made_at INTEGER NOT NULL
        ) STRICT, WITHOUT ROWID;

        -- Commands that wait for their author to say "go ahead".
        CREATE TABLE questions (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            ladder_id INTEGER NOT NULL REFERENCES ladders,
            asker TEXT NOT NULL,
            command TEXT NOT NULL,
            doubts TEXT NOT NULL,
            made_at INTEGER NOT NULL,
            answered INTEGER NOT NULL DEFAULT 0
        ) STRICT;

        CREATE TABLE settled_posts (
            ladder_id INTEGER NOT NULL REFERENCES ladders,
            kind TEXT NOT NULL,
            period TEXT NOT NULL,
            PRIMARY KEY (ladder_id, kind, period)
        ) STRICT, WITHOUT ROWID;
    """)


@migrations(name="v2")
def _second_schema(db: Database) -> None:
    db.executescript("""
        CREATE INDEX people_by_name ON people (name COLLATE NOCASE);
        CREATE INDEX records_by_rating ON records (ladder_id, rating);

        -- These hold all that a career reads, so that it need not visit the table.
        DROP INDEX matches_by_a1;
        DROP INDEX matches_by_a2;
        DROP INDEX matches_by_b1;
        DROP INDEX matches_by_b2;
        CREATE INDEX matches_by_a1 ON matches
            (a1, ladder_id, played_at, number, a2, b1, b2, goals_a, goals_b, undone)
            WHERE NOT undone;
        CREATE INDEX matches_by_a2 ON matches
            (a2, ladder_id, played_at, number, a1, b1, b2, goals_a, goals_b, undone)
            WHERE NOT undone;
        CREATE INDEX matches_by_b1 ON matches
            (b1, ladder_id, played_at, number, a1, a2, b2, goals_a, goals_b, undone)
            WHERE NOT undone;
        CREATE INDEX matches_by_b2 ON matches
            (b2, ladder_id, played_at, number, a1, a2, b1, goals_a, goals_b, undone)
            WHERE NOT undone;

        -- Each channel message: fixed content, or a subject that is drawn when it is sent.
        ALTER TABLE outbox RENAME TO old_outbox;
        CREATE TABLE outbox (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            ladder_id INTEGER NOT NULL REFERENCES ladders,
            content TEXT,
            kind TEXT,
            number INTEGER,
            news TEXT NOT NULL DEFAULT '', -- what was new when the subject came about
            thread_of INTEGER REFERENCES outbox ON DELETE SET NULL,
            version INTEGER NOT NULL DEFAULT 1,
            shown INTEGER NOT NULL DEFAULT 0, -- the version that Slack has
            copies INTEGER NOT NULL DEFAULT 0, -- posts that Slack took, or may have
            channel TEXT,
            ts TEXT,
            made_at INTEGER NOT NULL,
            UNIQUE (ladder_id, kind, number)
        ) STRICT;
        CREATE INDEX outbox_waiting ON outbox (id) WHERE shown < version;
        CREATE INDEX outbox_by_thread ON outbox (thread_of) WHERE thread_of IS NOT NULL;
        INSERT INTO outbox (ladder_id, content, made_at)
            SELECT ladder_id, page.value, made_at FROM old_outbox, json_each(message) AS page
            ORDER BY old_outbox.id, page.key;
        DROP TABLE old_outbox;

        CREATE TABLE absences (
            ladder_id INTEGER NOT NULL REFERENCES ladders,
            player_id INTEGER NOT NULL REFERENCES people,
            kind TEXT NOT NULL CHECK (kind IN ('retired', 'away')),
            since INTEGER NOT NULL,
            until INTEGER, -- for those who are away
            PRIMARY KEY (ladder_id, player_id)
        ) STRICT, WITHOUT ROWID;

        -- When a weekly post mentioned a player.
        CREATE TABLE mentions (
            ladder_id INTEGER NOT NULL REFERENCES ladders,
            player TEXT NOT NULL,
            made_at INTEGER NOT NULL
        ) STRICT;
        CREATE INDEX mentions_by_player ON mentions (ladder_id, player);

        CREATE TABLE cups (
            id INTEGER PRIMARY KEY,
            ladder_id INTEGER NOT NULL REFERENCES ladders,
            name TEXT NOT NULL,
            format TEXT NOT NULL,
            entry TEXT NOT NULL,
            organiser INTEGER NOT NULL REFERENCES people,
            made_at INTEGER NOT NULL,
            state TEXT NOT NULL,
            entrants TEXT NOT NULL, -- this and the draw are JSON lists of lists of people
            sides TEXT NOT NULL,
            counted TEXT NOT NULL, -- derived from the draw and the log, as the next two are
            winners TEXT NOT NULL,
            ended_at INTEGER
        ) STRICT;

        -- The matches that were played for a cup, and its walkovers. a and b are seeds.
        CREATE TABLE cup_results (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            cup_id INTEGER NOT NULL REFERENCES cups,
            a INTEGER NOT NULL,
            b INTEGER NOT NULL,
            match INTEGER, -- its number; none for a walkover
            players TEXT NOT NULL, -- who a and b were then, as substitutes may follow
            made_at INTEGER NOT NULL
        ) STRICT;
        CREATE INDEX cup_results_by_cup ON cup_results (cup_id);
        CREATE INDEX cup_results_by_match ON cup_results (match);

        -- Calls for players, and line-ups that wait for their score.
        CREATE TABLE games (
            id INTEGER PRIMARY KEY,
            ladder_id INTEGER NOT NULL REFERENCES ladders,
            state TEXT NOT NULL,
            opened_by INTEGER NOT NULL REFERENCES people,
            made_at INTEGER NOT NULL,
            lapses_at INTEGER,
            seats INTEGER NOT NULL,
            seated TEXT NOT NULL, -- this, the invited and the sides are JSON lists of people
            invited TEXT NOT NULL,
            starts_at INTEGER,
            keeps_pair INTEGER NOT NULL,
            side_a TEXT NOT NULL,
            side_b TEXT NOT NULL,
            version INTEGER NOT NULL,
            match INTEGER,
            cup_id INTEGER REFERENCES cups
        ) STRICT;
        CREATE INDEX games_by_state ON games (ladder_id, state);

        -- Differs whenever a board could. It is random, as a rollback would repeat a count.
        CREATE TABLE revision (value INTEGER NOT NULL) STRICT;
        INSERT INTO revision VALUES (random());
    """)
    for table in ("records", "people", "rules", "absences", "cups"):
        for event in ("INSERT", "UPDATE", "DELETE"):
            db.execute(f"""CREATE TRIGGER revise_on_{table}_{event.lower()} AFTER {event} ON {table}
                BEGIN UPDATE revision SET value = random(); END""")


@migrations(name="v3")
def _third_schema(db: Database) -> None:
    db.executescript("""
        ALTER TABLE cups RENAME COLUMN entry TO pairing;
        ALTER TABLE outbox RENAME COLUMN copies TO unanswered;
        CREATE INDEX outbox_by_ts ON outbox (ts);
        CREATE INDEX people_by_link ON people (linked_to) WHERE linked_to IS NOT NULL;

        -- A game names its kind, and keeps one subject from its call until its card.
        ALTER TABLE games ADD COLUMN kind TEXT NOT NULL DEFAULT 'call';
        UPDATE games SET kind = ifnull((SELECT format FROM cups WHERE id = cup_id), 'ladder')
            WHERE side_a != '[]';
        UPDATE games SET state = 'gathering' WHERE state = 'call';
        UPDATE OR IGNORE outbox SET kind = 'game' WHERE kind = 'call';
        DELETE FROM outbox WHERE kind = 'call';

        -- The queue. A game that waited an hour for its score has been told that it is on.
        ALTER TABLE ladders ADD COLUMN tables INTEGER NOT NULL DEFAULT 1;
        ALTER TABLE games ADD COLUMN queued_at INTEGER;
        ALTER TABLE games ADD COLUMN place INTEGER NOT NULL DEFAULT 0;
        ALTER TABLE games ADD COLUMN table_at INTEGER;
        ALTER TABLE games ADD COLUMN was_pinged INTEGER NOT NULL DEFAULT 0;
        UPDATE games SET state = 'due' WHERE state = 'waiting' AND kind = 'knockout';
        UPDATE games SET state = 'playing', was_pinged = seats > 0,
            queued_at = lapses_at - 3600000000, table_at = lapses_at - 3600000000,
            lapses_at = lapses_at + 8100000000 -- three hours after a turn of 15 minutes
            WHERE state = 'waiting';
        ALTER TABLE games ADD COLUMN pairs TEXT NOT NULL DEFAULT '[]'; -- JSON lists of people
        UPDATE games SET pairs = json_array(json_extract(seated, '$[0]', '$[1]')) WHERE keeps_pair;
        ALTER TABLE games DROP COLUMN keeps_pair;

        ALTER TABLE cups ADD COLUMN latecomers INTEGER NOT NULL DEFAULT 0;
        ALTER TABLE cups ADD COLUMN byes_taken TEXT NOT NULL DEFAULT '[]'; -- JSON lists of seeds
        ALTER TABLE cups ADD COLUMN withdrawn TEXT NOT NULL DEFAULT '[]';
        ALTER TABLE cups ADD COLUMN finished_at INTEGER;
        ALTER TABLE cups ADD COLUMN reminded_at INTEGER;

        -- The secret in the link to each ladder's web page.
        CREATE TABLE screens (
            ladder_id INTEGER PRIMARY KEY REFERENCES ladders,
            secret TEXT NOT NULL
        ) STRICT;

        -- Each ladder's live board: how many have been posted, and what the latest says.
        CREATE TABLE live_boards (
            ladder_id INTEGER PRIMARY KEY REFERENCES ladders,
            number INTEGER NOT NULL,
            text TEXT NOT NULL,
            changed_at INTEGER NOT NULL
        ) STRICT;

        -- Differs whenever the board of a week ago could.
        ALTER TABLE revision ADD COLUMN past INTEGER NOT NULL DEFAULT 0;
        UPDATE revision SET past = random();

        ALTER TABLE outbox ADD COLUMN is_repost INTEGER NOT NULL DEFAULT 0; -- not updated since
        ALTER TABLE outbox ADD COLUMN can_wait INTEGER NOT NULL DEFAULT 0;
        DROP INDEX outbox_waiting;
        CREATE INDEX outbox_waiting ON outbox (can_wait, made_at) WHERE shown < version;
    """)


@migrations(name="v4")
def _fourth_schema(db: Database) -> None:
    db.executescript("""
        -- These show a running bot that another file has been copied over its own.
        ALTER TABLE revision ADD COLUMN lineage INTEGER NOT NULL DEFAULT 0;
        ALTER TABLE revision ADD COLUMN commits INTEGER NOT NULL DEFAULT 0;
        UPDATE revision SET lineage = random();

        CREATE TABLE installation (
            workspace_id TEXT,
            workspace_name TEXT,
            is_running INTEGER NOT NULL DEFAULT 0 -- still set at a start, it tells of a crash
        ) STRICT;
        INSERT INTO installation DEFAULT VALUES;

        -- The days on which the bot has run, in UTC. They show a leap of the clock for what it was.
        CREATE TABLE days_run (day TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;
        ALTER TABLE settled_posts ADD COLUMN made_at INTEGER NOT NULL DEFAULT 0;

        -- Slack's answer to the last try left it open whether the message was posted.
        ALTER TABLE outbox ADD COLUMN is_in_doubt INTEGER NOT NULL DEFAULT 0;

        ALTER TABLE games ADD COLUMN undone_match INTEGER;
        CREATE INDEX games_by_match ON games (ladder_id, match) WHERE match IS NOT NULL;
        ALTER TABLE games ADD COLUMN must_be_played INTEGER NOT NULL DEFAULT 0;
        UPDATE games SET must_be_played = kind = 'knockout', kind = 'lineup' WHERE kind != 'call';

        -- A question holds a command's name, its text, and what it is about, as a JSON object.
        ALTER TABLE questions ADD COLUMN text TEXT NOT NULL DEFAULT '';
        ALTER TABLE questions ADD COLUMN about TEXT NOT NULL DEFAULT '{}';
    """)
    _split_questions(db)
    _add_turn_notices(db)
    _add_holidays(db)
    _gather_imports(db)
    _add_admins(db)
    _add_forgetting(db)
    _add_ladder_settings(db)
    # A backup is made when the revision has changed, so it covers all that is worth keeping.
    for table in ("ladders", "screens", "cup_results", "admins"):
        for event in ("INSERT", "UPDATE", "DELETE"):
            db.execute(f"""CREATE TRIGGER revise_on_{table}_{event.lower()} AFTER {event} ON {table}
                BEGIN UPDATE revision SET value = random(); END""")
    _add_troubles(db)
    _add_undone_twins(db)
    _add_draws_and_titles(db)


def _add_draws_and_titles(db: Database) -> None:
    """When each cup was drawn, and a row for each time that it announced its champions."""
    db.execute("ALTER TABLE cups ADD COLUMN drawn_at INTEGER")
    db.execute(
        """CREATE TABLE cup_titles (
            id INTEGER PRIMARY KEY,
            cup_id INTEGER NOT NULL REFERENCES cups
        ) STRICT"""
    )


def _add_troubles(db: Database) -> None:
    """What the admins have been told is wrong, and when the bot last started after a crash."""
    db.execute("CREATE TABLE told_troubles (key TEXT PRIMARY KEY) STRICT, WITHOUT ROWID")
    db.execute("ALTER TABLE installation ADD COLUMN crashed_at INTEGER")


def _add_undone_twins(db: Database) -> None:
    """Which corrections undid an imported match as the twin of a reported one, given by number."""
    db.execute(
        """CREATE TABLE undone_twins (
            correction_id INTEGER PRIMARY KEY REFERENCES corrections,
            reported INTEGER NOT NULL
        ) STRICT"""
    )


def _add_admins(db: Database) -> None:
    db.execute("CREATE TABLE admins (player_id INTEGER PRIMARY KEY REFERENCES people) STRICT")


def _add_ladder_settings(db: Database) -> None:
    db.executescript("""
        -- A post without a time is off.
        ALTER TABLE ladders ADD COLUMN weekly_day INTEGER DEFAULT 0;
        ALTER TABLE ladders ADD COLUMN weekly_at TEXT DEFAULT '09:00';
        ALTER TABLE ladders ADD COLUMN king_at TEXT DEFAULT '09:00';

        -- Earlier formats don't say where a zone came from, so it is left as it is.
        ALTER TABLE ladders ADD COLUMN is_zone_chosen INTEGER NOT NULL DEFAULT 0;
        UPDATE ladders SET is_zone_chosen = 1;
    """)


def _add_holidays(db: Database) -> None:
    db.executescript("""
        -- Set for a holiday that was given dates. `since` is when it was typed.
        ALTER TABLE absences ADD COLUMN starts INTEGER;

        -- Days in the ladder's zone, as YYYY-MM-DD, with both ends included. They may overlap.
        CREATE TABLE closures (
            ladder_id INTEGER NOT NULL REFERENCES ladders,
            first_day TEXT NOT NULL,
            last_day TEXT NOT NULL CHECK (last_day >= first_day),
            PRIMARY KEY (ladder_id, first_day, last_day)
        ) STRICT, WITHOUT ROWID;
    """)
    for event in ("INSERT", "UPDATE", "DELETE"):
        db.execute(f"""CREATE TRIGGER revise_on_closures_{event.lower()} AFTER {event} ON closures
            BEGIN UPDATE revision SET value = random(), past = random(); END""")


def _add_turn_notices(db: Database) -> None:
    db.executescript("""
        -- A direct message is left out if its reader is a member of this channel.
        ALTER TABLE outbox ADD COLUMN unless_in TEXT;
        ALTER TABLE games ADD COLUMN is_last INTEGER NOT NULL DEFAULT 0;
    """)


def _add_forgetting(db: Database) -> None:
    db.executescript("""
        -- Salted hashes of what a forgotten player was called, to know them in an old sheet.
        CREATE TABLE traces (
            player_id INTEGER NOT NULL REFERENCES people,
            ladder_id INTEGER REFERENCES ladders, -- if the name was a guest's of that ladder
            salt TEXT NOT NULL,
            digest TEXT NOT NULL,
            made_at INTEGER NOT NULL
        ) STRICT;
        -- Something was deleted that must not linger in the file's unused space.
        ALTER TABLE revision ADD COLUMN needs_vacuum INTEGER NOT NULL DEFAULT 0;
    """)


def _split_questions(db: Database) -> None:
    for id_, line in db.execute("SELECT id, command FROM questions").fetchall():
        name, _, text = line.partition(" ")
        about = {}
        if game := re.search(r" game (\d+) v(\d+)$", text):
            text = text[: game.start()]
            about = {"game_id": int(game[1]), "version": int(game[2])}
        db.execute(
            "UPDATE questions SET command = ?, text = ?, about = ? WHERE id = ?",
            ["cup finish" if name == "finish" else name, text, json.dumps(about), id_],
        )


def _gather_imports(db: Database) -> None:
    db.executescript("""
        CREATE TABLE imports (
            id INTEGER PRIMARY KEY,
            ladder_id INTEGER NOT NULL REFERENCES ladders,
            number INTEGER NOT NULL,
            sheet INTEGER NOT NULL, -- the number of the first import of the same sheet
            name TEXT NOT NULL DEFAULT '', -- the file's
            made_at INTEGER NOT NULL,
            zone TEXT NOT NULL, -- in which its times were read
            is_undated INTEGER NOT NULL, -- one date was given for all its rows
            beside TEXT NOT NULL DEFAULT '[]', -- the numbers of those that stood when it was made
            undone_with INTEGER, -- the number of the import whose undo took it back
            UNIQUE (ladder_id, number)
        ) STRICT;

        -- The matches that an import has taken the place of, for as long as it stands.
        CREATE TABLE replacements (
            match_id INTEGER NOT NULL REFERENCES matches,
            import_id INTEGER NOT NULL REFERENCES imports,
            PRIMARY KEY (match_id, import_id)
        ) STRICT, WITHOUT ROWID;

        ALTER TABLE matches ADD COLUMN import_id INTEGER REFERENCES imports;
        -- It is undone only because its import is undone or replaced.
        ALTER TABLE matches ADD COLUMN is_withdrawn INTEGER NOT NULL DEFAULT 0;
        ALTER TABLE matches DROP COLUMN fingerprint;

        -- The matches of one import were entered at one instant.
        INSERT INTO imports (ladder_id, number, sheet, made_at, zone, is_undated)
            SELECT ladder_id, row_number() OVER in_order, row_number() OVER in_order,
                reported_at, zone,
                1 = count(DISTINCT ifnull(
                    (SELECT played_at FROM corrections WHERE match_id = m.id ORDER BY id),
                    played_at))
            FROM matches m JOIN ladders ON ladders.id = ladder_id WHERE reporter_id IS NULL
            GROUP BY ladder_id, reported_at
            WINDOW in_order AS (PARTITION BY ladder_id ORDER BY min(m.number));
        UPDATE imports SET beside = (SELECT json_group_array(number) FROM imports earlier
            WHERE earlier.ladder_id = imports.ladder_id AND earlier.number < imports.number);
        UPDATE matches SET import_id = imports.id FROM imports
            WHERE reporter_id IS NULL
                AND (imports.ladder_id, made_at) = (matches.ladder_id, reported_at);
    """)


@migrations(name="v5")
def _fifth_schema(db: Database) -> None:
    db.executescript("""
        -- A league that was finished early keeps the tie-break that crowned its winner.
        ALTER TABLE cups ADD COLUMN partial_tie_break_at INTEGER;
        UPDATE cups SET partial_tie_break_at = finished_at;

        -- Two sides play a best of three for as long as any of their rows says so.
        ALTER TABLE cup_results ADD COLUMN is_best_of_three INTEGER NOT NULL DEFAULT 0;

        -- The number of the ladder's last match when each player last lined up or joined a game.
        CREATE TABLE joins (
            ladder_id INTEGER NOT NULL REFERENCES ladders,
            player_id INTEGER NOT NULL REFERENCES people,
            last_match INTEGER NOT NULL,
            PRIMARY KEY (ladder_id, player_id)
        ) STRICT, WITHOUT ROWID;

        ALTER TABLE told_troubles RENAME TO told_alerts;
        ALTER TABLE questions RENAME COLUMN doubts TO reasons;
        ALTER TABLE outbox RENAME COLUMN is_in_doubt TO is_unconfirmed;
        DROP TABLE days_run;
        DROP INDEX people_by_name;

        -- Part of the log: a player's first match at or after `since` starts from `rating`.
        CREATE TABLE set_ratings (
            id INTEGER PRIMARY KEY,
            ladder_id INTEGER NOT NULL REFERENCES ladders,
            batch INTEGER NOT NULL, -- the number of those that were entered together
            named_id INTEGER NOT NULL REFERENCES people, -- whom it was set for
            player_id INTEGER NOT NULL REFERENCES people, -- who that is, with links followed
            rating REAL NOT NULL,
            since INTEGER NOT NULL,
            made_by INTEGER REFERENCES people, -- none for an imported table
            made_at INTEGER NOT NULL,
            undone INTEGER NOT NULL DEFAULT 0
        ) STRICT;
        CREATE INDEX set_ratings_by_player ON set_ratings (ladder_id, player_id, since);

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

        -- Each change of rules that rated matches again, with those rules' values as JSON lists.
        CREATE TABLE rule_changes (
            id INTEGER PRIMARY KEY,
            ladder_id INTEGER NOT NULL REFERENCES ladders,
            before TEXT NOT NULL,
            after TEXT NOT NULL,
            made_at INTEGER NOT NULL
        ) STRICT;
    """)
    for table in ("closures", "set_ratings"):
        for event in ("INSERT", "UPDATE", "DELETE"):
            trigger = f"revise_on_{table}_{event.lower()}"
            db.execute(f"DROP TRIGGER IF EXISTS {trigger}")
            db.execute(f"""CREATE TRIGGER {trigger} AFTER {event} ON {table}
                BEGIN UPDATE revision SET value = random(); END""")
    db.execute("ALTER TABLE revision DROP COLUMN past")
