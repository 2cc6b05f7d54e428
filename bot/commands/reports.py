"""Reporting a match, and answering a question about one."""

from contextlib import suppress
from dataclasses import replace
from datetime import timedelta

from sqlite_utils import Database

from bot import mrkdwn
from bot.commands import asking
from bot.commands.corrections import coronations, correctable, edit
from bot.commands.guards import check_button_is_current
from bot.context import Context
from bot.parsing.arguments import take_match_number
from bot.parsing.markup import readable
from bot.parsing.report import read_report
from bot.refusal import Misspelt, Refusal, UnknownWord
from bot.replies import doubts, help, news
from bot.replies.model import Form, Live, Reply, Result, Subject
from bot.store import questions
from bot.store.questions import Question
from rating.errors import Refused
from rating.service import match_log, player_queries

_BARE_ANSWER_LASTS = timedelta(minutes=15)


def report(db: Database, context: Context, text: str, answered: Question | None = None) -> Result:
    typed_at = answered.typed_at if answered else context.typed_at
    try:
        read = read_report(text, context, typed_at)
    except UnknownWord:
        if question := asking.offer_likely_reading(db, context, text):
            return question
        raise
    except Misspelt as refusal:
        mended = refusal.mend(readable(text, context.directory))
        with suppress(Refused):  # a line is suggested only if it would be accepted
            read_report(mrkdwn.encode(mended), context, typed_at)
            refusal.instead = f"match {mended}"
        raise
    if question := asking.ask_first(db, context, read, text, answered):
        return question
    change = match_log.record(db, context.ladder, read.matches, context.asker, context.now)
    winners = {p for match in read.matches for p in match.winners_first().side_a}
    is_latest = {r.player for r in change.after if r.last_played <= read.matches[-1].played_at}
    streaks = {
        player: player_queries.winning_streak(db, context.ladder, player)
        for player in sorted(winners & is_latest, key=lambda player: player.name)
    }
    card = Live(Subject("report", change.entries[0].report), news.best(change, streaks, context))
    return [card, *coronations(change)]


def confirm(db: Database, context: Context, text: str) -> Result:
    """Go ahead with a command that was held for a question."""
    question = _close_question(db, context, text, questions.CONFIRMED)
    name, _, held = question.command.partition(" ")
    return (edit if name == "edit" else report)(db, context, held, question)


def decline(db: Database, context: Context, text: str) -> Reply:
    _close_question(db, context, text, questions.DECLINED)
    return doubts.declined()


def _close_question(db: Database, context: Context, text: str, answer: int) -> Question:
    number, rest = take_match_number(text)
    question = questions.find(db, context.ladder, context.asker.key, number)
    is_stale = question and number is None and context.now - question.typed_at > _BARE_ANSWER_LASTS
    if question is None or (is_stale and answer == questions.CONFIRMED) or rest.strip(" .!"):
        raise Refusal("I have no such question open for you.")
    check_button_is_current(context, question.typed_at, "that question")
    if question.answer == questions.CONFIRMED:
        raise Refusal("You have already confirmed that, and it counts once. Undo takes it back.")
    if question.answer == questions.DECLINED:
        raise Refusal("You have already said no to that. Report it again if it should count.")
    questions.close(db, question, answer)
    return question


def form(db: Database, context: Context, text: str) -> Reply:
    """`form`, `form rematch N` or `form edit N`. Where no form can open, examples stand in."""
    purpose, _, rest = text.partition(" ")
    number, _ = take_match_number(rest)
    if number is None:
        wanted = Form(() if context.member.is_bot else (context.asker,))
    elif purpose == "edit":
        (entry,) = correctable(db, context, [number])
        wanted = Form(entry.match.side_a, entry.match.side_b, entry)
    else:
        (entry,) = match_log.find(db, context.ladder, [number])
        wanted = Form(entry.match.side_a, entry.match.side_b)
    return replace(help.how_to_report(context), form=wanted)
