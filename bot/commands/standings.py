"""Look-ups about the whole ladder."""

import re

from sqlite_utils import Database

from bot import reviews
from bot.context import Context
from bot.parsing.arguments import undecorated
from bot.parsing.languages import means
from bot.parsing.periods import read_players_and_period, read_year
from bot.parsing.players import read_one_player
from bot.parsing.when import read_month
from bot.refusal import Refusal
from bot.replies import board as board_wording
from bot.replies import history as history_wording
from bot.replies import home as home_wording
from bot.replies import kings as kings_wording
from bot.replies import players, text
from bot.replies.board import Board
from bot.replies.model import Reply
from bot.replies.reviews import quiet
from rating.service import match_log, queries
from rating.stats import FORM_LENGTH
from rating.store import ladders, matches, player_history, ratings

_PAGE = 10
_CURSOR = re.compile(r" ?\bbefore #?(\d{1,9})$")


def board(db: Database, context: Context, words: str) -> Reply:
    scope = undecorated(words).rstrip("?!.")
    if scope and not means("all", scope):
        raise Refusal("The board takes only the word “all”.", instead="board all")
    return board_wording.board(
        _board(db, context), context, top=None if scope else board_wording.TOP
    )


def _board(db: Database, context: Context) -> Board:
    ladder, now = context.ladder, context.now
    return Board(
        queries.board(db, ladder, now),
        queries.ranks_a_week_ago(db, ladder, now),
        queries.reigning_kings(db, ladder, now),
    )


def king(db: Database, context: Context, words: str) -> Reply:
    month = read_month(words, context.month)
    return kings_wording.race(month, ratings.gains(db, context.ladder, month), context)


def kings(db: Database, context: Context, _: str) -> Reply:
    return kings_wording.past(queries.kings(db, context.ladder, context.now), context)


def week(db: Database, context: Context, _: str) -> Reply:
    return reviews.week(db, context, mentioning=False) or quiet()


def year(db: Database, context: Context, words: str) -> Reply:
    return reviews.year(db, context, read_year(words, context))


def pairs(db: Database, context: Context, words: str) -> Reply:
    player = read_one_player(words, context)
    return players.pairs(player_history.partnerships(db, context.ladder), player, context)


def history(db: Database, context: Context, words: str) -> Reply:
    ladder, cursor = context.ladder, _CURSOR.search(words)
    before = match_log.find(db, ladder, [int(cursor[1])])[0] if cursor else None
    words = _CURSOR.sub("", words)
    named, period = read_players_and_period(words, context)
    if named[2:]:
        raise Refusal("I can show the matches of one player, or two.")
    found = matches.latest(
        db, ladder, _PAGE + 1, *named, span=period.span if period else None, before=before
    )
    older = f"history {words} before {found[_PAGE - 1].number}" if found[_PAGE:] else ""
    label = text.period(period.value) if period else ""
    return history_wording.history(found[:_PAGE], named, label, older, context)


def home(db: Database, context: Context, _: str) -> Reply:
    overview = home_wording.Overview(
        ladders=[ladder for ladder in ladders.every(db) if not ladder.is_closed],
        board=_board(db, context),
        race=ratings.gains(db, context.ladder, context.month),
        latest=matches.latest(db, context.ladder, FORM_LENGTH, context.asker),
    )
    return home_wording.home(overview, context)
