"""Commands that wait for their author to say "go ahead"."""

from dataclasses import dataclass
from datetime import datetime

from sqlite_utils import Database

from rating.instants import from_micros, to_micros
from rating.ladder import Ladder


@dataclass(frozen=True)
class Question:
    id: int
    command: str
    doubts: frozenset[str]
    typed_at: datetime
    answered: bool


def ask(
    db: Database,
    ladder: Ladder,
    asker: str,
    command: str,
    doubts: frozenset[str],
    typed_at: datetime,
) -> int:
    row = {"ladder_id": ladder.id, "asker": asker, "command": command}
    row |= {"doubts": " ".join(sorted(doubts)), "made_at": to_micros(typed_at)}
    return int(db.table("questions").insert(row).last_rowid or 0)


def find(db: Database, ladder: Ladder, asker: str, id_: int | None) -> Question | None:
    """A question put to this person: the one with this id, or else their latest."""
    theirs = "ladder_id = ? AND asker = ? AND id = ifnull(?, id)"
    for row in db.table("questions").rows_where(
        theirs, [ladder.id, asker, id_], "id DESC", limit=1
    ):
        doubts, typed_at = frozenset(row["doubts"].split()), from_micros(row["made_at"])
        return Question(row["id"], row["command"], doubts, typed_at, bool(row["answered"]))
    return None


def mark_answered(db: Database, id_: int) -> None:
    db.table("questions").update(id_, {"answered": True})


def forget_before(db: Database, moment: datetime) -> None:
    db.table("questions").delete_where("made_at < ?", [to_micros(moment)])
