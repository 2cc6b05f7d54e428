"""Careers, rivalries, odds and teams."""

from collections.abc import Sequence

from bot.context import Context
from bot.replies import tables, text
from bot.replies.model import Note, Reply, say
from bot.replies.text import name, points
from rating.match import Player
from rating.matchmaking import Odds
from rating.standings import Standing
from rating.stats import ENOUGH_GAMES, FORM_LENGTH, Balance, Career, Rivalry

_STREAKS = {"W": ("win", "wins"), "L": ("loss", "losses"), "D": ("draw", "draws")}
_LINEUPS_SHOWN = 3


def form(results: str) -> str:
    """Letters rather than colours, so that everyone can read it."""
    return " ".join(results[-FORM_LENGTH:])


def place(standing: Standing, players: int) -> str:
    real = f" (real {text.rating(standing.record.rating)}, 💤 -{standing.penalty:g})"
    return text.dotted(
        f"Rank *{standing.rank}* of {players:,}",
        f"rating *{text.rating(standing.shown)}*{real if standing.penalty else ''}",
        "🌱 provisional" if standing.provisional else "",
    )


def stats(
    player: Player, career: Career, standing: Standing | None, players: int, context: Context
) -> Reply:
    where = (
        place(standing, players)
        if standing
        else f"No longer on the board · rating *{text.rating(career.rating)}*"
    )
    balance = Balance.of(career.results)
    streak = text.count(len(career.streak), *_STREAKS[career.streak[0]])
    crowns = [text.month_name(month) for month in reversed(career.crowns)]
    company = [
        f"{title}: {name(found[0])} ({text.won_lost(*found[1])} {how})"
        for title, how, found in (
            ("🤝 Best partner", "together", career.best_partner),
            ("😈 Nemesis", "against", career.nemesis),
        )
        if found
    ]
    return Reply(
        f"{name(player)}: {where}",
        [
            f"*{name(player)}*\n{where}\n"
            f"Peak {text.rating(career.peak)}, on {text.day(context, career.peak_at)}",
            f"Record {text.won_lost(*balance)} in {text.matches(balance.games)}\n"
            f"Form {form(career.results)} (latest last)\n"
            f"Streak: {streak} · longest {career.longest('W')} won, {career.longest('L')} lost\n"
            f"🥚 Eggs: {career.eggs_given} given, {career.eggs_taken} taken",
            text.lines(
                [*company, f"👑 Crowns: {text.listing(crowns, 4)}" if crowns else "👑 No crown yet"]
            ),
            None
            if len(company) == 2
            else Note(f"A best partner or a nemesis takes {ENOUGH_GAMES} games, and an edge."),
        ],
    )


def head_to_head(player: Player, other: Player, rivalry: Rivalry, context: Context) -> Reply:
    title = f"{name(player)} and {name(other)}"
    if not rivalry.latest:
        return say(f"{title} have not met at the table yet.")
    against, together = rivalry.against, rivalry.together
    duel = text.dotted(
        f"{name(player)} *{against.won}-{against.lost}* {name(other)}",
        f"{against.drawn} drawn" if against.drawn else "",
        "goals {}-{}".format(*rivalry.goals),
    )
    rows = [
        f"Against each other: {duel if against.games else 'never'}",
        f"As partners: {f'*{text.won_lost(*together)}*' if together.games else 'never'}",
    ]
    return Reply(
        f"{title}. {'. '.join(rows)}",
        [text.lines([f"*{title}*", *rows]), Note(tables.match_rows(rivalry.latest, context))],
    )


def odds(odds: Odds) -> Reply:
    def stakes(who: str, chance: float, wins: Sequence[float], losses: Sequence[float]) -> str:
        return (
            f"*{who}: {text.percent(chance)} to win*\n"
            f"Win {points(wins[0])} to {points(wins[1])} · "
            f"lose {points(losses[0])} to {points(losses[1])}"
        )

    a_wins, b_wins = (odds.a_edges_it, odds.a_wins_to_nil), (odds.b_edges_it, odds.b_wins_to_nil)
    a, b = text.side(odds.side_a), text.side(odds.side_b)
    return Reply(
        _lineup(odds),
        [
            stakes(a, odds.chance_a, [w.change_a for w in a_wins], [w.change_a for w in b_wins]),
            stakes(
                b, 1 - odds.chance_a, [w.change_b for w in b_wins], [w.change_b for w in a_wins]
            ),
            Note("Points for each player, from a 10-9 to a 10-0. Idle penalties don't count."),
        ],
    )


def teams(lineups: Sequence[Odds], players: Sequence[Player]) -> Reply:
    def described(lineup: Odds) -> str:
        waiting = [name(p) for p in players if p not in lineup.side_a + lineup.side_b]
        return _lineup(lineup) + (f"\nNext up: {text.listing(waiting)}" if waiting else "")

    best, *others = lineups[:_LINEUPS_SHOWN]
    return Reply(
        f"Fairest: {_lineup(best)}",
        [
            f"⚖️ *Fairest*\n{described(best)}",
            text.lines(["*Or*", *map(described, others)]),
            Note("Those who have played least today go first.") if len(players) > 4 else None,
        ],
    )


def _lineup(odds: Odds) -> str:
    chances = f"{text.percent(odds.chance_a)} to {text.percent(1 - odds.chance_a)}"
    return f"{text.side(odds.side_a)} *vs* {text.side(odds.side_b)} · {chances}"
