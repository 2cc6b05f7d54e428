"""Setting ratings without a match, starting a new season, and taking either back."""

import re
from collections.abc import Sequence
from datetime import datetime

from sqlite_utils import Database

from bot.base.command import check_button_is_current
from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.base.reply import Button, Done, Note, Post, Response, one_line, say, yes_or_no
from bot.ladder import formula
from bot.matches import news
from bot.parsing.arguments import DECIMAL, read_number
from bot.parsing.languages import means
from bot.parsing.lexicon import Kind, Token
from bot.parsing.players import read_player
from bot.parsing.tokens import tokenize, untokenize
from bot.parsing.when import read_start
from bot.replies import text
from bot.replies.text import name
from bot.store import questions
from rating.entry import Change, SetRating
from rating.match import Player
from rating.service import set_ratings
from rating.store import ratings
from rating.store import set_ratings as stored
from rating.store.database import trial

_EXAMPLE = "rating set @a 1240 @b 1100"


def set_rating(db: Database, context: Context, words: str) -> Response:
    tokens, since = _take_date(tokenize(words, context), context)
    tokens = [token for token in tokens if not _joins(token)]
    if len(tokens) == 2 and _says("all", tokens[0]) and _is_a_number(tokens[1]):
        rating = float(tokens[1].text)
        wanted = {record.player: rating for record in ratings.records(db, context.ladder)}
        if not wanted:
            raise Refusal("Nobody has a rating yet.", instead=f"rules set start={rating:g}")
        if not context.is_confirmed:
            with trial(db):  # so that what would be refused is not asked about
                number, _ = set_ratings.enter(db, context.ladder, wanted, since, None, context.now)
                what = _listed(stored.batch(db, context.ladder, number), context)
            return say(
                f"*Start a new season, and set {what}?* History, kings and records stay.",
                yes_or_no("Start a new season", questions.ask(db, context, "rating set", words)),
            )
    else:
        wanted = _read_ratings(tokens, context)
    number, change = set_ratings.enter(
        db, context.ladder, wanted, since, context.asker, context.now
    )
    return announcement(db, context, number, change)


def set_undone(db: Database, context: Context, words: str, *, undone: bool) -> Done:
    number = read_number(words) or stored.last_batch(db, context.ladder)
    batch = stored.batch(db, context.ladder, number)
    if not batch:
        raise Refusal("No such rating has been set.")
    check_button_is_current(context, batch[0].made_at, "that rating")
    if batch[0].undone == undone:
        raise Refusal("That is already undone." if undone else "That is not undone.")
    change = set_ratings.set_undone(db, context.ladder, number, undone, context.now)
    return announcement(db, context, number, change)


def announcement(db: Database, context: Context, number: int, change: Change) -> Done:
    """Announce that the batch of ratings with this number was just set, undone or restored."""
    batch = stored.batch(db, context.ladder, number)
    if batch[0].undone:
        verb = "undid setting"
        button = Button("Restore", f"restore rating {number}")
    else:
        verb = "set"
        button = Button("Undo", f"undo rating {number}")
    line = f"🎚️ *{name(context.asker)} {verb} {_listed(batch, context)}.*"
    note = Note("A set rating is no match: it counts for no king, streak or record.")
    return Done(Post(one_line(line, button).plus(news.crowns(change), note)))


def _listed(batch: Sequence[SetRating], context: Context) -> str:
    first = batch[0]
    when = "" if first.since == first.made_at else f", {formula.since(first.since, context)}"
    if len(batch) > 1 and all(one.rating == first.rating for one in batch):
        whose = text.names(one.player for one in batch)
        return f"the ratings of {whose} to {first.rating:g}{when}"
    each = text.listing([f"{name(one.player)} to {one.rating:g}" for one in batch])
    return f"the {'ratings' if len(batch) > 1 else 'rating'} of {each}{when}"


def _take_date(tokens: list[Token], context: Context) -> tuple[list[Token], datetime]:
    """Split off any `from DATE`. Returns the tokens before it, and when the ratings start."""
    for index, token in enumerate(tokens):
        if _says("from", token):
            words = untokenize(tokens[index + 1 :])
            since = read_start(words, context, "only a date, such as 2026-03-01")
            return tokens[:index], since or context.now
    return tokens, context.now


def _read_ratings(tokens: list[Token], context: Context) -> dict[Player, float]:
    """Read `@a @b 1200 @c 900`: each rating is for the players who are named just before it."""
    wanted: dict[Player, float] = {}
    waiting: list[Player] = []
    for token in tokens:
        if not _is_a_number(token):
            player = read_player(token, context)
            if player in wanted or player in waiting:
                raise Refusal(f"{player.name} is named twice.")
            waiting.append(player)
        elif waiting:
            wanted |= dict.fromkeys(waiting, float(token.text))
            waiting = []
        else:
            raise Refusal(f"Whose rating is {token.text}? Name them before it.", instead=_EXAMPLE)
    if waiting or not wanted:
        raise Refusal("Name each player, and then their rating.", instead=_EXAMPLE)
    return wanted


def _is_a_number(token: Token) -> bool:
    return token.kind is not Kind.GUEST and bool(re.fullmatch(DECIMAL, token.text))


def _says(meaning: str, token: Token) -> bool:
    return token.kind is Kind.WORD and means(meaning, token.text)


def _joins(token: Token) -> bool:
    return token.kind in (Kind.AND, Kind.DASH, Kind.LINE_BREAK) or _says("to", token)
