"""A cup's sign-up and standing."""

from collections.abc import Sequence
from dataclasses import replace

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.mrkdwn import typed_player
from bot.base.reply import Button, LineWithButton, Note, Part, Reply, in_small_print, say
from bot.cups import overview
from bot.cups import queries as cup_queries
from bot.cups import store as cups
from bot.cups.cup import SIDES, Cup
from bot.cups.standing import Standing, round_size
from bot.play import messages as game_messages
from bot.play import store as games
from bot.play.game import Game
from bot.replies import text
from bot.replies.text import escape, name
from rating.match import Side

_LONGEST_NAME = 20
_LONG_ROUND = 8  # games; a longer one is listed only while it is being played
_PAIRINGS = {
    "singles": "one against one",
    "pairs": "enter with your partner",
    "drawn": "partners are drawn, a stronger with a weaker",
}
STATES = {
    "open": "open for entries",
    "running": "under way",
    "finished": "ended without a winner",
    "cancelled": "cancelled",
}


def title(cup: Cup) -> str:
    return f"🏆 *{escape(cup.name)}*"


def game_label(cup: Cup, a: int | None, b: int | None) -> str:
    """The cup's name and, in a knockout, the round in which these seeds meet."""
    label = f"🏆 {escape(cup.name)}"
    if cup.format == "league" or a is None or b is None:
        return label
    return f"{label} · {overview.round_name(round_size(cup, a, b))}"


def game_message(db: Database, context: Context, game_id: int) -> Reply:
    """A game's message, with the cup's label and buttons if it is played for one."""
    game = games.with_id(db, context.ladder, game_id)
    if not game.cup_id:
        return game_messages.render(db, context, game)
    cup = cups.with_id(db, context.ladder, game.cup_id)
    label = game_label(cup, cup.seed_of(game.side_a[0]), cup.seed_of(game.side_b[0]))
    return game_messages.line_up(db, context, game, f"{label}\n", _game_buttons(cup, game))


def _game_buttons(cup: Cup, game: Game) -> tuple[Button, ...]:
    buttons = []
    if not game.is_in_queue:
        sides = f"{typed_player(game.side_a[0])} {typed_player(game.side_b[0])}"
        buttons.append(Button("Play", f"cup play #{cup.id} {sides}", "primary"))
    if game.state != "due":
        label = "Not now" if game.must_be_played else "Cancel"
        buttons.append(Button(label, f"game cancel {game.id}"))
    return tuple(buttons)


def side(players: Side) -> str:
    return " &amp; ".join(name(player, _LONGEST_NAME) for player in players)


def winners(cup: Cup) -> str:
    return text.listing([text.side(cup.sides[seed]) for seed in cup.winners])


def _table(cup: Cup, standing: Standing) -> str:
    medals = overview.medals(cup, standing)
    return text.lines(
        f"{text.medal(medals.get(seed, 0)) or line.figure} `{line.second}` "
        f"{text.isolated(line.first)}"
        for (_, seed, *_), line in zip(standing.table, overview.table(cup, standing), strict=True)
    )


def _bracket(cup: Cup, standing: Standing) -> str:
    rows = []
    for title, lines in overview.bracket(cup, standing):
        if len(lines) > _LONG_ROUND and not any(line.is_due for line in lines):
            fate = "played" if lines[0].is_won else "to come"
            rows.append(f"*{title}* · {len(lines)} games {fate}")
            continue
        rows.append(f"*{title}*")
        for figure, *sides, is_won, is_due in lines:
            a, b = map(text.isolated, sides)
            rows.append(
                f"`{figure}` *{a}* – {b}" if is_won else f"`{figure}` {a} vs {b}{' ⏳' * is_due}"
            )
    return text.lines(rows)


def my_games(db: Database, context: Context, cup: Cup) -> list[LineWithButton]:
    mine = cup.seed_of(context.asker)
    due = [] if mine is None else cup_queries.standing(db, context.ladder, cup).due
    return [
        LineWithButton(
            f"You play {text.side(other)}",
            Button("Play", f"cup play #{cup.id} {typed_player(other[0])}"),
            is_personal=True,
        )
        for other in (cup.sides[a if b == mine else b] for a, b in due if mine in (a, b))
    ]


