"""The invented office that a new practice database starts with."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path
from random import Random
from statistics import fmean

from sqlite_utils import Database

from bot.app import announce
from bot.app.installation import Installation
from bot.app.routing import route
from bot.base.context import Context
from bot.base.members import Directory, Member
from bot.base.mrkdwn import typed_player
from bot.cups import queries as cup_queries
from bot.cups import store as cups
from bot.matches.recording import record
from rating import expected_score
from rating.match import Match, Player, Side, fold
from rating.service import match_log
from rating.store import people

DATABASE = Path("practice.db")

_STRENGTHS = {
    "Anna Berg": 1260,
    "Ben Okafor": 1200,
    "Carl Jensen": 1150,
    "Dora Nagy": 1110,
    "Erik Holm": 1070,
    "Farah Haddad": 1020,
    "Gus Lindqvist": 990,
    "Hana Sato": 950,
    "Ivan Petrov": 910,
    "Julia Moreno": 870,
    "Kofi Mensah": 830,
    "Lena Vogel": 780,
}
_IDLE = "Carl Jensen"
_IDLE_DAYS = 17
_DAYS = 183
_GAME = timedelta(minutes=12)


def member_called(handle: str, name: str) -> Member:
    """Make a practice account, whose id is the same in every run."""
    id_ = "U" + hashlib.sha256(fold(handle).encode()).hexdigest()[:10].upper()
    return Member(id_, name, handle, name)


def invent_office(installation: Installation, now: datetime) -> None:
    """Record half a year of lunch breaks, a finished cup and a running one."""
    dice = Random(7)
    members = [member_called(name.split()[0].lower(), name) for name in _STRENGTHS]
    everyone = [member.player for member in members]
    active = [player for player in everyone if player.name != _IDLE]
    ladder = installation.ladder()
    with installation.store.writing() as db:
        today = installation.context(db, ladder, now)
        today = replace(today, member=members[0], directory=Directory(members))
        noon = now.astimezone(ladder.zone).replace(hour=12, minute=0, second=0, microsecond=0)
        for days_ago in range(_DAYS, 0, -1):
            lunch = replace(today, now=noon - timedelta(days_ago))
            if lunch.today.weekday() < 5:
                _play_lunch(db, lunch, everyone if days_ago > _IDLE_DAYS else active, dice)
        long_ago = replace(today, now=noon - timedelta(days=60, hours=-3))
        _play_cup(db, long_ago, "Founders Cup", everyone[:8], 7, dice)
        _play_cup(db, replace(today, now=now - 6 * _GAME), "Office Open", active[:8], 5, dice)
        people.update_accounts(db, [member.account for member in members])


def _play_lunch(db: Database, context: Context, present: Sequence[Player], dice: Random) -> None:
    for game in range(dice.randint(2, 4)):
        size = dice.choice([1, 2, 2])
        players = tuple(dice.sample(present, 2 * size))
        match = _match(players[:size], players[size:], context.now + game * _GAME, dice)
        match_log.record(db, context.ladder, [match], match.side_a[0], match.played_at)


def _play_cup(
    db: Database, context: Context, name: str, players: Sequence[Player], games: int, dice: Random
) -> None:
    entrants = " ".join(map(typed_player, players))
    for line in (f"cup new {name} knockout singles", f"cup add {entrants}", "cup start"):
        route(line).run(db, context)
    (cup,) = cups.in_state(db, context.ladder, "running")
    for _ in range(games):
        context = replace(context, now=context.now + _GAME)
        a, b = cup_queries.standing(db, context.ladder, cup).due[0]
        record(db, context, [_match(cup.sides[a], cup.sides[b], context.now, dice)], cup, {})
        announce.queue(db, context, [])


def _match(side_a: Side, side_b: Side, played_at: datetime, dice: Random) -> Match:
    own, opponent = (fmean(_STRENGTHS[one.name] for one in side) for side in (side_a, side_b))
    conceded = round(dice.triangular(0, 9, 7))
    if dice.random() < expected_score(own, opponent):
        return Match(side_a, side_b, 10, conceded, played_at)
    return Match(side_b, side_a, 10, conceded, played_at)
