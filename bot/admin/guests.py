"""Linking guests to accounts or to each other, and taking that back."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.mrkdwn import typed_player
from bot.base.refusal import Refusal
from bot.base.reply import Button, Checklist, Done, Note, Post, Reply, Response, one_line, say
from bot.cups import store as cups
from bot.matches import news
from bot.matches.parsing import split_lines
from bot.parsing.languages import means
from bot.parsing.players import read_player, read_players
from bot.parsing.tokens import Kind, Token, tokenize
from bot.play import steps as game_steps
from bot.replies import text
from bot.replies.blockkit import OPTION_VALUE_LIMIT
from bot.replies.text import name
from rating.entry import Change
from rating.match import Player
from rating.service import links
from rating.standings import Record
from rating.store import people, player_history, ratings

MOST_OFFERS = 40
_OTHER_GUESTS_NAMED = 100


class Offer(NamedTuple):
    guest: Record
    account: Player
    argument: str  # for `link`


def offer(db: Database, context: Context, _: str) -> Reply:
    return _listed(*_offers(db, context), context)


def choose(db: Database, context: Context, _: str) -> Reply:
    every, offered = _offers(db, context)
    return _checklist(offered, _listed(every, offered, context))


def _offers(db: Database, context: Context) -> tuple[list[Record], list[Offer]]:
    """Every guest, busiest first, and the links to suggest."""
    ladder = context.ladder
    directory = context.directory
    every = [record for record in ratings.records(db, ladder) if record.player.is_guest]
    every.sort(key=lambda record: -record.matches)
    offered: list[Offer] = []
    if not directory.complete:
        return every, offered
    for record in every:
        if len(offered) == MOST_OFFERS:
            break
        near = directory.names.nearest(record.player.name)
        if not near or _have_met(db, context, record.player, near.player):
            continue
        argument = _as_typed([(record.player, near.player)])
        if len(argument) < OPTION_VALUE_LIMIT:
            offered.append(Offer(record, near.player, argument))
    return every, offered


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
    for line in split_lines(tokenize(text, context.directory)):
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
        return Done(Post(_respelt(was, target, f"link {_as_typed([(target, was)])}", context)))
    change = links.link(db, context.ladder, pairs, context.asker, context.now)
    _check_nobody_is_in_twice(db, context, {*change.links.values()})
    undo = "unlink " + " ".join(map(typed_player, change.links))
    return _announce(context, change, undo)


def unlink(db: Database, context: Context, text: str) -> Response:
    named = read_players(text, replace(context, known_guest=lambda _: None))
    if not named or not all(player.is_guest for player in named):
        raise Refusal("Name the guest who was linked.", instead="unlink guest:Name")
    change = links.unlink(db, context.ladder, named, context.asker, context.now)
    return _announce(context, change, f"link {_as_typed([*change.links.items()])}")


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


def _listed(every: Sequence[Record], offered: Sequence[Offer], context: Context) -> Reply:
    if not every:
        return say("There are no guests on this ladder.")
    rows = [
        f"{name(guest.player)} → *{name(account)}* · {text.matches(guest.matches)}"
        for guest, account, _ in offered
    ]
    others = [name(g.player) for g in every if not any(g == offer.guest for offer in offered)]
    label = "Still to come" if len(offered) == MOST_OFFERS else "No one account fits"
    buttons = (
        Button("Link all", "link " + "; ".join(o.argument for o in offered), "primary"),
        Button("Choose which", "link choose"),
    )
    return say(
        f"*{text.count(len(every), 'guest')}*",
        text.lines(rows),
        buttons if offered else None,
        f"{label}: {text.listing(others, _OTHER_GUESTS_NAMED)}" if others else "",
        Note(f"For anyone else: {text.code(context, 'link guest:Name @a')}. Links can be undone."),
    )


def _checklist(offered: Sequence[Offer], otherwise: Reply) -> Reply:
    labels = {
        argument: f"{text.shortened(guest.player.name, 28)} → {text.shortened(account.name, 28)}, "
        f"{text.matches(guest.matches)}"
        for guest, account, argument in offered
    }
    return replace(otherwise, form=Checklist("Link guests", "link", labels) if offered else None)


def _announce(context: Context, change: Change, undo: str) -> Done:
    (guest, target), *others = change.links.items()
    preposition = "to" if change.action == "link" else "from"
    one = f"the guest {name(guest)} {preposition} {name(target)}"
    whom = f"{len(change.links)} guests" if others else one
    moved = text.matches(sum(not entry.undone for entry in change.entries))
    line = f"🔗 *{name(context.asker)} {change.action}ed {whom}*, with {moved}."
    announcement = one_line(line, Button("Undo", undo)).plus(news.crowns(change))
    return Done(Post(announcement))


def _respelt(was: Player, guest: Player, undo: str, context: Context) -> Reply:
    line = f"🔗 *{name(context.asker)} renamed the guest {name(was)} to {name(guest)}.*"
    return one_line(line, Button("Undo", undo))
