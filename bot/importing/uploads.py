"""Importing a sheet that was sent in Slack: its preview, its Columns form, and the import.

Nothing is kept between the steps. Each button carries the file's id and the chosen columns, and
the file is fetched and read again before its step runs.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from typing import Any

from sqlite_utils import Database

from bot.base import mrkdwn
from bot.base.command import Command, check_is_admin, only_admins_can
from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.base.reply import Button, ColumnsForm, Done, Note, Part, Post, Reply, Response, say
from bot.importing import planning, preview, rating_tables, undoing
from bot.importing.planning import Answer, Plan
from bot.importing.sheets.ratings import Ratings
from bot.importing.sheets.table import BadRows
from bot.importing.summary import summary
from bot.importing.uploaded_file import HOW_TO_CHOOSE, Sheet
from bot.replies import text
from bot.replies.text import escape

_ACTION = "import a sheet"
_ANSWERS_EXPLAINED = (
    "Replace is for a mended sheet. Add the new rows keeps the missing matches too. Add all is for "
    "another sheet, whose results only happen to be the same."
)


@dataclass(frozen=True)
class Choice:
    """A file in Slack, and what has been decided about it."""

    file: str
    hints: Mapping[str, Any] = field(default_factory=dict)
    answer: Answer | None = None
    previewed: int | None = None  # the fingerprint of the plan that was shown

    @classmethod
    def read(cls, words: str) -> "Choice":
        fields = json.loads(mrkdwn.decode(words))
        return cls(fields["file"], fields["hints"], fields.get("answer"), fields.get("previewed"))

    @property
    def as_text(self) -> str:
        return mrkdwn.encode(json.dumps(asdict(self), ensure_ascii=False))


def how(db: Database, context: Context, _: str) -> Reply:
    return say(
        "*To import old matches, send me the spreadsheet:* in a direct message, or with a mention "
        "of me in the ladder's channel. You see a preview first, and an import can be undone.",
        _who_may(context),
        Note(
            "CSV or a workbook, with a date, two sides and a score in each row, or with names and "
            "ratings. "
            "Up to 10 MB and 50,000 rows. If a mention brings no preview, Slack has left its file "
            "out: use a direct message."
        ),
    )


def _without_a_sheet(db: Database, context: Context, words: str) -> Reply:
    """Explain importing when a step has no file, as it was typed or came from a non-admin."""
    check_is_admin(context, _ACTION)
    return how(db, context, words)


def _no_file(db: Database, context: Context, _: str) -> Reply:
    return say(
        "*No file reached me.* To import matches, send me the CSV or Excel file itself in a direct "
        "message. I can't read pasted cells, and Slack may leave a file out of a mention.",
        _who_may(context),
    )


def _who_may(context: Context) -> str | None:
    return None if context.member.is_admin else escape(only_admins_can(context, _ACTION))


def _one_at_a_time(db: Database, context: Context, _: str) -> Reply:
    check_is_admin(context, _ACTION)
    raise Refusal("Please send one file at a time, so that each gets its own preview.")


def _preview(sheet: Sheet, db: Database, context: Context, words: str) -> Reply:
    choice = Choice.read(words)
    if sheet.ratings:
        return _preview_ratings(db, context, sheet, sheet.ratings, choice)
    if sheet.problem:
        return _unreadable(sheet, choice)
    return _preview_matches(db, context, sheet, _plan(db, context, sheet), choice)


def _columns(sheet: Sheet, db: Database, context: Context, words: str) -> Reply:
    choice = Choice.read(words)
    if not sheet.outline:
        return _unreadable(sheet, choice)
    otherwise = say("The form did not open. Please try again.", (_columns_button(choice),))
    return replace(otherwise, form=ColumnsForm(choice.file, choice.hints, sheet.outline))


def _import(sheet: Sheet, db: Database, context: Context, words: str) -> Response:
    choice = Choice.read(words)
    if sheet.ratings:
        wanted = rating_tables.plan(db, context, sheet.ratings, HOW_TO_CHOOSE).wanted
        if wanted:
            return rating_tables.carry_out(db, context, wanted)
    if sheet.ratings or sheet.problem:
        return _preview(sheet, db, context, words)
    plan = _plan(db, context, sheet)
    imported = None
    if choice.previewed == plan.fingerprint:
        imported = planning.carry_out(db, context, plan, sheet.name, choice.answer)
    elif plan.new or plan.comparison.missing:
        again = _preview_matches(db, context, sheet, plan, choice)
        return again.plus(Note("That button was out of date, so here is the preview again."))
    if not imported:
        return say(f"Nothing was imported: the ladder already has all of {_title(sheet)}.")
    announcement = undoing.announcement(imported, context)
    is_in_the_channel = context.channel == context.ladder.channel
    needs_own_copy = context.ladder.is_connected and not is_in_the_channel
    return Done(Post(announcement), answer=announcement if needs_own_copy else None)


def _preview_ratings(
    db: Database, context: Context, sheet: Sheet, table: Ratings, choice: Choice
) -> Reply:
    wanted, description = rating_tables.plan(db, context, table, HOW_TO_CHOOSE)
    buttons = [_import_button("Set ratings", choice, table.bad)] if wanted else []
    return _preview_reply(sheet, description, table.bad, (*buttons, _columns_button(choice)))


def _preview_reply(
    sheet: Sheet, description: Sequence[str], bad: BadRows, *rest: Part | None
) -> Reply:
    return say(
        f"*Preview of {_title(sheet)}.* Nothing is imported yet.",
        escape(text.lines(description)),
        escape(preview.bad_rows(bad)) if bad else None,
        *rest,
    )


def _plan(db: Database, context: Context, sheet: Sheet) -> Plan:
    return planning.plan(db, context.ladder, sheet.found, is_undated=sheet.is_undated)


def _title(sheet: Sheet) -> str:
    return escape(text.shortened(sheet.name, 80))


def _unreadable(sheet: Sheet, choice: Choice) -> Reply:
    advice = f"{sheet.problem} {sheet.remedy} {HOW_TO_CHOOSE}." if sheet.remedy else sheet.problem
    has_a_remedy = sheet.remedy or (sheet.name and choice.hints)
    buttons = (_columns_button(choice),) if has_a_remedy else None
    return say(f"*Nothing was imported.* {escape(advice)}", buttons)


def _preview_matches(
    db: Database, context: Context, sheet: Sheet, plan: Plan, choice: Choice
) -> Reply:
    bad = [*sheet.bad, *plan.bad]
    buttons: list[Button] = []
    if not sheet.found:
        verdict = ["I found no matches that I can read. Check the columns."]
    elif bad and sheet.is_one_sided:
        verdict = [preview.ONE_SIDED]
    else:
        verdict = summary(db, context.ladder, plan)
        buttons = [
            _import_button(label, replace(choice, answer=answer, previewed=plan.fingerprint), bad)
            for label, answer in _answers(plan).items()
        ]
    return _preview_reply(
        sheet,
        sheet.description,
        bad,
        escape(text.lines(verdict)),
        Note(_ANSWERS_EXPLAINED) if buttons and plan.needs_answer else None,
        (*buttons, _columns_button(choice)),
    )


def _answers(plan: Plan) -> dict[str, Answer | None]:
    """The answers to offer for a plan, by the labels of their buttons."""
    if plan.new and not plan.needs_answer:
        return {"Import": None}
    answers: dict[str, Answer | None] = {}
    if plan.comparison.missing:
        answers["Replace"] = "replace"
    if plan.new:
        answers["Add the new rows"] = "add"
    if plan.needs_answer:
        answers["Add all"] = "add-all"
    return answers


def _import_button(label: str, choice: Choice, bad: BadRows) -> Button:
    if bad:
        label += ", skipping bad rows"
    return Button(label, f"{_IMPORT.name} {choice.as_text}", None if choice.answer else "primary")


def _columns_button(choice: Choice) -> Button:
    return Button("Columns", f"{COLUMNS.name} {Choice(choice.file, choice.hints).as_text}")


HOW = Command("import", how, {"": "how to bring in a spreadsheet"})
PREVIEW = Command("import preview", _without_a_sheet, shareable=False)
COLUMNS = Command("import columns", _without_a_sheet, shareable=False)
_IMPORT = Command("import sheet", _without_a_sheet, access="change")
SEVERAL_FILES = Command("", _one_at_a_time, shareable=False)
NO_FILE = Command("", _no_file, shareable=False)
COMMANDS = HOW, PREVIEW, COLUMNS, _IMPORT

_STEPS: dict[str, Callable[[Sheet, Database, Context, str], Response]] = {
    PREVIEW.name: _preview,
    COLUMNS.name: _columns,
    _IMPORT.name: _import,
}


def needs_a_sheet(command: Command) -> bool:
    return command.name in _STEPS


def with_sheet(command: Command, sheet: Sheet) -> Command:
    """Bind a step's command to the file that was fetched for it."""
    return replace(command, run=partial(_STEPS[command.name], sheet))
