"""Whether imports that stand together hold the same matches."""

from sqlite_utils import Database

from bot.sheets.comparison import compare
from bot.sheets.log_lines import stored_lines
from rating.imports import Import
from rating.ladder import Ladder
from rating.store import imports


def overlapping(db: Database, ladder: Ladder, one: Import) -> int | None:
    """The number of another import that has the same matches as this one, or versions of them."""
    every = imports.every(db, ladder)
    strangers = [
        other
        for other in every
        if other.stands and other.id != one.id
        if not other.was_compared_with(one)
    ]
    if not strangers:
        return None
    stored = stored_lines(db, ladder, by_import=True)
    own = [match.versions[0] for match in stored if match.sheet == one.number]
    numbers = {other.number for other in strangers}
    others = [match for match in stored if match.sheet in numbers]
    if not own:
        return None
    found = compare(own, others, ladder.zone, is_undated=one.is_undated)
    return next((match.sheet for match in (found.same | found.changed).values()), None)
