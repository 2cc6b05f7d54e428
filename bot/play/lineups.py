"""A line-up that waits for its score: making, finding, shuffling and cancelling it."""

from datetime import timedelta

from sqlite_utils import Database

from bot.base.command import check_button_is_current, check_plays_in
from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.base.reply import Button, Done, LineWithButton, Reply, Response, say
from bot.parsing.arguments import take_match_number
from bot.play import messages, steps, turns
from bot.play import store as games
from bot.play.game import Game
from bot.play.parsing import take_version
from bot.replies.text import name, ordinal, shortened
from bot.which_match import numbers_meant
from rating import matchmaking
from rating.entry import Entry
from rating.match import Side, sides_of
from rating.service import match_log, queries
from rating.store import matches, people

_GAMES_REMEMBERED = 6  # to choose a rotation's partners
_STILL_AT_THE_TABLE = timedelta(minutes=5)  # after a match
_MOST_CHOICES = 10


def new_game(db: Database, context: Context, side_a: Side, side_b: Side) -> Game:
    for game in games.waiting(db, context.ladder, context.now, side_a[0]):
        if not game.is_for_cup and game.is_in_queue and {*game.players} == {*side_a, *side_b}:
            raise Refusal("Those players already have a game that waits for its score.")
    return steps.new_game(db, context, side_a, side_b)


def _play_on(db: Database, context: Context, previous: Entry, side_a: Side, side_b: Side) -> Done:
    """Line up a match's players again. Just after it they stand at the table, and need no ping."""
    game = new_game(db, context, side_a, side_b)
    _check_have_not_moved_on(db, context, previous)
    done = steps.line_up(db, context, game)
    if context.now - previous.match.played_at > _STILL_AT_THE_TABLE:
        return done
    return Done(
        done.announcement, [*done.effects, *turns.keep_order(db, context, at_the_table=game)]
    )


def _check_have_not_moved_on(db: Database, context: Context, previous: Entry) -> None:
    players = previous.match.players
    lined_up = steps.lined_up_since(db, context, previous)
    calls = steps.calls_for_now(db, context)
    for player in players:
        if player in lined_up:
            raise Refusal(f"{player.name} is already down for the next game.", instead="queue")
        for call in calls:
            if player in call.seated and (waiting := call.without(players).seated):
                raise Refusal(
                    f"{player.name} is in line with {waiting[0].name}, who is waiting to play. "
                    "Join that call, or let them have their game first."
                )


def rematch(db: Database, context: Context, text: str) -> Response:
    previous = previous_match(db, context, text)
    return _play_on(db, context, previous, previous.match.side_a, previous.match.side_b)


def rotate(db: Database, context: Context, text: str) -> Response:
    previous = previous_match(db, context, text)
    match = previous.match
    ladder = context.ladder
    if len(match.players) < 4:
        raise Refusal("It takes four players to rotate.")
    recent = [
        entry.match for entry in matches.latest(db, ladder, _GAMES_REMEMBERED, *match.players)
    ]
    ratings = queries.real_ratings(db, ladder, match.players, context.now)
    return _play_on(db, context, previous, *matchmaking.rotation(ratings, [match, *recent]))


def previous_match(db: Database, context: Context, text: str) -> Entry:
    """The match whose number the text gives, or else the asker's last match."""
    ladder = context.ladder
    numbers = numbers_meant(db, context, text, "rematch")
    found = (
        match_log.find(db, ladder, numbers)
        if numbers
        else matches.latest(db, ladder, 1, context.asker)
    )
    if not found:
        raise Refusal("You have no match yet.", instead="play")
    check_button_is_current(context, found[-1].reported_at, f"match #{found[-1].number}")
    check_plays_in(context, found[-1].match.players, "start the next game")
    _check_are_different_people(db, context, found[-1])
    return found[-1]


def _check_are_different_people(db: Database, context: Context, entry: Entry) -> None:
    """Refuse an undone match in which a link has since made one person of two players."""
    players = [people.as_known(db, context.ladder, player) for player in entry.match.players]
    if twice := [player.name for player in players if players.count(player) > 1]:
        raise Refusal(f"Since a link, match #{entry.number} has {twice[0]} twice.", instead="play")


