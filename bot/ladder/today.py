"""The day's table, which is how an evening of changing partners is kept."""

from collections import Counter

from sqlite_utils import Database

from bot.base.context import Context
from bot.base.reply import Note, Reply, say
from bot.replies import text
from rating import highlights
from rating.rounding import tenths
from rating.service import queries
from rating.standings import shared_ranks


def today(db: Database, context: Context, _: str) -> Reply:
    played = queries.played_today(db, context.ladder, context.now)
    if not played:
        return say(f"No matches yet today. Find one with {text.code(context, 'play')}.")
    games = highlights.games(played)
    gains = highlights.gains(played)
    decided = (entry.match.winners_first() for entry in played if not entry.match.is_draw)
    wins = Counter(player for match in decided for player in match.side_a)
    merit = {player: (wins[player], tenths(gains[player])) for player in games}
    ranked = sorted(games, key=merit.__getitem__, reverse=True)
    rows = [
        f"{rank}. {text.name(player)} · *won {wins[player]} of {games[player]}* · "
        f"{text.points(gains[player])}"
        for rank, player in zip(shared_ranks(map(merit.get, ranked)), ranked, strict=True)
    ]
    note = Note(f"By wins, then by points won · {text.matches(len(played))}")
    return Reply(f"Today: {rows[0]}", [text.lines(["*Today*", *rows]), note])
