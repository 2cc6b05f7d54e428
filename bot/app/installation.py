"""One installation: its settings, and its database brought in line with them."""

import logging
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from zoneinfo import ZoneInfo

import tzlocal
from sqlite_utils import Database

from bot.backups import folder as backups
from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.base.settings import SettingError, Settings
from bot.replies.errors import cause
from bot.store import admins
from rating.errors import ChannelTaken
from rating.ladder import Ladder
from rating.service import ladder_admin, queries
from rating.store import files, ladders, matches, people
from rating.store.database import Store

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Installation:
    settings: Settings
    store: Store
    is_new: bool = False  # its database was created just now

    @property
    def creation_notice(self) -> str:
        return f"Created a new, empty database at {self.store.path}."

    def ladder(self, name: str | None = None) -> Ladder:
        """Find the ladder with this name or, with no name, the main ladder."""
        with self.store.reading() as db:
            every = ladders.every(db)
            ladder = ladder_admin.named(db, name) if name else every[0]
        if ladder is None:
            names = ", ".join(ladder.name for ladder in every)
            raise Refusal(f"There is no ladder called {name}. The ladders are: {names}.")
        return ladder

    def context(self, db: Database, ladder: Ladder, now: datetime) -> Context:
        """Make a context in which nobody is asking, for what the bot says of its own accord."""
        named_admins = admins.named(db, self.settings)
        return Context(self.settings, ladder, ladders.rulebook(db, ladder), now, named_admins)


def with_players_of(db: Database, context: Context) -> Context:
    """Let the context look up the ladder's players, for as long as this transaction lasts."""
    ladder = context.ladder
    return replace(
        context,
        known_guest=partial(people.find, db, ladder),
        guests_starting=partial(people.guests_starting, db, ladder),
        on_the_board=lambda: [place.player for place in queries.board(db, ladder, context.now)],
    )


@contextmanager
def open_installation(settings: Settings) -> Iterator[Installation]:
    backups.check_is_not_lost(settings.database)
    backups.make_private(settings.database)
    is_new = not files.exists(settings.database)
    with closing(files.open_store(settings.database)) as store:
        with store.reading() as db:
            every = ladders.every(db)
        # Write only if there is something to change, so that a read-only file can still be read.
        if not every or not _agrees(every[0], settings):
            with store.writing() as db:
                _apply(db, settings)
        yield Installation(settings, store, is_new)


def _machine_zone() -> ZoneInfo:
    try:
        return ZoneInfo(tzlocal.get_localzone_name() or "UTC")
    except (LookupError, ValueError):
        logger.warning(
            "This machine's time zone has no name, so UTC is used: set FOOSKING_TIMEZONE."
        )
        return ZoneInfo("UTC")


def connect(db: Database, ladder: Ladder, guessed_zone: ZoneInfo | None, now: datetime) -> None:
    """Note a ladder's first connection, and give it the zone of its people."""
    ladder = replace(ladder, connected_at=now)
    ladders.save(db, ladder)
    if guessed_zone is None or guessed_zone == ladder.zone:
        return
    # A sheet's times were read in the old zone, and a guess must not change its days or its kings.
    times = [entry.match.played_at for entry in matches.rated(db, ladder)]
    if all(at.astimezone(guessed_zone).date() == at.astimezone(ladder.zone).date() for at in times):
        ladder_admin.move_to_zone(db, ladder, guessed_zone)
    else:
        logger.warning(
            "The ladder stays on %s time, as %s would move some of its matches to another day.",
            ladder.zone.key,
            guessed_zone.key,
        )


def _agrees(main: Ladder, settings: Settings) -> bool:
    # An unset zone keeps the stored one, so that moving to another machine moves no month.
    return settings.zone in (None, main.zone) and settings.channel in ("", main.channel)


def _apply(db: Database, settings: Settings) -> None:
    every = ladders.every(db)
    main = every[0] if every else ladder_admin.create(db, "main", settings.zone or _machine_zone())
    if settings.zone:
        main = replace(main, is_zone_chosen=True)
        ladders.save(db, main)
        if settings.zone != main.zone:
            main = ladder_admin.move_to_zone(db, main, settings.zone)
    if settings.channel:
        try:
            ladder_admin.move_to_channel(db, main, settings.channel)
        except ChannelTaken as refusal:
            raise SettingError(f"FOOSKING_CHANNEL: {cause(refusal)}") from refusal
