"""Look-ups about the whole ladder."""

from sqlite_utils import Database

from bot.context import Context
from bot.parsing.arguments import undecorated
from bot.parsing.languages import means
from bot.parsing.players import read_one_player
from bot.parsing.when import read_month
from bot.refusal import Refusal
from bot.replies import home as home_tab
from bot.replies import posts, tables
from bot.replies.model import Reply
from rating.service import queries
from rating.stats import FORM_LENGTH
from rating.store import ladders, matches, ratings

_HISTORY_LENGTH = 10


def board(db: Database, context: Context, text: str) -> Reply:
    scope = undecorated(text).rstrip("?!.")
    if scope and not means("all", scope):
        raise Refusal("The board takes only the word “all”.", instead="board all")
    rows = queries.board(db, context.ladder, context.now)
    return tables.board(rows, context.asker, context, top=None if scope else tables.TOP)


def king(db: Database, context: Context, text: str) -> Reply:
    month = read_month(text, context.month)
    race = ratings.gains(db, context.ladder, month)
    return tables.king(month, race, context.asker, context)


def kings(db: Database, context: Context, _: str) -> Reply:
    return tables.kings(queries.kings(db, context.ladder, context.now), context)


def week(db: Database, context: Context, _: str) -> Reply:
    reviewed = queries.last_week(db, context.ladder, context.now)
    return posts.weekly(reviewed, context, mentions=False)


def history(db: Database, context: Context, text: str) -> Reply:
    player = read_one_player(text, context)
    latest = matches.latest(db, context.ladder, _HISTORY_LENGTH, player)
    return tables.history(latest, player, context)


def home(db: Database, context: Context, _: str) -> Reply:
    ladder = context.ladder
    month = context.month
    overview = home_tab.Overview(
        viewer=context.asker,
        ladders=[one for one in ladders.every(db) if not one.is_closed],
        rules=context.rules,
        board=queries.board(db, ladder, context.now),
        month=month,
        race=ratings.gains(db, ladder, month),
        latest=matches.latest(db, ladder, FORM_LENGTH, context.asker),
    )
    return home_tab.home(overview, context)
