"""Reporting a match, and answering a question about one."""

from contextlib import suppress
from dataclasses import replace
from datetime import timedelta

from sqlite_utils import Database

from bot import mrkdwn
from bot.commands import asking, recording
from bot.commands.corrections import correctable, edit
from bot.commands.guards import check_button_is_current
from bot.context import Context
from bot.game import Game
from bot.mrkdwn import typed_sides
from bot.parsing.arguments import take_match_number
from bot.parsing.cups import split_at_cup, take_cup
from bot.parsing.markup import readable
from bot.parsing.play import OwnResult, read_own_result
from bot.parsing.report import read_report
from bot.refusal import Misspelt, Refusal, UnknownWord
from bot.replies import doubts, help
from bot.replies.model import Form, Reply, Result
from bot.store import games, questions
from bot.store.questions import Question
from rating.errors import Refused
from rating.match import Side
from rating.service import match_log
from rating.store import cups, matches

_BARE_ANSWER_LASTS = timedelta(minutes=15)
_JUST_PLAYED = timedelta(minutes=30)


def report(
    db: Database,
    context: Context,
    text: str,
    answered: Question | None = None,
    game: Game | None = None,
) -> Result:
    """`game` is the one whose menu the score was picked from."""
    named, suffix = None, ""
    if around := split_at_cup(text):
        named, after = take_cup(around[1].strip(), cups.in_state(db, context.ladder, "running"))
        text, suffix = f"{around[0]} {after}", f" cup #{named.id}" if named else " cup"
    if own := read_own_result(text):
        return _own_result(db, context, own, suffix)
    typed_at = answered.typed_at if answered else context.typed_at
    try:
        read = read_report(text, context, typed_at)
    except UnknownWord:
        if question := asking.offer_likely_reading(db, context, text, suffix):
            return question
        raise
    except Misspelt as refusal:
        mended = refusal.mend(readable(text, context.directory))
        with suppress(Refused):  # a line is suggested only if it would be accepted
            read_report(mrkdwn.encode(mended), context, typed_at)
            refusal.instead = f"match {mended}{suffix}"
        raise
    cup = recording.cup_for(db, context, read.matches[0], named) if suffix else None
    question = asking.ask_first(db, context, read, text, answered, game=game, suffix=suffix)
    return question or recording.record(db, context, read.matches, cup)


def _own_result(db: Database, context: Context, own: OwnResult, suffix: str) -> Result:
    """`won 10-4` is sure of its sides only if one game of the asker's is waiting."""
    me, ladder, now = context.asker, context.ladder, context.now

    def waiting(cup_id: int | None) -> list[tuple[Side, Side]]:
        return [
            (g.side_a, g.side_b)
            for g in games.waiting(db, ladder, now, cup_id)[::-1]
            if me in g.players
        ]

    in_cups = [lineup for cup in cups.in_state(db, ladder, "running") for lineup in waiting(cup.id)]
    lineups, question = in_cups if suffix else waiting(None), doubts.WHICH_GAME
    is_sure = len(lineups) == 1
    if not lineups and not suffix:
        recent = [
            e.match
            for e in matches.latest(db, ladder, 1, me)
            if now - e.match.played_at <= _JUST_PLAYED
        ]
        lineups, question = (
            [(match.side_a, match.side_b) for match in recent],
            doubts.THE_SAME_SIDES,
        )
        # A knockout's game waits for days, so only the word or a tap makes a result count for it.
        if in_cups:
            lineups, question, suffix = in_cups, doubts.THE_CUP_GAME, " cup"
    if not lineups:
        raise Refusal("No game of yours is waiting for its score, so I need the players too.")

    sides = [typed_sides(a, b) if me in a else typed_sides(b, a) for a, b in lineups]
    high, low = own.goals
    lines = [f"{each} {high}-{low} {own.draw}" for each in sides[:2]]
    if not own.says_who_won:
        lines = [lines[0], f"{sides[0]} {low}-{high}"]
        question = doubts.WHO_WON_THE_CUP_GAME if suffix else doubts.WHO_WON
    elif is_sure:
        return report(db, context, lines[0] + suffix)
    return asking.which(db, context, lines, question, suffix)


def confirm(db: Database, context: Context, text: str) -> Result:
    """Go ahead with a command that was held for a question."""
    question = _close_question(db, context, text, questions.CONFIRMED)
    name, _, held = question.command.partition(" ")
    if name == "edit":
        return edit(db, context, held, question)
    return report(db, context, held, question)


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
    if number is None and answer == questions.CONFIRMED and question.doubts & {"choice"}:
        raise Refusal("Yes does not say which. Press one of the question's buttons.")
    if question.answer == questions.CONFIRMED:
        raise Refusal("You have already confirmed that, and it counts once. Undo takes it back.")
    if question.answer == questions.DECLINED:
        raise Refusal("You have already said no to that. Report it again if it should count.")
    questions.close(db, question, answer)
    return question


def form(db: Database, context: Context, text: str) -> Reply:
    """`form`, `form edit N`, or version 1's `form rematch N`."""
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
