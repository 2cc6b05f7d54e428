"""What an import would do, as plain text."""

from zoneinfo import ZoneInfo

from bot.replies import text
from bot.sheets.importing import Plan
from rating.match import Match


def summary(plan: Plan, zone: ZoneInfo) -> list[str]:
    """How the file compares with the ladder, as plain text."""
    if plan.changed:
        counts = f"{plan.same:,} the same, {len(plan.changed):,} changed, {len(plan.gone):,} gone"
        if plan.new:
            counts += f", {len(plan.new):,} new"
        lines = [f"This looks like another version of import {plan.source.sheet}: {counts}."]
    else:
        lines = [f"{len(plan.new):,} new, {plan.same + plan.kept:,} already on the ladder."]
        if plan.gone:
            missing = text.matches(len(plan.gone))
            lines.append(f"The file lacks {missing} of import {plan.source.sheet}.")

    def shown(match: Match) -> str:
        return f"{match.played_at.astimezone(zone):%Y-%m-%d %H:%M} {text.plain(text.result(match))}"

    for was, now in plan.examples:
        if now:
            lines += [f"  was:  {shown(was)}", f"  now:  {shown(now)}"]
        else:
            lines.append(f"  gone: {shown(was)}")
    if plan.kept:
        lines.append(f"What was corrected in Slack stays so: {text.matches(plan.kept)}.")
    return lines
