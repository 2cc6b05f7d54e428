"""Recording a report that has passed its checks, with all that follows from it."""

from collections.abc import Sequence

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.reply import Done, Live, Refresh, Subject
from bot.cups import news as cup_news
from bot.cups import queries as cup_queries
from bot.cups import store as cups
from bot.cups.cup import Cup
from bot.cups.steps import count_for
from bot.matches import news
from bot.play import steps as game_steps
from bot.play.game import Game
from rating.match import Match
from rating.service import match_log, player_queries


def record(
    db: Database, context: Context, played: Sequence[Match], cup: Cup | None, game: Game | None
) -> Done:
    ladder = context.ladder
    change = match_log.record(db, ladder, played, context.asker, context.now)
    winners = {player for match in played for player in match.winners_first().side_a}
    is_latest = {r.player for r in change.after if r.last_played <= played[-1].played_at}
    streaks = {p: player_queries.winning_streak(db, ladder, p) for p in winners & is_latest}

    settled = game_steps.settle(db, context, change.entries, cup.id if cup else None, game)
    report = Subject("report", change.entries[0].report)
    card = Live(report, news.best(change, streaks, context), *settled[:1])
    if cup:
        count_for(db, context, cup, change.entries)
    effects = [Refresh(subject) for subject in settled[1:]]
    could_count = [
        (running, entry.number)
        for running in cups.in_state(db, ladder, "running")
        for entry in change.entries
        if not cup and cup_queries.due_fixture(db, ladder, running, entry.match)
    ]
    return Done(card, effects, cup_news.could_count(could_count) if could_count else None)
