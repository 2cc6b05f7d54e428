"""A cup's sign-up and standing."""

from collections.abc import Sequence
from dataclasses import replace

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.mrkdwn import typed_player
from bot.base.reply import Button, LineWithButton, Note, Part, Reply, in_small_print, say
from bot.replies import text
from bot.replies.text import escape, name
from rating.cup_standing import Fixture, Standing
from rating.cups import SIDES, Cup
from rating.match import Side
from rating.service import cup_queries
from rating.store import cups

_LONGEST_NAME = 20
_MOST_FIXTURES = 32  # of a knockout's later rounds, as far back as they fit
_PAIRINGS = {
    "singles": "one against one",
    "pairs": "enter with your partner",
    "drawn": "partners are drawn, a stronger with a weaker",
}


def title(cup: Cup) -> str:
    return f"🏆 *{escape(cup.name)}*"


def side(players: Side) -> str:
    return " &amp; ".join(name(player, _LONGEST_NAME) for player in players)


def winners(cup: Cup) -> str:
    return text.listing([text.side(cup.sides[seed]) for seed in cup.winners])


def round_name(fixtures: int) -> str:
    return {1: "Final", 2: "Semi-finals", 4: "Quarter-finals"}.get(
        fixtures, f"Round of {2 * fixtures}"
    )


def render(db: Database, context: Context, id_: int) -> Reply:
    cup = cups.with_id(db, context.ladder, id_)
    if cup.state == "cancelled":
        return in_small_print(f"🏆 {escape(cup.name)} was cancelled.")
    if cup.state == "open":
        return replace(_sign_up(cup, context), is_open=True)
    standing = cup_queries.standing(db, context.ladder, cup)
    games = len(cup.sides) - 1 if cup.format == "knockout" else len(standing.rounds[0])
    state = (
        f"won by {winners(cup)}" if cup.winners else f"{len(standing.results)} of {games} played"
    )
    reserves = [
        name(player) for side in cup.entrants for player in side if player not in cup.players
    ]
    small_print = text.dotted(
        f"Reserve: {text.listing(reserves)}" if reserves and not cup.winners else "",
        f"The picture: {text.code(context, 'cup chart')}",
    )
    body = [_table(cup, standing)] if standing.table else _bracket(cup, standing)
    controls = () if cup.winners else (Button("My next games", f"cup #{cup.id}"),)
    reply = say(f"{title(cup)} · {state}", *body, Note(small_print), controls)
    return replace(reply, is_open=cup.state == "running")


def _sign_up(cup: Cup, context: Context) -> Reply:
    count = text.count(len(cup.entrants), "pair" if cup.pairing == "pairs" else "player")
    how = (
        f"Join with {text.code(context, 'cup join with @partner')}"
        if cup.pairing == "pairs"
        else ""
    )
    fewest = SIDES[cup.format].start * (2 if cup.pairing == "drawn" else 1)
    return say(
        f"{title(cup)} · a {cup.format}: {_PAIRINGS[cup.pairing]}",
        f"*{count}:* {', '.join(map(side, cup.entrants))}"
        if cup.entrants
        else "Nobody has joined yet.",
        Note(text.dotted(how, f"{name(cup.organiser)} starts it, once {fewest} or more are in")),
        (
            Button("Join", f"cup join #{cup.id}", "primary"),
            Button("Leave", f"cup leave #{cup.id}"),
            Button("Start", f"cup start #{cup.id}"),
        ),
    )


def _table(cup: Cup, standing: Standing) -> str:
    def place(rank: int) -> str:
        return (text.medal(rank) if cup.winners else "") or f"{rank}."

    return text.lines(
        f"{place(row.rank)} {side(cup.sides[row.seed])} · "
        f"*{text.won_lost(row.won, row.lost, row.drawn)}* · "
        f"{row.scored}-{row.conceded}"
        for row in standing.table
    )


def _bracket(cup: Cup, standing: Standing) -> list[str]:
    sections: list[str] = []
    room = _MOST_FIXTURES
    for fixtures in reversed(standing.rounds):
        rows = [_fixture(cup, f) for f in fixtures if not f.is_bye and (f.a, f.b) != (None, None)]
        is_under_way = any(f.a is not None and f.b is not None and not f.result for f in fixtures)
        room -= len(rows)
        if rows and (room >= 0 or is_under_way):
            sections.insert(0, text.lines([f"*{round_name(len(fixtures))}*", *rows]))
    return sections


def _fixture(cup: Cup, fixture: Fixture) -> str:
    a, b, result, _ = fixture
    if result is None or a is None or b is None:
        known = [side(cup.sides[seed]) for seed in (a, b) if seed is not None]
        return f"⏳ {known[0]} vs {known[1]}" if known[1:] else f"{known[0]} vs …"
    winner, loser = (a, b) if result.winner == a else (b, a)
    score = f"{result.goals_of(winner)}-{result.goals_of(loser)}" if result.match else "walkover"
    return f"✔️ *{side(cup.sides[winner])}* {score} {side(cup.sides[loser])}"


def with_my_games(reply: Reply, cup: Cup, opponents: Sequence[Side]) -> Reply:
    rows: list[Part] = [
        LineWithButton(
            f"You play {text.side(other)}",
            Button("Play", f"cup play #{cup.id} {typed_player(other[0])}"),
        )
        for other in opponents
    ]
    return reply if cup.state == "open" else reply.without_buttons().plus(*rows)


def every(running: Sequence[Cup], finished: Sequence[Cup], context: Context) -> Reply:
    states = {"open": "open for entries", "running": "under way"}
    rows = [f"*{escape(cup.name)}* · {states[cup.state]}" for cup in running] + [
        f"*{escape(cup.name)}* · {winners(cup)} · {text.day(context, cup.ended_at or cup.made_at)}"
        for cup in reversed(finished)
    ]
    if not rows:
        return say(
            f"There has been no cup yet. Start one with {text.code(context, 'cup new Summer Cup')}."
        )
    return Reply(f"Cups: {rows[0]}", [text.lines(["🏆 *Cups*", *rows])])


def league_line(cup: Cup, standing: Standing) -> str:
    leaders = text.listing(
        [side(cup.sides[row.seed]) for row in standing.table if row.rank == 1], 2
    )
    lead = f"led by {leaders}" if standing.results else ""
    return f"{title(cup)}: " + ", ".join(
        filter(None, [lead, f"{text.count(len(standing.due), 'game')} left"])
    )
