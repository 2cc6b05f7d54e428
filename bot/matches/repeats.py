"""The recorded matches that may be the very game that is being reported or restored."""

from sqlite_utils import Database

from bot.base.context import Context
from bot.matches.proposals import Proposal
from bot.play import store as games
from rating.entry import Entry
from rating.match import Match, Side
from rating.store import corrections, matches


def already_recorded(db: Database, context: Context, proposal: Proposal) -> list[Entry]:
    """Find the matches that a report may repeat, unless its reporter has ruled them out."""
    if proposal.editing:
        return []
    last_known = _last_match_known(db, context, proposal)
    return [
        entry
        for match in proposal.report.matches
        for entry in _possibly_repeated(db, context, match, proposal.report.opponents)
        if entry.number > last_known
    ]


def _last_match_known(db: Database, context: Context, proposal: Proposal) -> int:
    """Return the number of the latest match that the reporter can't be repeating by mistake."""
    if context.about.last_match is not None:
        return context.about.last_match
    if proposal.played_for.is_named:
        return matches.last_number(db, context.ladder)
    if proposal.played_for.game:
        return games.last_match_at_joining(db, context.ladder, context.asker)
    return 0


def _possibly_repeated(
    db: Database, context: Context, match: Match, opponents: Side | None
) -> list[Entry]:
    """A table has a scorekeeper, so a second person who reports may be reporting the same game."""
    me = context.asker
    if opponents is None:
        players = match.players
        that_day = _between_the_same(db, context, match)
    else:
        players = (me,)
        that_day = [
            entry
            for entry in matches.between(db, context.ladder, *context.day_of(match.played_at), me)
            if not opponents or {*opponents} == {*entry.match.seen_by(me).side_b}
        ]
    last_entered = max((entry.number for entry in that_day), default=0)

    def may_be_repeated(entry: Entry) -> bool:
        is_by_another = entry.reporter not in (None, me)
        if has_the_same_score(entry, match, context, is_short=opponents is not None):
            return is_by_another or entry.number == last_entered
        return is_by_another and not _have_played_since(db, context, players, entry.match)

    return list(filter(may_be_repeated, that_day))


def has_the_same_score(entry: Entry, match: Match, context: Context, *, is_short: bool) -> bool:
    if not is_short:
        return entry.match.result == match.result
    seen = entry.match.seen_by(context.asker)
    return (seen.goals_a, seen.goals_b) == (match.goals_a, match.goals_b)


def _have_played_since(db: Database, context: Context, players: Side, match: Match) -> bool:
    _, end_of_day = context.day_of(match.played_at)
    return any(
        latest.match.played_at > match.played_at
        for player in players
        for latest in matches.latest(
            db, context.ladder, 1, player, span=(match.played_at, end_of_day)
        )
    )


def reported_again(db: Database, context: Context, entry: Entry) -> Entry | None:
    """Find a match of the same players and day that was entered since this one was undone."""
    trail = corrections.trail(db, context.ladder, entry.number)
    undone_at = max((step.at for step in trail if step.action == "undo"), default=None)
    if not entry.undone or undone_at is None:
        return None
    that_day = _between_the_same(db, context, entry.match)
    return next((other for other in that_day if other.reported_at > undone_at), None)


def _between_the_same(db: Database, context: Context, match: Match) -> list[Entry]:
    that_day = matches.between(db, context.ladder, *context.day_of(match.played_at), *match.players)
    return [entry for entry in that_day if len(entry.match.players) == len(match.players)]
