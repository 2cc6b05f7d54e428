"""Commands that wait for their author to say "go ahead"."""

from dataclasses import dataclass
from datetime import datetime

from sqlite_utils import Database

from bot.base.context import Context
from rating.calendar import from_micros, to_micros
from rating.ladder import Ladder

CONFIRMED, DECLINED = 1, 2


@dataclass(frozen=True)
class Question:
    id: int
    command: str
    doubts: frozenset[str]
    typed_at: datetime
    answer: int  # 0 while it is open


def ask(db: Database, context: Context, command: str, doubts: frozenset[str]) -> int:
    row = {"ladder_id": context.ladder.id, "asker": context.asker.key, "command": command}
    row |= {"doubts": " ".join(sorted(doubts)), "made_at": to_micros(context.typed_at)}
    return int(db.table("questions").insert(row).last_rowid or 0)


def find(db: Database, ladder: Ladder, asker: str, id_: int | None) -> Question | None:
    """A question put to this person: the one with this id, or else their latest."""
    theirs = "ladder_id = ? AND asker = ? AND id = ifnull(?, id)"
    for row in db.table("questions").rows_where(
        theirs, [ladder.id, asker, id_], "id DESC", limit=1
    ):
        doubts, typed_at = frozenset(row["doubts"].split()), from_micros(row["made_at"])
        return Question(row["id"], row["command"], doubts, typed_at, row["answered"])
    return None


def close(db: Database, question: Question, answer: int) -> None:
    """The other readings of the same report close with it."""
    db.execute(
        """UPDATE questions SET answered = ? WHERE NOT answered
        AND (asker, made_at) = (SELECT asker, made_at FROM questions WHERE id = ?)""",
        [answer, question.id],
    )


def forget_before(db: Database, moment: datetime) -> None:
    db.table("questions").delete_where("made_at < ?", [to_micros(moment)])
