"""Showing and changing a ladder's settings."""

from collections.abc import Iterable
from dataclasses import replace
from importlib.metadata import version
from typing import NamedTuple

from sqlite_utils import Database

from bot.admin import admins
from bot.admin.admins import Alteration
from bot.admin.ladder_settings import LADDER_SETTINGS, LadderSetting
from bot.backups import folder as backups
from bot.base.command import check_is_admin
from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.base.reply import Button, Done, Note, Post, Reply, Response, SettingsForm, one_line, say
from bot.replies import text
from bot.store import admins as stored_admins
from rating.store import ladders

_ADMIN_CHANGES = {"admin add": admins.add, "admin remove": admins.remove}


def show(db: Database, context: Context, words: str) -> Reply:
    if words:
        *others, last = LADDER_SETTINGS
        raise Refusal(
            f"After “settings” comes {', '.join(others)} or {last}.",
            instead="settings weekly fri 12:00",
        )
    rows = []
    for setting in LADDER_SETTINGS.values():
        row = f"*{setting.label}:* {text.escape(setting.in_effect(context))}"
        if setting.is_fixed(context):
            row += f" (fixed by `{setting.variable}` on the bot's machine)"
        rows.append(row)
    names = text.listing([text.name(player) for player in context.every_admin()], 12)
    rows.append(f"*Admins:* {names or 'those of the workspace'}")
    small_print = text.dotted(_latest_backup(context), f"Foosking {version('foosking')}")
    buttons = (Button("Change", "settings form"),) if context.member.is_admin else None
    return Reply("This ladder's settings", [text.lines(rows), Note(small_print), buttons])


def form(db: Database, context: Context, _: str) -> Reply:
    check_is_admin(context)
    fields = {}
    notes = []
    for name, setting in LADDER_SETTINGS.items():
        if setting.is_fixed(context):
            notes.append(Note(text.escape(_why_fixed(setting))))
        else:
            fields[name] = setting.in_effect(context)
    how = f"Type a change, such as {text.code(context, 'settings weekly fri 12:00')}."
    return replace(say(how, *notes), form=SettingsForm(fields, tuple(stored_admins.added(db))))


def change_one(name: str, db: Database, context: Context, words: str) -> Response:
    return _announced(db, context, [_change(name, db, context, words)])


def change_several(db: Database, context: Context, words: str) -> Response:
    """Make all the changes that the form or Undo sends, or none: `weekly fri 12:00; tables 2`.

    Undo ends with what its change left, as in `tables 1 if 2`, so that it can notice a newer one.
    """
    clauses = [_read_clause(clause) for clause in words.split(";")]
    if context.via == "button" and (question := _ask_about_newer_changes(context, clauses)):
        return question
    alterations = [_change(one.name, db, _reloaded(db, context), one.value) for one in clauses]
    return _announced(db, context, alterations)


class _Clause(NamedTuple):
    name: str
    value: str
    expected: str  # the value that the clause is meant to replace, or empty if that is unknown


def _read_clause(words: str) -> _Clause:
    change, _, expected = words.strip().partition(" if ")
    name = next(filter(change.startswith, LADDER_SETTINGS | _ADMIN_CHANGES), None)
    if not name:
        raise Refusal("Name a setting and its value.", instead="settings weekly fri 12:00")
    return _Clause(name, change.removeprefix(name).strip(), expected)


def _ask_about_newer_changes(context: Context, clauses: list[_Clause]) -> Reply | None:
    values = _values(context)
    newer = [
        f"{LADDER_SETTINGS[name].label}: "
        f"from *{text.escape(values[name])}* back to *{text.escape(value)}*?"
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
    undo = (_read_clause(alteration.undo) for alteration in reversed(made))
    return Done(Post(one_line(news, _undo_button("Undo", _reloaded(db, context), undo))))


def _change(name: str, db: Database, context: Context, words: str) -> Alteration | None:
    """Change one setting, or the admins. Returns None if the setting has that value already."""
    if name in _ADMIN_CHANGES:
        return _ADMIN_CHANGES[name](db, context, words)
    setting = LADDER_SETTINGS[name]
    if setting.is_fixed(context):
        raise Refusal(_why_fixed(setting))
    if name == "zone":  # which is then never guessed anew, even if it stays the same
        context = replace(context, ladder=replace(context.ladder, is_zone_chosen=True))
    changed = replace(context.ladder, **{setting.field: setting.read(words)})
    ladders.save(db, changed)
    if changed == context.ladder:
        return None
    return Alteration(
        action=setting.action(setting.in_effect(replace(context, ladder=changed))),
        undo=f"{name} {setting.in_effect(context)}",
        remark=setting.follow_up(db, context, changed) if setting.follow_up else "",
    )


def _reloaded(db: Database, context: Context) -> Context:
    return replace(context, ladder=ladders.with_id(db, context.ladder.id))


def _values(context: Context) -> dict[str, str]:
    return {name: setting.in_effect(context) for name, setting in LADDER_SETTINGS.items()}


def _why_fixed(setting: LadderSetting) -> str:
    return (
        f"{setting.variable} is set on the bot's machine, and that wins. To change it from here, "
        "take it out of .env or the environment, and restart the bot."
    )


def _latest_backup(context: Context) -> str:
    every = backups.newest_first(context.settings.database, context.today)
    if not every:
        return "No backup yet"
    latest = every[0]
    return f"Latest backup: {text.long_date(latest.day)}, {latest.made_at:%H:%M}"
