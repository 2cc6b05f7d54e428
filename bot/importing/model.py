"""An import: the matches that one file added, which are undone and restored as one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple
from zoneinfo import ZoneInfo

from rating.match import Match


@dataclass(frozen=True)
class Import:
    id: int
    number: int
    sheet: int  # the number of the first import of the same sheet
    name: str  # the file's; empty if an earlier release imported it
    made_at: datetime
    zone: ZoneInfo  # in which its times were read
    is_undated: bool  # one date was given for all its rows
    beside: tuple[int, ...]  # the imports that stood when it was made
    undone_with: int | None  # the import whose undo took it back
    added: int  # matches, with those that it mended in place
    replaced: int  # matches of earlier imports that it removed or mended
    replaces: tuple[int, ...]  # those imports

    @property
    def stands(self) -> bool:
        return self.undone_with is None

    def overlooks(self, earlier: "Import") -> bool:
        """Whether an earlier import now leaves matches that this one was never compared with."""
        if earlier.number in self.beside:
            return bool(earlier.replaced) and not earlier.stands
        return earlier.stands


class Source(NamedTuple):
    """The file that an import comes from."""

    name: str
    is_undated: bool = False
    sheet: int | None = None  # if it is a version of an earlier import's


class Changes(NamedTuple):
    """What an import does to the log. Earlier matches go by their numbers."""

    added: Sequence[Match]
    amended: Mapping[int, Match | None] = {}  # None if the file lacks it, and yet it stays
    removed: Sequence[int] = ()
