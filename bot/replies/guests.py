"""Guests, and linking them to whom they really are."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from bot.context import Context
from bot.replies import news, text
from bot.replies.model import Button, Checklist, Note, Reply, one_line, say
from bot.replies.text import name
from rating.entry import Change
from rating.match import Player
from rating.standings import Record

MOST_OFFERS = 40
_OTHER_GUESTS_NAMED = 100


class Offer(NamedTuple):
    guest: Record
    account: Player
    argument: str  # for `link`


def offers(every: Sequence[Record], offered: Sequence[Offer], context: Context) -> Reply:
    if not every:
        return say("There are no guests on this ladder.")
    rows = [
        f"{name(guest.player)} → *{name(account)}* · {text.matches(guest.matches)}"
        for guest, account, _ in offered
    ]
    others = [name(g.player) for g in every if not any(g == offer.guest for offer in offered)]
    label = "Still to come" if len(offered) == MOST_OFFERS else "No one account fits"
    moving = text.matches(sum(offer.guest.matches for offer in offered))
    buttons = (
        Button(f"Link all ({moving})", "link " + "; ".join(o.argument for o in offered), "primary"),
        Button("Choose which", "link choose"),
    )
    return say(
        f"*{text.count(len(every), 'guest')}*",
        text.lines(rows),
        buttons if offered else None,
        f"{label}: {text.listing(others, _OTHER_GUESTS_NAMED)}" if others else "",
        Note(f"For anyone else: {text.code(context, 'link guest:Name @a')}. Links can be undone."),
    )


def checklist(offered: Sequence[Offer], otherwise: Reply) -> Reply:
    labels = {
        argument: f"{text.shortened(guest.player.name, 28)} → {text.shortened(account.name, 28)}, "
        f"{text.matches(guest.matches)}"
        for guest, account, argument in offered
    }
    return replace(otherwise, form=Checklist("Link guests", "link", labels) if offered else None)


def linked_or_unlinked(
    action: Literal["link", "unlink"],
    pairs: Sequence[tuple[Player, Player]],
    change: Change,
    undo: str,
    context: Context,
) -> Reply:
    guest, target = map(name, pairs[0])
    preposition = "to" if action == "link" else "from"
    whom = f"{len(pairs)} guests" if pairs[1:] else f"the guest {guest} {preposition} {target}"
    moved = text.matches(sum(not entry.undone for entry in change.entries))
    line = f"🔗 *{name(context.asker)} {action}ed {whom}*, with {moved}."
    return one_line(line, Button("Undo", undo)).plus(news.crowns(change))


def respelt(was: Player, guest: Player, undo: str, context: Context) -> Reply:
    line = f"🔗 *{name(context.asker)} renamed the guest {name(was)} to {name(guest)}.*"
    return one_line(line, Button("Undo", undo))
