"""Linking guests to accounts or to each other, and taking that back."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from sqlite_utils import Database

from bot.admin.preferences import typed_for
from bot.base.context import Context
from bot.base.members import Member, NameIndex
from bot.base.mrkdwn import typed_player
from bot.base.refusal import Refusal
from bot.base.reply import (
    Button,
    Checklist,
    Done,
    LineWithButton,
    Note,
    Post,
    Reply,
    Response,
    one_line,
    say,
)
from bot.cups import store as cups
from bot.importing.twins import messages as twins
from bot.importing.twins.steps import restore_parted
from bot.matches import news
from bot.matches.parsing import split_lines
from bot.parsing.languages import means
from bot.parsing.lexicon import Kind, Token
from bot.parsing.players import read_player, read_players
from bot.parsing.tokens import tokenize
from bot.play import steps as game_steps
from bot.replies import text
from bot.replies.blockkit import OPTION_VALUE_LIMIT
from bot.replies.text import name
from rating.entry import Change
from rating.match import Player
from rating.service import links
from rating.standings import Record
from rating.store import forgetting, people, player_history, ratings
from rating.store.links import taken_back

MOST_OFFERS = 40
_MOST_GUESSES = 10
_OTHER_GUESTS_NAMED = 100
_MOST_RETIRED_AT_ONCE = 30  # a button has room for no more


class LinkOffer(NamedTuple):
    guest: Record
    account: Player
    argument: str  # what follows `link` in the command


class Offers(NamedTuple):
    guests: list[Record]  # every guest, busiest first
    sure: list[LinkOffer]
    guesses: list[LinkOffer]

    @property
    def is_full(self) -> bool:
        return len(self.sure) == MOST_OFFERS or len(self.guesses) == _MOST_GUESSES


def offer(db: Database, context: Context, _: str) -> Reply:
    return _listed(_offers(db, context), context).plus(*twins.offer(db, context))


def choose(db: Database, context: Context, _: str) -> Reply:
    offers = _offers(db, context)
    labels = {
        argument: f"{text.shortened(guest.player.name, 28)} → {text.shortened(account.name, 28)}, "
        f"{text.matches(guest.matches)}"
        for guest, account, argument in offers.sure
    }
    form = Checklist("Link guests", "link", labels) if labels else None
    return replace(_listed(offers, context), form=form)


def _offers(db: Database, context: Context) -> Offers:
    former = forgetting.former_players(db)
    every = [record for record in ratings.records(db, context.ladder) if record.player.is_guest]
    every = [record for record in every if record.player not in former]
    every.sort(key=lambda record: -record.matches)
    if not context.directory.complete:
        return Offers(every, [], [])
    refused = taken_back(db, context.ladder)
    surely = _sure_accounts([record.player for record in every], context)
    sure: list[LinkOffer] = []
    guesses: list[LinkOffer] = []
    for record in every:
        guest = record.player
        offered, most = (sure, MOST_OFFERS) if guest in surely else (guesses, _MOST_GUESSES)
        if len(offered) == most:
            continue
        account = surely.get(guest) or _guess(guest, context)
        if not account or (guest, account) in refused or _have_met(db, context, guest, account):
            continue
        argument = _as_typed([(guest, account)])
        if len(argument) < OPTION_VALUE_LIMIT:
            offered.append(LinkOffer(record, account, argument))
    return Offers(every, sure, guesses)


def _sure_accounts(guests: Sequence[Player], context: Context) -> dict[Player, Player]:
    """The account of each guest whose name fits it and nobody else, past or present."""
    directory = context.directory
    guest_names = NameIndex(Member(guest.key, guest.name) for guest in guests)
    found = {}
    for guest in guests:
        accounts = directory.names.fitting(guest.name)
        fits_one = len(accounts) == 1 and directory.names.fitting_word_for_word(guest.name)
        fits_another_guest = len(guest_names.fitting(guest.name)) > 1
        if fits_one and not fits_another_guest and not directory.former_names.fitting(guest.name):
            found[guest] = accounts.pop().player
    claims = Counter(found.values())
    return {guest: account for guest, account in found.items() if claims[account] == 1}


def _guess(guest: Player, context: Context) -> Player | None:
    """The nearest account, unless the name fits only a colleague who has left."""
    directory = context.directory
    if directory.former_names.fitting(guest.name) and not directory.names.fitting(guest.name):
        return None
    candidates = directory.names.near(guest.name)
    near = candidates.pop() if len(candidates) == 1 else None
    return near.player if near else None


def _have_met(db: Database, context: Context, guest: Player, account: Player) -> bool:
    guest_id = people.row_id(db, context.ladder, guest)
    account_id = people.row_id(db, context.ladder, account)
    if guest_id is None or account_id is None:
        return False
    return bool(player_history.appearances(db, context.ladder, guest_id, account_id).numbers)


def link(db: Database, context: Context, text: str) -> Response:
    """Link guests, given as one pair a line or with semicolons between pairs."""
    as_written = replace(context, known_guest=lambda _: None)
    pairs = []
    for line in split_lines(tokenize(text, context)):
        named = [read_player(token, as_written) for token in line if not _joins(token)]
        if len(named) != 2 or not any(player.is_guest for player in named):
            raise Refusal(
                "I need a guest, and an account or a guest.", instead="link guest:Name @a"
            )
        guest, target = sorted(named, key=lambda player: not player.is_guest)
        pairs.append((guest, target))
    guest, target = pairs[0]
    if guest == target and len(pairs) == 1:
        was = links.respell(db, context.ladder, target)
        renamed = f"🔗 *{name(context.asker)} renamed the guest {name(was)} to {name(target)}.*"
        return Done(Post(one_line(renamed, Button("Undo", f"link {_as_typed([(target, was)])}"))))
    change = links.link(db, context.ladder, pairs, context.asker, context.now)
    _check_nobody_is_in_twice(db, context, {*change.links.values()})
    undo = "unlink " + " ".join(map(typed_player, change.links))
    return Done(Post(_announcement(context, change, undo).plus(*twins.offer(db, context))))


def unlink(db: Database, context: Context, typed: str) -> Response:
    named = read_players(typed, replace(context, known_guest=lambda _: None))
    if not named or not all(player.is_guest for player in named):
        raise Refusal("Name the guest who was linked.", instead="unlink guest:Name")
    change = links.unlink(db, context.ladder, named, context.asker, context.now)
    announcement = _announcement(context, change, f"link {_as_typed([*change.links.items()])}")
    if restored := restore_parted(db, context.ladder, change, context.asker, context.now):
        back = text.count(len(restored.entries), "imported match counts", "imported matches count")
        line = f"{back} again, as no longer the same as what was reported here."
        announcement = announcement.plus(line, news.crowns(restored))
    return Done(Post(announcement))


def _check_nobody_is_in_twice(db: Database, context: Context, players: set[Player]) -> None:
    every_cup = cups.in_state(db, context.ladder, "open", "running", "finished")
    groups = [("cup", cup.players) for cup in every_cup]
    groups += [("game", game.players) for game in game_steps.seating(db, context, players)]
    for kind, group in groups:
        if twice := [player.name for player in players if group.count(player) > 1]:
            raise Refusal(f"Both are in one {kind}, which would then have {twice[0]} twice.")


def _joins(token: Token) -> bool:
    return token.kind in (Kind.AND, Kind.WITH, Kind.VERSUS, Kind.DASH) or (
        token.kind is Kind.WORD and means("to", token.text)
    )


def _as_typed(pairs: Sequence[tuple[Player, Player]]) -> str:
    return "; ".join(" ".join(map(typed_player, pair)) for pair in pairs)


def _listed(offers: Offers, context: Context) -> Reply:
    if not offers.guests:
        return say("There are no guests on this ladder.")
    offered = {offer.guest.player for offer in (*offers.sure, *offers.guesses)}
    others = [name(guest.player) for guest in offers.guests if guest.player not in offered]
    label = "Still to come" if offers.is_full else "No account to suggest"
    buttons = (
        Button("Link all", "link " + "; ".join(o.argument for o in offers.sure), "primary"),
        Button("Choose which", "link choose"),
    )
    return say(
        f"*{text.count(len(offers.guests), 'guest')}*",
        text.lines(map(_row, offers.sure)),
        buttons if offers.sure else None,
        "*Not sure.* Link these only if they are the same person:" if offers.guesses else "",
        *map(_row_with_button, offers.guesses),
        f"{label}: {text.listing(others, _OTHER_GUESTS_NAMED)}" if others else "",
        _offer_to_retire(offers, offered, context),
        Note(f"For anyone else: {text.code(context, 'link guest:Name @a')}. Links can be undone."),
    )


def _offer_to_retire(
    offers: Offers, offered: set[Player], context: Context
) -> LineWithButton | None:
    """Offer to retire the guests with no account, once every account has been considered."""
    if offers.is_full or not context.directory.complete:
        return None
    on_board = [record.player for record in offers.guests if record.active]
    names = context.directory.names
    without = [
        guest for guest in on_board if guest not in offered and not names.fitting(guest.name)
    ]
    if not without:
        return None
    batch = without[:_MOST_RETIRED_AT_ONCE]
    whom = text.listing([name(guest) for guest in batch], _MOST_RETIRED_AT_ONCE)
    line = f"No longer playing? Take {whom} off the board. Their matches stay."
    if len(without) > len(batch):
        line += f" {text.code(context, 'link')} then offers the rest."
    return LineWithButton(line, Button("Retire", typed_for("retire", batch)))


def _row(offer: LinkOffer) -> str:
    guest = offer.guest
    return f"{name(guest.player)} → *{name(offer.account)}* · {text.matches(guest.matches)}"


def _row_with_button(offer: LinkOffer) -> LineWithButton:
    return LineWithButton(_row(offer), Button("Link", f"link {offer.argument}"))


def _announcement(context: Context, change: Change, undo: str) -> Reply:
    (guest, target), *others = change.links.items()
    preposition = "to" if change.action == "link" else "from"
    one = f"the guest {name(guest)} {preposition} {name(target)}"
    whom = f"{len(change.links)} guests" if others else one
    moved = text.matches(sum(not entry.undone for entry in change.entries))
    line = f"🔗 *{name(context.asker)} {change.action}ed {whom}*, with {moved}."
    return one_line(line, Button("Undo", undo)).plus(news.crowns(change))
