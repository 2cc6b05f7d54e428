"""What an import would do, as plain text."""

from collections.abc import Iterator, Sequence

from sqlite_utils import Database

from bot.importing.planning import Plan
from bot.replies import text
from rating.ladder import Ladder
from rating.match import Match
from rating.rulebook import RULE_KINDS
from rating.store import ladders, matches

_EXAMPLES = 3
_CORRECTIONS_NAMED = 20


def summary(db: Database, ladder: Ladder, plan: Plan) -> list[str]:
    lines = [f"{len(plan.new):,} new, {len(plan.comparison.same):,} already on the ladder."]
    if plan.needs_answer or plan.comparison.missing:
        lines += _differences(db, ladder, plan)
    if plan.new:
        lines.append(_rules(db, ladder, plan.games))
    winners = {(game.goals_a > game.goals_b, game.is_draw) for game in plan.games}
    if len(plan.games) > 1 and winners in ({(True, False)}, {(False, False)}):
        lines.append(
            "One side wins every row. Unless that column is the winners, check the scores."
        )
    return lines


def _differences(db: Database, ladder: Ladder, plan: Plan) -> Iterator[str]:
    def shown(match: Match) -> str:
        played_at = match.played_at.astimezone(ladder.zone)
        return f"{played_at:%Y-%m-%d %H:%M} {text.plain(text.result(match))}"

    found = plan.comparison
    sheets = text.listing([f"import {sheet}" for sheet in found.sheets])
    yield (
        f"Compared with {sheets}: {len(found.same):,} the same, {len(plan.new):,} new, "
        f"{len(found.missing):,} missing."
    )
    for label, places in ("same", sorted(found.same)), ("new", plan.new):
        for place in places[:_EXAMPLES]:
            yield f"  {label}: {shown(plan.games[place])}"
    missing = [one.match for one in found.missing]
    for entry in matches.numbered(db, ladder, [match.number for match in missing[:_EXAMPLES]]):
        yield f"  missing: #{entry.number} {shown(entry.match)}"

    changes = plan.changes("replace")
    corrected = [match.number for match in missing if match.is_corrected]
    changed = sum(not one.match.is_corrected for one in found.changed.values())
    if missing:
        yield (
            f"Replacing would change {text.matches(changed)}, "
            f"remove {len(changes.removed):,} and add {len(changes.added):,}."
        )
    if corrected:
        yield f"Even then, what was corrected in Slack wins: {text.matches(len(corrected))}."
    for entry in matches.numbered(db, ladder, corrected[:_CORRECTIONS_NAMED]):
        row = changes.amended[entry.number]
        stays = "undone" if entry.undone else shown(entry.match)
        in_file = shown(row) if row else "no such row"
        yield f"  #{entry.number} stays {stays}; the file has {in_file}"


def _rules(db: Database, ladder: Ladder, games: Sequence[Match]) -> str:
    rulebook = ladders.rulebook(db, ladder)
    times = [game.played_at for game in games]
    first, last = min(times), max(times)
    rules = {}
    for value in rulebook.values:
        if RULE_KINDS[value.name].dated and value.since <= last:
            numbers = ",".join(f"{number:g}" for number in value.numbers)
            if value.since <= first:
                rules[value.name] = f"{value.name}={numbers}"
            else:
                day = text.long_date(value.since.astimezone(ladder.zone).date())
                rules[value.name] += f" ({numbers} from {day})"
    eggs = sum(
        bonus.name == "egg"
        for game in games
        for bonus, _ in rulebook.at(game.played_at).earned(game.goals_a, game.goals_b)
    )
    return (
        f"Rated under {', '.join(rules.values())}. "
        f"The egg bonus goes to {eggs:,} of its {text.matches(len(games))}."
    )
