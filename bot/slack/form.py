"""The report form and the checklist. Submitted, each becomes a typed command."""

import json
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from bot.base.context import Context
from bot.base.members import Directory, Member
from bot.base.mrkdwn import typed_guest
from bot.base.reply import Checklist, Form, Reply
from bot.base.settings import Settings
from bot.matches.parsing import read_report
from bot.parsing.players import read_players
from bot.replies import blockkit
from bot.replies.blockkit import Block, plain_text
from bot.replies.errors import cause
from bot.slack.origin import Origin
from rating.calendar import to_micros
from rating.errors import Refused
from rating.ladder import Ladder
from rating.match import MAX_GOALS, MAX_GUEST_NAME, Side, tidy
from rating.rulebook import Rulebook

CALLBACK_ID = "match_form"
_FIELD = "value"


@dataclass(frozen=True)
class Memo:
    """What a submission needs and Slack does not send: it rides in `private_metadata`."""

    ladder_id: int
    zone: str
    channel: str | None
    from_home: bool
    editing: int | None = None
    old_date: str | None = None
    thread: str | None = None
    command: str = ""  # a checklist's, or what follows a report
    opened_at: int | None = None

    @classmethod
    def of(cls, origin: Origin, context: Context, **more: Any) -> "Memo":
        ladder, from_home = context.ladder, origin.via == "home"
        return cls(
            ladder.id,
            ladder.zone.key,
            origin.channel,
            from_home,
            thread=origin.thread,
            opened_at=to_micros(context.now),
            **more,
        )


@dataclass(frozen=True)
class Submission:
    memo: Memo
    command: str
    errors: dict[str, str]  # by field


CHECKLIST_ID = "checklist"
_TICKS_IN_A_BLOCK = 10


