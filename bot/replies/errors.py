"""Refusals and faults. The ladder's errors carry only data, and are worded here."""

import sqlite3

from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.base.reply import Note, Reply, say
from bot.replies import text
from bot.replies.text import escape
from rating import errors
from rating.calendar import FIRST_YEAR
from rating.ladder import MAX_NAME
from rating.match import MAX_GOALS, MAX_GUEST_NAME
from rating.matchmaking import FEWEST_PLAYERS, MOST_PLAYERS
from rating.rulebook import RULE_KINDS

_ECHO_LIMIT = 400

_STORE_PROBLEMS: dict[errors.StoreProblem, str] = {
    "locked": "The database {} is locked by another program: try again when that has finished.",
    "full": "The database {} is on a full disk: free some space there.",
    "io": "The database {} can't be read or written: check that its disk is not full or failing.",
    "read-only": "{} is read-only, and the database needs it: let Foosking's user write to it.",
    "unopenable": "The database {} can't be opened: check that its folder exists and is writable.",
    "damaged": "{} is damaged or is not a database: “foosking restore” takes the latest backup.",
    "foreign": "{} is another program's database: choose another file.",
    "newer": "The database {} was written by a newer Foosking: upgrade Foosking.",
    "in use": "Another Foosking is already running on {}: stop that one first.",
    "missing": "The database {} was moved or deleted while I was running. Whoever hosts me can "
    "put it back, or stop me and run “foosking restore”.",
    "replaced": "The database {} was replaced while I was running. Whoever hosts me can restart "
    "me to use the new file, or stop me and run “foosking restore”.",
    "lost": "There is no database at {path}, but there are backups of it: run “foosking restore”. "
    "To start afresh instead, move the folder backups away.",
    "lock file": "I can't use {path}, which keeps a second Foosking from starting. If none is "
    "running, delete it.",
    "old sqlite": "This Python has SQLite {version}, and Foosking needs 3.37: use a newer Python.",
}
_NOTHING_TO_CORRECT = {
    "already undone": "already undone.",
    "not undone": "not undone, so there is nothing to restore.",
    "undone": "undone, and must be restored first.",
    "unchanged": "unchanged: it already says that.",
}


def refusal(
    cause: str,
    outcome: str,
    context: Context,
    typed: str = "",
    instead: str = "",
    example: str = "",
) -> Reply:
    """Word a refusal. `outcome` says what did not happen, and is empty for a look-up."""
    echo = text.shortened(text.typed(context.settings, typed), _ECHO_LIMIT) if typed else ""
    advice = text.lines(_as_code(text.typed(context.settings, instead or example)))
    quoted = text.lines(f"> {escape(line)}" for line in echo.splitlines() if line.strip())
    reply = say(_headline(outcome, cause), quoted)
    if instead:
        return reply.plus(f"Try {advice}")
    if example:
        return reply.plus(Note(f"It is written like this: {advice}"))
    return reply


def _headline(outcome: str, cause: str) -> str:
    return f"*{outcome}* {escape(cause)}" if outcome else escape(cause)


def _as_code(command: str) -> list[str]:
    return [f"`{escape(line.strip())}`" for line in command.splitlines() if line.strip()]


def fault(outcome: str, cause: str = "") -> Reply:
    cause = cause or "Something went wrong on my side. Please try again, or tell whoever hosts me."
    return say(_headline(outcome, cause))


def cause(error: errors.Refused | errors.StoreError | OSError) -> str:
    """Say what went wrong, as plain text, after any notes that say where it arose."""
    return " ".join([*getattr(error, "__notes__", ()), _cause(error)])


def _cause(error: errors.Refused | errors.StoreError | OSError) -> str:
    match error:
        case OSError():
            return f"{error}."
        case Refusal():
            return error.cause
        case errors.StoreError(problem, path):
            file = f"The folder {path}" if path.is_dir() else path.name
            return _STORE_PROBLEMS[problem].format(file, path=path, version=sqlite3.sqlite_version)
        case errors.ImpossibleDate("too early", day):
            return f"{day} is before {FIRST_YEAR}. Check the year."
        case errors.ImpossibleDate(_, day, None):
            return f"{day} is in the future."
        case errors.ImpossibleDate(_, day, clock, zone):
            return f"{day} {clock:%H:%M} is in the future ({zone.key} time)."
        case errors.BadGuestName(""):
            return "A guest needs a name, as in guest:Sam."
        case errors.BadGuestName(name):
            limit = f"A guest's name can have {MAX_GUEST_NAME} characters"
            return f"{limit}, and “{name[:20]}…” has {len(name)}."
        case errors.BadSideSize(size):
            return f"A side has one or two players, not {size}."
        case errors.NamedTwice(name, on_both_sides):
            return f"{name} is on {'both sides' if on_both_sides else 'one side twice'}."
        case errors.BadGoals(goals):
            return f"Goals run from 0 to {MAX_GOALS}, so {goals} can't be right."
        case errors.BadPlayerCount(count):
            return f"I can make teams of {FEWEST_PLAYERS} to {MOST_PLAYERS} players, not {count}."
        case errors.BadRule():
            return _bad_rule(error)
        case errors.BadRating(rating):
            bounds = RULE_KINDS["start"]
            return f"A rating runs from {bounds.lowest:g} to {bounds.highest:g}, not {rating:g}."
        case errors.NoSuchMatch(number, latest):
            hint = f"The latest is #{latest}." if latest else "Nothing has been recorded yet."
            return f"There is no match #{number}. {hint}"
        case errors.NothingToCorrect(problem, numbers):
            these = "Those matches are" if len(numbers) > 1 else f"Match #{numbers[0]} is"
            return f"{these} {_NOTHING_TO_CORRECT[problem]}"
        case errors.KeptOutByImport(number, import_number):
            return (
                f"Match #{number} went when import {import_number} was undone, or replaced it. "
                "It comes back only with the rest: see “imports”."
            )
        case errors.NoSuchGuest(name):
            return f"No guest called {name} has played here."
        case errors.AlreadyLinked(guest, linked_to):
            return f"{guest} is already linked to {linked_to}. Unlink that first."
        case errors.NotLinked(guest):
            return f"The guest {guest} is not linked to anyone."
        case errors.PlayedInOneMatch((one, other), number):
            return (
                f"{one} and {other} both played in match #{number}, so they can't be one person. "
                "If that match is wrong, edit or undo it first."
            )
        case errors.BadLadderName():
            return f"A ladder's name has 1 to {MAX_NAME} characters."
        case errors.LadderNameTaken(name):
            return f"There is already a ladder called {name}."
        case errors.ChannelTaken(name):
            return f"That channel is already the home of the ladder {name}."
    raise NotImplementedError(type(error))


def _bad_rule(error: errors.BadRule) -> str:
    kind = RULE_KINDS[error.name]
    count = "one number" + (f", or {kind.steps}" if kind.steps > 1 else "")
    problems = {
        "count": f"takes {count}. Write decimals with a point, as in 1.5.",
        "range": f"runs from {kind.lowest:g} to {kind.highest:g}, not {error.number:g}.",
        "fraction": f"is a whole number, not {error.number:g}.",
        "falling": "can't give less for a wider win.",
        "dated": "only affects what is shown, so it takes no date.",
    }
    return f"{error.name} {problems[error.problem]}"
