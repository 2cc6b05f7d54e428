"""Changing the rules, and the export."""

from sqlite_utils import Database

from bot.context import Context
from bot.parsing.arguments import read_rule_changes
from bot.refusal import Refusal
from bot.replies import admin, formula
from bot.replies.model import File, Post, Reply, Result
from bot.sheets.export import as_csv
from rating.service import ladder_admin
from rating.store import matches


def set_rules(db: Database, context: Context, text: str) -> Result:
    changes, since = read_rule_changes(text, context)
    values, replaced = ladder_admin.set_rules(db, context.ladder, changes, since, context.now)
    return Post(formula.rules_changed(values, replaced, context))


def export(db: Database, context: Context, _: str) -> Reply:
    if not context.member.is_known:
        raise Refusal(
            "Slack has not told me yet whether you are of this workspace. Please try again."
        )
    if context.member.is_outsider:
        raise Refusal("Only members of this workspace can export its matches.")
    content, count = as_csv(matches.standing(db, context.ladder), context.ladder.zone)
    name = f"matches-{context.today}.csv"
    return admin.export(count, File(name, f"Matches of {context.ladder.name}", lambda: content))
