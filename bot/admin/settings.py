"""Showing and changing a ladder's settings."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import time
from importlib.metadata import version
from typing import Any, NamedTuple

from sqlite_utils import Database

from bot.admin import admins, post_times
from bot.admin.admins import Alteration
from bot.admin.post_times import Series
from bot.backups import folder as backups
from bot.base.command import check_is_admin
from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.base.reply import Button, Done, Note, Post, Reply, Response, SettingsForm, one_line, say
from bot.base.settings import SETTINGS, UNSET
from bot.parsing.arguments import undecorated
from bot.parsing.languages import means
from bot.parsing.when import as_post_time
from bot.replies import text
from bot.store import admins as admin_store
from rating.calendar import WEEKDAYS
from rating.service import ladder_admin
from rating.store import ladders

_MOST_TABLES = 20
_VARIABLES = {
    "zone": "FOOSKING_TIMEZONE",
    "weekly": "FOOSKING_WEEKLY_AT",
    "king": "FOOSKING_KING_AT",
}
LABELS = {
    "zone": "Time zone",
    "weekly": "Weekly post",
    "king": "King's post, on the 1st",
    "tables": "Tables",
}


def show(db: Database, context: Context, words: str) -> Reply:
    if words:
        raise Refusal(
            "After “settings” comes zone, weekly, king or tables.",
            instead="settings weekly fri 12:00",
        )
    rows = []
    for name, value in _values(context).items():
        variable = _overruling(name, context)
        source = f"(fixed by `{variable}` on the bot's machine)" if variable else ""
        rows.append(text.spaced(f"*{LABELS[name]}:*", text.escape(value), source))
    names = text.listing([text.name(player) for player in context.every_admin()], 12)
    rows.append(f"*Admins:* {names or 'those of the workspace'}")
    small_print = text.dotted(_latest_backup(context), f"Foosking {version('foosking')}")
    buttons = (Button("Change", "settings form"),) if context.member.is_admin else None
    return Reply("This ladder's settings", [text.lines(rows), Note(small_print), buttons])


def form(db: Database, context: Context, _: str) -> Reply:
    check_is_admin(context)
    values = _values(context)
    fields = {name: value for name, value in values.items() if not _overruling(name, context)}
    notes = [Note(text.escape(_why_fixed(name))) for name in values if name not in fields]
    how = f"Type a change, such as {text.code(context, 'settings weekly fri 12:00')}."
    return replace(say(how, *notes), form=SettingsForm(fields, tuple(admin_store.added(db))))


def change_one(name: str, db: Database, context: Context, words: str) -> Response:
    return _announced(db, context, [_CHANGES[name](db, context, words)])


def change_several(db: Database, context: Context, words: str) -> Response:
    """Make all the changes that the form or Undo sends, or none: `weekly fri 12:00; tables 2`.

    Undo ends with what its change left, as in `tables 1 if 2`, so that it can notice a newer one.
    """
    clauses = [_read_clause(clause) for clause in words.split(";")]
    if context.via == "button" and (question := _ask_about_newer_changes(context, clauses)):
        return question
    alterations = []
    for clause in clauses:
        current = replace(context, ladder=ladders.with_id(db, context.ladder.id))
        alterations.append(_CHANGES[clause.name](db, current, clause.value))
    return _announced(db, context, alterations)


class _Clause(NamedTuple):
    name: str
    value: str
    expected: str  # the value that it is meant to replace, if that is known


def _read_clause(words: str) -> _Clause:
    change, _, expected = words.strip().partition(" if ")
    name = next((name for name in _CHANGES if change.startswith(name)), None)
    if not name:
        raise Refusal("Name a setting and its value.", instead="settings weekly fri 12:00")
    return _Clause(name, change.removeprefix(name).strip(), expected)


def _ask_about_newer_changes(context: Context, clauses: list[_Clause]) -> Reply | None:
    values = _values(context)
    newer = [
        f"{LABELS[name]}: from *{text.escape(values[name])}* back to *{text.escape(value)}*?"
        for name, value, expected in clauses
        if values.get(name, value) not in (value, expected)
    ]
    if not newer:
        return None
    opening = "*Nothing is changed yet.* A setting may have been changed again since that."
    return say(text.lines([opening, *newer]), (_undo_button("Change it back", context, clauses),))


def _undo_button(label: str, context: Context, clauses: Iterable[_Clause]) -> Button:
    values = _values(context)
    typed = (
        f"{name} {value} if {values[name]}" if name in values else f"{name} {value}"
        for name, value, _ in clauses
    )
    return Button(label, f"settings set {'; '.join(typed)}")


def _announced(db: Database, context: Context, alterations: list[Alteration | None]) -> Response:
    made = [alteration for alteration in alterations if alteration]
    if not made:
        return say("That is how it is already.")
    actions = text.listing([alteration.action for alteration in made])
    remarks = [alteration.remark for alteration in made]
    news = text.spaced(f"🪜 *{text.name(context.asker)} {actions}.*", *remarks)
    after = replace(context, ladder=ladders.with_id(db, context.ladder.id))
    undo = (_read_clause(alteration.undo) for alteration in reversed(made))
    return Done(Post(one_line(news, _undo_button("Undo", after, undo))))


def read_value(name: str, words: str) -> Any:
    value = undecorated(words).strip("= .").removeprefix("to ").removeprefix("at ")
    if name == "tables":
        if value not in map(str, range(1, _MOST_TABLES + 1)):
            raise Refusal(f"A ladder has 1 to {_MOST_TABLES} tables.", instead="settings tables 2")
        return int(value)
    if name != "zone":
        value = as_post_time(value)
    setting = SETTINGS[_VARIABLES[name]]
    try:
        return setting.read("off" if means("off", value) else value)
    except ValueError:
        raise Refusal(f"I expected {setting.expected}.") from None


def _set_zone(db: Database, context: Context, words: str) -> Alteration | None:
    _check_is_free("zone", context)
    zone = read_value("zone", words)
    ladder = replace(context.ladder, is_zone_chosen=True)
    if zone == ladder.zone:
        ladders.save(db, ladder)
        return None
    ladder_admin.move_to_zone(db, ladder, zone)
    return Alteration(
        f"put this ladder on {text.escape(zone.key)} time",
        f"zone {ladder.zone.key}",
        f"It is {context.now.astimezone(zone):%H:%M} there.",
    )


def _set_weekly(db: Database, context: Context, words: str) -> Alteration | None:
    _check_is_free("weekly", context)
    ladder = replace(context.ladder, weekly_at=read_value("weekly", words))
    return _move_post(db, context, replace(context, ladder=ladder), "weekly")


def _set_king(db: Database, context: Context, words: str) -> Alteration | None:
    _check_is_free("king", context)
    ladder = replace(context.ladder, king_at=read_value("king", words))
    return _move_post(db, context, replace(context, ladder=ladder), "king")


def _move_post(db: Database, before: Context, after: Context, name: str) -> Alteration | None:
    if after.ladder == before.ladder:
        return None
    ladders.save(db, after.ladder)
    series_of = post_times.weekly if name == "weekly" else post_times.coronation
    post = "the weekly post" if name == "weekly" else "the king's post"
    undo = f"{name} {_values(before)[name]}"
    series = series_of(after.ladder, after.settings)
    if not series:
        return Alteration(f"turned {post} off", undo)
    post_times.move(db, after.ladder, series_of(before.ladder, before.settings), series, after.now)
    return Alteration(f"set {post} to {_values(after)[name]}", undo, _when_next(db, after, series))


def _when_next(db: Database, context: Context, series: Series) -> str:
    due_at = post_times.next_owed(db, context, series)
    if not due_at:
        return ""
    post = "weekly post" if series.kind == "weekly" else "coronation"
    if due_at <= context.now:
        return f"That time has passed, so the {post} that was still to come is due now."
    return f"The next {post} is on {text.day(context, due_at, with_weekday=True)}."


def _set_tables(db: Database, context: Context, words: str) -> Alteration | None:
    tables = read_value("tables", words)
    if tables == context.ladder.tables:
        return None
    ladders.save(db, replace(context.ladder, tables=tables))
    action = f"set this ladder to {text.count(tables, 'table')}"
    return Alteration(action, f"tables {context.ladder.tables}")


_CHANGES: dict[str, Callable[[Database, Context, str], Alteration | None]] = {
    "zone": _set_zone,
    "weekly": _set_weekly,
    "king": _set_king,
    "tables": _set_tables,
    "admin add": admins.add,
    "admin remove": admins.remove,
}


def _values(context: Context) -> dict[str, str]:
    """Each setting as it applies, in words that can be typed back."""
    ladder = context.ladder
    weekly = post_times.weekly(ladder, context.settings)
    king = post_times.coronation(ladder, context.settings)
    return {
        "zone": ladder.zone.key,
        "weekly": _day_and_time(weekly.weekday, weekly.at) if weekly else "off",
        "king": f"{king.at:%H:%M}" if king else "off",
        "tables": str(ladder.tables),
    }


def _day_and_time(weekday: int, at: time) -> str:
    return f"{WEEKDAYS[weekday].title()} {at:%H:%M}"


def _overruling(name: str, context: Context) -> str | None:
    """The variable that decides this setting, if one is set."""
    settings = context.settings
    is_given = {
        "zone": settings.zone is not None and context.ladder.is_main,
        "weekly": settings.weekly_at is not UNSET,
        "king": settings.king_at is not UNSET,
    }
    return _VARIABLES[name] if is_given.get(name) else None


def _check_is_free(name: str, context: Context) -> None:
    if _overruling(name, context):
        raise Refusal(_why_fixed(name))


def _why_fixed(name: str) -> str:
    return (
        f"{_VARIABLES[name]} is set on the bot's machine, and that wins. To change it from here, "
        "take it out of .env or the environment, and restart the bot."
    )


def _latest_backup(context: Context) -> str:
    every = backups.newest_first(context.settings.database, context.today)
    if not every:
        return "No backup yet"
    latest = every[0]
    return f"Latest backup: {text.long_date(latest.day)}, {latest.made_at:%H:%M}"
