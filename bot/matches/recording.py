"""Recording a report that has passed its checks, with all that follows from it."""

from collections.abc import Mapping, Sequence

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.base.reply import Button, Done, Effect, LineWithButton, Live, Refresh, Reply, Subject, say
from bot.cups import counting
from bot.cups.cup import Cup
from bot.cups.steps import count_for
from bot.matches import news, which_game
from bot.parsing.arguments import read_match_numbers
from bot.play import messages as game_messages
from bot.play import results, turns
from bot.play import store as game_store
from bot.play.game import Game
from bot.play.lineups import check_is_as_shown, find_game
from bot.which_match import correctable
from rating.entry import Change, Entry
from rating.match import Match, Player
from rating.service import match_log, player_queries


def record(
    db: Database,
    context: Context,
    played: Sequence[Match],
    cup: Cup | None,
    games: Mapping[int, Game],
) -> Done:
    """Record the matches. `games` are those that they settle, by their first match's place."""
    change = match_log.record(db, context.ladder, played, context.asker, context.now)
    settled = [results.close(db, context, game, change.entries[at]) for at, game in games.items()]
    card = Live(
        Subject("report", change.entries[0].report),
        news.best(change, _winning_streaks(db, context, change), context),
        replaces=settled[0] if settled else None,
    )
    effects: list[Effect] = [Refresh(subject) for subject in settled[1:]]
    for at, game in games.items():
        effects += turns.move_on_past(db, context, game)
        effects += results.tell_those_left_out(context, game, change.entries[at])
    if cup:
        count_for(db, context, cup, change.entries)
        return Done(card, effects)
    offer = counting.offer(db, context, change.entries)
    if not offer and not games and game_store.any_waiting(db, context.ladder):
        offer = _offer_to_close(db, context, change.entries[0])
    return Done(card, effects, offer)


def _offer_to_close(db: Database, context: Context, entry: Entry) -> Reply | None:
    """Ask the reporter about a game that waits, if it has all but one of these players."""
    waiting = game_store.waiting(db, context.ladder, context.now, *entry.match.players[:2])
    offers = [
        LineWithButton(
            f"{game_messages.sides(game)} · {game_messages.status(game, context)}",
            Button("It was that game", f"game close {game.id} v{game.version} {entry.number}"),
        )
        for game in which_game.with_a_stand_in(entry.match, waiting)
    ]
    opening = f"Recorded as #{entry.number}. Was it a game that waits, with a stand-in?"
    return say(opening, *offers) if offers else None


def close_game(db: Database, context: Context, text: str) -> Done:
    """Say that a recorded match was a waiting game's result."""
    game, rest = find_game(db, context, text)
    numbers = read_match_numbers(check_is_as_shown(context, game, rest), "game close")
    found = correctable(db, context, numbers)
    if len(found) != 1 or game.is_for_cup or not which_game.can_end_in(game, found[0].match):
        raise Refusal("I need one match that has that game's players.")
    (entry,) = found
    if entry.undone or game_store.scored_by(db, context.ladder, entry.number):
        raise Refusal(f"Match #{entry.number} is undone, or is another game's result.")
    closed = results.close(db, context, game, entry)
    told = results.tell_those_left_out(context, game, entry)
    return Done(Live(closed), [*turns.move_on_past(db, context, game), *told])


def _winning_streaks(db: Database, context: Context, change: Change) -> dict[Player, int]:
    """Return the streak of each winner who has not played since."""
    played = [entry.match for entry in change.entries]
    winners = {player for match in played for player in match.winners_first().side_a}
    return {
        record.player: player_queries.winning_streak(db, context.ladder, record.player)
        for record in change.after
        if record.player in winners and record.last_played <= played[-1].played_at
    }
