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

_SAYINGS = {
    "board [WHEN]": """the leaderboard | board | show me the standings | rankings | the table |
        scoreboard | scores | league table | elo list | all ratings | who is number one |
        who's on top | who's on top right now | who is the best | who's the best player |
        who is leading | who's winning | who is first | who is in the lead at the moment |
        who has the highest rating | top players | board this week | show the ladder |
        hvem fører | hvem er bedst | vis stillingen | hvem er nummer et | today | today's table |
        who's ahead | who's in first place | current ranking | show everyone's elo |
        where does everyone stand | the list | who is second | what's the score | leaders |
        ranglisten | hvem ligger nummer to | what was the board in june""",
    "board top NUMBER": "the first few | top 10 | who are the top 3",
    "board all": """the whole board | the full leaderboard | everyone's rating | who is away |
        who is last | who's the worst | who is at the bottom | lowest rating | list all players |
        hvem ligger sidst""",
    "king [WHEN]": """the race for the month's crown | who is king |
        who's the king of the month | who was king in june | who won last month |
        who is winning this month | current champion | player of the month | who has the crown |
        queen | who gained the most points this month | most improved | am I going to be king |
        what do I need to be king | hvem er konge | hvem vandt i maj | månedens konge |
        who wears the crown | king race | who's leading the race for king |
        who took the crown in may | monthly winner | biggest climber this month | who's hot |
        hvem bliver konge""",
    "kings": """every past king | list of kings | previous kings | past winners | hall of fame |
        who has been king the most | all champions | how many crowns | tidligere konger""",
    "week": """the week, and who is idle | weekly summary | recap of the week |
        what happened this week | who is inactive | who is idle | who hasn't played lately |
        who gets a penalty | hvem er inaktive | ugens overblik | who is about to lose points |
        who has been slacking | who needs to play | who is getting penalised""",
    "history [WHO] [WHEN]": """the latest matches | history | my last games | my match history |
        recent results | show the last 5 matches | what was the last game |
        what did I play yesterday | when did I last play | when did @a last play |
        @a's recent games | list games from last week | who did I play |
        what was the score of my last match | did my result get recorded |
        did anyone log my game with @a | mine seneste kampe | sidste resultater |
        who played today | results today | who played on monday |
        how many games were played in june | games this week | match log | latest scores |
        past games | what have I played | show @a's matches | last 10 |
        who did @a play yesterday | how did my last game go | dagens kampe |
        hvem spillede i går""",
    "year [WHEN]": "the year in review | summary of the year | year recap | wrapped | året der gik",
    "records [WHEN]": """the bests of all time | records | all time records |
        longest win streak | who has the longest streak | biggest upset | biggest win ever |
        highest rating ever | who has given the most eggs | most 10-0 wins | best month |
        most games in a day | who plays the most | who has the most wins | rekorder |
        hvem har den længste stime | hvem har flest æg | highest elo anyone has had |
        who has played the most games | most active player | biggest blowout |
        has anyone ever won 10-0 | best streak of all time | most shutouts | any records |
        record holders | hvem har spillet flest kampe""",
    "chart [WHO] [WHEN]": """ratings over time | chart | graph | show my rating graph |
        plot my elo | my progress | rating trend | elo history chart | graph of @a and @b |
        am I improving | vis en graf | min udvikling | am I getting better | am I getting worse |
        plot everyone's ratings | draw a curve | rating over time | how has my elo changed |
        visualise my rating since june | kurve over min rating""",
    "why [WHO]": """where the points went | why did I lose points | why did my rating drop |
        why did I only get 5 points | why did @a gain so much | why is my elo down |
        explain my rating | explain my last match | what happened to my points |
        how many points did I get for that win | why am I losing points when I don't play |
        hvorfor mistede jeg point | hvorfor faldt min rating | how come I lost so much |
        why did my number go down | why so few points | where did my points go |
        break down my last game | why is @a above me | why did I drop a place |
        hvorfor fik jeg så få point""",
    "why NUMBER": "one match's arithmetic | explain match 12 | why match 12",
    "formula": """how ratings work | how is the rating calculated | how does elo work |
        explain the points | what is elo | how does scoring work | what's an egg |
        how many goals for an egg | what is k | what is the k factor | does the margin matter |
        does goal difference count | what bonuses are there | why is there a penalty |
        why am I penalised | how does the inactivity penalty work | do I lose points on holiday |
        what are the rules | do you have to win by 2 | what does provisional mean |
        what rating do you start with | how do doubles count | how is the king decided |
        hvordan beregnes rating | hvordan virker point | hvad er reglerne | hvad er et æg |
        how are points split in doubles | how do you become king |
        what counts towards the rating | is a 10-0 worth more | are draws allowed |
        when does the penalty kick in | how long can I go without playing |
        how much is the penalty | explain elo | how does the ranking work | hvordan virker elo""",
}
LADDER = Topic(
    "ladder",
    "The ladder",
    [
        Command(
            "board",
            board.board,
            {
                "": "the top 15 and you",
                "all": "everyone",
                "top 10": "a few",
                "2026": "or any period",
            },
        ),
        Command("today", races.today, {"": "the day's games and wins"}),
        Command("king", races.king, {"": "this month's race", "june": "another month's"}),
        Command("kings", kings.past_kings, {"": "every past king"}),
        Command("week", week, {"": "the week, and who is idle"}),
        Command("history", history.history, {"": "the latest matches", "@a june": "find any"}),
        Command("year", year, {"": "the year in review", "2025": "another year"}),
        Command("records", records, {"": "the bests of all time", "2026": "or of a period"}),
        Command("chart", charts.chart, {"@a @b 2026": "ratings over time", "king": "the race"}),
        Command("why", why.why, {"": "where your points went", "12": "one match's arithmetic"}),
        Command("formula", formula.formula, {"": "how ratings work"}),
        Command("elo", calculator.elo, {"1200 1400 win": "the classic calculator"}),
        Command("rules", formula.list_rules, {"": "every rule over time"}),
        Command("home", home.home, shareable=False),
    ],
    _SAYINGS,
)
PLAYER_SAYINGS = {
    "stats [WHO] [WHEN]": """rank, form and streaks | stats | my stats | how am I doing |
        how is @a doing | what's my rating | what's my elo | my score | my rank |
        where am I on the board | what place am I in | where do I stand | my position |
        how many points do I have | what is @a's rating | how good is @a | @a | me |
        tell me about @a | show @a's profile | statistics for @a | how many games has @a played |
        how far am I from first place | my win rate | my record | how many games have I won |
        how many matches have I played this month | what's my longest streak |
        am I on a winning streak | my form | my peak | the highest I have been |
        who is my nemesis | hvad er min rating | hvordan klarer @a sig | hvor ligger jeg |
        hvor mange point har jeg | min statistik | my elo | my rating | elo | rating | @a's elo |
        what rank is @a | wins and losses | win percentage | how many goals have I scored |
        my numbers | am I any good | how was my month | how did I do last week |
        how many eggs do I have | current streak | is @a on a streak | am I in the top 3 |
        hvordan går det for mig | hvad er @a's elo""",
    "h2h ALL [WHEN]": """head to head | me vs @a | @a vs @b | h2h with @a |
        my record against @a | how do I do against @a | how many times have I beaten @a |
        have I ever beaten @a | how often does @a beat me | who is better, @a or @b |
        compare me and @a | am I better than @a | who wins more, me or @a |
        who has won most between @a and @b | @a against @b | hvordan står det mellem mig og @a |
        mig mod @a | indbyrdes opgør | hvor mange gange har jeg slået @a |
        @a and @b head to head | am I ahead of @a | how do @a and I do as a team |
        history between me and @a | what's the score between me and @a |
        how many times did I lose to @a | do I usually beat @a""",
    "rivals [WHO] [WHEN]": """whom you meet most | rivals | who is my biggest rival |
        who do I beat the most | who do I lose to | who keeps beating me | who do I play most |
        my toughest opponent | hvem taber jeg mest til | hvem slår jeg | mine modstandere |
        who beats me the most | my easiest opponent | who am I worst against |
        my favourite victim | min ærkefjende""",
    "pairs [WHO]": """the best partnerships | pairs | best duo | best doubles team |
        who is my best partner | best teammate | who do I win most with |
        who do I play best with | who should I play with | min bedste makker | bedste par |
        strongest partnership | which team wins most | who is @a best with |
        hvem spiller jeg bedst med""",
    "odds SIDES": """the chances, and the points at stake | what are my chances against @a |
        odds of @a vs @b | who would win, @a or @b | can I beat @a | will I win against @a |
        predict @a vs @b | how likely am I to beat @a | win probability | who is the favourite |
        how many points if I beat @a | what would I lose if @a wins |
        hvad er mine chancer mod @a | could I beat @a | chance of beating @a |
        what do I gain if I win against @a | what's at stake against @a |
        who's favoured, @a and @b or @c and @d | hvem vinder, @a eller @b | kan jeg slå @a""",
    "teams ALL": """the fairest line-ups | make fair teams | teams for me, @a and @b |
        balance the teams | split us into even sides | who should play with whom |
        suggest a line-up | pair us up | fair 2v2 with @a @b | random teams | lav fair hold |
        fordel holdene | who should team up | pick teams | even teams for @a @b @c and me |
        how should we split | fairest matchup | divide us | sæt hold""",
}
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
