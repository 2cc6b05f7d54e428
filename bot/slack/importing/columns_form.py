"""The form in which an admin says what a sheet's columns hold. Submitted, it is a new preview."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from bot.base.context import Context
from bot.base.reply import ColumnsForm, Outline
from bot.importing import uploads
from bot.importing.uploads import Choice
from bot.replies.blockkit import Block, plain_text
from bot.slack.forms.report import FormMetadata, Submission, input_block, number_input
from bot.slack.origin import Origin
from rating.calendar import FIRST_YEAR
from rating.match import MAX_GOALS

CALLBACK_ID = "columns_form"

_ORDERS = {"dmy": "Day first: 3 April", "mdy": "Month first: March 4", "ymd": "Year first"}
_ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "koi8-r": "Cyrillic (KOI8-R)",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1257": "Baltic",
    "mac-roman": "Old Mac",
    "cp850": "DOS",
    "cp932": "Japanese",
    "gb18030": "Simplified Chinese",
    "big5": "Traditional Chinese",
    "cp949": "Korean",
}
_SCORE_A = "Side A's goals, or a score such as 10-7 (a column for each game)"
_MOST_GAMES = 10
_COLUMN_HINTS = "side_a", "side_b", "score_a", "score_b", "date"


def view(form: ColumnsForm, origin: Origin, context: Context) -> Block:
    outline = form.outline
    blocks = []
    if len(outline.sheets) > 1:
        sheets = {name: name for name in outline.sheets}
        label = "Sheet (after a change, preview it to get its columns)"
        blocks.append(_menu("sheet", label, sheets, [outline.sheet]))
    if outline.columns:
        blocks += _column_fields(outline, form.hints)
    if not outline.sheets:
        label = "Encoding, if letters come out wrong"
        blocks.append(_menu("encoding", label, _ENCODINGS, [form.hints.get("encoding", "")]))
    shown = {"sheet": outline.sheet or None, "encoding": form.hints.get("encoding")}
    metadata = FormMetadata.of(origin, context, Choice(form.file, shown).as_text)
    return {
        "type": "modal",
        "callback_id": CALLBACK_ID,
        "title": plain_text("Columns"),
        "submit": plain_text("Preview"),
        "close": plain_text("Cancel"),
        "private_metadata": metadata.as_text,
        "blocks": blocks,
    }


def _column_fields(outline: Outline, hints: Mapping[str, Any]) -> list[Block]:
    columns = outline.columns
    # What was chosen stays chosen, even if the sheet could not be read that way.
    picked = {
        hint: hints[hint].split(",") if hint in hints else getattr(outline, hint)
        for hint in _COLUMN_HINTS
    }

    def fixed(hint: str) -> str | None:
        is_fixed = hint in hints and hints[hint] not in columns and hints[hint][0].isdecimal()
        return str(hints[hint]) if is_fixed and "," not in hints[hint] else None

    day: Block = {"type": "datepicker"}
    if fixed_date := fixed("date"):
        day["initial_date"] = fixed_date
    return [
        _menu("side_a", "Side A's players", columns, picked["side_a"], most=2),
        _menu("side_b", "Side B's players", columns, picked["side_b"], most=2),
        _menu("score_a", _SCORE_A, columns, picked["score_a"], most=_MOST_GAMES),
        _menu("score_b", "Side B's goals", columns, picked["score_b"], most=_MOST_GAMES),
        _menu("date", "Date", columns, picked["date"][:1]),
        _menu("time", "Time, if it has its own column", columns, picked["date"][1:]),
        _number("fixed_a", "Or fixed goals for side A, or the winner", fixed("score_a")),
        _number("fixed_b", "Or fixed goals for side B, or the loser", fixed("score_b")),
        input_block("fixed_date", "Or one date for every match", day, optional=True),
        _menu("dates", "How to read 03/04", _ORDERS, [hints.get("dates", "")]),
        _number("year", "The oldest year, if dates have none", hints.get("year"), FIRST_YEAR, 9999),
    ]


def _menu(
    name: str, label: str, labels: Mapping[str, str], picked: Sequence[str], most: int = 1
) -> Block:
    options = {
        value: {"text": plain_text(text, 75), "value": value} for value, text in labels.items()
    }
    initial = [options[value] for value in picked if value in options]
    menu: Block = {"type": "static_select", "options": list(options.values())}
    if most > 1:
        menu |= {"type": "multi_static_select", "max_selected_items": most}
    if initial:
        menu |= {"initial_options": initial} if most > 1 else {"initial_option": initial[0]}
    return input_block(name, label, menu, optional=True)


def _number(name: str, label: str, value: object, least: int = 0, most: int = MAX_GOALS) -> Block:
    number = number_input(value, least, most)
    return input_block(name, label, number, optional=True)


def read(submitted: Mapping[str, Any]) -> Submission:
    metadata = FormMetadata.read(submitted)
    shown = Choice.read(metadata.command)
    entered = {
        name: values
        for name, block in submitted["state"]["values"].items()
        for field in block.values()
        if (values := _values(field))
    }

    def joined(*names: str) -> str:
        return ",".join(value for name in names for value in entered.get(name, ()))

    hints: dict[str, Any] = {
        "side_a": joined("side_a"),
        "side_b": joined("side_b"),
        "score_a": joined("fixed_a") or joined("score_a"),
        "score_b": joined("fixed_b") or joined("score_b"),
        "date": joined("fixed_date") or joined("date", "time"),
        "dates": joined("dates"),
        "year": int(joined("year")) if joined("year").isdecimal() else None,
        "sheet": joined("sheet"),
        "encoding": joined("encoding"),
    }
    errors = _errors(entered)
    is_another_table = any(hints[name] not in ("", was) for name, was in shown.hints.items())
    if is_another_table:  # whose headings are not those that the menus showed
        hints |= dict.fromkeys(_COLUMN_HINTS)
        errors = {}
    choice = replace(shown, hints={name: value for name, value in hints.items() if value})
    return Submission(metadata, f"{uploads.PREVIEW.name} {choice.as_text}", errors)


def _values(field: Block) -> list[str]:
    options = field.get("selected_options") or [field.get("selected_option")]
    typed = field.get("selected_date") or field.get("value")
    return [str(typed)] if typed else [option["value"] for option in options if option]


def _errors(entered: Mapping[str, list[str]]) -> dict[str, str]:
    errors = {}
    if set(entered.get("side_a", ())) & set(entered.get("side_b", ())):
        errors["side_b"] = "A column can't be on both sides."
    if "time" in entered and not entered.keys() & {"date", "fixed_date"}:
        errors["date"] = "A time needs a date."
    return errors
