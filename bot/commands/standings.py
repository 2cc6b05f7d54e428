"""Look-ups about the whole ladder."""

from bot.commands.context import Context
from bot.parsing.arguments import undecorated
from bot.parsing.when import read_month
from bot.replies import home as home_tab
from bot.replies import posts, tables
from bot.replies.model import Reply
from rating import standings
from rating.calendar import Month
from rating.errors import Refusal
from rating.stats import FORM_LENGTH
from rating.store import ladders, matches, ratings
from rating.week import review

_HISTORY_LENGTH = 10


def board(context: Context, text: str) -> Reply:
    scope = undecorated(text).lower().rstrip("?!.")
    if scope not in ("", "all"):
        raise Refusal("The board takes only the word “all”.", instead="board all")
    rows = standings.board(context.db, context.ladder, context.now)
    return tables.board(rows, context.asker, context.voice, top=None if scope else tables.TOP)


def king(context: Context, text: str) -> Reply:
    month = read_month(text, Month.of(context.now, context.ladder.zone))
    race = ratings.gains(context.db, context.ladder, month)
    return tables.king(month, race, context.asker, context.voice)


def kings(context: Context, _: str) -> Reply:
    return tables.kings(standings.kings(context.db, context.ladder, context.now), context.voice)


def week(context: Context, _: str) -> Reply:
    reviewed = review(context.db, context.ladder, context.now)
    return posts.weekly(reviewed, context.voice, mentions=False)


def history(context: Context, text: str) -> Reply:
    player = context.one_player(text)
    latest = matches.latest(context.db, context.ladder, _HISTORY_LENGTH, player)
    return tables.history(latest, player, context.voice)


def home(context: Context, _: str) -> Reply:
    db, ladder = context.db, context.ladder
    month = Month.of(context.now, ladder.zone)
    overview = home_tab.Overview(
        viewer=context.asker,
        ladders=ladders.every(db),
        rules=context.rules,
        board=standings.board(db, ladder, context.now),
        month=month,
        race=ratings.gains(db, ladder, month),
        latest=matches.latest(db, ladder, FORM_LENGTH, context.asker),
    )
    return home_tab.home(overview, context.voice)
