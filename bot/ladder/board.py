"""The board."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import islice

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.reply import Note, Reply, say
from bot.ladder import races
from bot.parsing.periods import read_period
from bot.replies import text
from bot.replies.text import name
from rating.match import Player
from rating.service import queries
from rating.standings import Place, place_of, rank
from rating.store import matches

TOP = 15
_ALL_UP_TO = 20
_FULL_NAME = 100  # Slack allows 80
_INACTIVE_AFTER = timedelta(days=90)
_DIGIT_SPACE = "\u2007"  # Slack would drop an ordinary one


@dataclass(frozen=True)
class Board:
    places: Sequence[Place]
    ranks_a_week_ago: Mapping[str, int]
    kings: Collection[Player]
    is_dormant: bool = False  # nobody is active, so no penalty is taken off

    def climb(self, place: Place) -> int:
        return self.ranks_a_week_ago.get(place.player.key, place.rank) - place.rank

    def guest_mark(self, player: Player) -> str:
        """A guest is marked as one if an account on the board has the same name."""
        accounts = (place.player for place in self.places if not place.player.is_guest)
        names = (account.name.casefold() for account in accounts)
        return " (guest)" if player.is_guest and player.name.casefold() in names else ""


def board(db: Database, context: Context, words: str) -> Reply:
    top, words = races.take_length(words)
    if words:
        return races.of_period(db, context, read_period(words, context), top)
    view = read_board(db, context)
    if not view.places:
        return nothing_yet(db, context)
    leader = view.places[0]
    figure = inactive_since(leader, context) or f"with {text.rating(leader.shown)}"
    lines, note = rows(view, context, top=top or TOP, all_up_to=top or _ALL_UP_TO)
    return Reply(
        f"The board: {name(leader.player)} leads, {figure}", [f"*The board*\n{lines}", note]
    )


def read_board(db: Database, context: Context) -> Board:
    ladder = context.ladder
    now = context.now
    places = queries.board(db, ladder, now)
    kings = queries.reigning_kings(db, ladder, now)
    if places and all(inactive_since(place, context) for place in places):  # an old log, say
        unpenalised = replace(context.rules, idle_penalty=0)
        return Board(rank((p.record for p in places), unpenalised, now), {}, kings, is_dormant=True)
    return Board(places, queries.ranks_a_week_ago(db, ladder, now, places), kings)


def nothing_yet(db: Database, context: Context) -> Reply:
    if matches.latest_played_at(db, context.ladder):
        return say("Everyone has retired.")
    return say(
        f"No matches yet. Play one, then type {text.code(context, 'match beat @someone 10-7')}."
    )


def inactive_since(place: Place, context: Context) -> str:
    """Say “inactive since May” where the penalty has made a rating meaningless."""
    return long_absence(place, context) if place.penalty else ""


def long_absence(place: Place, context: Context) -> str:
    last = place.record.last_played
    if context.rules.closures.open_time(last, context.now) <= _INACTIVE_AFTER:
        return ""
    is_recent = context.now - last < timedelta(days=330)
    month = "%B" if is_recent else "%B %Y"
    return f"inactive since {last.astimezone(context.ladder.zone):{month}}"


def leading(view: Board, context: Context, count: int) -> list[Place]:
    return list(islice((p for p in view.places if not inactive_since(p, context)), count))


def rows(
    view: Board, context: Context, *, top: int | None, all_up_to: int = _ALL_UP_TO
) -> tuple[str, Note]:
    """The board's lines and its small print. A long board is cut to `top` and the asker."""
    everyone = view.places
    shown = list(everyone)
    mine = None  # the asker's place, if it is below the top
    left_out = ""
    if top and len(everyone) > all_up_to:
        shown = leading(view, context, top)
        if not place_of(context.asker, shown):
            mine = place_of(context.asker, everyone)
        if mine:
            shown.append(mine)
        if more := len(everyone) - len(shown):
            left_out = f"{more:,} more: {text.code(context, 'board all')}"

    width = len(str(shown[-1].rank))
    lines = [
        _row(place, view, context, width, in_full=top in (None, races.EVERYONE)) for place in shown
    ]
    if mine:
        lines.insert(-1, "⋮")
    joined = text.lines(lines)
    return joined, Note(text.lines([left_out, _legend(joined, view)]))


def _legend(joined: str, view: Board) -> str:
    """The legend explains only the marks that these rows use."""
    meanings = {
        "▲▼ places in a week": "▲" in joined or "▼" in joined,
        "👑 king": "👑" in joined,
        "💤 idle penalty, taken off": "💤" in joined,
        "Nobody has played lately, so idle penalties are left out": view.is_dormant,
        "🌴 away": "🌴" in joined,
        "🌱 provisional": "🌱" in joined,
    }
    return text.dotted(*(meaning for meaning, is_used in meanings.items() if is_used))


def _row(place: Place, view: Board, context: Context, width: int, *, in_full: bool) -> str:
    record = place.record
    player = place.record.player
    inactive = inactive_since(place, context)
    rating = "–" if inactive else text.rating(place.shown)
    who = name(player, _FULL_NAME) if in_full else name(player)
    if player.key == context.member.id:
        who = f"*{who}*"
    who += view.guest_mark(player)
    climbed = view.climb(place)
    figure = f"{place.rank:{_DIGIT_SPACE}>{width}}. {rating:{_DIGIT_SPACE}>4}"
    marks = ""
    if player in view.kings:
        marks += "👑"
    if record.is_away(context.now):
        marks += "🌴"
    if place.provisional and not inactive:
        marks += "🌱"
    arrow = "▲" if climbed > 0 else "▼"
    absence = "" if view.is_dormant else long_absence(place, context)
    figures = absence or text.spaced(
        text.won_lost(record.won, record.lost, record.drawn),
        f"{arrow}{abs(climbed)}" if climbed else "",
        f"💤-{place.penalty:g}" if place.penalty else "",
    )
    medal = "" if inactive else text.medal(place.rank)
    return f"{text.spaced(f'`{figure}`', medal, who, marks)} · {figures}"
