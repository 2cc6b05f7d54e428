"""Who has been named an admin, of every ladder. The workspace's own admins need no naming."""

from sqlite_utils import Database

from bot.base.settings import Settings
from rating.ladder import Ladder
from rating.match import Player
from rating.store import people


def named(db: Database, settings: Settings) -> list[Player]:
    """Those added in Slack or by `setup`, and those in FOOSKING_ADMINS, unless deactivated."""
    found = {player.key: player for player in added(db)}
    for key in sorted(settings.admins - found.keys()):
        row = db.execute("SELECT name FROM people WHERE key = ?", [key]).fetchone()
        found[key] = Player(key, row[0] if row else key)
    return [player for player in found.values() if not _is_deactivated(db, player)]


def added(db: Database) -> list[Player]:
    rows = db.execute(
        """SELECT key, name FROM admins CROSS JOIN people ON people.id = player_id
        WHERE guest_of IS NULL ORDER BY name"""
    )
    return [Player(key, name) for key, name in rows]


def add(db: Database, ladder: Ladder, player: Player) -> None:
    db.execute("INSERT OR IGNORE INTO admins VALUES (?)", [people.enrol(db, ladder, player)])


def remove(db: Database, ladder: Ladder, player: Player) -> None:
    db.execute("DELETE FROM admins WHERE player_id = ?", [people.row_id(db, ladder, player)])


def _is_deactivated(db: Database, player: Player) -> bool:
    sql = "SELECT 1 FROM people WHERE key = ? AND NOT active"
    return db.execute(sql, [player.key]).fetchone() is not None
