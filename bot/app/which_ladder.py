"""Which ladder a report means, when it is typed outside every ladder's channel.

Each ladder is given as the request's context on it, the main one first.
"""

from collections.abc import Sequence

from sqlite_utils import Database

from bot.app.routing import Invocation, is_too_long
from bot.base.context import Context
from bot.base.reply import Button, Reply, say
from bot.cups import queries as cup_queries
from bot.cups import store as cups
from bot.cups.parsing import split_at_cup
from bot.matches import proposals, readings
from bot.matches.commands import REPORT
from bot.play import store as games
from bot.play.game import Game
from bot.store import questions
from rating.errors import Refused
from rating.match import Match
from rating.store import matches


def candidates(db: Database, every: Sequence[Context], invocation: Invocation) -> list[Context]:
    """Return the ladder that is meant, or several if the asker must choose."""
    main = every[0]
    if invocation.command is REPORT and not is_too_long(invocation.text):
        return _for_report(db, every, invocation.text)
    if invocation.command.name == "form" and not invocation.text:
        waiting = [one for one in every if _waits_for(db, one, "")]
        return waiting if len(waiting) == 1 else [main]
    if invocation.command.name in ("confirm", "decline"):
        return [_asked_last(db, every)]
    return [main]


def ask(db: Database, choices: Sequence[Context], report: Invocation) -> Reply:
    """Hold the report on each of these ladders. One answer closes all those questions."""
    buttons = []
    for context in choices:
        id_ = questions.ask(db, context, REPORT.name, report.text, [questions.CHOICE])
        buttons.append(Button(context.ladder.name, f"confirm {id_}", ladder_id=context.ladder.id))
    neither = Button("None", f"decline {id_}", ladder_id=choices[-1].ladder.id)
    return say("*Not recorded yet.* Which ladder is that for?", (*buttons, neither))


def _for_report(db: Database, every: Sequence[Context], text: str) -> list[Context]:
    if waiting := [one for one in every if _waits_for(db, one, text)]:
        return waiting
    played_on = [one for one in every if _has_played_on(db, one, text)]
    return played_on if played_on == [every[0]] else list(every)


def _waits_for(db: Database, context: Context, text: str) -> bool:
    """Tell whether a game waits for the report. Any of the asker's fits one without players."""
    ladder = context.ladder
    match = _first_match(db, context, text)
    if match is None:
        return bool(games.waiting(db, ladder, context.now, context.asker))
    if split_at_cup(text):
        running = cups.in_state(db, ladder, "running")
        return any(cup_queries.due_fixture(db, ladder, cup, match) for cup in running)
    return any(_could_end_in(game, match) for game in games.waiting(db, ladder, context.now))


def _could_end_in(game: Game, match: Match) -> bool:
    """One of four players may be a stand-in. A cup game that is only due does not count."""
    in_both = {*game.players} & {*match.players}
    has_its_players = {*game.players} == {*match.players} or len(in_both) == 3
    return has_its_players and game.state != "due"


def _has_played_on(db: Database, context: Context, text: str) -> bool:
    match = _first_match(db, context, text)
    players = match.players if match else (context.asker,)
    return any(matches.latest(db, context.ladder, 1, player) for player in players)


def _first_match(db: Database, context: Context, text: str) -> Match | None:
    try:
        text, _ = proposals.take(db, context, text)
        return readings.read(text, context, context.typed_at).reports[0].matches[0]
    except Refused:
        return None


def _asked_last(db: Database, every: Sequence[Context]) -> Context:
    """A typed yes or no belongs to the ladder of the asker's latest question."""

    def latest_question(context: Context) -> int:
        question = questions.find(db, context.ladder, context.asker.key, None)
        return question.id if question and question.answer is questions.Answer.NONE else 0

    return max(every, key=latest_question)
