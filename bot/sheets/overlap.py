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


def removed_and_entered_again(db: Database, ladder: Ladder) -> tuple[Import, Import] | None:
    """An undone import that had removed matches, and a later one that stands and has them again."""
    every = imports.every(db, ladder)
    for removing in (one for one in every if one.replaced and not one.stands):
        for later in (one for one in every if one.stands and removing.number in one.beside):
            if imports.entered_again(db, removing, later):
                return removing, later
    return None
