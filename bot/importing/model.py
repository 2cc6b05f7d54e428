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
    name: str  # the file's name, or empty if an earlier release imported it
    made_at: datetime
    zone: ZoneInfo  # the zone in which its times were read
    is_undated: bool  # one date was given for all its rows
    beside: tuple[int, ...]  # the imports that stood when it was made
    undone_with: int | None  # the import whose undo took it back
    added: int  # how many matches it added or mended in place
    replaced: int  # how many matches of earlier imports it removed or mended
    replaces: tuple[int, ...]  # the numbers of those earlier imports

    @property
    def stands(self) -> bool:
        return self.undone_with is None

    def overlooks(self, earlier: "Import") -> bool:
        """Whether an earlier import now leaves matches that this one was never compared with."""
        if earlier.number in self.beside:
            return bool(earlier.replaced) and not earlier.stands
        return earlier.stands


class ImportedFile(NamedTuple):
    """The file that an import comes from."""

    name: str
    is_undated: bool = False
    sheet: int | None = None  # the earlier sheet of which this is a version, if any


class Changes(NamedTuple):
    """What an import does to the log. Earlier matches go by their numbers."""

    added: Sequence[Match]
    amended: Mapping[int, Match | None] = {}  # None if the file lacks it, and yet it stays
    removed: Sequence[int] = ()
