"""Drawing a live message from what the database says now."""

from collections.abc import Iterable

from sqlite_utils import Database

from bot import reviews
from bot.context import Context
from bot.game import Game
from bot.replies import card, charts, cup_picture, cups, games, kings
from bot.replies.model import Refresh, Reply, Subject
from bot.store import games as stored_games
from rating.calendar import Month
from rating.entry import Change
from rating.match import Player
from rating.service import cup_queries, queries
from rating.store import corrections, matches, people, ratings
from rating.store import cups as stored_cups

_MONTHS_KEPT_TRUE = 12  # older coronations change only with their crown, to spare Slack's rate


def draw(db: Database, context: Context, subject: Subject, news: str = "") -> Reply:
    match subject.kind:
        case "report":
            return _card(db, context, subject.number, news)
        case "call" | "game":
            game = stored_games.find(db, context.ladder, subject.number)
            assert game, "a game is never deleted"
            return _game(db, context, game) if game.side_a else games.call(game, context)
        case "cup" | "bracket":
            cup = stored_cups.find(db, context.ladder, subject.number)
            assert cup, "a cup is never deleted"
            standing = cup_queries.standing(db, context.ladder, cup) if cup.sides else None
            if subject.kind == "bracket" and standing:
                return cup_picture.picture(cup, standing)
            return cups.message(cup, standing, context)
        case "king":
            race = ratings.gains(db, context.ladder, subject.month)
            crowns = queries.kings(db, context.ladder, context.now)
            return kings.coronation(subject.month, race, crowns, context)
        case "year":
            return reviews.year(db, context, subject.number)
        case "race":
            return race_chart(db, context, subject.month)


def _card(db: Database, context: Context, report: int, news: str) -> Reply:
    entries, shown = matches.of_report(db, context.ladder, report), []
    for entry in entries:
        trail = corrections.trail(db, context.ladder, entry.number)
        shown += [step for step in trail if step.action == ("undo" if entry.undone else "edit")][
            -1:
        ]
    named = {p for entry in entries for p in (*entry.match.players, entry.reporter) if p}
    by_first_name = _by_first_name(db, context, named.union(correction.by for correction in shown))
    played_for = cup_queries.played_for(db, context.ladder, [entry.number for entry in entries])
    return card.card(entries, shown, played_for, by_first_name, news, context)


def _game(db: Database, context: Context, game: Game) -> Reply:
    odds = queries.odds(db, context.ladder, game.side_a, game.side_b, context.now)
    cup = stored_cups.find(db, context.ladder, game.cup_id) if game.cup_id else None
    return games.game(game, odds, cup, _by_first_name(db, context, game.players), context)


def _by_first_name(db: Database, context: Context, players: Iterable[Player]) -> set[Player]:
    return {
        player
        for player in players
        if player.first_name != player.name and player.first_name.istitle()
        if people.has_own_first_name(db, context.ladder, player)
    }


def race_chart(db: Database, context: Context, month: Month) -> Reply:
    curves = queries.race_curves(db, context.ladder, month, charts.MOST_LINES)
    return charts.race(month, curves, context) if curves else kings.race(month, [], context)


def stale_reviews(change: Change, context: Context) -> list[Refresh]:
    """The coronations and years in review that a change to the past may have made untrue."""
    recent = (context.month.plus(-ago) for ago in range(1, _MONTHS_KEPT_TRUE + 1))
    months = sorted(
        {*change.new_kings, *(month for month in recent if month >= change.first_month)}
    )
    return [
        *(Refresh(Subject.of_month("king", month)) for month in months),
        *(Refresh(Subject("year", month.year)) for month in months if month.number == 12),
    ]
