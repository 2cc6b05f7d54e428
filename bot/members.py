"""The people of the workspace, as far as the bot knows them. No I/O."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches

from rating.match import Account, Player, fold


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
        return Account(self.id, self.name, self.handle, self.active and not self.is_bot)

    @property
    def at_name(self) -> str:
        """What to type to mean this member."""
        return "@" + (self.display_name or self.handle or self.name)


class Directory:
    def __init__(self, members: Iterable[Member] = (), *, complete: bool = True) -> None:
        self.complete = complete  # False while there may be members that it has not seen
        self._members: dict[str, Member] = {}
        self._aliases: dict[str, tuple[str, str]] = {}
        self.add(members)

    def add(self, members: Iterable[Member]) -> None:
        for member in members:
            self._members[member.id] = member
            if member.active:
                self._aliases[member.id] = fold(member.display_name), fold(member.handle)
            else:
                self._aliases.pop(member.id, None)

    def add_missing(self, members: Iterable[Member]) -> None:
        """Stand-ins, which never replace what is known and answer to no @name."""
        for member in members:
            self._members.setdefault(member.id, member)

    def member(self, id_: str) -> Member | None:
        return self._members.get(id_)

    def called(self, name: str) -> list[Member]:
        """The active members with this handle or display name, case aside."""
        wanted = fold(name)
        # A copy, because another thread may be adding members.
        aliases = self._aliases.copy()
        return [self._members[id_] for id_, names in aliases.items() if wanted in names]

    def suggestions(self) -> "Suggestions":
        return Suggestions(m for m in self._members.copy().values() if m.active and not m.is_bot)


class Suggestions:
    """Whom a name may mean. It is never acted on without a person's word."""

    def __init__(self, members: Iterable[Member]) -> None:
        self._by_name: dict[str, set[Member]] = defaultdict(set)
        self._by_first_name: dict[str, set[Member]] = defaultdict(set)
        for member in members:
            for name in filter(None, map(fold, {member.name, member.handle, member.real_name})):
                self._by_name[name].add(member)
                self._by_first_name[name.partition(" ")[0]].add(member)

    def nearest(self, name: str) -> Member | None:
        """Nobody, where the name fits several people."""
        wanted = fold(name)
        fitting = self._by_name.get(wanted) or self._by_first_name.get(wanted)
        if not fitting:
            # A slip seldom changes both ends, and comparing with every name is slow.
            alike = [n for n in self._by_name if n[0] == wanted[:1] or n[-1] == wanted[-1:]]
            close = get_close_matches(wanted, alike, n=1, cutoff=0.7)
            fitting = self._by_name[close[0]] if close else set()
        return next(iter(fitting)) if len(fitting) == 1 else None
