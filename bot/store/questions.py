"""Commands that wait for their author to say "go ahead"."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from enum import IntEnum

from sqlite_utils import Database

from bot.base.context import About, Context
from rating.calendar import from_micros, to_micros
from rating.ladder import Ladder

CHOICE = "choice"  # a reason to ask: there are several answers, so a bare yes picks none


class Answer(IntEnum):
    NONE = 0
    YES = 1
    NO = 2


@dataclass(frozen=True)
class Question:
    id: int
    command: str  # the name of the command that is held
    text: str  # the words after that name
    about: About
    reasons: frozenset[str]
    typed_at: datetime
    answer: Answer


def ask(
    db: Database,
    context: Context,
    command: str,
    text: str,
    reasons: Iterable[str] = (),
    about: About | None = None,
) -> int:
    """Hold a command, and return the question's id."""
    row = {
        "ladder_id": context.ladder.id,
        "asker": context.asker.key,
        "command": command,
        "text": text,
        "about": json.dumps((about or About())._asdict()),
        "reasons": " ".join(sorted(reasons)),
        "made_at": to_micros(context.typed_at),
    }
    return int(db.table("questions").insert(row).last_rowid or 0)


def find(db: Database, ladder: Ladder, asker: str, id_: int | None) -> Question | None:
    """Find a question that was put to the asker: by its id or, with no id, their latest."""
    theirs = "ladder_id = ? AND asker = ? AND id = ifnull(?, id)"
    values = [ladder.id, asker, id_]
    for row in db.table("questions").rows_where(theirs, values, "id DESC", limit=1):
        return Question(
            id=row["id"],
            command=row["command"],
            text=row["text"],
            about=About(**json.loads(row["about"])),
            reasons=frozenset(row["reasons"].split()),
            typed_at=from_micros(row["made_at"]),
            answer=Answer(row["answered"]),
        )
    return None


def close(db: Database, question: Question, answer: Answer) -> None:
    """Answer a question, and with it the other readings of the same report."""
    db.execute(
        """UPDATE questions SET answered = ? WHERE NOT answered
        AND (asker, made_at) = (SELECT asker, made_at FROM questions WHERE id = ?)""",
        [answer, question.id],
    )


def forget_before(db: Database, moment: datetime) -> None:
    db.table("questions").delete_where("made_at < ?", [to_micros(moment)])
