"""Forgetting someone who asks to be removed."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime

from sqlite_utils import Database

from bot.base.command import check_is_admin
from bot.base.context import Context
from bot.base.members import Member
from bot.base.mrkdwn import typed_player
from bot.base.refusal import Refusal
from bot.base.reply import Button, Effect, LineWithButton, Note, Part, Reply, say, yes_or_no
from bot.base.settings import Settings
from bot.cups import sign_up
from bot.parsing.players import read_one_player
from bot.play import leaving
from bot.replies import text
from bot.replies.text import escape, name
from bot.store import questions, scrubbing
from rating.match import Player, fold
from rating.store import forgetting, ladders, people
from rating.store.forgetting import Trace


def forget(db: Database, context: Context, words: str) -> Reply:
    player = read_one_player(words, context)
    if player is None:
        raise Refusal("Say whom to forget.", instead="forget me")
    is_self = player == context.asker
    if not is_self:
        check_is_admin(context)
    player_id = people.row_id(db, context.ladder, player)
    member = context.directory.member(player.key)
    names = {member.name, member.real_name, member.handle} if member else set()
    if player_id is None or player in forgetting.former_players(db):
        nothing = f"I have nothing stored about {player.name}"
        if others := [*_left_to_admins(db, context, 0, {player.name, *names})]:
            return say(f"{escape(nothing)} here that is certain to be theirs.", *others)
        raise Refusal(f"{nothing}.")

    names = forgetting.names_of(db, player_id, names)
    others = [*_left_to_admins(db, context, player_id, names)]
    whose = "Your" if is_self else "Their"
    is_local = db.table("people").get(player_id)["guest_of"]
    where = f"the ladder {escape(context.ladder.name)}" if is_local else "every ladder"
    if not context.is_confirmed:
        id_ = questions.ask(db, context, "forget", typed_player(player))
        return say(
            f"*Forget {'you' if is_self else name(player)} for good? There is no way back.* "
            f"{whose} matches on {where} go to an anonymous former player, so that nobody else's "
            f"rating moves. {whose} places in calls, games and cups are given up.",
            *others,
            Note(f"To only leave the board, there is {text.code(context, 'retire')}."),
            yes_or_no("Forget for good", id_, "danger"),
        )

    former = _erase(db, player_id, names, context.now)
    reply = say(
        f"*Forgotten.* {whose} matches on {where} stand under {name(former)}, off the board.",
        "" if player.is_guest else f"{whose} Slack account is no longer stored.",
        *others,
        Note(
            "What remains: old messages in Slack, my backups until they age out, and any copy or "
            "export that was made before."
        ),
    )
    return replace(reply, effects=_give_up_places(db, context.settings, former, context.now))


def _left_to_admins(
    db: Database, context: Context, player_id: int, names: set[str]
) -> Iterator[Part]:
    """Point out the guests, cups and imports that may bear the name. Only a person can tell."""
    with_first_names = {*names, *(one.partition(" ")[0] for one in names)} - {""}
    them = scrubbing.any_of(map(fold, with_first_names))
    for ladder in ladders.every(db):
        there = f"on the ladder {escape(ladder.name)}"
        for guest in forgetting.other_guests(db, ladder, player_id):
            if them.fullmatch(fold(guest.name)):
                yield LineWithButton(
                    f"The guest {name(guest)} {there} may be someone else, and stays unless an "
                    "admin forgets them too.",
                    Button("Forget guest", f"forget {typed_player(guest)}", ladder_id=ladder.id),
                )
        for title in scrubbing.titles(db, ladder):
            if them.search(fold(title["name"])):
                rename = text.code(context, f"{title['kind']} rename #{title['number']} to NAME")
                yield (
                    f"The {title['kind']} “{escape(title['name'])}” {there} keeps its name. "
                    f"An admin can change it in that ladder's channel: {rename}"
                )


def forget_again(db: Database, later_traces: Iterable[Trace], now: datetime) -> None:
    """In a restored backup, forget those who were forgotten after it was made."""
    for player_id in sorted(forgetting.remembered_despite(db, later_traces)):
        former = _erase(db, player_id, [], now)
        _give_up_places(db, Settings(), former, now)  # the channels were told the first time


def _erase(db: Database, player_id: int, names: Iterable[str], now: datetime) -> Player:
    former, words = forgetting.forget(db, player_id, names, now)
    scrubbing.scrub(db, player_id, {*words, *map(escape, words)})
    return former


def _give_up_places(
    db: Database, settings: Settings, former: Player, now: datetime
) -> dict[int, list[Effect]]:
    """Leave all cups, calls and games as the former player, so that no step stores the old name."""
    member = Member(former.key, former.name)
    effects = {}
    for ladder in ladders.every(db):
        context = Context(settings, ladder, ladders.rulebook(db, ladder), now, member=member)
        effects[ladder.id] = sign_up.leave_all(db, context) + leaving.leave_all(db, context)
    return effects
