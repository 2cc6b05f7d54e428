"""Which recorded matches a command means, and who may correct them."""

from collections.abc import Sequence

from sqlite_utils import Database

from bot.base.command import check_button_is_current
from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.parsing.arguments import read_match_numbers
from bot.store.organisers import is_organiser_of
from rating.entry import Entry
from rating.service import match_log
from rating.store import matches


def numbers_meant(db: Database, context: Context, text: str, command: str) -> list[int]:
    """Return the matches that the text names, or else those of the card whose thread this is."""
    if numbers := read_match_numbers(text, command):
        return numbers
    if context.thread_of("game"):
        raise Refusal("This thread's game has no score. For a match, give its number.")
    if report := context.thread_of("report"):
        return [entry.number for entry in matches.of_report(db, context.ladder, report)]
    return []


def correctable(db: Database, context: Context, numbers: Sequence[int]) -> list[Entry]:
    """Fetch these matches, and refuse unless the asker may correct every one of them."""
    found = match_log.find(db, context.ladder, numbers)
    for entry in found:
        check_button_is_current(context, entry.reported_at, f"match #{entry.number}")
        is_involved = context.asker in (entry.reporter, *entry.match.players)
        if is_involved or context.member.is_admin:
            continue
        if not is_organiser_of(db, context.ladder, context.asker, entry):
            raise Refusal(
                f"Only its reporter, its players and admins can correct match #{entry.number}."
            )
    return found
