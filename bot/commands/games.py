"""A line-up that waits for its score: making, shuffling, scoring and cancelling it."""

from dataclasses import replace

from sqlite_utils import Database

from bot import game_steps
from bot.commands import reports
from bot.commands.guards import (
    check_button_is_current,
    check_line_up_is_current,
    check_plays_in,
    find_game,
)
from bot.commands.occasions import Occasion
from bot.context import Context
from bot.game import Game
from bot.mrkdwn import typed_sides
from bot.parsing.arguments import read_match_numbers
from bot.refusal import Refusal
from bot.replies import help
from bot.replies.games import already_scored
from bot.replies.model import Form, Live, Reply, Result
from bot.store import games
from rating import matchmaking
from rating.entry import Entry
from rating.match import Side, sides_of
from rating.service import match_log, queries
from rating.store import matches

_GAMES_REMEMBERED = 6  # for a rotation


def open_game(db: Database, context: Context, side_a: Side, side_b: Side) -> Result:
    for game in games.waiting(db, context.ladder, context.now):
        if set(game.players) == {*side_a, *side_b}:
            raise Refusal("Those players already have a game that waits for its score.")
    return game_steps.show(db, context, game_steps.line_up(context, side_a, side_b))


def rematch(db: Database, context: Context, text: str) -> Result:
    match = previous_match(db, context, text).match
    return open_game(db, context, match.side_a, match.side_b)


def rotate(db: Database, context: Context, text: str) -> Result:
    match, ladder = previous_match(db, context, text).match, context.ladder
    if len(match.players) < 4:
        raise Refusal("It takes four players to rotate.")
    recent = [
        entry.match for entry in matches.latest(db, ladder, _GAMES_REMEMBERED, *match.players)
    ]
    ratings = queries.real_ratings(db, ladder, match.players, context.now)
    return open_game(db, context, *matchmaking.rotation(ratings, [match, *recent]))


def previous_match(db: Database, context: Context, text: str) -> Entry:
    """The one with this number, or else the asker's last."""
    ladder, numbers = context.ladder, read_match_numbers(text, "rematch")
    found = (
        match_log.find(db, ladder, numbers)
        if numbers
        else matches.latest(db, ladder, 1, context.asker)
    )
    if not found:
        raise Refusal("You have no match yet.", instead="play")
    check_button_is_current(context, found[-1].reported_at, f"match #{found[-1].number}")
    check_plays_in(context, found[-1].match.players, "start the next game")
    return found[-1]


def score(db: Database, context: Context, text: str) -> Result:
    game, rest = find_game(db, context, text)
    check_plays_in(context, game.players, "give its score")
    if game.match:
        return already_scored(*match_log.find(db, context.ladder, [game.match]))
    goals = _check_is_as_shown(context, game, rest)
    return reports.report(
        db, context, f"{typed_sides(game.side_a, game.side_b)} {goals}{Occasion.of(game).suffix}"
    )


def form(db: Database, context: Context, text: str) -> Reply:
    game = _waiting_game(db, context, text, "give its score")
    return replace(
        help.how_to_report(context),
        form=Form(game.side_a, game.side_b, suffix=Occasion.of(game).suffix),
    )


def shuffle(db: Database, context: Context, text: str) -> Result:
    game = _waiting_game(db, context, text, "shuffle it")
    splits = game_steps.splits(db, context, game.players)
    if game.cup_id or not splits[1:]:
        raise Refusal("That game has only one line-up.")
    current = [sides_of(*split) for split in splits].index(game.sides)
    side_a, side_b = splits[(current + 1) % len(splits)]
    shuffled = replace(game, side_a=side_a, side_b=side_b, version=game.version + 1)
    return game_steps.show(db, context, shuffled)


def cancel(db: Database, context: Context, text: str) -> Result:
    game = _waiting_game(db, context, text, "cancel it")
    if not game.lapses_at:
        raise Refusal("A knockout's game is played, or given up.", instead="cup walkover @a")
    return Live(game_steps.end(db, context, game, "cancelled"))


def _waiting_game(db: Database, context: Context, text: str, deed: str) -> Game:
    """The one with this number, or else the asker's latest."""
    if text:
        game, rest = find_game(db, context, text)
    elif mine := [
        g for g in games.waiting(db, context.ladder, context.now) if context.asker in g.players
    ]:
        game, rest = mine[-1], ""
    else:
        raise Refusal("No game of yours is waiting for its score.")
    check_plays_in(context, (*game.players, game.opened_by), deed)
    _check_is_as_shown(context, game, rest)
    return game


def _check_is_as_shown(context: Context, game: Game, text: str) -> str:
    """Returns what follows the version in the text."""
    if game.match:
        raise Refusal(f"That game is over: it is match #{game.match}.")
    if game.state != "waiting" or game.has_run_out(context.now):
        raise Refusal("That game is not waiting for a score any more. If it was played, report it.")
    return check_line_up_is_current(game, text)
