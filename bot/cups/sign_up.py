"""A cup's sign-up, up to the draw."""

from dataclasses import replace
from random import SystemRandom

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.base.reply import Done, Live, Post, Response, Subject
from bot.cups import steps
from bot.cups.parsing import read_new_cup
from bot.cups.which_cup import check_is_organiser, check_nothing_follows, choose
from bot.parsing.players import read_players
from bot.replies.text import name, ping
from rating.cups import SIDES, Cup, seeded_sides
from rating.match import Player, Side, fold
from rating.service import queries
from rating.store import cups


def new(db: Database, context: Context, text: str) -> Response:
    title, format_, pairing = read_new_cup(text)
    for cup in cups.in_state(db, context.ladder, "open", "running"):
        if fold(cup.name) in (fold(title), fold(f"new {title}")):  # `cup New Year` is a look-up
            raise Refusal(f"There is already a cup called {cup.name}.", instead=f"cup #{cup.id}")
    return Done(_show(db, context, Cup(title, format_, pairing, context.asker, context.now)))


def join(db: Database, context: Context, text: str) -> Response:
    def fits(cup: Cup, rest: str) -> bool:
        return context.asker not in cup.players and (cup.pairing == "pairs") == bool(rest)

    cup, rest = choose(db, context, text, "open", fits=fits)
    partners = [player for player in read_players(rest, context) if player != context.asker]
    if context.member.is_bot:
        raise Refusal("The console can't play.", instead="cup add @a")
    if partners and cup.pairing != "pairs":
        raise Refusal(f"In {cup.name}, everyone enters alone.", instead="cup join")
    entered = _enter(db, context, cup, [context.asker, *partners], "cup join with @partner")
    told = f"{name(context.asker)} entered you two in this cup. You can leave if you'd rather not."
    return Done(entered, _tell(context, cup, partners, told))


def add(db: Database, context: Context, text: str) -> Response:
    cup, rest = choose(
        db, context, text, "open", fits=lambda cup, _: cup.organiser == context.asker
    )
    check_is_organiser(context, cup)
    if not (players := read_players(rest, context)):
        raise Refusal("Name who should be added.", instead="cup add @a")
    return Done(_enter(db, context, cup, players, "cup add @a @b"))


def _enter(db: Database, context: Context, cup: Cup, players: list[Player], example: str) -> Live:
    for player in players:
        if player in cup.players:
            raise Refusal(f"{player.name} is already in {cup.name}.")
    if cup.pairing == "pairs" and len(players) != 2:
        raise Refusal(f"{cup.name} is entered as a pair.", instead=example)
    sides: list[Side] = (
        [tuple(players)] if cup.pairing == "pairs" else [(player,) for player in players]
    )
    entered = replace(cup, entrants=(*cup.entrants, *sides))
    if _sides(entered) > SIDES[cup.format][-1]:
        raise Refusal(
            f"{cup.name} is full: a {cup.format} has {SIDES[cup.format][-1]} sides at most."
        )
    return _show(db, context, entered)


def leave(db: Database, context: Context, text: str) -> Response:
    def fits(cup: Cup, _: str) -> bool:
        return context.asker in cup.players and cup.state == "open"

    cup, rest = choose(db, context, text, "open", "running", fits=fits)
    check_nothing_follows(rest)
    if cup.state == "running":
        raise Refusal(
            f"{cup.name} has started. {cup.organiser.name} can give a walkover, or swap someone in."
        )
    return _withdraw(db, context, cup, [context.asker])


def remove(db: Database, context: Context, text: str) -> Response:
    def fits(cup: Cup, rest: str) -> bool:
        return set(read_players(rest, context)) <= set(cup.players)

    cup, rest = choose(db, context, text, "open", fits=fits)
    check_is_organiser(context, cup)
    if not (players := read_players(rest, context)):
        raise Refusal("Name who should be removed.", instead="cup remove @a")
    return _withdraw(db, context, cup, players)


def _withdraw(db: Database, context: Context, cup: Cup, players: list[Player]) -> Done:
    for player in players:
        if player not in cup.players:
            raise Refusal(f"{player.name} is not in {cup.name}.")
    left = replace(cup, entrants=tuple(side for side in cup.entrants if not {*side} & {*players}))
    partners = [player for player in cup.players if player not in (*left.players, *players)]
    told = "your partner is out of this cup, and so are you until you enter again."
    return Done(_show(db, context, left), _tell(context, cup, partners, told))


def start(db: Database, context: Context, text: str) -> Response:
    cup, rest = choose(
        db, context, text, "open", fits=lambda cup, _: cup.organiser == context.asker
    )
    check_nothing_follows(rest)
    check_is_organiser(context, cup)
    if _sides(cup) < (fewest := SIDES[cup.format].start):
        players = fewest * (1 if cup.pairing == "singles" else 2)
        raise Refusal(
            f"A {cup.format} takes {fewest} sides, so {cup.name} needs {players} players. "
            f"It has {len(cup.players)}."
        )
    ratings = queries.real_ratings(db, context.ladder, cup.players, context.now)
    drawn = replace(
        cup, sides=tuple(seeded_sides(cup.entrants, cup.pairing, ratings, SystemRandom()))
    )
    reserve = [player for player in cup.players if player not in drawn.players]
    told = _tell(context, cup, reserve, "the numbers are odd, so you are the reserve.")
    return Done(Live(Subject("cup", cup.id)), [*told, *steps.advance(db, context, drawn)])


def _sides(cup: Cup) -> int:
    return len(cup.entrants) // (2 if cup.pairing == "drawn" else 1)


def _show(db: Database, context: Context, cup: Cup) -> Live:
    return Live(Subject("cup", cups.save(db, context.ladder, cup).id))


def _tell(context: Context, cup: Cup, players: list[Player], words: str) -> list[Post]:
    others = [player for player in players if player != context.asker and not player.is_guest]
    return [Post(ping(others, words), Subject("cup", cup.id))] if others else []
