"""Help, and the replies about ladders, guests, muting and exports."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from bot.replies import text
from bot.replies.model import Button, File, Note, Reply, Row, say
from bot.replies.text import Voice, name
from rating.match import Player
from rating.store.ladders import Ladder
from rating.store.ratings import Record

LINKS_OFFERED = 40
_OTHER_GUESTS_NAMED = 100

_REPORTS = {
    "@a vs @b 10-7": "the score reads left to right",
    "@a @b vs @c @d 10-0": "2v2, or 1v2",
    "beat @b 10-7": "you; also “lost to”, “with”",
    "@a vs @b 10-7 8-10": "several games",
    "@a vs guest:Sam 10-7 yesterday": "a guest, and a date",
}


def how_to_report(voice: Voice) -> Reply:
    rows = [f"{voice.code(f'match {typed}')} – {meaning}" for typed, meaning in _REPORTS.items()]
    summary = f"Report a match with {voice.code('match @a vs @b 10-7')}"
    return Reply(summary, [text.lines(["*Report a match*", *rows])])


def manual(groups: dict[str, list[tuple[str, str]]], voice: Voice) -> Reply:
    """`groups` holds each command's example and purpose, under a title."""
    sections = [
        text.lines([f"*{title}*", *(f"{voice.code(typed)} – {purpose}" for typed, purpose in rows)])
        for title, rows in groups.items()
    ]
    note = f"{voice.code('match')} alone opens a form. You can also mention me, or write to me."
    return how_to_report(voice).plus(*sections, Note(note))


def unknown_command(word: str, nearest: str | None, voice: Voice) -> Reply:
    guess = f" Did you mean {voice.code(nearest)}?" if nearest else ""
    return say(
        f"I don't know “{text.escape(text.shortened(word, 60))}”.{guess}",
        Note(f"{voice.code('help')} lists everything I can do."),
    )


def ladders(every: Iterable[Ladder], voice: Voice) -> Reply:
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
        f"An admin starts one with {voice.code('ladder new NAME')} in its channel."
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


def guests(every: Sequence[Record], offers: Sequence[LinkOffer], voice: Voice) -> Reply:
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
        Note(f"A link is for good. For another account: {voice.code('link guest:Name @a')}"),
    )


def muted(is_muted: bool, voice: Voice) -> Reply:
    if is_muted:
        return say(f"🔕 The weekly post won't mention you. {voice.code('unmute')} reverses this.")
    return say("🔔 The weekly post will mention you when your idle penalty is near.")


def export(matches: int, file: File) -> Reply:
    summary = f"{text.matches(matches)}, as a CSV file."
    return Reply(summary, [summary], file=file)
