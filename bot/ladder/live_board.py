"""A board in the channel that stays true. The tick words it, and updates it if it differs."""

from dataclasses import replace

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.base.reply import Done, Effect, Live, Note, Refresh, Reply, Subject, in_small_print, say
from bot.ladder import board, races, store
from bot.replies import text
from bot.store import outbox
from rating.service import queries

_TOP = 10
_LEADERS = 3
_BEFORE_THE_KEY = "\n\n\n"  # in the stored wording


def post(db: Database, context: Context, words: str) -> Done:
    if words:
        raise Refusal("Nothing follows “board post”.", instead="board post")
    if not context.ladder.is_connected:
        raise Refusal("This ladder has no Slack channel to post it in.")
    new, old = _replace(db, context)
    answer = say("Pin it once it shows in the ladder's channel. The board keeps itself up to date.")
    return Done(new, [old], answer)


def _replace(db: Database, context: Context) -> tuple[Live, Refresh]:
    """Start a new live board, and mark the old one as out of date."""
    stored = store.live_board(db, context.ladder)
    old = Subject("board", stored.number if stored else 0)
    new = Subject("board", old.number + 1)
    _save(db, context, new.number)
    unposted = None if outbox.channel_of(db, context.ladder, old) else old
    return Live(new, replaces=unposted), Refresh(old)


def is_behind(db: Database, context: Context) -> bool:
    stored = store.live_board(db, context.ladder)
    if stored is None:
        return False
    return _has_moved(db, context, stored.number) or stored.text != _wording(db, context)


def catch_up(db: Database, context: Context) -> list[Effect]:
    stored = store.live_board(db, context.ladder)
    if stored is None:
        return []
    if _has_moved(db, context, stored.number):
        return [*_replace(db, context)]
    _save(db, context, stored.number)
    return [Refresh(Subject("board", stored.number))]


def _has_moved(db: Database, context: Context, number: int) -> bool:
    """Whether the ladder has left the channel that its board is in, for another or for none."""
    channel = outbox.channel_of(db, context.ladder, Subject("board", number))
    return channel not in (None, context.ladder.channel)


def render(db: Database, context: Context, number: int) -> Reply:
    stored = store.live_board(db, context.ladder)
    if stored is None or stored.number != number:
        return in_small_print("This board is no longer kept up to date.")
    sections, _, key = stored.text.partition(_BEFORE_THE_KEY)
    small_print = Note(text.lines([key, f"Last changed {text.time(context, stored.changed_at)}"]))
    return Reply("The board, kept up to date", [*sections.split("\n\n"), small_print], is_open=True)


def _wording(db: Database, context: Context) -> str:
    # Everyone reads this board, so it is worded without an asker.
    context = Context(context.settings, context.ladder, context.rulebook, context.now)
    view = board.read_board(db, context)
    if not view.places:
        return f"*The board*\n{board.nothing_yet(db, context).summary}"
    leading = replace(view, places=board.leading(view, context, _TOP))
    top, key = board.rows(leading, context, top=_TOP)
    race = races.rows(queries.gains(db, context.ladder, context.this("month")), _LEADERS, context)
    month = text.month_name(context.month)
    sections = f"*The board*\n{top}\n\n*The race for {month}*\n{race or 'No matches yet.'}"
    return sections + _BEFORE_THE_KEY + key.text


def _save(db: Database, context: Context, number: int) -> None:
    worded = store.LiveBoard(number, _wording(db, context), context.now)
    store.save_live_board(db, context.ladder, worded)
