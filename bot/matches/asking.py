"""Asking before a report is recorded: about a probable slip, or a likely reading."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import timedelta
from typing import NamedTuple

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.reply import Button, Part, Reply, say, yes_or_no
from bot.matches import repeats, suggestions
from bot.matches.proposals import CHOICES, PlayedFor, Proposal, cup_for, take
from bot.matches.which_game import Ask
from bot.parsing.markup import readable
from bot.play import messages as game_messages
from bot.play.game import Game
from bot.replies import text
from bot.replies.text import escape
from bot.store import questions
from rating.entry import Entry
from rating.errors import Refused
from rating.match import Match
from rating.scores import is_far_from_usual
from rating.service import queries
from rating.store import matches, people

_LONG_AGO = timedelta(days=300)
_NOT_YET = "*Not recorded yet.*"
_LONGEST_QUOTE = 200
_ABOUT_THE_TEXT = {
    "level": "{} is level. Was it a draw? Add the word `draw` next time, and I won't ask.",
    "time": "Is {} a game's score? If you meant a time or a date, try again with `at 14:30` or "
    "`2026-12-20`.",
    "bracket": "Is {} a game of its own?",
    "guest": "Is {} two guests, or one?",
}


class _Choice(NamedTuple):
    question_id: int
    matches: Sequence[Match]


def ask_first(
    db: Database,
    context: Context,
    proposal: Proposal,
    editing: Entry | None = None,
) -> Reply | None:
    """The question to put, unless there is no doubt, or none that has not been answered."""
    reasons = dict(_reasons(db, context, proposal, editing))
    if reasons.keys() <= (context.confirmed or set()):
        return None
    proposals = [proposal]
    if not editing and reasons.keys() & {"bracket", "guest"}:
        with suppress(Refused):
            likelier = suggestions.without_doubtful_parts(proposal.text, context)
            proposals.insert(0, Proposal.read(likelier, proposal.played_for, context))
    choices = _hold(db, context, proposals, frozenset(reasons), editing)
    return _question(list(reasons.values()), choices, context)


def offer_likely_reading(
    db: Database, context: Context, typed: str, played_for: PlayedFor
) -> Reply | None:
    """For a report that can't be read as typed: a question that offers the likeliest reading."""
    if suggestions.asks_not_to_count(typed):
        return None
    report, chatter = suggestions.split_off_chatter(typed, context) or (None, "")
    left_out = escape(text.shortened(chatter, _LONGEST_QUOTE))
    readings = [
        (
            suggestions.with_names(typed, context, exactly=True),
            f"{_NOT_YET} Is this what you meant?",
        ),
        (report, f"{_NOT_YET} Shall I leave out “{left_out}”, and rate this?"),
        (suggestions.with_names(typed, context), "*Nothing was recorded.* Is a name misspelt?"),
    ]
    for line, opening in readings:
        if not line:
            continue
        with suppress(Refused):
            proposal = Proposal.read(line, played_for, context)
            reasons = dict(_reasons(db, context, proposal))
            choices = _hold(db, context, [proposal], frozenset(reasons))
            return _asking(text.lines([opening, *reasons.values()]), choices, context)
    return None


def about_a_keyword(db: Database, context: Context, typed: str) -> Reply | None:
    """A question, if a keyword may be a player, as in `win vs @bo` where someone is called Win."""

    def read(line: str) -> list[Proposal]:
        with suppress(Refused):
            proposal = Proposal.read(*take(db, context, line), context)
            cup_for(db, context, proposal.report.matches[0], proposal.played_for)
            return [proposal]
        return []

    for word, line in suggestions.with_keyword_as_name(typed, context):
        if as_a_name := read(line):
            return which(db, context, as_a_name + read(typed), f"Is “{escape(word)}” a player?")
    return None


def which(db: Database, context: Context, proposals: list[Proposal], question: str) -> Reply:
    """Have the asker choose between reports, or confirm the only one."""
    reasons = dict(reason for one in proposals for reason in _reasons(db, context, one))
    kinds = frozenset([*reasons, questions.CHOICE] if len(proposals) > 1 else reasons)
    choices = _hold(db, context, proposals, kinds)
    return _question([question, *reasons.values()], choices, context)


def which_game(db: Database, context: Context, proposal: Proposal, doubt: Ask) -> Reply:
    """Have the asker say which game a report is for. Its match is the same whichever it is."""
    options = [*doubt.options[: len(CHOICES)]]
    readings = [proposal._replace(played_for=PlayedFor.of(game)) for game in options]
    reasons = dict(reason for one in readings for reason in _reasons(db, context, one))
    choices = _hold(db, context, readings, frozenset([*reasons, questions.CHOICE]))

    def turn(game: Game) -> str:
        return text.clock(context, game.table_at or game.made_at)

    first, second, *_ = options
    if first and not second:
        sides = game_messages.sides(first)
        question = f"Was that the game of {turn(first)}, {sides}?"
        labels = ["Yes, that game", "No, another game"]
    else:
        question = "Which of these games was that?"
        labels = [f"The game of {turn(game)}" if game else "Another game" for game in options]
    buttons = [
        Button(label, f"confirm {choice.question_id}")
        for label, choice in zip(labels, choices, strict=True)
    ]
    return say(
        f"{_NOT_YET} {text.lines([question, *reasons.values()])}",
        text.lines(f"> {text.result(match)}" for match in proposal.report.matches),
        (*buttons, Button("Don't record it", f"decline {choices[0].question_id}")),
    )


