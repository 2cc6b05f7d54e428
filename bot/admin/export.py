"""The export, as a file in Slack."""

from dataclasses import replace

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.base.reply import File, Reply, say
from bot.replies import text
from bot.sheets.export import as_csv
from rating.store import matches


def export(db: Database, context: Context, _: str) -> Reply:
    if not context.member.is_known:
        raise Refusal(
            "Slack has not told me yet whether you are of this workspace. Please try again."
        )
    if context.member.is_outsider:
        raise Refusal("Only members of this workspace can export its matches.")
    content, count = as_csv(matches.rated(db, context.ladder), context.ladder.zone)
    name = f"matches-{context.today}.csv"
    file = File(name, f"Matches of {context.ladder.name}", lambda: content)
    return replace(say(f"{text.matches(count)}, as a CSV file."), file=file)
