"""Asking before a report is recorded: about a probable slip, or a likely reading."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import timedelta

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.reply import Button, Part, Reply, say, yes_or_no
from bot.matches import repeats
from bot.matches.proposals import Proposal
from bot.matches.readings import NOT_YET
from bot.parsing.markup import readable
from bot.replies import text
from bot.replies.text import escape
from bot.store import questions
from rating.entry import Entry
from rating.match import Match, Side
from rating.scores import is_far_from_usual
from rating.service import queries
from rating.store import matches, people

_LONG_AGO = timedelta(days=300)
_ABOUT_THE_TEXT = {
    "level": "{} is level. Was it a draw? Add the word `draw` next time, and I won't ask.",
    "time": "Is {} a game's score? If you meant a time or a date, try again with `at 14:30` or "
    "`2026-12-20`.",
    "bracket": "Is {} a game of its own?",
    "guest": "Is {} two guests, or one?",
}
_ORDINALS = "first", "second", "third", "fourth", "fifth", "sixth"
_MOST_SHOWN = len(_ORDINALS)  # of the readings, and of the matches that may be the same game


def ask_first(db: Database, context: Context, proposal: Proposal) -> Reply | None:
    """Return a question about the proposal, unless every reason to ask has been answered."""
    is_answered = dict(_reasons(db, context, proposal)).keys() <= (context.confirmed or set())
    if is_answered and not repeats.already_recorded(db, context, proposal):
        return None
    return which(db, context, [proposal], NOT_YET)


def which(db: Database, context: Context, proposals: list[Proposal], opening: str) -> Reply:
    """Have the asker choose between proposals, or confirm the only one, in one message."""
    is_first_likelier = opening == NOT_YET  # so that a bare `yes` may take it
    kinds = [questions.CHOICE] if len(proposals) > 1 and not is_first_likelier else []
    proposals = proposals[-_MOST_SHOWN:]
    reasons = dict(reason for one in proposals for reason in _reasons(db, context, one))
    held = [_hold(db, context, one, {*reasons, *kinds}) for one in reversed(proposals)]
    held.reverse()  # a bare `yes` means the last that was stored
    recorded = {
        entry.number: entry
        for one in proposals
        for entry in repeats.already_recorded(db, context, one)
    }
    labels = _labels(proposals, context)
    if recorded:
        *earlier, latest = (recorded[number] for number in sorted(recorded)[-_MOST_SHOWN:])
        opening = _already_recorded(latest, earlier, context)
        labels = labels if len(proposals) > 1 else ["It was another game"]
        last_buttons = _edit_button(latest, proposals, context)
    else:
        last_buttons = [Button("No", f"decline {held[0]}")]
    buttons = [Button(label, f"confirm {id_}") for label, id_ in zip(labels, held, strict=True)]
    if not recorded and not kinds:
        buttons[0] = replace(buttons[0], style="primary")
    unanswered = (why for kind, why in reasons.items() if kind not in (context.confirmed or ()))
    joint = " " if opening == NOT_YET else "\n"
    return say(
        f"{opening}{joint}{text.lines(unanswered)}".strip(),
        "\nor\n".join(_quoted(one, context) for one in proposals),
        (*buttons, *last_buttons),
    )


def about_restoring(
    db: Database, context: Context, numbers: Sequence[int], entry: Entry, other: Entry
) -> Reply:
    """Ask before restoring `entry`, whose place `other` seems to have taken."""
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
    kinds = [questions.CHOICE] if len(offers) > 1 else []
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


def _hold(db: Database, context: Context, proposal: Proposal, kinds: set[str]) -> int:
    """Store a reading as a question of its own, and return that question's id."""
    report, played_for, line, editing = proposal
    # The answer may come after a restart, or in another console, when only these are known.
    for account in {p for match in report.matches for p in match.players if not p.is_guest}:
        people.enrol(db, context.ladder, account)
    if editing:
        return questions.ask(db, context, "edit", f"{editing.number} {line}", kinds)
    about = played_for.about._replace(last_match=matches.last_number(db, context.ladder))
    return questions.ask(db, context, "match", line + played_for.cup_word, kinds, about)


