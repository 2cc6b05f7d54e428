"""The settings that each ladder has: one row each.

A setting's command, line in `settings`, field in the form, announcement and Undo come from its row.
"""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import time
from functools import partial
from typing import Any

from sqlite_utils import Database

from bot.admin import post_times
from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.base.settings import SETTINGS, Settings
from bot.parsing.arguments import undecorated
from bot.parsing.languages import means
from bot.parsing.when import as_post_time
from bot.replies import text
from rating.calendar import WEEKDAYS
from rating.ladder import Ladder
from rating.service import ladder_admin

_MOST_TABLES = 20


@dataclass(frozen=True)
class LadderSetting:
    field: str  # in `Ladder`, which has its default
    label: str
    hint: str  # under its field in the form
    examples: dict[str, str]  # for `help`
    action: Callable[[str], str]  # words a change, given the new value as it is typed
    # Tidies or reads the typed words. If there is a variable, its reader then takes over.
    parse: Callable[[str], Any] = str
    as_typed: Callable[[Any], str] = str
    variable: str = ""  # in the environment, which wins over the ladder's own value
    # Does what else a change calls for, given the changed ladder. Returns a remark to announce.
    follow_up: Callable[[Database, Context, Ladder], str] | None = None

    def read(self, words: str) -> Any:
        value = self.parse(undecorated(words).strip("= .").removeprefix("to ").removeprefix("at "))
        if not self.variable:
            return value
        variable = SETTINGS[self.variable]
        try:
            return variable.read("off" if means("off", value) else value)
        except ValueError:
            raise Refusal(f"I expected {variable.expected}.") from None

    def is_fixed(self, context: Context) -> bool:
        """A setting is fixed while its variable is set. The zone's is only for the main ladder."""
        if not self.variable or (self.field == "zone" and not context.ladder.is_main):
            return False
        return bool(getattr(context.settings, self.field) != getattr(Settings, self.field))

    def in_effect(self, context: Context) -> str:
        """The value that applies to the ladder, in words that can be typed back."""
        value = getattr(context.settings if self.is_fixed(context) else context.ladder, self.field)
        return "off" if value is None else self.as_typed(value)


def _read_tables(words: str) -> int:
    if words not in map(str, range(1, _MOST_TABLES + 1)):
        raise Refusal(f"A ladder has 1 to {_MOST_TABLES} tables.", instead="settings tables 2")
    return int(words)


def _day_and_time(when: tuple[int, time]) -> str:
    weekday, at = when
    return f"{WEEKDAYS[weekday].title()} {at:%H:%M}"


def _post_action(post: str, when: str) -> str:
    return f"turned {post} off" if when == "off" else f"set {post} to {when}"


def _move_to_zone(db: Database, context: Context, changed: Ladder) -> str:
    ladder_admin.move_to_zone(db, context.ladder, changed.zone)
    return f"It is {context.now.astimezone(changed.zone):%H:%M} there."


def _move_post(
    post: str,
    series_of: Callable[[Ladder, Settings], post_times.Series | None],
    db: Database,
    context: Context,
    changed: Ladder,
) -> str:
    series = series_of(changed, context.settings)
    if not series:
        return ""
    post_times.move(db, changed, series_of(context.ladder, context.settings), series, context.now)
    due_at = post_times.next_owed(db, context, series)
    if not due_at:
        return ""
    if due_at <= context.now:
        return f"That time has passed, so the {post} that was still to come is due now."
    return f"The next {post} is on {text.day(context, due_at, with_weekday=True)}."


LADDER_SETTINGS = {
    "zone": LadderSetting(
        field="zone",
        label="Time zone",
        hint="Such as Europe/Copenhagen",
        examples={"Europe/Copenhagen": "the ladder's time zone"},
        action=lambda zone: f"put this ladder on {text.escape(zone)} time",
        variable="FOOSKING_TIMEZONE",
        follow_up=_move_to_zone,
    ),
    "weekly": LadderSetting(
        field="weekly_at",
        label="Weekly post",
        hint="A day and a time, or off",
        examples={"fri 12:00": "move the weekly post", "off": "stop it"},
        action=partial(_post_action, "the weekly post"),
        parse=as_post_time,
        as_typed=_day_and_time,
        variable="FOOSKING_WEEKLY_AT",
        follow_up=partial(_move_post, "weekly post", post_times.weekly),
    ),
    "king": LadderSetting(
        field="king_at",
        label="King's post, on the 1st",
        hint="A time, or off",
        examples={"09:00": "when the king is crowned", "off": "never"},
        action=partial(_post_action, "the king's post"),
        parse=as_post_time,
        as_typed=lambda at: f"{at:%H:%M}",
        variable="FOOSKING_KING_AT",
        follow_up=partial(_move_post, "coronation", post_times.coronation),
    ),
    "tables": LadderSetting(
        field="tables",
        label="Tables",
        hint="How many games can be on at once",
        examples={"2": "games at a time"},
        action=lambda tables: f"set this ladder to {text.count(int(tables), 'table')}",
        parse=_read_tables,
    ),
}
