"""What the corrections tell of earlier links."""

from sqlite_utils import Database

from rating.ladder import Ladder
from rating.match import Player
from rating.store import people
from rating.store.matches import SEATS


def taken_back(db: Database, ladder: Ladder) -> set[tuple[Player, Player]]:
    """Each pair is a guest who was ever unlinked, and the player they were unlinked from."""
    # An unlink's correction has the account in the seat where the next version has the guest.
    sql = " UNION ".join(
        f"""SELECT iif(next.id, next.{seat}, m.{seat}) AS guest, c.{seat} AS target
        FROM corrections c CROSS JOIN matches m ON m.id = c.match_id
        LEFT JOIN corrections next
            ON next.id = (SELECT min(id) FROM corrections WHERE match_id = m.id AND id > c.id)
        WHERE c.action = 'unlink' AND ladder_id = :ladder AND guest != target"""
        for seat in SEATS
    )
    pairs = db.execute(sql, {"ladder": ladder.id}).fetchall()
    names = people.by_row_id(db, (id_ for pair in pairs for id_ in pair))
    return {(names[guest], names[target]) for guest, target in pairs}
