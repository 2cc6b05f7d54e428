"""The messages that show a cup's sign-up, its standing and its games."""

from dataclasses import replace

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.mrkdwn import typed_player
from bot.base.reply import Button, LineWithButton, Menu, Note, Part, Reply, in_small_print, say
from bot.cups import overview, queries
from bot.cups import store as cups
from bot.cups.cup import SIDES, Cup
from bot.cups.standing import Standing, round_size
from bot.play import messages as game_messages
from bot.play import store as games
from bot.play.game import Game
from bot.replies import text
from bot.replies.text import escape, name
from rating.match import Side

_LONG_ROUND = 8  # games. A longer round is listed only while it is being played
_PAIRINGS = {
    "singles": "one against one",
    "pairs": "enter with your partner",
    "drawn": "partners are drawn, a stronger with a weaker",
}
_KINDS = {
    "knockout": "Knockout",
    "league": "League",
    "singles": "Singles",
    "pairs": "Chosen pairs",
    "drawn": "Drawn pairs",
}
STATES = {
    "open": "open for entries",
    "running": "under way",
    "finished": "ended without a winner",
    "cancelled": "cancelled",
}


def title(cup: Cup) -> str:
    return f"🏆 *{escape(cup.name)}*"


def command(verb: str, cup: Cup, *about: int | Side) -> str:
    """The text of a command for this cup, naming some matches or sides."""
    words = (str(one) if isinstance(one, int) else typed_player(one[0]) for one in about)
    return text.spaced(f"cup {verb} #{cup.id}", *words)


def game_label(cup: Cup, a: int | None, b: int | None) -> str:
    """The cup's name and, in a knockout, the round in which these seeds meet."""
    label = f"🏆 {escape(cup.name)}"
    if cup.format == "league" or a is None or b is None:
        return label
    return f"{label} · {overview.round_name(round_size(cup, a, b))}"


def game_message(db: Database, context: Context, game_id: int) -> Reply:
    """A game's message, with the cup's label and buttons if it is played for one."""
    game = games.with_id(db, context.ladder, game_id)
    if game.cup_id is None:
        return game_messages.render(db, context, game)
    cup = cups.with_id(db, context.ladder, game.cup_id)
    label = game_label(cup, cup.seed_of(game.side_a[0]), cup.seed_of(game.side_b[0]))
    return game_messages.line_up(db, context, game, f"{label}\n", _game_buttons(cup, game))


def _game_buttons(cup: Cup, game: Game) -> tuple[Button, ...]:
    buttons = []
    if not game.is_in_queue:
        buttons.append(Button("Play", command("play", cup, game.side_a, game.side_b), "primary"))
    if game.state != "due":
        label = "Not now" if game.must_be_played else "Cancel"
        buttons.append(Button(label, f"game cancel {game.id}"))
    return tuple(buttons)


def winners(cup: Cup) -> str:
    return text.listing([text.side(cup.sides[seed]) for seed in cup.winners])


def _table(cup: Cup, standing: Standing) -> str:
    medals = overview.medals(cup, standing)
    rows = []
    for place, line in zip(standing.table, overview.table(cup, standing), strict=True):
        figure = text.medal(medals.get(place.seed, 0)) or line.figure
        rows.append(f"{figure} `{line.second}` {text.isolated(line.first)}")
    return text.lines(rows)


def _bracket(cup: Cup, standing: Standing) -> str:
    rows = []
    for title, lines in overview.bracket(cup, standing):
        if len(lines) > _LONG_ROUND and not any(line.is_due for line in lines):
            fate = "played" if lines[0].is_won else "to come"
            rows.append(f"*{title}* · {len(lines)} games {fate}")
            continue
        rows.append(f"*{title}*")
        rows += map(_game_line, lines)
    return text.lines(rows)


def _game_line(line: overview.StandingRow) -> str:
    first = text.isolated(line.first)
    second = text.isolated(line.second)
    if line.is_won:
        return f"`{line.figure}` *{first}* – {second}"
    game = f"`{line.figure}` {first} vs {second}"
    return f"{game} ⏳" if line.is_due else game


