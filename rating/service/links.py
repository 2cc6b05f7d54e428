"""Linking a guest to an account or another guest. From then on the guest's name means that one."""

from collections.abc import Sequence
from datetime import datetime

from sqlite_utils import Database

from rating.entry import Action, Change
from rating.errors import AlreadyLinked, NoSuchGuest, NotLinked, PlayedInOneMatch
from rating.ladder import Ladder
from rating.match import Player
from rating.service.match_log import rerate_since
from rating.store import corrections, matches, people, set_ratings

Pairs = list[tuple[Player, Player]]  # a guest, and whom they are linked to


def link(db: Database, ladder: Ladder, pairs: Pairs, by: Player, now: datetime) -> Change:
    linked = []
    moved = set()
    ids = set()
    for written, wanted in pairs:
        guest_id, guest = _find_guest(db, ladder, written)
        if (known := people.as_known(db, ladder, guest)) != guest:
            raise AlreadyLinked(guest.name, known.name)
        target_id = people.enrol(db, ladder, wanted)
        target = people.as_known(db, ladder, wanted)
        if target == guest:
            raise AlreadyLinked(wanted.name, guest.name)
        theirs = matches.involving(db, ladder, guest)
        for entry in theirs:
            if target in entry.match.players and not entry.undone:
                raise PlayedInOneMatch((guest.name, target.name), entry.number)
        # An undone match with both of them in it has to stay as it is.
        numbers = [entry.number for entry in theirs if target not in entry.match.players]
        corrections.keep_trail(db, ladder, numbers, "link", by, now)
        corrections.replace_player(db, ladder, numbers, guest_id, target_id)
        people.link(db, guest_id, target_id)
        people.pass_on_absence(db, ladder, guest_id, target_id)
        linked.append((guest, target))
        moved.update(numbers)
        ids.add(guest_id)
    return _rerate(db, ladder, "link", linked, sorted(moved), ids, now)


def unlink(
    db: Database, ladder: Ladder, guests: Sequence[Player], by: Player, now: datetime
) -> Change:
    """Give back the matches that each link moved, as far as edits have left them."""
    unlinked = []
    moved = set()
    ids = set()
    for written in guests:
        guest_id, guest = _find_guest(db, ladder, written)
        target_id = people.enrol(db, ladder, guest)
        target = people.as_known(db, ladder, guest)
        if target == guest:
            raise NotLinked(guest.name)
        numbers = corrections.moved_by_link(
            db, guest_id, target_id, people.fellow_guests(db, guest_id)
        )
        corrections.keep_trail(db, ladder, numbers, "unlink", by, now)
        corrections.replace_player(db, ladder, numbers, target_id, guest_id)
        people.link(db, guest_id, None)
        unlinked.append((guest, target))
        moved.update(numbers)
        ids.add(target_id)
    return _rerate(db, ladder, "unlink", unlinked, sorted(moved), ids, now)


def respell(db: Database, ladder: Ladder, guest: Player) -> Player:
    """Change only the case of a guest's name. Returns the guest as they were."""
    id_, was = _find_guest(db, ladder, guest)
    people.rename(db, id_, guest.name)
    return was


def _find_guest(db: Database, ladder: Ladder, guest: Player) -> tuple[int, Player]:
    id_ = people.row_id(db, ladder, guest, follow_links=False)
    if id_ is None:
        raise NoSuchGuest(guest.name)
    return id_, people.by_row_id(db, [id_])[id_]


def _rerate(
    db: Database,
    ladder: Ladder,
    action: Action,
    pairs: Pairs,
    numbers: list[int],
    former_player_ids: set[int],
    now: datetime,
) -> Change:
    moved = [entry.match.played_at for entry in matches.numbered(db, ladder, numbers)]
    moved += set_ratings.follow_links(db, ladder)
    players = former_player_ids | set_ratings.player_ids(db, ladder)
    since = min(moved, default=now)
    return rerate_since(db, ladder, action, numbers, since, now, players, links=dict(pairs))
