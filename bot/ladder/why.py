"""`why`: a match's points, step by step."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import groupby

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.base.reply import Button, Note, Part, Reply, say
from bot.ladder import formula, history
from bot.parsing.players import names_a_player, read_one_player
from bot.parsing.tokens import tokenize
from bot.replies import text
from bot.replies.text import name, points
from bot.which_match import numbers_meant
from rating.elo import DRAW, LOSS, WIN
from rating.entry import Correction, Entry
from rating.match import Player
from rating.rounding import tenths
from rating.rules import Breakdown, idle_penalty
from rating.service import match_log
from rating.store import corrections, matches, set_ratings

RESULT_WORDS = {WIN: "win", DRAW: "draw", LOSS: "loss"}
_EVEN_WITHIN = 0.05  # of an even chance
_TO_UNDERDOGS = {"win": "was worth more", "draw": "won points", "loss": "cost less"}
_TO_FAVOURITES = {"win": "was worth less", "draw": "cost points", "loss": "cost more"}
_TRAIL_SHOWN = 20
_VERBS = {"undo": "Undone", "restore": "Restored", "edit": "Edited"}


def why(db: Database, context: Context, words: str) -> Reply:
    named = read_one_player(words, context) if names_a_player(tokenize(words, context)) else None
    if not named and (numbers := numbers_meant(db, context, words, "why")):
        return _explained(db, context, match_log.find(db, context.ladder, numbers), context.asker)
    player = named or context.asker
    given = set_ratings.latest(db, context.ladder, player, context.now)
    if latest := matches.latest(db, context.ladder, 1, player):
        played_at = latest[0].match.played_at
        set_since = formula.set_rating(given, context) if given and given.since > played_at else ""
        opening = text.lines([set_since, _penalty(player, played_at, context)])
        return _explained(db, context, latest, player, opening)
    if given:
        return say(formula.set_rating(given, context), _penalty(player, given.since, context))
    if named:
        return history.has_not_played(named)
    if reported := matches.last_report(db, context.ladder, context.asker):
        return _explained(db, context, reported, player)
    raise Refusal("You have no match yet. Give the number of one.", instead="why N")


def _explained(
    db: Database, context: Context, entries: Sequence[Entry], player: Player, opening: str = ""
) -> Reply:
    parts: list[Part] = [opening]
    for entry in entries:
        number = entry.number
        heading = f"*Match #{number}: {text.result(entry.match)}*"
        if entry.undone:
            parts += [heading, "It is undone, so it moves no points."]
            buttons = [Button("Restore", f"restore {number}")]
        else:
            breakdown = entry.breakdown(context.rulebook)
            parts += [_in_a_sentence(entry, breakdown, player), heading, *_steps(entry, breakdown)]
            parts.append(text.lines(_set_ratings(db, context, entry)))
            buttons = [Button("Edit", f"form edit {number}"), Button("Undo", f"undo {number}")]
        trail = _trail(corrections.trail(db, context.ladder, number), context)
        parts += [Note(text.lines([_origin(entry, context), *trail])), tuple(buttons)]
    shown = " ".join(str(entry.number) for entry in entries)
    summary = f"Match #{entries[0].number} explained: {text.result(entries[0].match)}"
    return Reply(summary, parts, shared_as=f"why {shown}")


def _in_a_sentence(entry: Entry, breakdown: Breakdown, player: Player) -> str:
    """Say why the player's side got its points. For an onlooker, the side is the winners'."""
    match = entry.match
    if player not in match.players:
        player = match.winners_first().side_a[0]
    side = match.side_a
    if player not in side:
        side = match.side_b
        breakdown = breakdown.turned()
    were = "was" if len(side) == 1 else "were"
    result = RESULT_WORDS[breakdown.actual_a]
    if abs(breakdown.expected_a - DRAW) < _EVEN_WITHIN:
        reason = f"evenly matched, so this was an ordinary {result}"
    elif breakdown.expected_a < DRAW:
        reason = f"expected to lose, so this {result} {_TO_UNDERDOGS[result]}"
    else:
        reason = f"expected to win, so this {result} {_TO_FAVOURITES[result]}"
    bonuses = text.listing([bonus.name for bonus, _ in breakdown.bonuses_a])
    return (
        text.spaced(
            f"{text.side(side)} {were} {reason}: *{points(entry.change_for(player))}*",
            f"with the {bonuses} bonus" if bonuses else "",
        )
        + "."
    )


def _set_ratings(db: Database, context: Context, entry: Entry) -> Iterator[str]:
    """A line for each player who began the match with a rating that was set."""
    for player, before in zip(entry.match.players, entry.before_a + entry.before_b, strict=True):
        given = set_ratings.latest(db, context.ladder, player, entry.match.played_at)
        if given and given.rating == before:
            yield formula.set_rating(given, context)


def _penalty(player: Player, idle_from: datetime, context: Context) -> str:
    rules = context.rules
    elapsed = context.now - idle_from
    idle = rules.closures.open_time(idle_from, context.now)
    penalty = idle_penalty(rules, idle)
    closed = "The days on which the office was closed don't count." if idle < elapsed else ""
    if penalty:
        return text.spaced(
            f"💤 *The board shows {name(player)} {penalty:g} lower*: the idle penalty for "
            f"{text.count(idle.days, 'day')} without a match.",
            closed,
            "One match clears it, win or lose.",
        )
    is_spared = idle_penalty(rules, elapsed) > 0
    return f"🏖️ *{name(player)} has no idle penalty.* {closed}" if is_spared else ""


def _steps(entry: Entry, breakdown: Breakdown) -> list[str]:
    """Each side's arithmetic, the winners' first, then K and the bonuses."""
    sides = [_arithmetic(entry, breakdown, is_side_a=is_a) for is_a in (True, False)]
    if breakdown.actual_a == LOSS:
        sides.reverse()
    bonuses = dict.fromkeys(
        text.spaced(bonus.emoji, bonus.name, f"×{times:g}")
        for bonus, times in breakdown.bonuses_a + breakdown.bonuses_b
    )
    return [*sides, text.dotted(f"K = {breakdown.k:g}", *(bonuses or ["no bonus"]))]


def _arithmetic(entry: Entry, breakdown: Breakdown, *, is_side_a: bool) -> str:
    if is_side_a:
        players = entry.match.side_a
        ratings = entry.before_a
    else:
        players = entry.match.side_b
        ratings = entry.before_b
        breakdown = breakdown.turned()
    expected = f"{breakdown.expected_a:.3f}"
    actual = breakdown.actual_a
    rated = " and ".join(f"{tenths(rating):.1f}" for rating in ratings)
    multipliers = "".join(f" × {times:g}" for _, times in breakdown.bonuses_a)
    change = f"*{points(entry.change_for(players[0]))}*"
    if len(players) == 2:
        rated += f", mean {tenths(breakdown.mean_a):.1f}"
        change += " each"
    return (
        f"*{text.side(players)}*\n"
        f"Rated {rated}\n"
        f"Expected {expected}, scored {actual:g} for a {RESULT_WORDS[actual]}\n"
        f"{breakdown.k:g} × ({actual:g} − {expected}){multipliers} = {change}"
    )


def _origin(entry: Entry, context: Context) -> str:
    source = f"reported by {name(entry.reporter)}" if entry.reporter else "imported"
    played = text.time(context, entry.match.played_at)
    reported = text.time(context, entry.reported_at)
    if reported != played:
        source += f" {reported}"
    return f"Played {played} · {source}"


def _trail(trail: Sequence[Correction], context: Context) -> list[str]:
    """A line for each of the latest corrections.

    The log notes each guest's link apart. Those that one person made in one minute share a line.
    """
    rows = []
    runs = groupby(trail, lambda step: (step.action, step.by, text.time(context, step.at)))
    for (action, _, _), run in runs:
        steps = list(run)
        if action in ("link", "unlink"):
            guests = "Guest" if len(steps) == 1 else f"{len(steps)} guests"
            rows.append(_correction(f"{guests} {action}ed", steps[0], context))
        else:
            rows += [_correction(_VERBS[action], step, context) for step in steps]
    if earlier := rows[:-_TRAIL_SHOWN]:
        return [text.count(len(earlier), "earlier correction"), *rows[-_TRAIL_SHOWN:]]
    return rows


def _correction(what: str, step: Correction, context: Context) -> str:
    row = f"{what} by {name(step.by)} {text.time(context, step.at)}"
    if step.action in ("undo", "restore"):
        return row
    return f"{row}. It was: {text.result(step.was)}, {text.time(context, step.was.played_at)}"
