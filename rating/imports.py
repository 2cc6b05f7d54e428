"""An import: the matches that one file added, which are undone and restored as one."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple
from zoneinfo import ZoneInfo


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
    added: int  # matches
    replaced: int  # matches of earlier imports
    replaces: tuple[int, ...]  # those imports

    @property
    def stands(self) -> bool:
        return self.undone_with is None

    def was_compared_with(self, other: "Import") -> bool:
        """Whether one was made while the other stood, so that they hold no match twice."""
        return other.number in self.beside or self.number in other.beside


class Source(NamedTuple):
    """The file that an import comes from."""

    name: str
    is_undated: bool = False
    sheet: int | None = None  # if it is a version of an earlier import's
