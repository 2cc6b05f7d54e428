"""Head to head, and the opponents whom someone meets most."""

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.base.reply import Note, Reply, say
from bot.ladder import history
from bot.parsing.periods import read_player_and_period, split_off_period
from bot.parsing.players import read_players
from bot.parsing.sides import read_lineup
from bot.parsing.tokens import untokenize
from bot.replies import text
from bot.replies.text import name, points
from rating.match import Player, Side
from rating.period import Period
from rating.service import player_queries
from rating.stats import FORM_LENGTH, Showing

_RIVALS_SHOWN = 8


def rivals(db: Database, context: Context, words: str) -> Reply:
    player, period = read_player_and_period(words, context)
    return _rivals_of(db, context, player or context.asker, period)


def head_to_head(db: Database, context: Context, words: str) -> Reply:
    tokens, period = split_off_period(words, context)
    named = read_players(untokenize(tokens), context)
    if not named:
        return _rivals_of(db, context, context.asker, period)
    if len(named) > 2:
        lineup = read_lineup(tokens, context)
        return _two_sides(db, context, lineup.side_a, lineup.side_b, period)
    player, other = [context.asker, *named][-2:]
    if player == other:
        raise Refusal("I need one other player, or two players.", instead="h2h @a @b")
    return _two_players(db, context, player, other, period)


def _rivals_of(db: Database, context: Context, player: Player, period: Period | None) -> Reply:
    during = text.during(period, context)
    found = player_queries.rivals(
        db, context.ladder, player, context.span_of(period), _RIVALS_SHOWN
    )
    if not found:
        return say(f"{name(player)} has no matches {during or 'here yet'}.")
    title = text.spaced(f"The rivals of {name(player)}", during)
    rows = [
        f"{name(rival)} · *{text.won_lost(*showing.balance)}* · {points(showing.points)}"
        for rival, showing in found
    ]
    note = Note(f"Most met first, with the wins, losses and points of {name(player)}")
    return Reply(f"{title}: {rows[0]}", [text.lines([f"*{title}*", *rows]), note])


def _two_players(
    db: Database, context: Context, player: Player, other: Player, period: Period | None
) -> Reply:
    rivalry = player_queries.rivalry(db, context.ladder, player, other, context.span_of(period))
    both = f"{name(player)} and {name(other)}"
    during = text.during(period, context)
    if not rivalry.latest:
        return say(f"{both} have not met at the table {during or 'yet'}.")
    against = "never"
    if rivalry.against.results:
        against = _duel(name(player), name(other), rivalry.against)
    together = "never"
    if rivalry.together.results:
        balance = text.won_lost(*rivalry.together.balance)
        together = f"*{balance}* · {points(rivalry.together.points)}"
    title = text.spaced(both, during)
    rows = [f"Against each other: {against}", f"As partners: {together}"]
    return Reply(
        f"{title}. {'. '.join(rows)}",
        [text.lines([f"*{title}*", *rows]), history.rows(rivalry.latest, context, player)],
    )


def _two_sides(
    db: Database, context: Context, side_a: Side, side_b: Side, period: Period | None
) -> Reply:
    span = context.span_of(period)
    showing, entries = player_queries.meetings(db, context.ladder, side_a, side_b, span)
    a = text.side(side_a)
    b = text.side(side_b)
    during = text.during(period, context)
    if not entries:
        return say(f"{a} have not met {b} at the table {during or 'yet'}.")
    duel = text.dotted(_duel(a, b, showing), during)
    return say(duel, history.rows(entries[:FORM_LENGTH], context, side_a[0]))


def _duel(one: str, other: str, showing: Showing) -> str:
    won, lost, drawn = showing.balance
    return text.dotted(
        f"{one} *{won}-{lost}* {other}",
        f"{drawn} drawn" if drawn else "",
        f"goals {showing.scored}-{showing.conceded}",
        f"points {points(showing.points)}",
    )
