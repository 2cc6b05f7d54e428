"""Making ladders, and changing their zone without moving a recorded match."""

from dataclasses import replace
from zoneinfo import ZoneInfo

from sqlite_utils import Database

from rating.calendar import midnight
from rating.errors import BadLadderName, ChannelTaken, LadderNameTaken
from rating.ladder import MAX_NAME, Ladder
from rating.match import fold, tidy
from rating.rulebook import THE_START, house_rules
from rating.service import replay
from rating.store import ladders, matches


def named(db: Database, name: str) -> Ladder | None:
    return next((ladder for ladder in ladders.every(db) if fold(ladder.name) == fold(name)), None)


def create(db: Database, name: str, zone: ZoneInfo) -> Ladder:
    ladder = ladders.add(db, _free_name(db, name), zone)
    ladders.put_rules(db, ladder, house_rules(zone))
    return ladder


def rename(db: Database, ladder: Ladder, name: str) -> Ladder:
    renamed = replace(ladder, name=_free_name(db, name, ladder))
    ladders.save(db, renamed)
    return renamed


def _free_name(db: Database, name: str, wanted_by: Ladder | None = None) -> str:
    if not 1 <= len(tidy(name)) <= MAX_NAME:
        raise BadLadderName
    if (existing := named(db, name)) and existing != wanted_by:
        raise LadderNameTaken(existing.name)
    return tidy(name)


def move_to_channel(db: Database, ladder: Ladder, channel: str) -> Ladder:
    for other in ladders.every(db):
        if other.channel == channel and other.id != ladder.id:
            raise ChannelTaken(other.name)
    moved = replace(ladder, channel=channel)
    ladders.save(db, moved)
    return moved


def move_to_zone(db: Database, ladder: Ladder, zone: ZoneInfo) -> Ladder:
    """Months follow the new zone. Rules keep their instants, unless no match stands."""
    moved = replace(ladder, zone=zone)
    ladders.save(db, moved)
    if matches.count(db, ladder):
        replay.rebuild(db, moved)
        return moved
    values = ladders.rulebook(db, ladder).values
    ladders.put_rules(db, moved, [value for value in values if value.since == THE_START])
    for value in (value for value in values if value.since != THE_START):
        day = value.since.astimezone(ladder.zone).date()
        was_midnight = value.since == midnight(day, ladder.zone)
        since = midnight(day, zone) if was_midnight else value.since
        ladders.put_rules(db, moved, [replace(value, since=since)])
    return moved
