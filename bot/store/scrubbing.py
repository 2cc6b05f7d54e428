"""Taking a forgotten person out of the text that the bot has stored."""

import json
import re

from sqlite_utils import Database

from rating.store.forgetting import Forgotten


def scrub(db: Database, player_id: int, forgotten: Forgotten) -> None:
    longest_first = sorted(forgotten.words, key=len, reverse=True)
    # An underscore parts words in a file's name.
    any_word = "|".join(map(re.escape, longest_first))
    them = re.compile(rf"(?<![^\W_])(?:{any_word})(?![^\W_])", re.IGNORECASE)

    for word in forgotten.words:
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

    for table in ("cups", "imports"):
        for id_, name in db.execute(f"SELECT id, name FROM {table}").fetchall():
            if them.search(name):
                db.table(table).update(id_, {"name": them.sub(forgotten.former.name, name)})
