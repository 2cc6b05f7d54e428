"""Asking before a report is recorded: about a probable slip, or a likely reading."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.reply import Reply
from bot.matches import doubts, suggestions
from bot.matches import store as questions
from bot.matches.parsing import Report, read_report
from bot.matches.store import Question
from bot.play.game import Game
from rating.entry import Entry
from rating.errors import Refused
from rating.match import Match
from rating.scores import is_far_from_usual
from rating.service import match_log, queries
from rating.store import matches, people

_LONG_AGO = timedelta(days=300)
_RIVAL_REPORT = timedelta(minutes=3)


def ask_first(
    db: Database,
    context: Context,
    read: Report,
    text: str,
    answered: Question | None,
    editing: Entry | None = None,
    game: Game | None = None,
    suffix: str = "",
) -> Reply | None:
    """The question to put, unless there is no doubt, or none that has not been answered."""
    typed_at = answered.typed_at if answered else context.typed_at
    reasons = dict(_reasons(db, context, read, typed_at, editing, game))
    if reasons.keys() <= (answered.doubts if answered else set()):
        return None
    readings = [(text + suffix, read)]
    if not editing and reasons.keys() & {"bracket", "guest"}:
        with suppress(Refused):
            likelier = suggestions.without_doubtful_parts(text, context)
            readings.insert(0, (likelier + suffix, read_report(likelier, context, typed_at)))
    command = f"edit {editing.number}" if editing else "match"
    choices = _hold(db, context, command, readings, frozenset(reasons), typed_at)
    return doubts.question(list(reasons.values()), choices, context)


def offer_likely_reading(db: Database, context: Context, text: str, suffix: str) -> Reply | None:
    typed_at = context.typed_at
    for suggest, is_near_miss in (
        (partial(suggestions.with_names, exactly=True), False),
        (suggestions.without_chatter, False),
        (suggestions.with_names, True),
    ):
        with suppress(Refused):
            if line := suggest(text, context):
                read = read_report(line, context, typed_at)
                reasons = dict(_reasons(db, context, read, typed_at))
                choices = _hold(
                    db, context, "match", [(line + suffix, read)], frozenset(reasons), typed_at
                )
                return doubts.likely_reading(list(reasons.values()), choices, is_near_miss, context)
    return None


def which(db: Database, context: Context, lines: list[tuple[str, str]], question: str) -> Reply:
    """Have the asker choose between reports, each with its suffix, or confirm the only one."""
    typed_at = context.typed_at
    readings = [(line + suffix, read_report(line, context, typed_at)) for line, suffix in lines]
    reasons = dict(
        reason for _, read in readings for reason in _reasons(db, context, read, typed_at)
    )
    kinds = frozenset([*reasons, "choice"] if lines[1:] else reasons)
    choices = _hold(db, context, "match", readings, kinds, typed_at)
    return doubts.question([question, *reasons.values()], choices, context)


def _hold(
    db: Database,
    context: Context,
    command: str,
    readings: list[tuple[str, Report]],
    kinds: frozenset[str],
    typed_at: datetime,
) -> list[doubts.Choice]:
    choices = []
    for text, read in reversed(readings):  # a bare `yes` means the one that is stored last
        # The answer may come after a restart, or in another console, when only these are known.
        for account in {p for match in read.matches for p in match.players if not p.is_guest}:
            people.enrol(db, context.ladder, account)
        asker = context.asker.key
        id_ = questions.ask(db, context.ladder, asker, f"{command} {text}", kinds, typed_at)
        choices.append(doubts.Choice(id_, read.matches))
    return choices[::-1]


def _reasons(
    db: Database,
    context: Context,
    read: Report,
    typed_at: datetime,
    editing: Entry | None = None,
    game: Game | None = None,
) -> Iterator[tuple[str, str]]:
    """Each kind of doubt, and its sentence."""
    for doubt in read.doubts:
        yield doubt.kind, doubts.about_the_text(doubt.kind, doubt.about)
    ladder, usual = context.ladder, queries.usual_winning_score(db, context.ladder)
    latest = matches.latest_played_at(db, ladder)
    for match in read.matches:
        goals = match.goals_a, match.goals_b
        if is_far_from_usual(*goals, usual) and not matches.has_score(db, ladder, *goals):
            yield "score", doubts.unusual_score(match, usual)
        is_redated = not editing or editing.match.played_at != match.played_at
        if is_redated and latest and latest - match.played_at > _LONG_AGO:
            yield "date", doubts.long_ago(match, context)
        for other in match_log.with_same_sides(db, ladder, match):
            is_another = game and other.reported_at <= game.made_at  # it was over before this began
            if is_another or (editing and other.number == editing.number):
                continue
            if other.match.result == match.result:
                yield "repeat", doubts.maybe_a_repeat(other, context)
            elif not editing and _is_a_rival_report(other, match, context, typed_at):
                yield "rival", doubts.maybe_the_same_game(other)


def _is_a_rival_report(other: Entry, match: Match, context: Context, typed_at: datetime) -> bool:
    gaps = abs(other.match.played_at - match.played_at), typed_at - other.reported_at
    return other.reporter not in (None, context.asker) and max(gaps) <= _RIVAL_REPORT
