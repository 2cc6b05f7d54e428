"""The named admins, who run every ladder. The workspace's own admins need no naming."""

from sqlite_utils import Database

from bot.base.settings import Settings
from rating.ladder import Ladder
from rating.match import Player
from rating.store import people


def named(db: Database, settings: Settings) -> list[Player]:
    """List the active admins who were added in Slack or by `setup`, or are in FOOSKING_ADMINS."""
    admins = []
    for key in dict.fromkeys([*(player.key for player in added(db)), *sorted(settings.admins)]):
        person = next(db.query("SELECT name, active FROM people WHERE key = ?", [key]), None)
        if not person:  # the bot has not met them yet
            admins.append(Player(key, key))
        elif person["active"]:
            admins.append(Player(key, person["name"]))
    return admins


def added(db: Database) -> list[Player]:
    rows = db.query(
        """SELECT key, name FROM admins CROSS JOIN people ON people.id = player_id
        WHERE guest_of IS NULL ORDER BY name"""
    )
    return [Player(**row) for row in rows]


def add(db: Database, ladder: Ladder, player: Player) -> None:
    db.execute("INSERT OR IGNORE INTO admins VALUES (?)", [people.enrol(db, ladder, player)])


def remove(db: Database, ladder: Ladder, player: Player) -> None:
    db.execute("DELETE FROM admins WHERE player_id = ?", [people.row_id(db, ladder, player)])
