"""Gathering the week and the year in review, for their commands and their scheduled posts."""

from sqlite_utils import Database

from bot.context import Context
from bot.replies import reviews
from bot.replies.cups import league_line
from bot.replies.model import Reply
from bot.store import mentions
from rating import idle
from rating.calendar import year_span
from rating.match import Player
from rating.service import cup_queries, queries
from rating.store import cups, matches, people, player_history, ratings


def week(db: Database, context: Context, *, mentioning: bool) -> Reply | None:
    """None for a ladder that has gone quiet."""
    ladder, now = context.ladder, context.now
    latest = matches.latest_played_at(db, ladder)
    if not latest or now - latest > idle.LONG_IDLE:
        return None
    played = matches.between(db, ladder, now - idle.WEEK, now)
    found = idle.review(queries.board(db, ladder, now), context.rules, now)
    mentioned: set[Player] = set()
    if mentioning and played:  # a week without matches was a holiday, and nobody is nagged for that
        muted = people.muted_keys(db)
        due = [
            standing.record
            for standing in (*found.penalised, *(standing for standing, _ in found.soon))
            if not (
                standing.player.is_guest
                or standing.player.key in muted
                or standing.record.is_away(now)
            )
        ]
        mentioned = mentions.take(db, ladder, due, now)
    leagues = [
        league_line(cup, cup_queries.standing(db, ladder, cup))
        for cup in cups.in_state(db, ladder, "running")
        if cup.format == "league"
    ]
    return reviews.week(
        played, ratings.gains(db, ladder, context.month), leagues, found, mentioned, context
    )


def year(db: Database, context: Context, number: int) -> Reply:
    ladder, span = context.ladder, year_span(number, context.ladder.zone)
    crowns = {m: c for m, c in queries.kings(db, ladder, context.now).items() if m.year == number}
    pair = next((p for p in player_history.partnerships(db, ladder, span) if p.points > 0), None)
    won = [
        cup
        for cup in cup_queries.finished(db, ladder)
        if cup.ended_at and span[0] <= cup.ended_at < span[1]
    ]
    return reviews.year(number, matches.between(db, ladder, *span), crowns, pair, won)
