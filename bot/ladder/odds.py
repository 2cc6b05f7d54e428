"""Matches not yet played: the odds, and the fairest teams."""

from collections.abc import Sequence

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.mrkdwn import typed_sides
from bot.base.reply import Button, LineWithButton, Note, Reply
from bot.parsing.players import read_players
from bot.parsing.sides import read_lineup
from bot.parsing.tokens import tokenize
from bot.replies import text
from bot.replies.text import name, points
from rating import matchmaking
from rating.match import Side
from rating.matchmaking import Odds
from rating.rules import Breakdown
from rating.service import queries

_LINEUPS_SHOWN = 3


def odds(db: Database, context: Context, words: str) -> Reply:
    lineup = read_lineup(tokenize(words, context), context)
    odds = queries.odds(db, context.ladder, lineup.side_a, lineup.side_b, context.now)

    a_wins = (odds.a_edges_it, odds.a_wins_to_nil)
    b_wins = (odds.b_edges_it, odds.b_wins_to_nil)
    goals = odds.goals
    return Reply(
        _lineup(odds),
        [
            _stakes(odds.side_a, wins=a_wins, losses=b_wins),
            _stakes(
                odds.side_b,
                wins=[result.turned() for result in b_wins],
                losses=[result.turned() for result in a_wins],
            ),
            Note(
                f"Points for each player, from {goals}-{goals - 1} to {goals}-0. "
                "Idle penalties don't count."
            ),
            (_play(odds),),
        ],
    )


def _stakes(side: Side, wins: Sequence[Breakdown], losses: Sequence[Breakdown]) -> str:
    """A side's chance and range of points. The breakdowns have it as side A."""
    won = " to ".join(points(result.change_a) for result in wins)
    lost = " to ".join(points(result.change_a) for result in losses)
    chance = text.percent(wins[0].expected_a)
    return f"*{text.side(side)}: {chance} to win*\nWin {won} · lose {lost}"


def teams(db: Database, context: Context, words: str) -> Reply:
    ladder = context.ladder
    now = context.now
    players = read_players(words, context)
    played = {gain.player: gain.matches for gain in queries.gains(db, ladder, context.this("day"))}
    ratings = queries.real_ratings(db, ladder, players, now)
    lineups = matchmaking.fair_lineups(context.rules, ratings, played, _LINEUPS_SHOWN)

    def described(lineup: Odds) -> str:
        waiting = [name(p) for p in players if p not in lineup.side_a + lineup.side_b]
        if not waiting:
            return _lineup(lineup)
        return f"{_lineup(lineup)}\nNext up: {text.listing(waiting, len(waiting))}"

    best, *others = lineups
    return Reply(
        f"Fairest: {_lineup(best)}",
        [
            LineWithButton(f"⚖️ *Fairest*\n{described(best)}", _play(best)),
            *(LineWithButton(described(other), _play(other)) for other in others),
            Note("Those who have played least today go first.") if len(players) > 4 else None,
        ],
    )


def _play(lineup: Odds) -> Button:
    return Button("Play", f"play {typed_sides(lineup.side_a, lineup.side_b)}")


def _lineup(odds: Odds) -> str:
    chances = f"{text.percent(odds.chance_a)} to {text.percent(1 - odds.chance_a)}"
    return f"{text.side(odds.side_a)} *vs* {text.side(odds.side_b)} · {chances}"
