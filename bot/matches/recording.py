"""Recording a report that has passed its checks, with all that follows from it."""

from collections.abc import Mapping, Sequence

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.reply import Done, Live, Refresh, Subject
from bot.cups import counting
from bot.cups.cup import Cup
from bot.cups.steps import count_for
from bot.matches import news
from bot.play import results
from bot.play.game import Game
from rating.entry import Change
from rating.match import Match, Player
from rating.service import match_log, player_queries


def record(
    db: Database,
    context: Context,
    played: Sequence[Match],
    cup: Cup | None,
    games: Mapping[int, Game],
) -> Done:
    """`games` are those that the report settles, by the place of their first match in it."""
    change = match_log.record(db, context.ladder, played, context.asker, context.now)
    settled = [results.close(db, context, game, change.entries[at]) for at, game in games.items()]
    card = Live(
        Subject("report", change.entries[0].report),
        news.best(change, _winning_streaks(db, context, change), context),
        replaces=settled[0] if settled else None,
    )
    effects = [Refresh(subject) for subject in settled[1:]]
    if cup:
        count_for(db, context, cup, change.entries)
        return Done(card, effects)
    return Done(card, effects, counting.offer(db, context, change.entries))


def _winning_streaks(db: Database, context: Context, change: Change) -> dict[Player, int]:
    """Of the winners, apart from those who have played since."""
    played = [entry.match for entry in change.entries]
    winners = {player for match in played for player in match.winners_first().side_a}
    return {
        record.player: player_queries.winning_streak(db, context.ladder, record.player)
        for record in change.after
        if record.player in winners and record.last_played <= played[-1].played_at
    }