def view(form: Form, reply: Reply, origin: Origin, context: Context) -> Block:
    ladder, entry = context.ladder, form.editing
    old, number = (entry.match, entry.number) if entry else (None, None)
    old_date = old.played_at.astimezone(ladder.zone).date().isoformat() if old else None
    memo = Memo.of(origin, context, editing=number, command=form.suffix, old_date=old_date)
    date_picker = {"type": "datepicker", "placeholder": plain_text("Just now")}
    if old_date:
        date_picker["initial_date"] = old_date
    notes = [
        block for block in blockkit.blocks(reply, blockkit.Stamp()) if block["type"] == "context"
    ]
    return {
        "type": "modal",
        "callback_id": CALLBACK_ID,
        "title": plain_text(f"Edit match #{number}" if old else "Report a match", 24),
        "submit": plain_text("Save" if old else "Record"),
        "close": plain_text("Cancel"),
        "private_metadata": json.dumps(asdict(memo)),
        "blocks": [
            *notes,
            *_side_fields("a", form.side_a, old.goals_a if old else None),
            *_side_fields("b", form.side_b, old.goals_b if old else None),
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
    number: Block = {
        "type": "number_input",
        "is_decimal_allowed": False,
        "min_value": "0",
        "max_value": str(MAX_GOALS),
    }
    if goals is not None:
        number["initial_value"] = str(goals)
    # A people picker can't hold a guest, so a match's guests are ticked below it.
    guests = [{"text": plain_text(p.name, 75), "value": p.name} for p in side if p.is_guest]
    ticks = {"type": "checkboxes", "options": guests, "initial_options": guests}
    name = {
        "type": "plain_text_input",
        "max_length": MAX_GUEST_NAME,
        "placeholder": plain_text("Someone without an account"),
    }
    title = f"Side {letter.upper()}"
    return [
        input_block(f"side_{letter}", title, picker, optional=True),
        *(
            [input_block(f"guests_{letter}", f"{title}'s guests", ticks, optional=True)]
            if guests
            else []
        ),
        input_block(
            f"guest_{letter}", f"Add a guest to side {letter.upper()}", name, optional=True
        ),
        input_block(f"goals_{letter}", f"{title}'s goals", number),
    ]


def input_block(block_id: str, label: str, element: Block, *, optional: bool = False) -> Block:
    return {
        "type": "input",
        "block_id": block_id,
        "label": plain_text(label),
        "optional": optional,
        "element": element | {"action_id": _FIELD},
    }


def read(
    submitted: Mapping[str, Any], settings: Settings, directory: Directory, now: datetime
) -> Submission:
    """Runs before the ack, so it checks only what needs neither the database nor Slack."""
    memo = Memo(**json.loads(submitted["private_metadata"]))
    values = submitted["state"]["values"]

    def field(block_id: str, key: str) -> Any:
        return values.get(block_id, {}).get(_FIELD, {}).get(key)

    picked = {letter: field(f"side_{letter}", "selected_users") or [] for letter in "ab"}
    known = Directory(
        directory.member(id_) or Member(id_, id_) for id_ in picked["a"] + picked["b"]
    )
    ladder = Ladder(memo.ladder_id, "", ZoneInfo(memo.zone), None, None)
    context = Context(settings, ladder, Rulebook([]), now, directory=known)

    errors, sides, goals = {}, [], []
    for letter in "ab":
        names = [option["value"] for option in field(f"guests_{letter}", "selected_options") or []]
        names += filter(None, [tidy(field(f"guest_{letter}", "value") or "")])
        guests = map(typed_guest, names)
        sides.append(" ".join([*(f"<@{id_}>" for id_ in picked[letter]), *guests]))
        goals.append(str(field(f"goals_{letter}", "value") or "").strip())
        try:
            if not read_players(sides[-1], context):
                errors[f"side_{letter}"] = "Pick one or two players."
        except Refused as refusal:
            errors[f"side_{letter}"] = cause(refusal)
        if not re.fullmatch(r"\d{1,9}", goals[-1]):
            errors[f"goals_{letter}"] = f"Goals are a whole number from 0 to {MAX_GOALS}."

    day = field("date", "selected_date")
    # Today means now, and an edit that leaves the date alone keeps the time of day too.
    implied = memo.old_date or context.today.isoformat()
    report = f"{' vs '.join(sides)} {'-'.join(goals)} {day if day and day != implied else ''}"
    if not errors:
        try:
            read_report(report, context, now)
        except Refused as refusal:
            errors[refusal.part or "side_a"] = cause(refusal)
    return Submission(
        memo,
        f"{f'edit {memo.editing}' if memo.editing else 'match'} {report} {memo.command}",
        errors,
    )


def checklist_view(checklist: Checklist, origin: Origin, context: Context) -> Block:
    options = [
        {"text": plain_text(label, 75), "value": argument}
        for argument, label in checklist.arguments.items()
    ]
    blocks = []
    for start in range(0, len(options), _TICKS_IN_A_BLOCK):
        group = options[start : start + _TICKS_IN_A_BLOCK]
        ticks = {"type": "checkboxes", "options": group, "initial_options": group}
        label = "More" if start else "Untick any that are wrong"
        blocks.append(input_block(f"ticks_{start}", label, ticks, optional=True))
    return {
        "type": "modal",
        "callback_id": CHECKLIST_ID,
        "title": plain_text(checklist.title, 24),
        "submit": plain_text(checklist.command.title()),
        "private_metadata": json.dumps(asdict(Memo.of(origin, context, command=checklist.command))),
        "blocks": blocks,
    }


def read_checklist(submitted: Mapping[str, Any]) -> Submission:
    memo = Memo(**json.loads(submitted["private_metadata"]))
    ticked = [
        option["value"]
        for block in submitted["state"]["values"].values()
        for field in block.values()
        for option in field.get("selected_options") or ()
    ]
    errors = {} if ticked else {"ticks_0": "Tick at least one."}
    return Submission(memo, f"{memo.command} {'; '.join(ticked)}", errors)