def _reasons(db: Database, context: Context, proposal: Proposal) -> Iterator[tuple[str, str]]:
    """Yield each reason to ask, as its kind and its sentence."""
    for ambiguity in proposal.report.ambiguities:
        yield ambiguity.kind, _ABOUT_THE_TEXT[ambiguity.kind].format(escape(ambiguity.about))
    ladder = context.ladder
    usual = queries.usual_winning_score(db, ladder)
    latest = matches.latest_played_at(db, ladder)
    for match in proposal.report.matches:
        goals = match.goals_a, match.goals_b
        if is_far_from_usual(*goals, usual) and not matches.has_score(db, ladder, *goals):
            yield "score", _unusual_score(match, usual)
        is_redated = not proposal.editing or proposal.editing.match.played_at != match.played_at
        if is_redated and latest and latest - match.played_at > _LONG_AGO:
            yield "date", _long_ago(match, context)


def _already_recorded(latest: Entry, earlier: Sequence[Entry], context: Context) -> str:
    def entered(entry: Entry) -> str:
        by = f"by {text.name(entry.reporter)}" if entry.reporter else "by an import"
        played = text.clock(context, entry.match.played_at)
        return f"{by}: {text.result(entry.match)}, played at {played}."

    return text.lines(
        [
            f"*Already recorded as #{latest.number}*, {entered(latest)}",
            *(f"Or as #{entry.number}, {entered(entry)}" for entry in reversed(earlier)),
            "Was this another game?",
        ]
    )


def _edit_button(entry: Entry, proposals: Sequence[Proposal], context: Context) -> list[Button]:
    """Offer to edit a recorded match whose score the reporter remembers differently."""
    agrees = any(
        repeats.has_the_same_score(entry, match, context, is_short=report.opponents is not None)
        for report, *_ in proposals
        for match in report.matches
    )
    return [] if agrees else [Button("Edit", f"form edit {entry.number}")]


def _quoted(proposal: Proposal, context: Context) -> str:
    def shown(match: Match) -> str:
        is_now = match.played_at == context.typed_at
        return text.dotted(
            text.result(match), "" if is_now else text.time(context, match.played_at)
        )

    return text.lines(f"> {shown(match)}" for match in proposal.report.matches)


def _labels(proposals: Sequence[Proposal], context: Context) -> list[str]:
    """Label each proposal's button by what sets it apart from the others."""
    if len(proposals) == 1:
        is_several = len(proposals[0].report.matches) > 1
        return ["Yes, record them all" if is_several else "Yes, record it"]
    games = [_game_label(one, context) for one in proposals]
    winners = [f"{_plain(one.report.matches[0].winners_first().side_a)} won" for one in proposals]
    both = [f"{won} · {game}" for won, game in zip(winners, games, strict=True)]
    places = [f"Record the {place}" for place in _ORDINALS[: len(proposals)]]
    is_about_games = any(one.played_for != proposals[0].played_for for one in proposals)
    has_one_lineup = len({one.report.matches[0].sides for one in proposals}) == 1
    ways = [games, both] if is_about_games else [winners if has_one_lineup else places]
    return next((labels for labels in ways if len(set(labels)) == len(labels)), places)


def _game_label(proposal: Proposal, context: Context) -> str:
    game = proposal.played_for.game
    if game is None:
        return "Another game"
    _, opponents = game.sides_seen_by(context.asker)
    turn = text.clock(context, game.table_at) if game.table_at else "Next"
    return f"{'Cup game' if game.is_for_cup else turn} against {_plain(opponents)}"


def _plain(side: Side) -> str:
    return " & ".join(player.name for player in side)


def _unusual_score(match: Match, usual: int | None) -> str:
    why = f"Games here usually go to {usual}." if usual else "That is a lot of goals."
    return f"Was the score really {match.goals_a}-{match.goals_b}? {why}"


def _long_ago(match: Match, context: Context) -> str:
    day = text.long_date(match.played_at.astimezone(context.ladder.zone))
    return f"Was it really played on {day}? That is long before the latest match."
