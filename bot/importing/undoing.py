"""Listing imports, and taking a whole one back or bringing it back."""

import re
from collections.abc import Sequence
from itertools import combinations

from sqlite_utils import Database

from bot.admin import ratings
from bot.base.command import check_button_is_current
from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.base.reply import Button, Done, LineWithButton, Note, Part, Post, Reply, one_line, say
from bot.importing import steps, store
from bot.importing.model import Import
from bot.parsing.arguments import take_new_name, undecorated
from bot.replies import text
from bot.replies.text import escape, name
from rating.store import set_ratings

_LISTED = 15
_LONGEST_NAME = 100


def listing(db: Database, context: Context, _: str) -> Reply:
    every = store.every(db, context.ladder)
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
    every = store.every(db, context.ladder)
    standing = [one for one in every if one.stands]
    if not words and (table := max(set_ratings.imported(db, context.ladder), default=0)):
        table_at = set_ratings.batch(db, context.ladder, table)[0].made_at
        if all(one.made_at < table_at for one in standing):
            return ratings.set_undone(db, context, str(table), undone=True)
    one = _chosen_import(every, standing[-1:], words, context, "No import stands.")
    if not one.stands:
        raise Refusal(f"Import {one.number} is already undone.")
    these = steps.with_dependants(one, every)
    steps.set_undone_with(db, context.ladder, these, one.number, context.asker, context.now)
    _check_nothing_counts_twice(db, context, these)
    line = f"↩️ *{name(context.asker)} undid {_named(these)}*: {text.matches(one.added)}."
    if one.replaced:
        line += " What it replaced is back."
    reply = one_line(line, Button("Restore", f"restore import {one.number}"))
    return Done(Post(reply))


def restore(db: Database, context: Context, words: str) -> Done:
    every = store.every(db, context.ladder)
    undone = [one for one in every if one.undone_with == one.number]
    one = _chosen_import(every, undone[-1:], words, context, "No import is undone.")
    if one.stands:
        raise Refusal(f"Import {one.number} is not undone, so there is nothing to restore.")
    these = [other for other in every if other == one or other.undone_with == one.number]
    _check_what_they_replace_stands(these, every)
    for restored in these:
        if number := store.corrected_since(db, restored):
            raise Refusal(
                f"Import {restored.number} would remove match #{number}, which has been corrected "
                "since. Import its file again instead: that keeps the correction."
            )
    steps.set_undone_with(db, context.ladder, these, None, context.asker, context.now)
    _check_nothing_counts_twice(db, context, these)
    for restored in these:
        _check_nobody_meets_themselves(db, restored)
    line = f"↪️ *{name(context.asker)} restored {_named(these)}*: {size(one)}."
    reply = one_line(line, Button("Undo", f"undo import {one.number}"))
    return Done(Post(reply))


def rename(db: Database, context: Context, words: str) -> Reply:
    number, title = take_new_name(words)
    one = _chosen_import(store.every(db, context.ladder), [], number, context, "Say which import.")
    title = text.shortened(title, _LONGEST_NAME)
    store.rename(db, one, title)
    return say(f"Import {one.number} is now called {escape(title)}.")


def _chosen_import(
    every: Sequence[Import], latest: Sequence[Import], words: str, context: Context, if_none: str
) -> Import:
    """The import whose number was typed, or else the latest that the command can take."""
    typed = undecorated(words).strip(" .!")
    if not typed and not latest:
        raise Refusal(if_none, instead="imports")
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


def _check_what_they_replace_stands(these: Sequence[Import], every: Sequence[Import]) -> None:
    for one in these:
        for earlier in (every[number - 1] for number in one.replaces):
            if not earlier.stands and earlier not in these:
                raise Refusal(
                    f"Import {one.number} mends import {earlier.number}, which is undone.",
                    instead=f"restore import {earlier.number}",
                )


def _check_nothing_counts_twice(db: Database, context: Context, moved: Sequence[Import]) -> None:
    ids = {one.id for one in moved}
    for earlier, later in combinations(store.every(db, context.ladder), 2):
        if not (ids & {earlier.id, later.id} and later.stands and later.overlooks(earlier)):
            continue
        are_undated = earlier.is_undated and later.is_undated
        if are_undated or store.days(db, earlier) & store.days(db, later):
            other = earlier if later.id in ids else later
            verb = "undo" if other.stands else "restore"
            raise Refusal(
                f"Imports {earlier.number} and {later.number} overlap, and a match in both "
                f"would then count twice. {verb.title()} import {other.number} first.",
                instead=f"{verb} import {other.number}",
            )


def _check_nobody_meets_themselves(db: Database, one: Import) -> None:
    if clash := store.with_a_linked_guest(db, one):
        number, guest = clash
        raise Refusal(
            f"In match #{number}, {guest} played beside or against the one whom they are now "
            "linked to. Unlink them first."
        )
