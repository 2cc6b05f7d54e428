"""The export, as a file in Slack."""

from dataclasses import replace
from functools import cache

from sqlite_utils import Database

from bot.admin.csv_export import as_csv
from bot.base.command import check_is_of_the_workspace
from bot.base.context import Context
from bot.base.reply import File, Reply, say
from bot.replies import text
from rating.store import matches


def export(db: Database, context: Context, _: str) -> Reply:
    check_is_of_the_workspace(context, "export its matches")
    ladder = context.ladder
    entries = matches.rated(db, ladder)
    content = cache(lambda: as_csv(entries, ladder.zone))
    file = File(f"matches-{context.today}.csv", f"Matches of {ladder.name}", content)
    return replace(say(f"{text.matches(matches.count(db, ladder))}, as a CSV file."), file=file)
