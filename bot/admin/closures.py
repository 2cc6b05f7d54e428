"""Closing the office for some days, listing the closures, and taking one back."""

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.base.reply import Button, Done, LineWithButton, Note, Part, Post, Reply, one_line, say
from bot.parsing.holidays import Days
from bot.replies import text
from bot.replies.text import name
from rating.closures import Closure
from rating.ladder import Ladder
from rating.store import closures, ladders

EXAMPLE = "away all from DATE until DATE"
_MOST_LISTED = 20


def close(db: Database, context: Context, days: Days) -> Done:
    if not days.first or not days.last:
        raise Refusal("To close the office, give the last day too.", instead=EXAMPLE)
    closure = Closure(days.first, days.last)
    if closure in context.rules.closures.listed:
        raise Refusal(f"The office is already closed {text.days(*closure)}.")
    closures.add(db, context.ladder, closure)
    news = f"🏖️ *{name(context.asker)} closed the office {text.days(*closure)}.*"
    effect = "Closed days are not idle time for anyone, and have no weekly post."
    undo = Button("Undo", _typed("back", closure))
    elsewhere = _on_other_ladders(db, context, closure, "away")
    return Done(Post(one_line(news, undo).plus(Note(effect), *elsewhere)))


def _on_other_ladders(db: Database, context: Context, closure: Closure, command: str) -> list[Part]:
    """Each ladder has its own closed days, so the same step is offered where it would apply."""
    buttons = tuple(
        Button(f"{ladder.name} too", _typed(command, closure), ladder_id=ladder.id)
        for ladder in ladders.every(db)
        if not ladder.is_closed and _has(db, ladder, closure) != _has(db, context.ladder, closure)
    )
    if not buttons:
        return []
    return [f"That is for the ladder *{text.escape(context.ladder.name)}* only.", buttons]


def _has(db: Database, ladder: Ladder, closure: Closure) -> bool:
    return closure in ladders.rulebook(db, ladder).eras[-1].closures.listed


def take_back(db: Database, context: Context, days: Days) -> Done:
    """Take back the closure with these days. Either end is enough, if only one has it."""
    listed = context.rules.closures.listed
    fitting = [c for c in listed if days.first in (None, c.first) and days.last in (None, c.last)]
    if len(fitting) != 1:
        how_many = "More than one" if fitting else "No"
        raise Refusal(f"{how_many} closure has those dates.", instead="closed")
    closure = fitting[0]
    closures.remove(db, context.ladder, closure)
    news = f"🏢 *{name(context.asker)} took back the closure {text.days(*closure)}.*"
    others = [text.days(*other) for other in listed if other != closure and other.overlaps(closure)]
    effect = "Those days count as idle time again."
    if others:
        effect = f"The office is still closed {text.listing(others)}."
    undo = Button("Undo", _typed("away", closure))
    elsewhere = _on_other_ladders(db, context, closure, "back")
    return Done(Post(one_line(news, undo).plus(Note(effect), *elsewhere)))


def listing(db: Database, context: Context, _: str) -> Reply:
    listed = context.rules.closures.listed
    how = Note(f"An admin closes it with {text.code(context, EXAMPLE)}.")
    if not listed:
        return say("The office has no closed days.", how)
    earlier = len(listed) - _MOST_LISTED
    return say(
        "*The office's closed days*, which are not idle time",
        *map(_row, reversed(listed[-_MOST_LISTED:])),
        text.count(earlier, "earlier closure") if earlier > 0 else "",
        how,
    )


def in_force(context: Context) -> list[LineWithButton]:
    """List the closures that include today, each with a button that takes it back."""
    listed = context.rules.closures.listed
    return [_row(closure) for closure in listed if closure.first <= context.today <= closure.last]


def _row(closure: Closure) -> LineWithButton:
    button = Button("Take back", _typed("back", closure))
    return LineWithButton(f"Closed {text.days(*closure)}", button)


def _typed(command: str, closure: Closure) -> str:
    return f"{command} all from {closure.first} until {closure.last}"
