"""Games that count twice, as they were both imported and reported: the offer, and its way back."""

import re
from collections.abc import Mapping

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.base.reply import Button, Done, Note, Part, Post, Response, one_line, say
from bot.importing.twins import steps, store
from bot.matches import news
from bot.replies import text
from bot.replies.text import name
from rating.calendar import from_micros, to_micros
from rating.service import match_log
from rating.store import matches

_EXAMPLES = 3


def offer(db: Database, context: Context) -> list[Part]:
    """The offer to undo twins, for a message about links. It is empty if there are none."""
    found = steps.find(db, context.ladder)
    return _offered(db, context, found) if found else []


def _offered(db: Database, context: Context, found: Mapping[int, int]) -> list[Part]:
    examples = [
        f"{text.numbered(entry)} on {text.day(context, entry.match.played_at)} "
        f"was reported as #{found[entry.number]}"
        for entry in matches.numbered(db, context.ladder, sorted(found)[:_EXAMPLES])
    ]
    if len(found) > _EXAMPLES:
        examples.append(f"and {len(found) - _EXAMPLES:,} more")
    games = text.count(len(found), "game seems", "games seem")
    return [
        f"*{games} to count twice*: both imported, and reported here.",
        Note(text.lines(examples)),
        (Button("Undo imported copies", f"undo twins {len(found)}", "primary"),),
    ]


def undo(db: Database, context: Context, offered: str) -> Response:
    """Undo the imported twins. A button says how many it offered, and undoes no other number."""
    if offered and context.is_typed:
        raise Refusal("That undoes every imported copy, and takes no more.", instead="undo twins")
    found = steps.find(db, context.ladder)
    if not found:
        raise Refusal("No game counts twice, so there is nothing to undo.")
    if offered and offered != str(len(found)):
        return say("Nothing was undone, as the list has changed.", *_offered(db, context, found))
    change = steps.undo(db, context.ladder, found, context.asker, context.now)
    line = f"↩️ *{name(context.asker)} undid {_copies(len(found))}* of what was reported here."
    button = Button("Restore", f"restore twins {to_micros(context.now)}")
    return Done(Post(one_line(line, button).plus(news.crowns(change))))


def restore(db: Database, context: Context, moment: str) -> Response:
    """Bring back every undone twin, or those that were undone at the moment that a button gives."""
    if moment and not re.fullmatch(r"\d{15,17}", moment):
        raise Refusal(
            "That restores every imported copy, and takes no more.", instead="restore twins"
        )
    undone = store.undone(db, context.ladder, from_micros(int(moment)) if moment else None)
    if not undone:
        raise Refusal("There are no undone copies to bring back.")
    numbers = [twin.imported for twin in undone]
    change = match_log.restore(db, context.ladder, numbers, context.asker, context.now)
    line = f"↪️ *{name(context.asker)} restored {_copies(len(numbers))}*."
    button = Button("Undo", f"undo twins {len(numbers)}")
    return Done(Post(one_line(line, button).plus(news.crowns(change))))


def _copies(number: int) -> str:
    return text.count(number, "imported copy", "imported copies")
