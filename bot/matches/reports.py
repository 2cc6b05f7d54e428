"""Reporting a match: typed, picked from a menu, or entered in the form."""

from dataclasses import replace

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.reply import Form, Reply, Response, say
from bot.cups.which_cup import check_may_score
from bot.matches import asking, proposals, readings, recording, short_reports
from bot.matches.gist import gist_of
from bot.matches.parsing import read_score, read_short_report
from bot.matches.proposals import PlayedFor, Proposal
from bot.matches.readings import NOT_YET
from bot.parsing.arguments import take_match_number
from bot.parsing.tokens import tokenize
from bot.play.game import Game
from bot.play.lineups import check_is_as_shown, find_game
from bot.replies import text
from bot.replies.text import name, numbered, spaced
from bot.which_match import correctable
from rating.service import match_log

EXAMPLES = {
    "@a @b vs @c @d 10-7": "the score reads left to right",
    "beat @b 10-7": "you; also “lost to”, “with”",
    "won 10-4": "your game that is waiting",
    "@a vs @b 10-7 8-10": "several games",
    "@a vs guest:Sam 10-7 yesterday": "a guest, and a date",
}


def report(db: Database, context: Context, text: str) -> Response:
    text, played_for = proposals.take(db, context, text)
    if played_for.game and played_for.game.match:
        return _already_scored(db, context, played_for.game.match)
    if short := read_short_report(text):
        found, question = short_reports.of_a_bare_result(db, context, short, played_for)
        opening = ""
    else:
        reports, opening = readings.read(text, context, played_for.played_at(context))
        completed = [short_reports.completed(db, context, one, played_for) for one in reports]
        found = [proposal for one in completed for proposal in one.proposals]
        question = completed[0].question
    if opening or question:
        return asking.which(db, context, found, spaced(opening or NOT_YET, question))
    return _record_or_ask(db, context, found[0])


def _record_or_ask(db: Database, context: Context, proposal: Proposal) -> Response:
    played = proposal.report.matches
    played_for = proposal.played_for
    if said := proposals.cup_for(db, context, played[0], played_for):
        played_for = replace(played_for, cup_id=said.id)
    every_series = proposals.series_of(played)
    is_one_lineup = len(every_series) == 1

    games: dict[int, Game] = {}
    for series in every_series:
        found = proposals.games_for(db, context, series[0], played_for)
        if is_one_lineup and len(found) > 1:
            options = [proposal._replace(played_for=one) for one in found]
            return asking.which(db, context, options, f"{NOT_YET} Which game was that?")
        if is_one_lineup and found:
            played_for = found[0]
        game = found[0].game if len(found) == 1 else None
        if game and game not in games.values() and (played_for.is_for_a_cup or not game.is_for_cup):
            games[played.index(series[0])] = game

    cup = proposals.cup_for(db, context, played[0], played_for)
    question = asking.ask_first(db, context, proposal._replace(played_for=played_for))
    return question or recording.record(db, context, played, cup, games)


def form(db: Database, context: Context, text: str) -> Reply:
    """Open the report form, filled from the text. After `edit N`, it is that match's form."""
    purpose, _, rest = text.partition(" ")
    number, _ = take_match_number(rest)
    if purpose == "edit" and number is not None:
        (entry,) = correctable(db, context, [number])
        match = entry.match
        wanted = Form(match.side_a, match.side_b, (match.goals_a, match.goals_b), entry)
    else:
        side_a, side_b, goals = gist_of(tokenize(text, context), context)
        wanted = Form(side_a[:2], side_b[:2], goals)
    return _with_form(wanted, context)


def score(db: Database, context: Context, text: str) -> Response:
    game, rest = find_game(db, context, text)
    check_may_score(db, context, game)
    if game.match:
        return _already_scored(db, context, game.match)
    goals = check_is_as_shown(context, game, rest)
    picked = read_score(goals, game.side_a, game.side_b, game.played_at(context.typed_at))
    # As the card shows it, so that `edit 10-8` can only be read one way.
    picked = replace(picked, matches=[match.winners_first() for match in picked.matches])
    return _record_or_ask(
        db, context, Proposal.of(picked, PlayedFor.of(game, is_named=True), context)
    )


def game_form(db: Database, context: Context, text: str) -> Reply:
    game, rest = find_game(db, context, text)
    check_may_score(db, context, game)
    check_is_as_shown(context, game, rest)
    return _with_form(Form(game.side_a, game.side_b, game=(game.id, game.version)), context)


def _already_scored(db: Database, context: Context, number: int) -> Reply:
    (entry,) = match_log.find(db, context.ladder, [number])
    by = f" by {name(entry.reporter)}" if entry.reporter else ""
    fate = "It has been undone since." if entry.undone else "That stands, and its card can edit it."
    return say(f"That game was already scored{by}: {numbered(entry)}. {fate}")


def _with_form(wanted: Form, context: Context) -> Reply:
    """Open the form. Where none can open, the reply says how to type a report."""
    rows = [
        f"{text.code(context, f'match {typed}')} – {meaning}" for typed, meaning in EXAMPLES.items()
    ]
    summary = f"Report a match with {text.code(context, 'match @a vs @b 10-7')}"
    return Reply(summary, [text.lines(["*Report a match*", *rows])], form=wanted)
