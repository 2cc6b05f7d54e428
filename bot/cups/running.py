"""The commands for a cup that is under way: show, chart, play, remind and swap."""

from dataclasses import replace

from sqlite_utils import Database

from bot.base.command import check_plays_in
from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.base.reply import Button, Done, Post, Reply, Response
from bot.cups import messages, news, queries, steps
from bot.cups import store as cups
from bot.cups.parsing import take_cup
from bot.cups.picture import picture
from bot.cups.which_cup import (
    check_is_organiser,
    check_nothing_follows,
    choose,
    is_played_by,
    next_fixture,
    organisers_cup,
    running_cup,
)
from bot.parsing.markup import readable
from bot.play import steps as game_steps
from bot.play import store as games
from bot.play.game import substituted
from bot.play.parsing import check_asks_for_no_series
from bot.replies.text import mention, name, ping
from rating.calendar import midnight
from rating.match import sides_of

_VERBS = (
    "new, join, leave, play, extend, count, uncount, chart; and for its organiser add, remove, "
    "kind, start, remind, walkover, withdraw, swap, finish, rename, cancel, reopen"
)


def show(db: Database, context: Context, text: str) -> Reply:
    every_cup = cups.in_state(db, context.ladder, *messages.STATES)
    if text and not take_cup(text, every_cup)[0]:
        verbs = f"After “cup” comes a cup's name, or one of these: {_VERBS}."
        raise Refusal(f"I don't know “{readable(text, context.directory)[:60]}”. {verbs}")
    if not text and all(cup.state == "cancelled" for cup in every_cup):
        return messages.every(db, context)
    cup, rest = choose(db, context, text, "running", "open", "finished", fits=is_played_by(context))
    check_nothing_follows(rest)
    reply = replace(messages.render(db, context, cup.id), shared_as=f"cup #{cup.id}")
    if not cup.is_drawn:
        return reply
    return reply.without_buttons().plus(*messages.my_games(db, context, cup))


def remind(db: Database, context: Context, text: str) -> Response:
    cup = organisers_cup(db, context, text, "running")
    if cup.reminded_at and cup.reminded_at >= midnight(context.today, context.ladder.zone):
        raise Refusal(f"The players of {cup.name} have been reminded today. Once a day is enough.")
    cups.save(db, context.ladder, replace(cup, reminded_at=context.now))
    seeds = {seed for pair in queries.standing(db, context.ladder, cup).due for seed in pair}
    players = [player for seed in sorted(seeds) for player in cup.sides[seed]]
    reminder = ping(players, f"you have games to play in {messages.title(cup)}.")
    return Done(Post(reminder.plus((Button("My next games", f"cup #{cup.id}"),))))


def chart(db: Database, context: Context, text: str) -> Reply:
    cup, rest = choose(db, context, text, "running", "finished", fits=is_played_by(context))
    check_nothing_follows(rest)
    return replace(picture(db, context, cup.id), shared_as=f"cup chart #{cup.id}")


def play(db: Database, context: Context, text: str) -> Response:
    """Queue the asker's game against the named opponent, or the game between two named players."""
    check_asks_for_no_series(text, "cup play", context)
    cup, named = running_cup(db, context, text)
    players = named if len(named) > 1 else [context.asker, *named]
    a, b = next_fixture(db, context, cup, players)
    side_a = cup.sides[a]
    side_b = cup.sides[b]
    check_plays_in(context, (*side_a, *side_b, cup.organiser), "start that game")
    waiting = games.of_cup(db, context.ladder, context.now, cup.id)
    game = next((game for game in waiting if game.sides == sides_of(side_a, side_b)), None)
    if game and game.is_in_queue:  # its message may be days up the channel
        return messages.game_message(db, context, game.id)
    game = game or steps.new_game(db, context, cup, a, b)
    return game_steps.show(db, context, game_steps.queued(context, game))


def swap(db: Database, context: Context, text: str) -> Response:
    cup, named = running_cup(db, context, text)
    check_is_organiser(context, cup)
    if len(named) != 2 or named[0] not in cup.players or named[1] in cup.players:
        raise Refusal(
            f"Name someone who plays in {cup.name}, then someone who doesn't.",
            instead="cup swap @out @in",
        )
    out, in_ = named
    refreshed = []
    for game in games.of_cup(db, context.ladder, context.now, cup.id):
        if out in game.players:
            refreshed += game_steps.update(db, context, game.with_substitute(out, in_))
    entrants = tuple(side for side in cup.entrants if out not in side)
    sides = tuple(substituted(side, out, in_) for side in cup.sides)
    withdrawn = tuple(seed for seed in cup.withdrawn if seed != cup.seed_of(out))
    is_back = withdrawn != cup.withdrawn
    line = f"{mention(in_)} takes the place of {name(out)}."
    if is_back:
        line += " That side had withdrawn, and is back in."
    cup = replace(cup, sides=sides, entrants=entrants, withdrawn=withdrawn)
    followed = steps.advance(db, context, cup, is_correction=is_back)
    return Done(news.step(cup, line), [*refreshed, *followed])
