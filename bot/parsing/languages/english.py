from bot.parsing.languages.language import Language
from rating.calendar import MONTHS, WEEKDAYS

ENGLISH = Language(
    words={
        "me": "i|me|myself",
        "we": "we",
        "singles": "1v1|singles?",
        "cup": "cup",
        "knockout": "knock-?out",
        "league": "league|round-?robin",
        "other format": r"americano|mexicano|swiss|groups|group stages?|pools|double[ -]elim\w*",
        "series": "best[ -]of[ -](?:[3579]|three|five|seven)|bo[357]",
        "pairs": "pairs|doubles",
        "drawn": "drawn|random",
        "doubles": "2v2|doubles?",
        "versus": "vs|v|versus|against|x",
        "played": "played",
        "beat": "beats?|defeated|defeats|def|won|wins?|over|crushed|destroyed|egged|edged",
        "lost": "lost|loses?|loss",
        "verb before subject": "(?!)",  # English has none
        "verb without object": "(?!)",
        "please": "please|thanks|thank you",
        "the": "the",
        "beaten by": "(?:(?:was|were|got) )?(?:beaten|defeated|beat) by",
        "to": "to",
        "draw": "(?:a )?draw|drew|drawn|tied?",
        "with": "with",
        "and": "and",
        "guest": "guest",
        "filler": "on|then|score|just",  # few, because a dropped word might have been a player
        "not": "not|no|never|wrong|oops",
        "regret": r"w?h?oo+ps\w*|ugh|sorry|wrong|mistake|typo|correction|actually|meant|my bad|"
        r"should (?:be|have|'ve)|(?:it|that|score) was",
        "reversed": "(?:other|wrong) way|reversed?|backwards|flip\\w*|swap\\w*|switch\\w*",
        "instead of": "not|instead of|rather than",
        "unrated": r"(?:un|non.?|not )(?:rated|ranked|official)|friendly|casual|practi[cs]e|"
        r"training|warm.?up|exhibition|for (?:fun|kicks|laughs)|fun (?:game|match|only)|"
        r"off the (?:record|books|ladder)|(?:\w+n'?t|not)(?: \w+)? (?:count|rate|rank)\w*|"
        "(?:no|without|not for) (?:the )?(?:points|elo|ratings?|ranking|ladder|stakes|count)",
        "in": "in",
        "minutes": "m|mins?|minutes?",
        "hours": "h|hrs?|hours?",
        "half an hour": "half an hour|a half hour",
        "one": "an?|one",
        "two": "two|a couple of",
        "three": "three",
        "ago": "ago",
        "day": "days?",
        "week": "weeks?",
        "month": "months?",
        "for": "for",
        "quarter": "quarter",
        "year": "year",
        "at": "at",
        "noon": "noon|midday",
        "morning": "morning",
        "afternoon": "afternoon",
        "evening": "evening|night|tonight",
        "today": "today|tonight|this <part of day>",
        "yesterday": "yesterday|last night",
        "two days ago": "(?:the )?day before yesterday",
        "next": "next",
        "tomorrow": "tomorrow",
        "last": "last|previous",
        "this": "this|now|current",
        "vague time": "night|morning|afternoon|evening|ago|week|year|earlier",
        "period filler": "in|of|the|for|on",
        "my last": "(?:my |the )?last(?: match| game| report| one)?",
        "match": "match",
        "all": "all|everyone",
        "from": "from",
        "start": "(?:the )?start",
        "until": "until|till?|through|to",
        "inclusive": "and including",
        "off": "off",
        "no": "no|nope|cancel",
        "question verb": "is|are|am|was|do|does|did|how|what",
    },
    weekdays=" ".join(WEEKDAYS),
    months=" ".join(MONTHS),
    commands={
        "board": "leaderboard rank ranking rankings standings",
        "ladder": "ladders",
        "rating": "ratings",
        "king": "race",
        "rivals": "rival rivalries opponents",
        "queue": "next",
        "tv": "screen",
        "finish": "end",
        "cup": "tournament",
        "cups": "tournaments",
        "pairs": "pair duos partners",
        "records": "streaks eggs",
        "closed": "closures",
        "away": "holiday vacation",
        "match": "report",
        "confirm": "yes",
        "remove": "delete",
    },
    topics={
        "call": r"^(?:is |does )?(?:any ?one|anybody|who(?:['’]s| is)?) "
        r"(?:(?:up |keen |in |down )?for|fancy|wanna|wants?(?: to)?) (?:an? )?(?:quick )?"
        r"(?:game|match|play|round|foos\w*)(?: now)?\W*$",
        "in": r"^(?:i['’]?m in|i am in|count me in|me too)(?: too)?\W*$",
        "out": r"^(?:i['’]?m out|i am out|count me out)\W*$",
        "queue": r"table (?:is )?(?:free|busy|taken|available)|queue|whose turn|my turn|"
        r"who\W*(?:s |is )?(?:next|up next|playing|waiting|(?:on|at) the table)",
        "today": r"today['’]s (?:table|board|standings?)",
        "thanks": "thanks?|thx|cheers",
        "join": "join|sign up|get started|take part|register",
        "mistake": "undo|delete|remove|mistake|wrong|fix|(?:i|to|we) (?:report|record|add|enter)",
        "own figure": "(?:my|SOMEONE) (?:longest|best|worst)",
        "records": r"(?:the|all.time|ladder['’]s) records(?! of| for)|(?:longest|best) "
        r"(?:win\w* )?streaks?|(?:given|gave|gives|has|made) (?:the )?most eggs|^most eggs|"
        r"biggest upset|best month|most (?:games|matches) in (?:a|one) day|"
        r"(?:highest|best) (?:(?:rating|elo) (?:ever|of all time)|ever (?:rating|elo))",
        "unanswerable": r"(?:most|fewest|least|worst|longest|biggest)(?! bonus| penalty| margin)|"
        "goals(?! for an? )|ever|average|last place",
        "idle": r"who\b.*\b(?:inactive|idle|penali[sz]ed)",
        "rule": r"eggs?|k|margin|bonus\w*|solo|penal\w+|inactiv\w+|provisional|formula|rules?",
        "odds": "odds|chances?",
        "teams": "teams|line.?ups?",
        "h2h": "h2h|head.to.head",
        "pairs": "pairs?|duos?|partnerships?",
        "why": r"why\b.*(?:points?|rating|lose|lost|get|got|gain\w*|drop\w*|match|#\d+)",
        "arithmetic": r"calculat\w+|comput\w+|works?|worked|explain|(?<!my )elo",
        "rivals": r"rival\w*|"
        r"whom? (?:do|does|did|can) (?:i|SOMEONE) (?:\w+ )?(?:beat|lose|play|meet)|"
        "who (?:beats|keeps beating) (?:me|SOMEONE)",
        "kings": "kings|winners",
        "king": r"king|queen|crown\w*|champion|the race|"
        r"who\b.*\b(?:won|winning|lead\w*|best|top|ahead)\b.*PERIOD",
        "history": r"history|(?:last|latest|recent) (?:match|game|result)\w*",
        "stats": "stats|nemesis|partner|streak|(?:how|where|rank) am i|do i have|my elo|"
        "(?:my|SOMEONE) (?:rating|rank|record|points)|"
        "(?:rating|rank|record|points) (?:of|for|is|does) SOMEONE",
        "week": "(?:this|the|last) week",
        "board": r"\w*board|rank\w*|standings?|number one|ratings?|"
        r"who\W*(?:s |is )?(?:the |on |in (?:the )?)?(?:lead\w*|top|best|first|winning)"
        r"(?: (?:player|place|right|now|today|at|in|on|the|moment|office|ladder|here))*"
        r"\W*$|top \d+",
        "help": "help|hi|hello|hey|commands?|can you do",
    },
)
