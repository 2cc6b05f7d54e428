"""Finding a forgotten person's names in stored text, and deleting the bot's own copies."""

import json
import re
from collections.abc import Iterable
from typing import Any

from sqlite_utils import Database

from rating.ladder import Ladder


def any_of(words: Iterable[str]) -> re.Pattern[str]:
    # An underscore separates words in a file's name.
    any_word = "|".join(map(re.escape, words))
    return re.compile(rf"(?<![^\W_])(?:{any_word})(?![^\W_])", re.IGNORECASE)


def titles(db: Database, ladder: Ladder) -> Iterable[dict[str, Any]]:
    """List the `kind`, `number` and `name` of each cup and import."""
    sql = """SELECT 'cup' AS kind, id AS number, name FROM cups WHERE ladder_id = ?1
        UNION ALL SELECT 'import', number, name FROM imports WHERE ladder_id = ?1"""
    return db.query(sql, [ladder.id])


def scrub(db: Database, player_id: int, words: set[str]) -> None:
    them = any_of(words)
    for word in words:
        db.table("mentions").delete_where("player = ?", [word])
        db.table("questions").delete_where("asker = ?", [word])
        db.table("outbox").delete_where("channel = ?", [word])
    db.table("admins").delete_where("player_id = ?", [player_id])
    for question in list(db.table("questions").rows):
        if them.search(question["text"]):
            db.table("questions").delete(question["id"])

    # Live messages may hold any of the person's past names, and are rendered again when needed.
    db.execute("UPDATE outbox SET news = '', content = NULL WHERE kind IS NOT NULL")
    db.execute("UPDATE live_boards SET text = ''")
    for unsent in list(db.table("outbox").rows_where("content IS NOT NULL")):
        readable = json.dumps(json.loads(unsent["content"]), ensure_ascii=False)
        if them.search(readable.replace("\\n", " ")):
            db.table("outbox").delete(unsent["id"])
