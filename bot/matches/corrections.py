"""Undo, restore and edit."""

from collections.abc import Sequence
from datetime import timedelta

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.base.reply import (
    Button,
    Done,
    Note,
    Post,
    Reply,
    Response,
    one_line,
    say,
)
from bot.matches import asking, news, repeats
from bot.matches.parsing import Report, read_edit
from bot.matches.proposals import PlayedFor, Proposal
from bot.matches.readings import NOT_YET
from bot.matches.score_parsing import with_goals_swapped
from bot.parsing.arguments import take_match_number
from bot.replies import text
from bot.replies.text import name, plain, points, result
from bot.which_match import correctable, numbers_meant
from rating.entry import Change, Entry
from rating.match import Match
from rating.rounding import tenths
from rating.service import match_log
from rating.store import corrections, ladders, matches

_WORDS = {"undo": ("↩️", "undid", "restore"), "restore": ("↪️", "restored", "undo")}
_PLAYERS_SHOWN = 6
_FRESH = timedelta(hours=1)


def edit(db: Database, context: Context, text: str) -> Response:
    number, new_text = take_match_number(text)
    meant = [number] if number is not None else _meant(db, context, "edit", "", text)
    if isinstance(meant, Reply):
        return meant
    if len(meant) > 1:
        games = f"#{meant[0]} to #{meant[-1]}"
        raise Refusal(f"That report has games {games}. Say which.", instead=f"edit N {text}")
    (entry,) = correctable(db, context, meant)
    _check_is_as_seen(db, context, entry)
    read = read_edit(new_text, context, entry.match)
    proposal = Proposal(read, PlayedFor(), new_text, entry)
    if any(ambiguity.kind == "order" for ambiguity in read.ambiguities):
        return _ask_who_won(db, context, read.matches[0], entry)
    if question := asking.ask_first(db, context, proposal):
        return question
    (match,) = read.matches
    if context.via == "form":  # as the card shows it, so that a later `edit 10-8` has one reading
        match = match.winners_first()
    change = match_log.edit(db, context.ladder, entry.number, match, context.asker, context.now)
    return Done(Post(_edited(entry.match, change, context)))


def _ask_who_won(db: Database, context: Context, match: Match, entry: Entry) -> Reply:
    """A match was typed with the losers first and is shown the other way, so a score fits both."""
    readings = [
        Proposal.of(Report([one.winners_first()], []), PlayedFor(), context, entry)
        for one in (match, with_goals_swapped(match))
    ]
    return asking.which(db, context, readings, f"{NOT_YET} Who won?")


def _check_is_as_seen(db: Database, context: Context, entry: Entry) -> None:
    """A form or a question that was opened before another edit would take that back unseen."""
    seen_at = context.typed_at if context.is_confirmed else context.shown_at
    if seen_at is None:
        return
    for step in corrections.trail(db, context.ladder, entry.number):
        if step.action == "edit" and step.at > seen_at:
            now = plain(result(entry.match))
            raise Refusal(
                f"{step.by.name} has edited match #{entry.number} meanwhile, and it now says "
                f"{now}. If that is still wrong, edit it again."
            )


def undo(db: Database, context: Context, text: str) -> Response:
    meant = _meant(db, context, "undo", text)
    if isinstance(meant, Reply):
        return meant
    correctable(db, context, meant)
    change = match_log.undo(db, context.ladder, meant, context.asker, context.now)
    return Done(Post(_undone_or_restored("undo", change, context)))


def restore(db: Database, context: Context, text: str) -> Response:
    numbers = numbers_meant(db, context, text, "restore")
    if not numbers:
        raise Refusal("I need the match's number.", instead="restore N")
    for entry in correctable(db, context, numbers):
        other = repeats.reported_again(db, context, entry)
        if other and not context.is_confirmed:
            return asking.about_restoring(db, context, numbers, entry, other)
    change = match_log.restore(db, context.ladder, numbers, context.asker, context.now)
    return Done(Post(_undone_or_restored("restore", change, context)))


