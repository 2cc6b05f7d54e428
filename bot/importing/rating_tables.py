"""Importing a table of names and ratings, from Slack or a terminal."""

from typing import NamedTuple

from sqlite_utils import Database

from bot.admin import ratings
from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.base.reply import Done
from bot.importing import preview
from bot.importing.sheets.ratings import Ratings
from bot.replies import text
from rating.match import Player
from rating.service import set_ratings
from rating.store import forgetting, people
from rating.store import ratings as stored_ratings
from rating.store import set_ratings as stored

_SHOWN = 20


class RatingsPlan(NamedTuple):
    wanted: dict[Player, float]  # empty if there is nothing to do
    description: list[str]  # plain text


def plan(db: Database, context: Context, table: Ratings, how_to_choose: str) -> RatingsPlan:
    ladder = context.ladder
    forgotten = forgetting.who_was(db, ladder, (rated.player for rated in table.found))
    wanted: dict[Player, float] = {}
    for rated in sorted(table.found, key=lambda rated: -rated.rating):
        player = people.as_known(db, ladder, rated.player)
        if player in wanted:
            raise Refusal(f"Two of the table's names are linked to {player.name}. Keep one.")
        if rated.player not in forgotten:
            wanted[player] = rated.rating

    lines = [
        f"Read as {table.form}, with names in {table.name_column} and ratings in "
        f"{table.rating_column}.",
        *preview.encoding_note(table.guessed_encoding, wanted, how_to_choose),
    ]
    if forgotten:
        lines.append(f"Left out: {text.count(len(forgotten), 'player')} who asked to be forgotten.")
    if wanted in stored.imported(db, ladder).values():  # again, it would wipe out what came since
        return RatingsPlan({}, [*lines, "These very ratings have been imported already."])
    now = {record.player: record.rating for record in stored_ratings.records(db, ladder)}
    lines.append(f"It has no matches, and sets {text.count(len(wanted), 'rating')} from now on:")
    for player, rating in list(wanted.items())[:_SHOWN]:
        was = f" (now {text.rating(now[player])})" if player in now else ""
        lines.append(f"  {rating:>6g}  {player.name}{was}")
    if len(wanted) > _SHOWN:
        lines.append(f"  and {len(wanted) - _SHOWN:,} more")
    return RatingsPlan(wanted, lines)


def carry_out(db: Database, context: Context, wanted: dict[Player, float]) -> Done:
    number, change = set_ratings.enter(db, context.ladder, wanted, context.now, None, context.now)
    return ratings.announcement(db, context, number, change)
