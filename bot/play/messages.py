"""The message of a call for players, and of a game that waits for its score."""

from collections.abc import Sequence

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.mrkdwn import typed_player
from bot.base.reply import Button, Menu, Note, Reply, in_small_print
from bot.play.game import Game
from bot.replies import text
from bot.replies.text import name
from rating.match import Player, Side
from rating.service import queries

_LONGEST_LABEL = 20  # letters that a menu shows whole on a phone
_LONGEST_OPTION = 60  # letters of a command that Slack allows. A guest's name can need more


def render(db: Database, context: Context, game: Game) -> Reply:
    if game.kind == "call":
        return _call(game, context)
    return line_up(db, context, game, "⚽ ", _buttons(game))


def _call(call: Game, context: Context) -> Reply:
    if not call.is_open(context.now):
        fates = {"cancelled": "was called off", "merged": "went into another"}
        fate = fates.get(call.state, "has lapsed")
        return in_small_print(f"The call for a {_title(call, context)} {fate}.")
    invited = [name(player) for player in call.invited if player not in call.seated]
    small_print = text.dotted(
        f"Invited: {text.listing(invited)}" if invited else "",
        _open_until(call, context),
    )
    buttons = [
        Button("I'm in", f"game join {call.id}", "primary"),
        Button("Leave", f"leave {call.id}"),
    ]
    if size := {2: "1v1", 3: "2v1", 4: "2v2"}.get(len(call.seated)):
        buttons.append(Button(f"Play {size} now", f"start {call.id}"))
    line = call_line(call, context)
    return Reply(line, [f"⚽ {line}", Note(small_print), tuple(buttons)], is_open=True)


def _open_until(call: Game, context: Context) -> str:
    if call.is_full or not call.lapses_at:
        return ""
    if call.is_held_open(context.now):
        return "Stays open while the table is taken"
    return f"Open until {text.readers_clock(context, call.lapses_at)}"


def call_line(call: Game, context: Context) -> str:
    free = call.free_seats
    title = _title(call, context)
    opening = (
        f"*Who's in? {title}* · {text.count(free, 'seat')} left" if free else f"*{title}* · full"
    )
    groups = (next((pair for pair in call.pairs if p in pair), (p,)) for p in call.seated)
    return f"{opening}\n{text.dotted(*map(text.side, dict.fromkeys(groups)))}"


def _title(call: Game, context: Context) -> str:
    when = f" at {text.readers_clock(context, call.starts_at)}" if call.starts_at else ""
    return f"{'1v1' if call.seats == 2 else '2v2'}{when}"


def status(game: Game, context: Context) -> str:
    if game.state == "playing" and game.table_at:
        return f"Playing since {text.readers_clock(context, game.table_at)}"
    if game.state == "queued":
        return _place_in_line(game.place)
    return "Due" if game.state == "due" else "No score yet"


def _place_in_line(place: int) -> str:
    if place == 0:
        return "In line"
    if place == 1:
        return "Next"
    return f"{text.ordinal(place + 1)} in line"  # the game at the table is the first


def line_up(
    db: Database, context: Context, game: Game, opening: str, buttons: tuple[Button | Menu, ...]
) -> Reply:
    a = text.side(game.side_a)
    b = text.side(game.side_b)
    if not game.is_open(context.now):
        fates = {"scored": f"was recorded as #{game.match}", "cancelled": "was called off"}
        return in_small_print(f"{a} vs {b} {fates.get(game.state, 'lapsed without a score')}.")
    odds = queries.odds(db, context.ladder, game.side_a, game.side_b, context.now)
    label_a, label_b = _menu_labels(game)
    menus = (
        _score_menu(game, label_a, odds.goals, a_won=True),
        _score_menu(game, label_b, odds.goals, a_won=False),
    )
    favourites = game.side_a if odds.chance_a > 0.5 else game.side_b
    chance = text.percent(max(odds.chance_a, 1 - odds.chance_a))
    outlook = "an even game" if chance == "50%" else f"{text.side(favourites)} {chance} to win"
    if game.is_in_queue and game.is_last:
        buttons = (Button("I'm next", f"game join {game.id}"), *buttons)
    return Reply(
        f"{a} vs {b} · {status(game, context)}",
        [
            f"{opening}*{a}* vs *{b}*\n{status(game, context)} · {outlook}",
            Note("Played? Pick the winners' score"),
            menus,
            buttons,
        ],
        is_open=True,
    )


def _score_menu(game: Game, label: str, goals: int, *, a_won: bool) -> Menu:
    """Every score by which one side can win. It reads winners first, and is sent side A first."""
    options = []
    for conceded in reversed(range(goals)):
        shown = f"{goals}-{conceded}"
        sent = shown if a_won else f"{conceded}-{goals}"
        options.append(Button(shown, f"game score {game.id} v{game.version} {sent}"))
    return Menu([*options, Button("Other score", f"game form {game.id}")], label)


def _menu_labels(game: Game) -> Sequence[str]:
    labels = [_menu_label(side, game) for side in (game.side_a, game.side_b)]
    return ("First side won", "Second side won") if labels[0] == labels[1] else labels


def _menu_label(side: Side, game: Game) -> str:
    whole = f"{' & '.join(player.name for player in side)} won"
    if len(whole) <= _LONGEST_LABEL:
        return whole
    ending = " won" if len(side) == 1 else " & co won"
    return text.fitted(side[0], _LONGEST_LABEL - len(ending), game.players) + ending


def _buttons(game: Game) -> tuple[Button | Menu, ...]:
    buttons: list[Button | Menu] = [
        Button("Leave", f"leave {game.id}"),
        Button("Cancel", f"game cancel {game.id}"),
    ]
    if len(game.players) > 2 and not game.pairs:
        buttons.insert(0, Button("Shuffle", f"game shuffle {game.id} v{game.version}"))
    if game.is_in_queue:
        no_shows = [
            Button(text.fitted(player, 30, game.players), leave_command(game, player))
            for player in game.players
        ]
        if fitting := [one for one in no_shows if len(one.command) <= _LONGEST_OPTION]:
            buttons.append(Menu(fitting, "No-show"))
    return tuple(buttons)


def leave_command(game: Game, player: Player) -> str:
    """The command that frees a seat. Its version shows that whoever runs it has seen the game."""
    return f"leave {game.id} v{game.version} {typed_player(player)}"


def sides(game: Game) -> str:
    return f"{text.side(game.side_a)} vs {text.side(game.side_b)}"
