"""Reporting a match, and answering a question about one."""

from contextlib import suppress
from dataclasses import replace
from datetime import timedelta

from sqlite_utils import Database

from bot.base import mrkdwn
from bot.base.command import check_button_is_current, check_plays_in
from bot.base.context import Context
from bot.base.refusal import Misspelt, Refusal, UnknownWord
from bot.base.reply import Form, Reply, Response, say
from bot.cups import ending
from bot.matches import asking, recording, which_game
from bot.matches.corrections import correctable, edit, undo
from bot.matches.parsing import read_score, read_short_report
from bot.matches.which_game import PlayedFor, Proposal
from bot.parsing.arguments import take_match_number
from bot.parsing.markup import readable
from bot.play import leaving
from bot.play.lineups import check_is_as_shown, find_game, waiting_game
from bot.replies import text
from bot.replies.text import name, numbered
from bot.store import questions
from bot.store.questions import Question
from rating.entry import Entry
from rating.errors import Refused
from rating.service import match_log

_BARE_ANSWER_LASTS = timedelta(minutes=15)
EXAMPLES = {
    "@a @b vs @c @d 10-7": "the score reads left to right",
    "beat @b 10-7": "you; also “lost to”, “with”",
    "won 10-4": "your game that is waiting",
    "@a vs @b 10-7 8-10": "several games",
    "@a vs guest:Sam 10-7 yesterday": "a guest, and a date",
}


def report(db: Database, context: Context, text: str, answered: Question | None = None) -> Response:
    if not answered and (asked := asking.about_a_keyword(db, context, text)):
        return asked
    text, played_for = which_game.take(db, context, text)
    if played_for.game and played_for.game.match:
        return already_scored(*match_log.find(db, context.ladder, [played_for.game.match]))
    if short := read_short_report(text):
        proposals, question = which_game.proposals_for(db, context, short, played_for)
        if question:
            return asking.which(db, context, proposals, question)
        return _record_or_ask(db, context, proposals[0])
    try:
        proposal = Proposal.read(text, played_for, context)
    except UnknownWord:
        if offer := asking.offer_likely_reading(db, context, text, played_for):
            return offer
        raise
    except Misspelt as refusal:
        mended = refusal.mend(readable(text, context.directory))
        with suppress(Refused):  # a line is suggested only if it would be accepted
            Proposal.read(mrkdwn.encode(mended), played_for, context)
            refusal.instead = f"match {mended}{played_for.suffix}"
        raise
    return _record_or_ask(db, context, proposal, answered)


def _record_or_ask(
    db: Database, context: Context, proposal: Proposal, answered: Question | None = None
) -> Response:
    played, played_for = proposal.report.matches, proposal.played_for
    if played_for == PlayedFor():
        played_for = which_game.at_the_table(db, context, played)
    cup = which_game.cup_for(db, context, played[0], played_for)
    question = asking.ask_first(db, context, proposal, answered)
    return question or recording.record(db, context, played, cup, played_for.game)


def confirm(db: Database, context: Context, text: str) -> Response:
    """Go ahead with a command that was held for a question."""
    question = _close_question(db, context, text, questions.CONFIRMED)
    name, _, held = question.command.partition(" ")
    if name == "finish":
        return ending.finish(db, context, held, is_confirmed=True)
    if name == "undo":
        return undo(db, context, held)
    as_typed = replace(context, sent_at=question.typed_at)
    return (edit if name == "edit" else report)(db, as_typed, held, question)


def decline(db: Database, context: Context, words: str) -> Response:
    """It is named, as a bare `no` or `cancel` may have been meant for something else."""
    latest = questions.find(db, context.ladder, context.asker.key, None)
    is_asked = latest and not latest.answer and context.now - latest.typed_at <= _BARE_ANSWER_LASTS
    if (
        not words
        and (context.thread_of("game") or not is_asked)
        and leaving.invitations(db, context)
    ):
        return leaving.decline(db, context, "")
    if not (words or latest):
        raise Refusal(
            "I have no such question open for you. A game is called off with “game cancel”."
        )
    question = _close_question(db, context, words, questions.DECLINED)
    command = readable(question.command, context.directory)
    return say(f"All right, this is dropped: {text.code(context, command)}")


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
        raise Refusal("You have already confirmed that, and it counts once. Its card has Undo.")
    if question.answer == questions.DECLINED:
        raise Refusal("You have already said no to that. If you meant yes, type it again.")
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
    return replace(how_to_report(context), form=wanted)


def score(db: Database, context: Context, text: str) -> Response:
    game, rest = find_game(db, context, text)
    check_plays_in(context, game.players, "give its score")
    if game.match:
        return already_scored(*match_log.find(db, context.ladder, [game.match]))
    goals = check_is_as_shown(context, game, rest)
    picked = read_score(goals, game.side_a, game.side_b, game.played_at(context.typed_at))
    return _record_or_ask(db, context, Proposal.of(picked, PlayedFor.of(game)))


def game_form(db: Database, context: Context, text: str) -> Reply:
    game = waiting_game(db, context, text, "give its score")
    return replace(
        how_to_report(context),
        form=Form(game.side_a, game.side_b, suffix=PlayedFor.of(game).suffix),
    )


def already_scored(entry: Entry) -> Reply:
    by = f" by {name(entry.reporter)}" if entry.reporter else ""
    fate = "It has been undone since." if entry.undone else "That stands, and its card can edit it."
    return say(f"That game was already scored{by}: {numbered(entry)}. {fate}")


def how_to_report(context: Context) -> Reply:
    rows = [
        f"{text.code(context, f'match {typed}')} – {meaning}" for typed, meaning in EXAMPLES.items()
    ]
    summary = f"Report a match with {text.code(context, 'match @a vs @b 10-7')}"
    return Reply(summary, [text.lines(["*Report a match*", *rows])])
