"""Finding a forgotten person in the text that the bot has stored, and dropping what is its own."""

import json
import re
from collections.abc import Iterable

from sqlite_utils import Database

from rating.ladder import Ladder


def any_of(words: Iterable[str]) -> re.Pattern[str]:
    # An underscore parts words in a file's name.
    any_word = "|".join(map(re.escape, words))
    return re.compile(rf"(?<![^\W_])(?:{any_word})(?![^\W_])", re.IGNORECASE)


def titles(db: Database, ladder: Ladder) -> list[tuple[str, int, str]]:
    """The kind, number and name of each cup and import."""
    sql = """SELECT 'cup', id, name FROM cups WHERE ladder_id = ?1
        UNION ALL SELECT 'import', number, name FROM imports WHERE ladder_id = ?1"""
    return db.execute(sql, [ladder.id]).fetchall()


def scrub(db: Database, player_id: int, words: set[str]) -> None:
    them = any_of(words)
    for word in words:
        db.table("mentions").delete_where("player = ?", [word])
        db.table("questions").delete_where("asker = ?", [word])
        db.table("outbox").delete_where("channel = ?", [word])
    db.table("admins").delete_where("player_id = ?", [player_id])
    for id_, held in db.execute("SELECT id, text FROM questions").fetchall():
        if them.search(held):
            db.table("questions").delete(id_)

    # These are worded again when they are next needed, and may have any name they ever had.
    db.execute("UPDATE outbox SET news = '', content = NULL WHERE kind IS NOT NULL")
    db.execute("UPDATE live_boards SET text = ''")
    unsent = db.execute("SELECT id, content FROM outbox WHERE content IS NOT NULL")
    for id_, content in unsent.fetchall():
        readable = json.dumps(json.loads(content), ensure_ascii=False).replace("\\n", " ")
        if them.search(readable):
            db.table("outbox").delete(id_)
