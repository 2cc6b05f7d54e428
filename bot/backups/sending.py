"""A copy of the database, as a file in Slack."""

import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

from sqlite_utils import Database

from bot.base.command import check_is_admin
from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.base.reply import File, Note, Reply, say
from bot.replies import text
from bot.store import screens
from rating.store import files


def backup(db: Database, context: Context, words: str) -> Reply:
    """This command only reads, so that it works when the database can't be written."""
    check_is_admin(context)
    if words:
        raise Refusal("Nothing comes after “backup”: it copies every ladder.", instead="backup")
    content = partial(_checked_copy, context.settings.database)
    file = File(f"backup-{context.today}.db", "Foosking's backup", content, is_private=True)
    line = "💾 A backup of every ladder. To go back to it, stop me and run `foosking restore FILE`."
    link = f"A screen's link is not in it: {text.code(context, 'tv')} gives one."
    return replace(say(line, Note(link)), file=file)


def _checked_copy(database: Path) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "backup.db")
        files.back_up(database, copy)
        with files.opened(copy) as db:
            screens.erase_secrets(db)
        files.inspect(copy, thoroughly=True)
        return copy.read_bytes()
