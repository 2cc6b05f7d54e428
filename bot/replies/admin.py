"""Replies about ladders, guests, muting and exports."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from bot.context import Context
from bot.replies import text
from bot.replies.model import Button, File, Note, Reply, Row, say
from bot.replies.text import name
from rating.ladder import Ladder
from rating.match import Player
from rating.standings import Record

LINKS_OFFERED = 40
_OTHER_GUESTS_NAMED = 100


def ladders(every: Iterable[Ladder], context: Context) -> Reply:
    rows = [
        text.dotted(
            f"*{text.escape(ladder.name)}*",
            f"<#{ladder.channel}>" if ladder.channel else "no channel yet",
            text.escape(ladder.zone.key),
        )
        for ladder in every
    ]
    note = (
        "A command means the ladder whose channel it is typed in; anywhere else, the first. "
        f"An admin starts one with {text.code(context, 'ladder new NAME')} in its channel."
    )
    return say(text.lines(rows), Note(note))


def on_ladder(reply: Reply, ladder: Ladder) -> Reply:
    """Where there are several ladders, a reply names its own."""
    label = text.escape(ladder.name)
    return replace(
        reply, summary=f"{reply.summary} ({label})", parts=[Note(f"🪜 {label}"), *reply.parts]
    )


def new_ladder(ladder: Ladder, by: Player) -> Reply:
    return say(
        f"🪜 *{name(by)} started the ladder {text.escape(ladder.name)}*, with its own ratings, "
        f"rules and king, on {text.escape(ladder.zone.key)} time."
    )


class LinkOffer(NamedTuple):
    guest: Record
    account: Player
    command: str


def guests(every: Sequence[Record], offers: Sequence[LinkOffer], context: Context) -> Reply:
    """Those with a likely account get a button. The others are only named."""
    if not every:
        return say("There are no guests on this ladder.")
    rows = [
        Row(
            text.dotted(
                name(guest.player), text.matches(guest.matches), f"is this *{name(account)}*?"
            ),
            Button("Link", command),
        )
        for guest, account, command in offers
    ]
    offered = {offer.guest.player for offer in offers}
    others = [name(guest.player) for guest in every if guest.player not in offered]
    label = "Still to come" if len(offers) == LINKS_OFFERED else "No likely account"
    return say(
        f"*{text.count(len(every), 'guest')}*",
        *rows,
        f"{label}: {text.listing(others, _OTHER_GUESTS_NAMED)}" if others else "",
        Note(
            f"A link is for good. For another account: {text.code(context, 'link guest:Name @a')}"
        ),
    )


def muted(is_muted: bool, context: Context) -> Reply:
    if is_muted:
        return say(
            f"🔕 The weekly post won't mention you. {text.code(context, 'unmute')} reverses this."
        )
    return say("🔔 The weekly post will mention you when your idle penalty is near.")


def export(matches: int, file: File) -> Reply:
    summary = f"{text.matches(matches)}, as a CSV file."
    return Reply(summary, [summary], file=file)