def my_games(db: Database, context: Context, cup: Cup) -> list[LineWithButton]:
    mine = cup.seed_of(context.asker)
    if mine is None:
        return []
    due = queries.standing(db, context.ladder, cup).due
    opponents = [cup.sides[a if b == mine else b] for a, b in due if mine in (a, b)]
    return [
        LineWithButton(
            f"You play {text.side(other)}",
            Button("Play", command("play", cup, other)),
            is_personal=True,
        )
        for other in opponents
    ]


def my_cups(db: Database, context: Context) -> list[Part]:
    """A line on the Home tab for each cup that the asker is in, with their next game."""
    parts: list[Part] = []
    for cup in cups.in_state(db, context.ladder, "open", "running"):
        if context.asker in cup.players:
            line = f"{title(cup)} · {STATES[cup.state]}"
            games = (replace(g, text=f"{line}\n{g.text}") for g in my_games(db, context, cup))
            parts.append(next(games, line))
    return parts


def every(db: Database, context: Context, _: str = "") -> Reply:
    every_cup = cups.in_state(db, context.ladder, *STATES)
    if not every_cup:
        return say(
            "There has been no cup yet. "
            f"Start one with {text.code(context, 'cup new Summer Cup')}.",
            Note("It can be a `knockout` or a `league`, for `singles`, `pairs` or `drawn` pairs."),
        )
    current = [cup for cup in every_cup if cup.is_current]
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
        return replace(_sign_up(cup), is_open=True)
    standing = queries.standing(db, context.ladder, cup)
    games_so_far = _table(cup, standing) if standing.table else _bracket(cup, standing)
    small_print = [text.isolated(tie) for tie in overview.ties(cup, standing)]
    left = len(standing.to_come)
    if standing.is_over:
        state = f"won by {winners(cup)}" if cup.winners else STATES["finished"]
        if left:
            small_print.append(f"Finished with {text.count(left, 'game')} unplayed")
        controls: tuple[Button, ...] = ()
    else:
        played = len(standing.results)
        state = f"{played} of {played + left} played"
        if cup.reserves:
            small_print.append(f"Reserve: {text.names(cup.reserves)}")
        controls = (
            Button("My next games", f"cup #{cup.id}"),
            Button("Picture", f"cup chart #{cup.id}"),
            Button("Withdraw", f"cup leave #{cup.id}"),
        )
    reply = say(f"{title(cup)} · {state}", games_so_far, Note(text.lines(small_print)), controls)
    return replace(reply, is_open=not standing.is_over)


def _sign_up(cup: Cup) -> Reply:
    count = text.count(len(cup.entrants), "pair" if cup.is_entered_in_pairs else "player")
    join = Button("Join", f"cup join #{cup.id}", "primary")
    kinds = [
        Button(label, f"cup kind #{cup.id} {kind}")
        for kind, label in _KINDS.items()
        if kind not in (cup.format, cup.pairing)
    ]
    fewest = SIDES[cup.format].start * cup.entrants_per_side
    return say(
        f"{title(cup)} · a {cup.format}: {_PAIRINGS[cup.pairing]}",
        f"*{count}:* {', '.join(map(text.side, cup.entrants))}"
        if cup.entrants
        else "Nobody has joined yet.",
        Note(f"{name(cup.organiser)} starts it, once {fewest} or more are in"),
        (
            partner_picker(cup) if cup.is_entered_in_pairs else join,
            Button("Leave", f"cup leave #{cup.id}"),
            Button("Start", f"cup start #{cup.id}"),
            Menu(kinds, "Change kind"),
        ),
    )


def league_line(cup: Cup, standing: Standing) -> str:
    left = f"{text.count(len(standing.due), 'game')} left"
    if not standing.results:
        return f"{title(cup)}: {left}"
    leaders = [text.side(cup.sides[row.seed]) for row in standing.table if row.rank == 1]
    return f"{title(cup)}: led by {text.listing(leaders, 2)}, {left}"
