"""A scene is one of the things that take turns on the page's stage."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from math import ceil
from typing import TypeVar

HONOURS_LAST = timedelta(days=1)

_Item = TypeVar("_Item")


@dataclass(frozen=True)
class Scene:
    template: str  # its name in `templates/scenes`
    subject: str  # the scenes of one subject share a turn, so that a long list can't take them all
    title: str
    note: str
    values: Mapping[str, object]
    page: int = 1

    @property
    def is_an_honour(self) -> bool:
        return self.template == "honour"


def pages(items: Sequence[_Item], most: int) -> list[Sequence[_Item]]:
    """Split the items over as few pages as will hold them, about equally full."""
    if not items:
        return []
    size = ceil(len(items) / ceil(len(items) / most))
    return [items[start : start + size] for start in range(0, len(items), size)]
