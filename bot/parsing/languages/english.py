from bot.parsing.languages.language import Language
from rating.calendar import MONTHS, WEEKDAYS

ENGLISH = Language(
    words={
        "me": "i|me|myself",
        "versus": "vs|v|versus|against|x",
        "played": "played",
        "beat": "beats?|defeated|defeats|def|won|wins?|over|crushed|destroyed|egged|edged",
        "lost": "lost|loses?|loss",
        "beaten by": "(?:(?:was|were|got) )?(?:beaten|defeated|beat) by",
        "to": "to",
        "draw": "(?:a )?draw|drew|drawn|tied?",
        "with": "with",
        "and": "and",
        "guest": "guest",
        "filler": "on|then|score|just",  # few, because a dropped word might have been a player
        "not": "not|no|never|wrong|oops",
        "at": "at",
        "today": "today",
        "yesterday": "yesterday",
        "tomorrow": "tomorrow",
        "last": "last|previous",
        "this": "this|now|current",
        "vague time": "night|morning|afternoon|evening|ago|week|earlier",
        "month filler": "month|in|of|the",
        "my last": "(?:my |the )?last(?: match| game| report| one)?",
        "match": "match",
        "all": "all|everyone",
        "from": "from",
        "start": "(?:the )?start",
        "off": "off",
        "no": "no|nope|cancel",
        "question verb": "is|are|am|was|do|does|did|how|what",
    },
    weekdays=" ".join(WEEKDAYS),
    months=" ".join(MONTHS),
    commands={
        "board": "leaderboard rank ranking rankings standings",
        "ladder": "ladders",
        "match": "report",
        "confirm": "yes",
        "remove": "delete",
    },
    topics={
        "mistake": "undo|delete|remove|mistake|wrong|fix|(?:i|to|we) (?:report|record|add|enter)",
        "unanswerable": "most|fewest|least|worst|longest|biggest|goals|ever|average|last place",
        "idle": r"who\b.*\b(?:inactive|idle|penali[sz]ed)",
        "rule": r"eggs?|k|margin|bonus\w*|solo|penal\w+|inactiv\w+|provisional|formula|rules?",
        "odds": "odds|chances?",
        "teams": "teams|line.?ups?",
        "h2h": "h2h|head.to.head",
        "why": r"why\b.*(?:points?|rating|lose|lost|get|got|gain\w*|drop\w*|match|#\d+)",
        "arithmetic": r"calculat\w+|comput\w+|works?|worked|explain|(?<!my )elo",
        "kings": "kings|winners",
        "king": r"king|queen|crown\w*|champion|won (?:in )?(?:MONTH|th\w+ month)",
        "history": r"history|(?:last|latest|recent) (?:match|game|result)\w*",
        "stats": "stats|nemesis|partner|streak|(?:how|where|rank) am i|do i have|my elo|"
        "(?:my|SOMEONE) (?:rating|rank|record|points)|"
        "(?:rating|rank|record|points) (?:of|for|is|does) SOMEONE",
        "week": "(?:this|the|last) week",
        "board": r"\w*board|rank\w*|standings?|number one|ratings?|"
        r"who\W*(?:s |is )?(?:the |on |in (?:the )?)?(?:lead\w*|top|best|first|winning)"
        r"(?: player| place| right now| now)?\W*$",
        "help": "help|hi|hello|hey|commands?|can you do",
    },
)
