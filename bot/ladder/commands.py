from bot.base.command import Command, Topic
from bot.ladder import (
    board,
    calculator,
    charts,
    formula,
    history,
    home,
    kings,
    odds,
    players,
    races,
    rivalries,
    why,
)
from bot.ladder.records import records
from bot.ladder.weekly_post import week
from bot.ladder.year_review import year

LADDER = Topic(
    "ladder",
    "The ladder",
    [
        Command(
            "board",
            board.board,
            {"": "the top 15 and you", "all": "everyone", "2026": "or any period"},
        ),
        Command("today", races.today, {"": "the day's games and wins"}),
        Command("king", races.king, {"": "this month's race", "june": "another month's"}),
        Command("kings", kings.past_kings, {"": "every past king"}),
        Command("week", week, {"": "the week, and who is idle"}),
        Command("history", history.history, {"": "the latest matches", "@a june": "find any"}),
        Command("year", year, {"": "the year in review", "2025": "another year"}),
        Command("records", records, {"": "the bests of all time"}),
        Command("chart", charts.chart, {"@a @b 2026": "ratings over time", "king": "the race"}),
        Command("why", why.why, {"": "where your points went", "12": "one match's arithmetic"}),
        Command("formula", formula.formula, {"": "how ratings work"}),
        Command("elo", calculator.elo, {"1200 1400 win": "the classic calculator"}),
        Command("rules", formula.list_rules, {"": "every rule over time"}),
        Command("home", home.home, shareable=False),
    ],
)
PLAYERS = [
    Command(
        "stats", players.stats, {"": "form, streaks, nemesis", "@a june": "anyone's, any time"}
    ),
    Command("h2h", rivalries.head_to_head, {"@a @b": "head to head", "@a @b vs @c @d": "pairs"}),
    Command("rivals", rivalries.rivals, {"": "whom you meet most", "@a": "someone else's"}),
    Command("pairs", players.pairs, {"": "the best partnerships", "@a": "one player's"}),
    Command("odds", odds.odds, {"@a @b vs @c @d": "the points at stake"}),
    Command("teams", odds.teams, {"@a @b @c @d": "the fairest line-ups"}),
]
