"""Adding and removing closures. They are read with the rules, by `ladders.rulebook`."""

from sqlite_utils import Database

from rating.closures import Closure
from rating.ladder import Ladder


def add(db: Database, ladder: Ladder, closure: Closure) -> None:
    db.execute("INSERT INTO closures VALUES (?, ?, ?)", _row(ladder, closure))


def remove(db: Database, ladder: Ladder, closure: Closure) -> None:
    sql = "DELETE FROM closures WHERE (ladder_id, first_day, last_day) = (?, ?, ?)"
    db.execute(sql, _row(ladder, closure))


def _row(ladder: Ladder, closure: Closure) -> list[int | str]:
    return [ladder.id, closure.first.isoformat(), closure.last.isoformat()]
