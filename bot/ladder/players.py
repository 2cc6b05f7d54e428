"""A player's career, rivalries and partnerships."""

from collections.abc import Sequence

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.base.reply import Note, Reply, say
from bot.cups import queries as cup_queries
from bot.ladder import history
from bot.ladder.board import inactive_since
from bot.parsing.players import read_one_player, read_players
from bot.parsing.sides import read_lineup
from bot.parsing.tokens import tokenize
from bot.replies import text
from bot.replies.text import name, points
from rating import standings
from rating.entry import Entry
from rating.match import Side
from rating.service import player_queries, queries
from rating.standings import Place
from rating.stats import ENOUGH_GAMES, FORM_LENGTH, Balance, Career, result_letter
from rating.store import player_history

_STREAKS = {"W": ("win", "wins"), "L": ("loss", "losses"), "D": ("draw", "draws")}
_PAIRS_SHOWN = 10


def stats(db: Database, context: Context, words: str) -> Reply:
    player = read_one_player(words, context) or context.asker
    career = player_queries.career(db, context.ladder, player, context.now)
    if career is None:
        return history.has_not_played(player)
    board = queries.board(db, context.ladder, context.now)
    titles = cup_queries.titles(db, context.ladder, player)
    place = standings.place_of(player, board)
    where = (
        place_line(place, len(board), context)
        if place
        else f"No longer on the board · rating *{text.rating(career.rating)}*"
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
            note if lacks_company else None,
        ],
    )


def _company(career: Career) -> list[str]:
    lines = []
    if career.best_partner:
        partner, balance = career.best_partner
        lines.append(f"🤝 Best partner: {name(partner)} ({text.won_lost(*balance)} together)")
    if career.nemesis:
        nemesis, balance = career.nemesis
        lines.append(f"😈 Nemesis: {name(nemesis)} ({text.won_lost(*balance)} against)")
    return lines


def head_to_head(db: Database, context: Context, words: str) -> Reply:
    pair = read_players(words, context)
    tokens = tokenize(words, context.directory)
    if len(pair) > 2:
        lineup = read_lineup(tokens, context)
        found_meetings = player_queries.meetings(db, context.ladder, lineup.side_a, lineup.side_b)
        return _two_sides(lineup.side_a, lineup.side_b, found_meetings, context)
    if len(pair) == 1:
        pair.insert(0, context.asker)
    if len(pair) != 2 or pair[0] == pair[1]:
        raise Refusal("I need one other player, or two players.", instead="h2h @a @b")
    player, other = pair
    rivalry = player_queries.rivalry(db, context.ladder, player, other)
    title = f"{name(player)} and {name(other)}"
    if not rivalry.latest:
        return say(f"{title} have not met at the table yet.")
    against = rivalry.against
    together = rivalry.together
    duel = _duel(name(player), name(other), against, rivalry.goals)
    rows = [
        f"Against each other: {duel if against.games else 'never'}",
        f"As partners: {f'*{text.won_lost(*together)}*' if together.games else 'never'}",
    ]
    return Reply(
        f"{title}. {'. '.join(rows)}",
        [text.lines([f"*{title}*", *rows]), history.rows(rivalry.latest, context, player)],
    )


def pairs(db: Database, context: Context, words: str) -> Reply:
    """The best partnerships, of the ladder or of one player. The asker's best is always shown."""
    player = read_one_player(words, context)
    every = player_history.partnerships(db, context.ladder)
    ranked = [(rank, p) for rank, p in enumerate(every, 1) if not player or player in p.players]
    if not ranked:
        who = f"{name(player)} has not" if player else "Nobody has"
        return say(f"{who} played in a pair yet.")
    mine = [row for row in ranked if context.asker in row[1].players][:1]
    shown = dict(ranked[:_PAIRS_SHOWN] + mine)  # by rank, so that none is shown twice
    rows = [
        f"{text.medal_for(rank, pair.points) or f'{rank}.'} *{points(pair.points)}* "
        f"{text.side(pair.players)} · {text.won_lost(*pair.balance)}"
        for rank, pair in shown.items()
    ]
    title = f"The pairs of {name(player)}" if player else "The best pairs"
    note = Note(
        f"Points that each has won in their matches together · {text.count(len(ranked), 'pair')}"
    )
    return Reply(f"{title}: {rows[0]}", [text.lines([f"*{title}*", *rows]), note])


def form(results: str) -> str:
    """The latest results. They are letters rather than colours, so that everyone can read them."""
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


def _two_sides(side_a: Side, side_b: Side, meetings: Sequence[Entry], context: Context) -> Reply:
    a = text.side(side_a)
    b = text.side(side_b)
    if not meetings:
        return say(f"{a} have not met {b} at the table yet.")
    scores = [(e.match.goals_of(side_a[0]), e.match.goals_of(side_b[0])) for e in meetings]
    balance = Balance.of(result_letter(*score) for score in scores)
    duel = _duel(a, b, balance, (sum(own for own, _ in scores), sum(other for _, other in scores)))
    return say(duel, history.rows(meetings[:FORM_LENGTH], context, side_a[0]))


def _duel(one: str, other: str, balance: Balance, goals: tuple[int, int]) -> str:
    return text.dotted(
        f"{one} *{balance.won}-{balance.lost}* {other}",
        f"{balance.drawn} drawn" if balance.drawn else "",
        "goals {}-{}".format(*goals),
    )