def _meant(
    db: Database, context: Context, command: str, typed: str, rest: str = ""
) -> list[int] | Reply:
    """Return the matches' numbers. Given none, ask unless the last report is clearly meant."""
    if numbers := numbers_meant(db, context, typed, command):
        return numbers
    report = _last_report(db, context)
    latest = matches.latest(db, context.ladder, 1, context.asker)
    can_ask = context.via != "pipe"
    if report and (not can_ask or fresh_report(db, context)):
        return [entry.number for entry in report]
    if not report and not (can_ask and latest):
        raise Refusal(
            "No report of yours stands. Give a match's number.", instead=f"{command} N {rest}"
        )
    offers = {"Your latest match": [entry for entry in latest if entry not in report]}
    offers["Your last report"] = report[-1:] if command == "edit" else report
    return asking.which_match(db, context, command, rest, offers)


def fresh_report(db: Database, context: Context) -> list[Entry]:
    """Return the asker's last report, if it is under an hour old and they've not played since."""
    report = matches.last_report(db, context.ladder, context.asker)
    if not report or context.thread_of("cup"):
        return []
    made_at = report[0].reported_at
    latest = matches.latest(db, context.ladder, 1, context.asker)
    has_played_since = any(entry.reported_at > made_at for entry in latest)
    return report if context.typed_at - made_at <= _FRESH and not has_played_since else []


def _last_report(db: Database, context: Context) -> list[Entry]:
    here = matches.last_report(db, context.ladder, context.asker)
    # Outside every ladder's channel the main one is assumed, which is too little to undo on.
    if context.channel not in (None, context.ladder.channel):
        for other in ladders.every(db):
            there = matches.last_report(db, other, context.asker)
            if there and (not here or there[0].reported_at > here[0].reported_at):
                raise Refusal(
                    f"Your last report is on the ladder {other.name}. Correct it in that channel."
                )
    return here


def _undone_or_restored(action: str, change: Change, context: Context) -> Reply:
    sign, verb, opposite = _WORDS[action]
    numbers = [str(entry.number) for entry in change.entries]
    opening = f"{sign} *{name(context.asker)} {verb}"
    if len(numbers) > 1:
        line = f"{opening} matches #{', #'.join(numbers)}*"
    else:
        line = f"{opening} match #{numbers[0]}*: {text.result(change.entries[0].match)}"
    button = Button(opposite.title(), f"{opposite} {' '.join(numbers)}")
    touched = [entry.match for entry in change.entries]
    return one_line(line, button).plus(*_consequences(change, touched, context))


def _edited(was: Match, change: Change, context: Context) -> Reply:
    (entry,) = change.entries
    new = text.result(entry.match)
    old = _result_before(was, entry.match)
    if was.played_at != entry.match.played_at:
        new = text.dotted(new, text.time(context, entry.match.played_at))
        old = text.dotted(old, text.time(context, was.played_at))
    line = f"✏️ *{name(context.asker)} edited match #{entry.number}*: {new} (was {old})"
    return say(line, *_consequences(change, [was, entry.match], context))


def _result_before(was: Match, now: Match) -> str:
    """Word as much of the old result as differs: nothing, the score, or all of it."""
    if was.result == now.result:
        return ""
    winner = now.winners_first().side_a[0]
    if was.sides == now.sides and winner in was.winners_first().side_a:
        seen = was.seen_by(winner)
        return f"{seen.goals_a}-{seen.goals_b}"
    return text.result(was)


def _consequences(change: Change, touched: Sequence[Match], context: Context) -> tuple[Note, str]:
    """Say how a correction moved its own players and everyone else, and any crown too."""
    before = {record.player: record.rating for record in change.before}
    after = {record.player: record.rating for record in change.after}
    # Someone with no other match is measured from the start value of their first.
    starts = {
        player: context.rulebook.at(match.played_at).start
        for match in sorted(touched, key=lambda match: match.played_at, reverse=True)
        for player in match.players
    }
    old = starts | before
    new = starts | after
    gains = {player: tenths(new[player] - old[player]) for player in before | after}
    movers = [player for player, gain in gains.items() if gain]
    named = sorted((p for p in movers if p in starts), key=lambda p: -gains[p])[:_PLAYERS_SHOWN]
    moves = [
        f"{name(player)} {points(gains[player])} → {text.rating(after[player])}"
        if player in after
        else f"{name(player)} leaves the board"
        for player in named
    ]
    if others := [abs(gains[player]) for player in movers if player not in named]:
        moves.append(f"{text.count(len(others), 'other')} moved by up to {max(others):.1f}")
    return Note(text.dotted(*moves) or "No rating moved."), news.crowns(change)
