"""The people of the workspace, as far as the bot knows them. No I/O."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from rating.match import Account, Player, fold

_CLOSE = 0.8


@dataclass(frozen=True, slots=True)
class Member:
    id: str
    name: str  # what the ladder shows
    handle: str = ""
    display_name: str = ""
    active: bool = True
    is_bot: bool = False
    is_admin: bool = False
    is_outsider: bool = False  # of another organisation, in a shared channel
    real_name: str = ""
    is_known: bool = False  # Slack has described them since the start, so their standing is sure

    @classmethod
    def remembered(cls, account: Account) -> "Member":
        return cls(account.key, account.name, account.handle, account.name, account.active)

    @property
    def player(self) -> Player:
        return Player(self.id, self.name)

    @property
    def account(self) -> Account:
        return Account(self.id, self.name, self.handle, self.can_play)

    @property
    def can_play(self) -> bool:
        return self.active and not self.is_bot

    @property
    def may_be_admin(self) -> bool:
        return self.can_play and not self.is_outsider

    def with_role(self, named_admins: Iterable[Player]) -> "Member":
        """Copy the member, with `is_admin` also true if they were named an admin of the ladders."""
        is_named = self.player in named_admins and self.may_be_admin
        return replace(self, is_admin=self.is_admin or is_named)

    @property
    def aliases(self) -> set[str]:
        """The @names that mean this member, folded."""
        return {fold(self.display_name), fold(self.handle)} - {""}

    @property
    def at_name(self) -> str:
        """The @name that someone would type to mean this member."""
        return "@" + (self.display_name or self.handle or self.name)


class Directory:
    """The members, by id and by name. Several threads share it."""

    def __init__(self, members: Iterable[Member] = (), *, complete: bool = True) -> None:
        self.complete = complete  # False while there may be members that it has not seen
        self._members: dict[str, Member] = {}
        self._by_alias: dict[str, tuple[str, ...]] = {}
        self._indexes: dict[str, NameIndex] = {}
        self._changing = threading.Lock()
        self.add(members)

    def add(self, members: Iterable[Member]) -> None:
        for member in members:  # outside the lock, because they may be fetched as they come
            with self._changing:
                self._members[member.id] = member
                for alias in member.aliases:
                    ids = self._by_alias.get(alias, ())
                    if member.id not in ids:
                        self._by_alias[alias] = (*ids, member.id)
                self._indexes.clear()

    def add_missing(self, members: Iterable[Member]) -> None:
        """Add stand-ins, which never replace what is known and answer to no @name."""
        for member in members:
            with self._changing:
                self._members.setdefault(member.id, member)

    def member(self, id_: str) -> Member | None:
        return self._members.get(id_)

    def members(self) -> list[Member]:
        with self._changing:
            return list(self._members.values())

    def called(self, name: str) -> list[Member]:
        """The active members with this handle or display name, case aside."""
        wanted = fold(name)
        once_called = (self._members[id_] for id_ in self._by_alias.get(wanted, ()))
        return [member for member in once_called if member.active and wanted in member.aliases]

    @property
    def names(self) -> "NameIndex":
        return self._index("current", lambda member: member.can_play)

    @property
    def former_names(self) -> "NameIndex":
        """The names of deactivated colleagues."""
        return self._index("former", lambda member: not member.active)

    def _index(self, key: str, includes: Callable[[Member], bool]) -> "NameIndex":
        # Built under the lock, or an index from before a change could be stored after it.
        with self._changing:
            if key not in self._indexes:
                self._indexes[key] = NameIndex(filter(includes, self._members.values()))
            return self._indexes[key]


class NameIndex:
    """An index of the members that a plain name, typed without an @, may mean."""

    def __init__(self, members: Iterable[Member]) -> None:
        self._by_first_word: dict[str, list[tuple[list[str], Member]]] = defaultdict(list)
        for member in members:
            for name in {member.name, member.handle, member.real_name}:
                if words := _words(name):
                    first, *others = words
                    self._by_first_word[first].append((others, member))

    def fitting(self, name: str) -> set[Member]:
        """Mads, Mads J and Mads Jensen all fit Mads Peter Jensen."""
        first, *rest = _words(name) or [""]
        return self._with_first_word(first, rest, str.startswith)

    def fitting_word_for_word(self, name: str) -> set[Member]:
        """Here only whole words and initials fit, so Ann Berg is not Ann Bergman."""
        first, *rest = _words(name) or [""]
        return self._with_first_word(first, rest, lambda word, typed: typed in (word, word[0]))

    def near(self, name: str) -> set[Member]:
        """Find whom the name fits. Failing that, allow slips in later words, then in the first."""
        first, *rest = _words(name) or [""]
        found = self.fitting(name) or self._with_first_word(first, rest, is_a_slip)
        if found:
            return found
        close = (word for word in self._by_first_word if is_a_slip(first, word))
        return {one for word in close for one in self._with_first_word(word, rest, str.startswith)}

    def _with_first_word(
        self, first: str, rest: list[str], fits: Callable[[str, str], bool]
    ) -> set[Member]:
        return {
            member
            for others, member in self._by_first_word.get(first, ())
            if _fit_in_order(rest, others, fits)
        }


def _fit_in_order(typed: list[str], names: list[str], fits: Callable[[str, str], bool]) -> bool:
    """Whether each typed word fits a name that comes after the one that the last word fitted."""
    remaining = iter(names)
    return all(any(fits(name, word) for name in remaining) for word in typed)


def _words(name: str) -> list[str]:
    return fold(name).replace(".", " ").split()


def is_a_slip(typed: str, word: str) -> bool:
    """Whether what was typed is the word with its letters swapped, or about one in five wrong."""
    # A slip rarely changes both ends, and comparing with every name is slow.
    if len(typed) < 3 or not (typed[0] == word[0] or typed[-1] == word[-1]):
        return False
    is_shuffled = sorted(typed) == sorted(word)
    return is_shuffled or SequenceMatcher(None, typed, word).ratio() >= _CLOSE