def my_cups(db: Database, context: Context) -> list[Part]:
    """For Home: each cup that the asker is in, with their next game."""
    parts: list[Part] = []
    for cup in cups.in_state(db, context.ladder, "open", "running"):
        if context.asker in cup.players:
            line = f"{title(cup)} · {STATES[cup.state]}"
            games = (replace(g, text=f"{line}\n{g.text}") for g in my_games(db, context, cup))
            parts.append(next(games, line))
    return parts


def every(every_cup: Sequence[Cup], context: Context) -> Reply:
    if not every_cup:
        return say(
            f"There has been no cup yet. Start one with {text.code(context, 'cup new Summer Cup')}."
        )
    current = [cup for cup in every_cup if cup.state in ("open", "running")]
    past = sorted((c for c in every_cup if c not in current), key=lambda c: c.ended_at or c.made_at)
    rows = [
        text.dotted(
            f"*{escape(cup.name)}*",
            winners(cup) or STATES[cup.state],
            text.day(context, cup.ended_at) if cup.ended_at else "",
        )
        for cup in (*current, *reversed(past))
    ]
    return Reply(f"Cups: {rows[0]}", [text.lines(["🏆 *Cups*", *rows])])


def partner_picker(cup: Cup) -> Button:
    return Button("Join with…", f"cup join #{cup.id}", picks_a_person=True)


def render(db: Database, context: Context, id_: int) -> Reply:
    cup = cups.with_id(db, context.ladder, id_)
    if cup.state == "cancelled":
        return in_small_print(f"🏆 {escape(cup.name)} was cancelled.")
    if cup.state == "open":
        return replace(_sign_up(cup, context), is_open=True)
    standing = cup_queries.standing(db, context.ladder, cup)
    played, left = len(standing.results), len(standing.to_come)
    state = f"won by {winners(cup)}" if cup.winners else STATES["finished"]
    reserves = [name(player) for player in cup.reserves]
    small_print = [
        *map(text.isolated, overview.ties(cup, standing)),
        f"Finished with {text.count(left, 'game')} unplayed" if standing.is_over and left else "",
        f"Reserve: {text.listing(reserves)}" if reserves and not standing.is_over else "",
    ]
    controls = Button("My next games", f"cup #{cup.id}"), Button("Picture", f"cup chart #{cup.id}")
    reply = say(
        f"{title(cup)} · {state if standing.is_over else f'{played} of {played + left} played'}",
        (_table if standing.table else _bracket)(cup, standing),
        Note(text.lines(small_print)),
        () if standing.is_over else controls,
    )
    return replace(reply, is_open=not standing.is_over)


def _sign_up(cup: Cup, context: Context) -> Reply:
    count = text.count(len(cup.entrants), "pair" if cup.pairing == "pairs" else "player")
    join = Button("Join", f"cup join #{cup.id}", "primary")
    fewest = SIDES[cup.format].start * (2 if cup.pairing == "drawn" else 1)
    return say(
        f"{title(cup)} · a {cup.format}: {_PAIRINGS[cup.pairing]}",
        f"*{count}:* {', '.join(map(side, cup.entrants))}"
        if cup.entrants
        else "Nobody has joined yet.",
        Note(f"{name(cup.organiser)} starts it, once {fewest} or more are in"),
        (
            partner_picker(cup) if cup.pairing == "pairs" else join,
            Button("Leave", f"cup leave #{cup.id}"),
            Button("Start", f"cup start #{cup.id}"),
        ),
    )


def league_line(cup: Cup, standing: Standing) -> str:
    leaders = text.listing(
        [side(cup.sides[row.seed]) for row in standing.table if row.rank == 1], 2
    )
    lead = f"led by {leaders}" if standing.results else ""
    return f"{title(cup)}: " + ", ".join(
        filter(None, [lead, f"{text.count(len(standing.due), 'game')} left"])
    )
