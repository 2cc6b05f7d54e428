"""Bringing a cup in line with the log after any change, and saying what that did."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.base.reply import Live, Output, Post, Refresh, Subject
from bot.cups import news
from bot.play import steps as game_steps
from bot.play import store as games
from bot.replies.text import ping
from rating.cup_standing import Standing
from rating.cups import Cup
from rating.entry import Entry
from rating.match import sides_of
from rating.service import cup_queries
from rating.store import cups


def after_correction(db: Database, context: Context, numbers: Iterable[int]) -> list[Output]:
    affected = cups.of_matches(db, context.ladder, numbers)
    return [
        o
        for cup in affected
        if cup.state != "cancelled"
        for o in advance(db, context, cup, is_correction=True)
    ]


def advance(
    db: Database, context: Context, was: Cup, *, is_correction: bool = False
) -> list[Output]:
    standing = cup_queries.standing(db, context.ladder, was)
    cup = replace(
        was,
        state="finished" if standing.winners else "running",
        counted=tuple(result.id for result in standing.results),
        winners=standing.winners,
        ended_at=max(result.at for result in standing.results) if standing.winners else None,
    )
    cups.save(db, context.ladder, cup)
    outputs: list[Output] = [Refresh(Subject("cup", cup.id))]
    if is_correction:
        logged = cups.results(db, context.ladder, cup)
        if reply := news.corrected(was, cup, list(logged), standing):
            outputs.append(Post(reply))
    outputs += _match_games(db, context, cup, standing)
    if cup.winners and cup.winners != was.winners:
        outputs += [Post(news.champions(cup, standing)), Live(Subject("bracket", cup.id))]
    return outputs


def _match_games(db: Database, context: Context, cup: Cup, standing: Standing) -> list[Output]:
    """Call off the games that are no longer due. In a knockout, post those that now are."""
    due = {sides_of(cup.sides[a], cup.sides[b]): (a, b) for a, b in standing.due}
    outputs: list[Output] = []
    for game in games.waiting(db, context.ladder, context.now, cup.id):
        if not due.pop(game.sides, None):
            outputs.append(Refresh(game_steps.end(db, context, game, "cancelled")))
    for a, b in due.values() if cup.format == "knockout" else ():
        game = game_steps.line_up(context, cup.sides[a], cup.sides[b])
        message = game_steps.show(db, context, replace(game, cup_id=cup.id, lapses_at=None))
        outputs += [message, Post(ping(game.players, "your cup game is due."), message.subject)]
    return outputs


def count_for(db: Database, context: Context, cup: Cup, entries: Sequence[Entry]) -> None:
    for entry in entries:
        fixture = cup_queries.due_fixture(db, context.ladder, cup, entry.match)
        if not fixture:
            raise Refusal(f"Not every game there is due in {cup.name}, where two sides meet once.")
        cups.add_result(db, context.ladder, cup, *fixture, entry.number, context.now)
