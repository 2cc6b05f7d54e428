"""The export, as a file in Slack."""

from dataclasses import replace

from sqlite_utils import Database

from bot.base.command import check_is_of_the_workspace
from bot.base.context import Context
from bot.base.reply import File, Reply, say
from bot.replies import text
from bot.sheets.export import as_csv
from rating.store import matches


def export(db: Database, context: Context, _: str) -> Reply:
    check_is_of_the_workspace(context, "export its matches")
    content, count = as_csv(matches.rated(db, context.ladder), context.ladder.zone)
    name = f"matches-{context.today}.csv"
    file = File(name, f"Matches of {context.ladder.name}", lambda: content)
    return replace(say(f"{text.matches(count)}, as a CSV file."), file=file)
