"""A cup from its draw to its end."""

from dataclasses import replace

from sqlite_utils import Database

from bot.base.command import check_plays_in
from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.base.reply import Done, Post, Refresh, Reply, Response, Subject
from bot.cups import messages, news, steps
from bot.cups.picture import picture
from bot.cups.which_cup import check_is_organiser, check_nothing_follows, choose
from bot.parsing.arguments import read_match_numbers
from bot.parsing.players import read_players
from bot.play import messages as game_messages
from bot.play import steps as game_steps
from bot.play import store as games
from rating.cups import Cup
from rating.match import Player, Side, sides_of
from rating.service import cup_queries
from rating.store import cups


def show(db: Database, context: Context, text: str) -> Reply:
    if not text and not cups.in_state(db, context.ladder, "open", "running", "finished"):
        return every(db, context, "")
    cup, rest = choose(
        db,
        context,
        text,
        "open",
        "running",
        "finished",
        fits=lambda c, _: context.asker in c.players,
    )
    check_nothing_follows(rest)
    mine = cup.seed_of(context.asker)
    due = [] if mine is None else cup_queries.standing(db, context.ladder, cup).due
    opponents = [cup.sides[a if b == mine else b] for a, b in due if mine in (a, b)]
    reply = messages.render(db, context, cup.id)
    return messages.with_my_games(replace(reply, shared_as=f"cup #{cup.id}"), cup, opponents)


def every(db: Database, context: Context, _: str) -> Reply:
    current = cups.in_state(db, context.ladder, "open", "running")
    return messages.every(current, cup_queries.finished(db, context.ladder), context)


def chart(db: Database, context: Context, text: str) -> Reply:
    cup, rest = choose(
        db, context, text, "running", "finished", fits=lambda cup, _: context.asker in cup.players
    )
    check_nothing_follows(rest)
    return replace(picture(db, context, cup.id), shared_as=f"cup chart #{cup.id}")


def play(db: Database, context: Context, text: str) -> Response:
    """The game against this opponent, or between these two."""
    cup, named = _running(db, context, text)
    a, b = _next_fixture(db, context, cup, named if named[1:] else [context.asker, *named])
    side_a, side_b = cup.sides[a], cup.sides[b]
    check_plays_in(context, (*side_a, *side_b, cup.organiser), "start that game")
    waiting = games.of_cup(db, context.ladder, context.now, cup.id)
    game = next((game for game in waiting if game.sides == sides_of(side_a, side_b)), None)
    if game and game.is_in_queue:  # its message may be days up the channel
        return game_messages.render(db, context, game.id)
    game = game or steps.new_game(db, context, cup, a, b)
    return game_steps.show(db, context, game_steps.queued(context, game))


def walkover(db: Database, context: Context, text: str) -> Response:
    cup, named = _running(db, context, text)
    check_is_organiser(context, cup)
    if not named:
        raise Refusal(
            "Name a player of the side that gives up its game.", instead="cup walkover @a"
        )
    giver, taker = _next_fixture(db, context, cup, named)
    id_ = cups.add_result(db, context.ladder, cup, taker, giver, None, context.now)
    line = news.walkover(cup, cup.sides[giver], cup.sides[taker], f"cup reinstate #{cup.id} {id_}")
    return Done(Post(line), steps.advance(db, context, cup))


def reinstate(db: Database, context: Context, text: str) -> Response:
    """A walkover's Undo."""
    cup, rest = choose(db, context, text, "running", "finished")
    check_is_organiser(context, cup)
    if not any(
        cups.remove_walkover(db, cup, id_) for id_ in read_match_numbers(rest, "cup reinstate")
    ):
        raise Refusal("That walkover has already been taken back.")
    effects = steps.advance(db, context, cup, is_correction=True)
    return Done(Post(news.walkover_undone(cup, context)), effects)


def swap(db: Database, context: Context, text: str) -> Response:
    cup, named = _running(db, context, text)
    check_is_organiser(context, cup)
    if len(named) != 2 or named[0] not in cup.players or named[1] in cup.players:
        raise Refusal(
            f"Name someone who plays in {cup.name}, then someone who doesn't.",
            instead="cup swap @out @in",
        )
    out, in_ = named

    def swapped(side: Side) -> Side:
        return tuple(in_ if player == out else player for player in side)

    refreshed = []
    for game in games.of_cup(db, context.ladder, context.now, cup.id):
        if out in game.players:
            changed = game.with_sides(swapped(game.side_a), swapped(game.side_b))
            refreshed.append(Refresh(games.save(db, context.ladder, changed).subject))
    entrants = tuple(side for side in cup.entrants if out not in side)
    cup = replace(cup, sides=tuple(map(swapped, cup.sides)), entrants=entrants)
    return Done(Post(news.swapped(cup, out, in_)), [*refreshed, *steps.advance(db, context, cup)])


def cancel(db: Database, context: Context, text: str) -> Response:
    cup, rest = choose(db, context, text, "open", "running")
    check_nothing_follows(rest)
    check_is_organiser(context, cup)
    cups.save(db, context.ladder, replace(cup, state="cancelled"))
    waiting = games.of_cup(db, context.ladder, context.now, cup.id)
    ended = [games.save(db, context.ladder, replace(g, state="cancelled")).subject for g in waiting]
    return Done(
        Post(news.cancelled(cup, context)), [*map(Refresh, [Subject("cup", cup.id), *ended])]
    )


def _running(db: Database, context: Context, text: str) -> tuple[Cup, list[Player]]:
    def fits(cup: Cup, rest: str) -> bool:
        return (read_players(rest, context) or [context.asker])[0] in cup.players

    cup, rest = choose(db, context, text, "running", fits=fits)
    return cup, read_players(rest, context)


def _next_fixture(
    db: Database, context: Context, cup: Cup, players: list[Player]
) -> tuple[int, int]:
    """The first that is due and has all these players, with the first one's side first."""
    seeds = [cup.seed_of(player) for player in players]
    for a, b in cup_queries.standing(db, context.ladder, cup).due:
        if {a, b}.issuperset(seeds):
            return (a, b) if seeds[0] == a else (b, a)
    raise Refusal(f"No game of {' and '.join(p.name for p in players)} is due in {cup.name}.")