def names_a_game(context: Context, text: str) -> bool:
    """Whether a command names a game: by its number, or by being typed in its thread."""
    if context.thread_of("report") and not text:
        raise Refusal("This thread's game is over. Its card has Edit and Undo.")
    return bool(text or context.thread_of("game"))


def shuffle(db: Database, context: Context, text: str) -> Response:
    game = waiting_game(db, context, text, "shuffle it")
    splits = steps.splits(db, context, game.players)
    if game.is_for_cup or game.pairs or len(splits) == 1:
        raise Refusal("That game has only one line-up.")
    current = [sides_of(*split) for split in splits].index(game.sides)
    shuffled = game.with_sides(*splits[(current + 1) % len(splits)])
    return steps.show(db, context, shuffled)


def cancel(db: Database, context: Context, text: str) -> Response:
    if not names_a_game(context, text):
        mine = [game for game in _askers_games(db, context) if game.state != "due"]
        if len(mine) > 1:
            return _ask_which_to_cancel(context, mine)
    game = waiting_game(db, context, text, "cancel it")
    if game.state == "due":
        raise Refusal("A knockout's game is played, or given up.", instead="cup walkover @a")
    action = "took your game out of line" if game.must_be_played else "called your game off"
    told = steps.tell_others(context, game, game.players, f"{name(context.asker)} {action}.")
    return steps.show(db, context, steps.given_up(game, "cancelled"), *told)


def _ask_which_to_cancel(context: Context, mine: list[Game]) -> Reply:
    choices = (
        LineWithButton(
            f"{messages.sides(game)} · {messages.status(game, context)}",
            Button(f"Cancel the {ordinal(number)}", f"game cancel {game.id} v{game.version}"),
        )
        for number, game in enumerate(mine[-_MOST_CHOICES:], 1)
    )
    return say("Which of your games is off?", *choices)


def waiting_game(db: Database, context: Context, text: str, action: str) -> Game:
    """The unscored game that a command names, or else the asker's latest, preferring the queue."""
    rest = ""
    if names_a_game(context, text):
        game, rest = find_game(db, context, text)
    elif mine := _askers_games(db, context):
        game = max(mine, key=lambda game: (game.is_in_queue, game.state != "due", game.id))
    else:
        raise Refusal("No game of yours is waiting for its score.")
    check_plays_in(context, (*game.players, game.opened_by), action)
    check_is_as_shown(context, game, rest)
    return game


def _askers_games(db: Database, context: Context) -> list[Game]:
    """The asker's games that wait for a score. In a cup's thread, only that cup's games count."""
    mine = games.waiting(db, context.ladder, context.now, context.asker)
    return [game for game in mine if context.thread_of("cup") in (None, game.cup_id)]


def check_is_as_shown(context: Context, game: Game, text: str) -> str:
    """Refuse a game that is over or has changed, and return the text after its version."""
    if game.match:
        raise Refusal(f"That game is over: it is match #{game.match}.")
    if game.kind == "call" or not game.is_open(context.now):
        raise Refusal("That game is not waiting for a score any more. If it was played, report it.")
    version, rest = take_version(text)
    check_version(game, version)
    return rest


def find_game(db: Database, context: Context, text: str) -> tuple[Game, str]:
    """The call or game whose number the text opens with, and the rest of the text."""
    number, rest = take_match_number(text)
    if number is None:
        number = context.thread_of("game")
    if number is None and text:
        raise Refusal(f"I don't know what “{shortened(text, 60)}” means here.")
    return game_with_id(db, context, number), rest


def game_with_id(db: Database, context: Context, id_: int | None) -> Game:
    game = games.find(db, context.ladder, id_) if id_ is not None else None
    if game is None:
        raise Refusal("I know of no such game.")
    check_button_is_current(context, game.made_at, "that game")
    return game


def check_version(game: Game, version: int | None) -> None:
    if version not in (None, game.version):
        raise Refusal("The line-up has changed since you saw it. Look again.")
