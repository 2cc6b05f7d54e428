"""Playing on after a cup game, as a best of three, and taking that back."""

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.base.reply import Button, Done, Live, Refresh, Response, Subject
from bot.cups import news, queries, steps
from bot.cups import store as cups
from bot.cups.counting import matches_meant
from bot.cups.cup import Cup
from bot.cups.messages import command
from bot.cups.standing import Result
from bot.play import steps as game_steps
from bot.replies.text import name, side
from rating.entry import Entry


def extend(db: Database, context: Context, text: str) -> Response:
    cup, entry, result = _result_meant(db, context, text, "cup extend")
    if result.is_open:
        raise Refusal("That is a best of three already.", instead="cup play")
    if not _can_go_on(cup, result):
        raise Refusal("That one is settled: a side has won two games, or has withdrawn.")
    cups.mark_best_of_three(db, [result.id])
    # The game is stored first, so that advancing the cup does not announce it as due.
    game = game_steps.queued(context, steps.new_game(db, context, cup, result.a, result.b))
    queued = game_steps.show(db, context, game).effects
    shown = Live(game.subject, thread=cup.subject if cup.is_knockout else None)
    followed = steps.advance(db, context, cup, is_correction=True)
    line = f"{side(game.side_a)} and {side(game.side_b)} play on, as a best of three."
    announcement = news.step(cup, line, command("shorten", cup, entry.number))
    return Done(announcement, [shown, *queued, Refresh(Subject("report", entry.report)), *followed])


def shorten(db: Database, context: Context, text: str) -> Response:
    """Take back the decision to play a cup game as a best of three."""
    cup, entry, result = _result_meant(db, context, text, "cup shorten")
    if not result.is_best_of_three:
        raise Refusal("That is not a best of three, or has been taken back already.")
    if later := [game.match for game in result.games if game.match and game.match > entry.number]:
        uncount = command("uncount", cup, *later)
        raise Refusal(f"More of it has been played. First take that out, with “{uncount}”.")
    cups.unmark_best_of_three(db, cup, result.a, result.b)
    announcement = news.step(cup, f"{name(context.asker)} took a best of three back.")
    followed = steps.advance(db, context, cup, is_correction=True)
    return Done(announcement, [Refresh(Subject("report", entry.report)), *followed])


def _result_meant(
    db: Database, context: Context, text: str, typed: str
) -> tuple[Cup, Entry, Result]:
    cup, (*_, entry) = matches_meant(db, context, text, typed)
    if cup.finished_at:
        raise Refusal(f"{cup.name} is over.", instead=f"cup reopen #{cup.id}")
    for other, result in queries.played_for(db, context.ladder, [entry.number]):
        if other.id == cup.id:
            return cup, entry, result
    raise Refusal(f"Match #{entry.number} does not count for {cup.name}.")


def _can_go_on(cup: Cup, result: Result) -> bool:
    return not (result.has_two_wins or cup.finished_at or {result.a, result.b} & {*cup.withdrawn})


def buttons(cup: Cup, result: Result) -> list[Button]:
    """The button on a cup game's card that makes it a best of three, or plays the next game."""
    if cup.state == "cancelled":
        return []
    if result.is_open:
        play = command("play", cup, cup.sides[result.a], cup.sides[result.b])
        return [Button(f"Game {len(result.games) + 1}", play, "primary")]
    best_of_three = Button("Best of 3", f"cup extend #{cup.id} {result.games[-1].match}")
    return [best_of_three] if _can_go_on(cup, result) else []
