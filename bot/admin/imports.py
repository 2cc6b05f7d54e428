"""Listing imports, and taking a whole one back or bringing it back."""

import re
from collections.abc import Sequence

from sqlite_utils import Database

from bot.base.command import check_button_is_current
from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.base.reply import Button, Done, LineWithButton, Note, Part, Post, Reply, one_line, say
from bot.parsing.arguments import take_new_name, undecorated
from bot.replies import text
from bot.replies.text import escape, name
from bot.sheets.overlap import overlapping, removed_and_entered_again
from rating.imports import Import
from rating.service import imports as import_log
from rating.store import imports

_LISTED = 15
_LONGEST_NAME = 100


def listing(db: Database, context: Context, _: str) -> Reply:
    every = imports.every(db, context.ladder)
    if not every:
        return say(f"Nothing has been imported here. {text.code(context, 'import')} says how.")
    rows = [_row(one, context) for one in reversed(every[-_LISTED:])]
    older = len(every) - _LISTED
    more = Note(f"and {text.count(older, 'older one')}") if older > 0 else None
    return say(f"*{text.count(len(every), 'import')}*", *rows, more)


def _row(one: Import, context: Context) -> Part:
    line = text.dotted(
        f"*Import {one.number}*",
        escape(one.name),
        text.day(context, one.made_at),
        size(one),
        "" if one.stands else "undone",
    )
    if not context.member.is_admin:
        return line
    verb = "undo" if one.stands else "restore"
    return LineWithButton(line, Button(verb.title(), f"{verb} import {one.number}"))


def size(one: Import) -> str:
    added = text.matches(one.added)
    return f"{added} in place of {one.replaced:,}" if one.replaced else added


def announcement(imported: Import, context: Context) -> Reply:
    file = escape(imported.name)
    return say(
        f"📥 *{name(context.asker)} imported {size(imported)}* from {file}.",
        Note(f"This is import {imported.number}. Link joins its guests to their accounts."),
        (Button("Undo", f"undo import {imported.number}"), Button("Link", "link")),
    )


def undo(db: Database, context: Context, words: str) -> Done:
    every = imports.every(db, context.ladder)
    standing = [one for one in every if one.stands]
    one = _meant(every, standing[-1:], words, context, "No import stands.")
    if not one.stands:
        raise Refusal(f"Import {one.number} is already undone.")
    these = import_log.with_dependants(one, every)
    import_log.undo(db, context.ladder, these, context.asker, context.now)
    if clash := removed_and_entered_again(db, context.ladder):
        removing, later = clash
        raise Refusal(
            f"{_brought_back(removing, later)} Undo import {later.number} first.",
            instead=f"undo import {later.number}",
        )
    line = f"↩️ *{name(context.asker)} undid {_named(these)}*: {text.matches(one.added)}."
    if one.replaced:
        line += " What it replaced is back."
    reply = one_line(line, Button("Restore", f"restore import {one.number}"))
    return Done(Post(reply))


def restore(db: Database, context: Context, words: str) -> Done:
    every = imports.every(db, context.ladder)
    undone = [one for one in every if one.undone_with == one.number]
    one = _meant(every, undone[-1:], words, context, "No import is undone.")
    if one.stands:
        raise Refusal(f"Import {one.number} is not undone, so there is nothing to restore.")
    these = [other for other in every if other == one or other.undone_with == one.number]
    _check_what_they_replace_stands(these, every)
    import_log.restore(db, context.ladder, these, context.asker, context.now)
    for restored in these:
        _check_counts_nothing_twice(db, context, restored)
    if clash := removed_and_entered_again(db, context.ladder):
        removing, later = clash
        raise Refusal(f"{_brought_back(removing, later)} Restore import {removing.number} first.")
    line = f"↪️ *{name(context.asker)} restored {_named(these)}*: {size(one)}."
    reply = one_line(line, Button("Undo", f"undo import {one.number}"))
    return Done(Post(reply))


def rename(db: Database, context: Context, words: str) -> Reply:
    number, title = take_new_name(words)
    one = _meant(imports.every(db, context.ladder), [], number, context, "Say which import.")
    title = text.shortened(title, _LONGEST_NAME)
    imports.rename(db, one, title)
    return say(f"Import {one.number} is now called {escape(title)}.")


def _meant(
    every: Sequence[Import], latest: Sequence[Import], words: str, context: Context, none: str
) -> Import:
    """The import with this number, or else the latest that the command can take."""
    typed = undecorated(words).strip(" .!")
    if not typed and not latest:
        raise Refusal(none, instead="imports")
    if not typed:
        return latest[0]
    number = re.fullmatch(r"#? ?(\d{1,9})", typed)
    if not number or not 1 <= int(number[1]) <= len(every):
        raise Refusal(f"There is no import “{typed}”.", instead="imports")
    one = every[int(number[1]) - 1]
    check_button_is_current(context, one.made_at, f"import {one.number}")
    return one


def _named(these: Sequence[Import]) -> str:
    numbers = text.listing([str(one.number) for one in these])
    return f"imports {numbers}" if len(these) > 1 else f"import {numbers}"


def _brought_back(removing: Import, later: Import) -> str:
    return (
        f"Import {later.number} brought back matches that import {removing.number} had removed, "
        "and they would then count twice."
    )


def _check_what_they_replace_stands(these: Sequence[Import], every: Sequence[Import]) -> None:
    for one in these:
        for earlier in (every[number - 1] for number in one.replaces):
            if not earlier.stands and earlier not in these:
                raise Refusal(
                    f"Import {one.number} mends import {earlier.number}, which is undone.",
                    instead=f"restore import {earlier.number}",
                )


def _check_counts_nothing_twice(db: Database, context: Context, one: Import) -> None:
    other = imports.replacing_the_same(db, one) or overlapping(db, context.ladder, one)
    if other:
        raise Refusal(
            f"Import {other} has matches of import {one.number}, which would then count twice. "
            "Undo that one first.",
            instead=f"undo import {other}",
        )
    if clash := imports.with_a_linked_guest(db, one):
        number, guest = clash
        raise Refusal(
            f"In match #{number}, {guest} played beside or against the one whom they are now "
            "linked to. Unlink them first."
        )
