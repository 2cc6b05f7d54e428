"""The report form and the checklist. Submitted, each becomes a typed command."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from datetime import date, datetime
from typing import Any
from zoneinfo import ZoneInfo

from bot.base.context import Context
from bot.base.members import Directory, Member
from bot.base.mrkdwn import typed_sides
from bot.base.refusal import Refusal
from bot.base.reply import Checklist, Form, Reply
from bot.parsing.players import as_player
from bot.replies import blockkit
from bot.replies.blockkit import Block, plain_text
from bot.replies.errors import cause
from bot.slack.origin import Origin
from rating.calendar import played_at, to_micros
from rating.errors import Refused
from rating.match import MAX_GOALS, MAX_GUEST_NAME, Match, Side, guest, tidy

CALLBACK_ID = "match_form"
CHECKLIST_ID = "checklist"
_FIELD = "value"
_TICKS_IN_A_BLOCK = 10


@dataclass(frozen=True)
class FormMetadata:
    """What a submission needs and Slack does not send: it rides in `private_metadata`."""

    ladder_id: int
    zone: str
    channel: str | None
    from_home: bool
    thread: str | None
    opened_at: int
    command: str  # that the submission runs
    old_date: str | None = None  # of the match that is edited
    game: tuple[int, int] | None = None  # the id and version of the game that is scored

    @classmethod
    def of(cls, origin: Origin, context: Context, command: str) -> "FormMetadata":
        return cls(
            ladder_id=context.ladder.id,
            zone=context.ladder.zone.key,
            channel=origin.channel,
            from_home=origin.via == "home",
            thread=origin.thread,
            opened_at=to_micros(context.now),
            command=command,
        )

    @classmethod
    def read(cls, submitted: Mapping[str, Any]) -> "FormMetadata":
        return cls(**json.loads(submitted["private_metadata"]))

    @property
    def as_text(self) -> str:
        return json.dumps(asdict(self))


@dataclass(frozen=True)
class Submission:
    metadata: FormMetadata
    command: str
    errors: dict[str, str]  # by field


def view(form: Form, reply: Reply, origin: Origin, context: Context) -> Block:
    entry = form.editing
    if entry:
        old_date = entry.match.played_at.astimezone(context.ladder.zone).date().isoformat()
        command = f"edit {entry.number}"
        title = f"Edit match #{entry.number}"
    else:
        old_date = None
        command = "match"
        title = "Report a match"
    metadata = replace(FormMetadata.of(origin, context, command), old_date=old_date, game=form.game)
    goals_a, goals_b = form.goals or (None, None)
    date_picker = {"type": "datepicker", "placeholder": plain_text("Just now")}
    if old_date:
        date_picker["initial_date"] = old_date
    return {
        "type": "modal",
        "callback_id": CALLBACK_ID,
        "title": plain_text(title, 24),
        "submit": plain_text("Save" if entry else "Record"),
        "close": plain_text("Cancel"),
        "private_metadata": metadata.as_text,
        "blocks": [
            *blockkit.notes(reply),
            *_side_fields("a", form.side_a, goals_a),
            *_side_fields("b", form.side_b, goals_b),
            input_block("date", "Played on", date_picker, optional=True),
        ],
    }


def _side_fields(letter: str, side: Side, goals: int | None) -> list[Block]:
    picker: Block = {
        "type": "multi_users_select",
        "max_selected_items": 2,
        "placeholder": plain_text("One or two players"),
    }
    if accounts := [player.key for player in side if not player.is_guest]:
        picker["initial_users"] = accounts
    number = number_input(goals, 0, MAX_GOALS)
    # A people picker can't hold a guest, so a match's guests are ticked below it.
    guests = [(player.name, player.name) for player in side if player.is_guest]
    name = {
        "type": "plain_text_input",
        "max_length": MAX_GUEST_NAME,
        "placeholder": plain_text("Someone without an account"),
    }
    title = f"Side {letter.upper()}"
    fields = [input_block(f"side_{letter}", title, picker, optional=True)]
    if guests:
        fields.append(_ticked_boxes(f"guests_{letter}", f"{title}'s guests", guests))
    add_a_guest = f"Add a guest to side {letter.upper()}"
    fields.append(input_block(f"guest_{letter}", add_a_guest, name, optional=True))
    fields.append(input_block(f"goals_{letter}", f"{title}'s goals", number))
    return fields


def _ticked_boxes(block_id: str, label: str, choices: Iterable[tuple[str, str]]) -> Block:
    """Make a field of checkboxes that start ticked. Each choice is a value and its label."""
    options = [{"text": plain_text(text, 75), "value": value} for value, text in choices]
    boxes = {"type": "checkboxes", "options": options, "initial_options": options}
    return input_block(block_id, label, boxes, optional=True)


def number_input(value: object, least: int, most: int) -> Block:
    number: Block = {
        "type": "number_input",
        "is_decimal_allowed": False,
        "min_value": str(least),
        "max_value": str(most),
    }
    if value is not None:
        number["initial_value"] = str(value)
    return number


def input_block(block_id: str, label: str, element: Block, *, optional: bool = False) -> Block:
    return {
        "type": "input",
        "block_id": block_id,
        "label": plain_text(label),
        "optional": optional,
        "element": element | {"action_id": _FIELD},
    }


def read(submitted: Mapping[str, Any], directory: Directory, now: datetime) -> Submission:
    """Read the report in a submitted form, or its errors by field.

    It runs before the ack, so it checks only what needs neither the database nor Slack.
    """
    metadata = FormMetadata.read(submitted)
    fields = {name: block[_FIELD] for name, block in submitted["state"]["values"].items()}
    errors = {}
    sides = []
    goals = []
    for letter in "ab":
        try:
            sides.append(_read_side(fields, letter, directory))
        except Refused as refusal:
            errors[f"side_{letter}"] = cause(refusal)
        try:
            goals.append(_read_goals(fields, letter))
        except Refused as refusal:
            errors[f"goals_{letter}"] = cause(refusal)
    if errors:
        return Submission(metadata, "", errors)

    zone = ZoneInfo(metadata.zone)
    day = _read_day(fields, implied=metadata.old_date or now.astimezone(zone).date().isoformat())
    try:
        moment = played_at(day, None, zone, now) if day else now
        match = Match(sides[0], sides[1], goals[0], goals[1], moment)
    except Refused as refusal:
        return Submission(metadata, "", {refusal.part or "side_a": cause(refusal)})
    report = f"{typed_sides(match.side_a, match.side_b)} {match.goals_a}-{match.goals_b}"
    return Submission(metadata, f"{metadata.command} {report} {day or ''}", {})


def _read_side(fields: Mapping[str, Block], letter: str, directory: Directory) -> Side:
    picked = fields[f"side_{letter}"].get("selected_users") or []
    members = [directory.member(id_) or Member(id_, id_) for id_ in picked]
    ticked = fields.get(f"guests_{letter}", {}).get("selected_options") or []
    guests = [guest(option["value"]) for option in ticked]
    if typed := tidy(fields[f"guest_{letter}"].get("value") or ""):
        guests.append(guest(typed))
    if not (members or guests):
        raise Refusal("Pick one or two players.")
    return *map(as_player, members), *guests


def _read_goals(fields: Mapping[str, Block], letter: str) -> int:
    typed = str(fields[f"goals_{letter}"].get("value") or "").strip()
    if not re.fullmatch(r"\d{1,9}", typed):
        raise Refusal(f"Goals are a whole number from 0 to {MAX_GOALS}.")
    return int(typed)


def _read_day(fields: Mapping[str, Block], implied: str) -> date | None:
    """Read the picked day. The implied one gives None: a report is then now, an edit unmoved."""
    picked = fields["date"].get("selected_date")
    return date.fromisoformat(picked) if picked and picked != implied else None


def checklist_view(checklist: Checklist, origin: Origin, context: Context) -> Block:
    choices = list(checklist.arguments.items())
    blocks = []
    for start in range(0, len(choices), _TICKS_IN_A_BLOCK):
        group = choices[start : start + _TICKS_IN_A_BLOCK]
        label = "More" if start else "Untick any that are wrong"
        blocks.append(_ticked_boxes(f"ticks_{start}", label, group))
    return {
        "type": "modal",
        "callback_id": CHECKLIST_ID,
        "title": plain_text(checklist.title, 24),
        "submit": plain_text(checklist.command.title()),
        "private_metadata": FormMetadata.of(origin, context, checklist.command).as_text,
        "blocks": blocks,
    }


def read_checklist(submitted: Mapping[str, Any]) -> Submission:
    metadata = FormMetadata.read(submitted)
    ticked = [
        option["value"]
        for block in submitted["state"]["values"].values()
        for field in block.values()
        for option in field.get("selected_options") or ()
    ]
    errors = {} if ticked else {"ticks_0": "Tick at least one."}
    return Submission(metadata, f"{metadata.command} {'; '.join(ticked)}", errors)
