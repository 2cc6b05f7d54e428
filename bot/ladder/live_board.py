"""A board in the channel that stays true. The tick words it, and updates it if it differs."""

from dataclasses import replace

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.base.reply import Done, Effect, Live, Note, Refresh, Reply, Subject, in_small_print, say
from bot.ladder import board, kings
from bot.replies import text
from bot.store import outbox
from rating.calendar import from_micros, to_micros
from rating.store import ratings

_TOP, _LEADERS = 10, 3


def post(db: Database, context: Context, words: str) -> Done:
    if words:
        raise Refusal("Nothing follows “board post”.", instead="board post")
    if not context.ladder.is_connected:
        raise Refusal("This ladder has no Slack channel to post it in.")
    new, old = _replace(db, context)
    answer = say("Pin it once it shows in the ladder's channel. The board keeps itself up to date.")
    return Done(new, [old], answer)


def _replace(db: Database, context: Context) -> tuple[Live, Refresh]:
    number, *_ = _stored(db, context)
    _store(db, context, number + 1, _wording(db, context))
    old = Subject("board", number)
    unposted = None if outbox.channel_of(db, context.ladder, old) else old
    return Live(Subject("board", number + 1), replaces=unposted), Refresh(old)


def is_behind(db: Database, context: Context) -> bool:
    number, said, _ = _stored(db, context)
    return bool(number) and (_has_moved(db, context, number) or said != _wording(db, context))


def catch_up(db: Database, context: Context) -> list[Effect]:
    number, *_ = _stored(db, context)
    if _has_moved(db, context, number):
        return [*_replace(db, context)]
    _store(db, context, number, _wording(db, context))
    return [Refresh(Subject("board", number))]


def _has_moved(db: Database, context: Context, number: int) -> bool:
    """Whether the ladder has left the channel that its board is in, for another or for none."""
    channel = outbox.channel_of(db, context.ladder, Subject("board", number))
    return channel not in (None, context.ladder.channel)


def render(db: Database, context: Context, number: int) -> Reply:
    latest, said, changed_at = _stored(db, context)
    if number != latest:
        return in_small_print("This board is no longer kept up to date.")
    changed = Note(f"Last changed {text.time(context, from_micros(changed_at))}")
    return Reply("The board, kept up to date", [*said.split("\n\n"), changed], is_open=True)


def _wording(db: Database, context: Context) -> str:
    context = Context(context.settings, context.ladder, context.rulebook, context.now)  # for all
    view = board.read_board(db, context)
    if not view.places:
        return f"*The board*\n{board.nothing_yet(context).summary}"
    top, _ = board.rows(replace(view, places=board.leading(view, context, _TOP)), context, top=_TOP)
    race = kings.race_rows(ratings.gains(db, context.ladder, context.month), _LEADERS, context)
    month = text.month_name(context.month)
    return f"*The board*\n{top}\n\n*The race for {month}*\n{race or 'No matches yet.'}"


def _stored(db: Database, context: Context) -> tuple[int, str, int]:
    sql = "SELECT number, text, changed_at FROM live_boards WHERE ladder_id = ?"
    return db.execute(sql, [context.ladder.id]).fetchone() or (0, "", 0)


def _store(db: Database, context: Context, number: int, said: str) -> None:
    row = context.ladder.id, number, said, to_micros(context.now)
    db.execute("REPLACE INTO live_boards VALUES (?, ?, ?, ?)", row)