def about_restoring(
    db: Database, context: Context, numbers: Sequence[int], entry: Entry, other: Entry
) -> Reply:
    """For restoring `entry`, whose place `other` seems to have taken."""
    id_ = questions.ask(db, context, "restore", " ".join(map(str, numbers)))
    return say(
        f"*Nothing is changed yet.* Since #{entry.number} was undone, these sides have been "
        f"reported again: {text.numbered(other)}. Were they two games?",
        yes_or_no("Yes, restore it", id_),
    )


def which_match(
    db: Database, context: Context, command: str, rest: str, offers: dict[str, list[Entry]]
) -> Reply:
    """Have the asker say which matches to undo or edit. Each offer is under its title."""
    offers = {title: entries for title, entries in offers.items() if entries}
    kinds = frozenset([questions.CHOICE] if len(offers) > 1 else [])
    parts: list[Part] = []
    for title, entries in offers.items():
        numbers = " ".join(str(entry.number) for entry in entries)
        id_ = questions.ask(db, context, command, f"{numbers} {rest}".strip(), kinds)
        when = text.time(context, entries[0].match.played_at)
        button = Button(f"{command.title()} #{numbers.replace(' ', ', #')}", f"confirm {id_}")
        parts += [text.lines([f"*{title}* · {when}", *map(text.numbered, entries)]), (button,)]
    to = f" to “{escape(readable(rest, context.directory))}”" if rest else ""
    opening = f"*Nothing is changed yet.* Which match do you want to {command}{to}?"
    return say(opening, *parts, (Button("None", f"decline {id_}"),))


def _hold(
    db: Database,
    context: Context,
    proposals: list[Proposal],
    kinds: frozenset[str],
    editing: Entry | None = None,
) -> list[_Choice]:
    """Store each proposal as a question of its own."""
    choices = []
    for report, played_for, line in reversed(proposals):  # a bare `yes` means the last stored
        # The answer may come after a restart, or in another console, when only these are known.
        for account in {p for match in report.matches for p in match.players if not p.is_guest}:
            people.enrol(db, context.ladder, account)
        if editing:
            id_ = questions.ask(db, context, "edit", f"{editing.number} {line}", kinds)
        else:
            typed = line + played_for.cup_word
            id_ = questions.ask(db, context, "match", typed, kinds, played_for.about)
        choices.append(_Choice(id_, report.matches))
    return choices[::-1]


def _reasons(
    db: Database, context: Context, proposal: Proposal, editing: Entry | None = None
) -> Iterator[tuple[str, str]]:
    """Each kind of doubt, and its sentence."""
    for doubt in proposal.report.doubts:
        yield doubt.kind, _about_the_text(doubt.kind, doubt.about)
    ladder = context.ladder
    usual = queries.usual_winning_score(db, ladder)
    latest = matches.latest_played_at(db, ladder)
    for match in proposal.report.matches:
        goals = match.goals_a, match.goals_b
        if is_far_from_usual(*goals, usual) and not matches.has_score(db, ladder, *goals):
            yield "score", _unusual_score(match, usual)
        is_redated = not editing or editing.match.played_at != match.played_at
        if is_redated and latest and latest - match.played_at > _LONG_AGO:
            yield "date", _long_ago(match, context)
        yield from repeats.of_report(db, context, match, proposal.played_for.game, editing)


def _question(reasons: Sequence[str], choices: Sequence[_Choice], context: Context) -> Reply:
    return _asking(f"{_NOT_YET} {text.lines(reasons)}", choices, context)


def _asking(opening: str, choices: Sequence[_Choice], context: Context) -> Reply:
    def shown(match: Match) -> str:
        if match.played_at == context.typed_at:
            return text.result(match)
        return text.dotted(text.result(match), text.time(context, match.played_at))

    readings = [text.lines(f"> {shown(match)}" for match in choice.matches) for choice in choices]
    labels = _labels(choices)
    buttons = [
        Button(label, f"confirm {choice.question_id}", None if index else "primary")
        for index, (label, choice) in enumerate(zip(labels, choices, strict=True))
    ]
    return say(
        opening,
        "\nor\n".join(readings),
        (*buttons, Button("No", f"decline {choices[0].question_id}")),
    )


def _labels(choices: Sequence[_Choice]) -> list[str]:
    """What the button of each choice says."""
    if len(choices) == 1:
        return ["Yes, record them all" if len(choices[0].matches) > 1 else "Yes, record it"]
    first, second, *more = (choice.matches[0].winners_first() for choice in choices)
    is_about_who_won = (first.side_a, first.side_b) == (second.side_b, second.side_a)
    if is_about_who_won and not more:
        return [f"{' & '.join(p.name for p in match.side_a)} won" for match in (first, second)]
    return [f"Record the {which}" for which in CHOICES[: len(choices)]]


def _about_the_text(kind: str, about: str) -> str:
    return _ABOUT_THE_TEXT[kind].format(escape(about))


def _unusual_score(match: Match, usual: int | None) -> str:
    why = f"Games here usually go to {usual}." if usual else "That is a lot of goals."
    return f"Was the score really {match.goals_a}-{match.goals_b}? {why}"


def _long_ago(match: Match, context: Context) -> str:
    day = text.long_date(match.played_at.astimezone(context.ladder.zone))
    return f"Was it really played on {day}? That is long before the latest match."
