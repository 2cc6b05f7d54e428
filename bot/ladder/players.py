"""A player's career, their figures in a period, and partnerships."""

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.reply import Note, Reply, say
from bot.cups import queries as cup_queries
from bot.ladder import formula, history
from bot.ladder.board import inactive_since
from bot.parsing.periods import read_player_and_period
from bot.replies import text
from bot.replies.text import name, points
from rating import standings
from rating.match import Player
from rating.period import Period
from rating.rounding import tenths
from rating.service import player_queries, queries
from rating.standings import Place
from rating.stats import ENOUGH_GAMES, FORM_LENGTH, Balance, Career
from rating.store import player_history, set_ratings

_STREAKS = {"W": ("win", "wins"), "L": ("loss", "losses"), "D": ("draw", "draws")}
_PAIRS_SHOWN = 10


def stats(db: Database, context: Context, words: str) -> Reply:
    named, period = read_player_and_period(words, context)
    player = named or context.asker
    if period:
        return _stats_in(db, context, player, period)
    career = player_queries.career(db, context.ladder, player, context.now)
    given = set_ratings.latest(db, context.ladder, player, context.now)
    if not career and not given:
        return history.has_not_played(player)
    rating = queries.real_ratings(db, context.ladder, [player], context.now)[player]
    board = queries.board(db, context.ladder, context.now)
    titles = cup_queries.titles(db, context.ladder, player)
    place = standings.place_of(player, board)
    where = (
        place_line(place, len(board), context)
        if place
        else f"No longer on the board · rating *{text.rating(rating)}*"
    )
    was_set = formula.set_rating(given, context) if given else ""
    if not career:
        return Reply(
            f"{name(player)}: {where}", [f"*{name(player)}*\n{where}\nNo matches yet", was_set]
        )
    balance = Balance.of(career.results)
    streak = text.count(len(career.streak), *_STREAKS[career.streak[0]])
    crowns = [text.month_name(month) for month in reversed(career.crowns)]
    cups = [text.escape(cup.name) for cup in reversed(titles)]
    longest = f"longest {career.longest('W')} won, {career.longest('L')} lost"
    lacks_company = not (career.best_partner and career.nemesis)
    note = Note(f"A best partner or a nemesis takes {ENOUGH_GAMES} games, and an edge.")
    return Reply(
        f"{name(player)}: {where}",
        [
            f"*{name(player)}*\n{where}\n"
            f"Peak {text.rating(career.peak)}, on {text.day(context, career.peak_at)}",
            f"Record {text.won_lost(*balance)} in {text.matches(balance.games)}\n"
            f"Form {form(career.results)} (latest last)\n"
            f"Streak: {streak} · {longest}\n"
            f"🥚 Eggs: {career.eggs_given} given, {career.eggs_taken} taken",
            text.lines(
                [
                    *_company(career),
                    f"👑 Crowns: {text.listing(crowns, 4)}" if crowns else "👑 No crown yet",
                    f"🏆 Cups: {text.listing(cups, 4)}" if cups else "",
                ]
            ),
            was_set,
            note if lacks_company else None,
        ],
    )


def _stats_in(db: Database, context: Context, player: Player, period: Period) -> Reply:
    ladder = context.ladder
    during = text.during(period, context)
    showing = player_queries.showing(db, ladder, player, period.span(ladder.zone))
    if not showing.results:
        return say(f"{name(player)} has no matches {during}.")
    gains = queries.gains(db, ladder, period)
    own = next(gain.points for gain in gains if gain.player == player)
    rank = 1 + sum(tenths(gain.points) > tenths(own) for gain in gains)
    where = f"*{points(own)}* · {text.ordinal(rank)} of {len(gains):,}"
    lines = [
        f"*{name(player)} {during}*",
        where,
        f"Record {text.won_lost(*showing.balance)} in {text.matches(len(showing.results))}",
        f"Goals {showing.scored:,}-{showing.conceded:,}",
        f"Form {form(showing.results)} (latest last)",
    ]
    return Reply(f"{name(player)} {during}: {where}", [text.lines(lines)])


def _company(career: Career) -> list[str]:
    lines = []
    if career.best_partner:
        partner, balance = career.best_partner
        lines.append(f"🤝 Best partner: {name(partner)} ({text.won_lost(*balance)} together)")
    if career.nemesis:
        nemesis, balance = career.nemesis
        lines.append(f"😈 Nemesis: {name(nemesis)} ({text.won_lost(*balance)} against)")
    return lines


def pairs(db: Database, context: Context, words: str) -> Reply:
    """The best partnerships, of the ladder or of one player. The asker's best is always shown."""
    player, period = read_player_and_period(words, context)
    span = context.span_of(period)
    during = text.during(period, context)
    every = player_history.partnerships(db, context.ladder, span)
    ranked = [(rank, p) for rank, p in enumerate(every, 1) if not player or player in p.players]
    if not ranked:
        who = f"{name(player)} has not" if player else "Nobody has"
        return say(f"{who} played in a pair {during or 'yet'}.")
    mine = [row for row in ranked if context.asker in row[1].players][:1]
    shown = dict(ranked[:_PAIRS_SHOWN] + mine)  # by rank, so that none is shown twice
    rows = [
        f"{text.medal_for(rank, pair.points) or f'{rank}.'} *{points(pair.points)}* "
        f"{text.side(pair.players)} · {text.won_lost(*pair.balance)}"
        for rank, pair in shown.items()
    ]
    title = text.spaced(f"The pairs of {name(player)}" if player else "The best pairs", during)
    note = Note(
        f"Points that each has won in their matches together · {text.count(len(ranked), 'pair')}"
    )
    return Reply(f"{title}: {rows[0]}", [text.lines([f"*{title}*", *rows]), note])


def form(results: str) -> str:
    """Form is the latest results, in letters rather than colours so that everyone can read it."""
    return " ".join(results[-FORM_LENGTH:])


def place_line(place: Place, players: int, context: Context) -> str:
    if inactive := inactive_since(place, context):
        return f"Rating *{text.rating(place.record.rating)}* · {inactive}"
    real = f" (real {text.rating(place.record.rating)}, 💤 -{place.penalty:g})"
    return text.dotted(
        f"Rank *{place.rank}* of {players:,}",
        f"rating *{text.rating(place.shown)}*{real if place.penalty else ''}",
        "🌱 provisional" if place.provisional else "",
    )
