"""Careers, rivalries, odds and teams."""

from collections.abc import Sequence

from bot.context import Context
from bot.mrkdwn import typed_sides
from bot.replies import history, text
from bot.replies.board import inactive_since
from bot.replies.model import Button, Note, Reply, Row, say
from bot.replies.text import name, points
from rating.cups import Cup
from rating.entry import Entry
from rating.match import Player, Side
from rating.matchmaking import Odds
from rating.standings import Standing
from rating.stats import (
    ENOUGH_GAMES,
    FORM_LENGTH,
    Balance,
    Career,
    Partnership,
    Rivalry,
    result_letter,
)

_STREAKS = {"W": ("win", "wins"), "L": ("loss", "losses"), "D": ("draw", "draws")}
_LINEUPS_SHOWN = 3
_PAIRS_SHOWN = 10


def form(results: str) -> str:
    """Letters rather than colours, so that everyone can read it."""
    return " ".join(results[-FORM_LENGTH:])


def place(standing: Standing, players: int, context: Context) -> str:
    if inactive := inactive_since(standing, context):
        return f"Rating *{text.rating(standing.record.rating)}* · {inactive}"
    real = f" (real {text.rating(standing.record.rating)}, 💤 -{standing.penalty:g})"
    return text.dotted(
        f"Rank *{standing.rank}* of {players:,}",
        f"rating *{text.rating(standing.shown)}*{real if standing.penalty else ''}",
        "🌱 provisional" if standing.provisional else "",
    )


def stats(
    player: Player,
    career: Career,
    titles: Sequence[Cup],
    standing: Standing | None,
    players: int,
    context: Context,
) -> Reply:
    where = (
        place(standing, players, context)
        if standing
        else f"No longer on the board · rating *{text.rating(career.rating)}*"
    )
    balance = Balance.of(career.results)
    streak = text.count(len(career.streak), *_STREAKS[career.streak[0]])
    crowns = [text.month_name(month) for month in reversed(career.crowns)]
    cups = [text.escape(cup.name) for cup in reversed(titles)]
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
                [
                    *company,
                    f"👑 Crowns: {text.listing(crowns, 4)}" if crowns else "👑 No crown yet",
                    f"🏆 Cups: {text.listing(cups, 4)}" if titles else "",
                ]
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
    duel = _duel(name(player), name(other), against, rivalry.goals)
    rows = [
        f"Against each other: {duel if against.games else 'never'}",
        f"As partners: {f'*{text.won_lost(*together)}*' if together.games else 'never'}",
    ]
    return Reply(
        f"{title}. {'. '.join(rows)}",
        [text.lines([f"*{title}*", *rows]), history.rows(rivalry.latest, context, player)],
    )


def two_sides(side_a: Side, side_b: Side, meetings: Sequence[Entry], context: Context) -> Reply:
    a, b = text.side(side_a), text.side(side_b)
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


def pairs(every: Sequence[Partnership], player: Player | None, context: Context) -> Reply:
    """The best, and the asker's best; or one player's."""
    ranked = [(rank, p) for rank, p in enumerate(every, 1) if not player or player in p.players]
    if not ranked:
        who = f"{name(player)} has not" if player else "Nobody has"
        return say(f"{who} played in a pair yet.")
    mine = [row for row in ranked if context.asker in row[1].players][:1]
    rows = [
        f"{text.medal(rank) or f'{rank}.'} *{points(pair.points)}* {text.side(pair.players)} · "
        f"{text.won_lost(*pair.balance)}"
        for rank, pair in dict(ranked[:_PAIRS_SHOWN] + mine).items()
    ]
    title = f"The pairs of {name(player)}" if player else "The best pairs"
    note = Note(
        f"Points that each has won in their matches together · {text.count(len(ranked), 'pair')}"
    )
    return Reply(f"{title}: {rows[0]}", [text.lines([f"*{title}*", *rows]), note])


def odds(odds: Odds) -> Reply:
    def stakes(who: str, chance: float, wins: Sequence[float], losses: Sequence[float]) -> str:
        return (
            f"*{who}: {text.percent(chance)} to win*\n"
            f"Win {points(wins[0])} to {points(wins[1])} · "
            f"lose {points(losses[0])} to {points(losses[1])}"
        )

    a_wins, b_wins = (odds.a_edges_it, odds.a_wins_to_nil), (odds.b_edges_it, odds.b_wins_to_nil)
    a, b, goals = text.side(odds.side_a), text.side(odds.side_b), odds.goals
    return Reply(
        _lineup(odds),
        [
            stakes(a, odds.chance_a, [w.change_a for w in a_wins], [w.change_a for w in b_wins]),
            stakes(
                b, 1 - odds.chance_a, [w.change_b for w in b_wins], [w.change_b for w in a_wins]
            ),
            Note(
                f"Points for each player, from {goals}-{goals - 1} to {goals}-0. "
                "Idle penalties don't count."
            ),
            (_play(odds),),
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
            Row(f"⚖️ *Fairest*\n{described(best)}", _play(best)),
            *(Row(described(other), _play(other)) for other in others),
            Note("Those who have played least today go first.") if len(players) > 4 else None,
        ],
    )


def _play(lineup: Odds) -> Button:
    return Button("Play", f"play {typed_sides(lineup.side_a, lineup.side_b)}")


def _lineup(odds: Odds) -> str:
    chances = f"{text.percent(odds.chance_a)} to {text.percent(1 - odds.chance_a)}"
    return f"{text.side(odds.side_a)} *vs* {text.side(odds.side_b)} · {chances}"
