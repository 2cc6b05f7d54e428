"""The message of a call for players, and of a game that waits for its score."""

from collections.abc import Collection, Sequence

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.reply import Button, Menu, Note, Reply, in_small_print
from bot.play import store as games
from bot.play.game import Game
from bot.replies import text
from bot.replies.first_names import with_own_first_name
from bot.replies.text import name, ping, points
from rating.cups import Cup
from rating.match import Player, Side
from rating.matchmaking import Odds
from rating.service import queries
from rating.store import cups


def render(db: Database, context: Context, id_: int) -> Reply:
    game = games.find(db, context.ladder, id_)
    assert game, "a game is never deleted"
    if game.kind == "call":
        return _call(game, context)
    odds = queries.odds(db, context.ladder, game.side_a, game.side_b, context.now)
    cup = cups.with_id(db, context.ladder, game.cup_id) if game.cup_id else None
    return _line_up(game, odds, cup, with_own_first_name(db, context, game.players), context)


def _call(game: Game, context: Context) -> Reply:
    kind = "1v1" if game.seats == 2 else "2v2"
    when = f" at {text.readers_clock(context, game.starts_at)}" if game.starts_at else ""
    if not game.is_open(context.now):
        fate = "was called off" if game.state == "cancelled" else "has lapsed"
        return in_small_print(f"The call for a {kind}{when} {fate}.")

    free = game.seats - len(game.seated)
    title = f"Who's in? {kind}{when}" if free else f"{kind}{when}"
    seats = text.dotted(*map(name, game.seated))
    if game.keeps_pair:
        seats = text.dotted(f"{text.side(game.seated[:2])} stay on", *map(name, game.seated[2:]))
    invited = [name(player) for player in game.invited if player not in game.seated]
    small_print = text.dotted(
        f"Invited: {text.listing(invited)}" if invited else "",
        f"Open until {text.readers_clock(context, game.lapses_at)}"
        if free and game.lapses_at
        else "",
    )
    status = f"{text.count(free, 'seat')} left" if free else "full, and everyone is pinged then"
    return Reply(
        f"{title}: {seats}, {status}",
        [
            f"⚽ *{title}* · {status}\n{seats}",
            Note(small_print),
            (
                Button("I'm in", f"game join {game.id}", "primary"),
                Button("Leave", f"leave {game.id}"),
                *([Button("Start", f"start {game.id}")] if game.seated[1:] else []),
            ),
        ],
        is_open=True,
    )


def _line_up(
    game: Game, odds: Odds, cup: Cup | None, by_first_name: Collection[Player], context: Context
) -> Reply:
    a, b = text.side(game.side_a), text.side(game.side_b)
    if not game.is_open(context.now):
        fates = {"scored": f"was recorded as #{game.match}", "cancelled": "was called off"}
        return in_small_print(f"{a} vs {b} {fates.get(game.state, 'lapsed without a score')}.")

    def short(side: Side) -> str:
        return " & ".join(p.first_name if p in by_first_name else p.name for p in side)

    def stakes(side: Side, chance: float, least: float, most: float) -> str:
        who = text.escape(text.shortened(short(side), 60))
        return f"{who}: *{text.percent(chance)}* · a win gives {points(least)} to {points(most)}"

    def menu(side: Side, direction: int) -> Menu:
        scores = [(odds.goals, conceded) for conceded in reversed(range(odds.goals))]
        pick = f"game score {game.id} v{game.version}"
        options = [
            Button("{}-{}".format(*s), "{} {}-{}".format(pick, *s[::direction])) for s in scores
        ]
        other = Button("Other score", f"game form {game.id}")
        return Menu([*options, other], f"{text.shortened(short(side), 60)} won")

    can_shuffle = len(game.players) > 2 and not (game.keeps_pair or cup)
    return Reply(
        f"{a} vs {b}: waiting for the score",
        [
            f"{f'🏆 {text.escape(cup.name)}:' if cup else '⚽'} *{a}* vs *{b}*",
            Note(
                stakes(
                    game.side_a,
                    odds.chance_a,
                    odds.a_edges_it.change_a,
                    odds.a_wins_to_nil.change_a,
                )
                + "\n"
                + stakes(
                    game.side_b,
                    1 - odds.chance_a,
                    odds.b_edges_it.change_b,
                    odds.b_wins_to_nil.change_b,
                )
            ),
            (menu(game.side_a, 1), menu(game.side_b, -1)),
            (
                *([Button("Shuffle", f"game shuffle {game.id} v{game.version}")] * can_shuffle),
                *([Button("Cancel", f"game cancel {game.id}")] * (game.kind != "knockout")),
            ),
        ],
        is_open=True,
    )


def invitation(players: Sequence[Player], context: Context) -> Reply:
    return ping(players, f"{name(context.asker)} invites you to the table.")
