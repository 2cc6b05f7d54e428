"""Plain questions, and the look-up that answers each. None of them ever changes anything."""

import re

from bot.parsing.markup import MENTION
from rating.calendar import MONTHS

_MONTH = (
    rf"\b(?!may (?:i|we)\b)(?:\d{{4}}-\d\d|last(?= month)|(?:{'|'.join(MONTHS)})(?: \d{{4}})?)\b"
)
_PLAYERS = rf"{MENTION.pattern}|guest:\w+|(?<!\w)@[\w.-]*\w"
_SOMEONE = "someone"  # stands for a name, which must not be taken for a keyword
_FIGURE = "(?:rating|rank|record|points|(?<=my )elo)"

# Words that point to a command, and what to pass on to it. The first row that fits wins.
_TOPICS = [
    (r"undo|delete|remove|mistake|wrong|fix|(?:i|to|we) (?:report|record|add|enter)", "help", ""),
    (r"who\b.*\b(?:inactive|idle|penali[sz]ed)", "week", ""),
    (r"eggs?|k|margin|bonus\w*|solo|penal\w+|inactiv\w+|provisional|formula|rules?", "formula", ""),
    (r"odds|chances?", "odds", rf"{_PLAYERS}|\b(?:vs|against|me)\b"),
    (r"teams|line.?ups?", "teams", rf"{_PLAYERS}|\bme\b"),
    (r"h2h|head.to.head", "h2h", _PLAYERS),
    (r"why\b.*(?:#|match )\d+", "why", r"#\d+|(?<=match )\d+"),
    (r"why", "why", _PLAYERS),
    (r"calculat\w+|comput\w+|works?|worked|explain|(?<!my )elo", "formula", ""),
    (r"kings|winners", "kings", ""),
    (rf"king|queen|crown\w*|champion|won (?:in )?(?:{_MONTH}|th\w+ month)", "king", _MONTH),
    (r"history|(?:last|latest|recent) (?:match|game|result)\w*", "history", _PLAYERS),
    (r"stats|nemesis|partner|streak|am i|do i have", "stats", _PLAYERS),
    (rf"(?:my|{_SOMEONE}) {_FIGURE}|{_FIGURE} (?:of|for|is|does) {_SOMEONE}", "stats", _PLAYERS),
    (r"idle|week", "week", ""),
    (
        r"\w*board|lead\w*|top|best|first|rank\w*|standings?|number one|winning|ratings?",
        "board",
        "",
    ),
    (r"help|hi|hello|hey|commands?|can you do", "help", ""),
]


def is_a_sentence(text: str) -> bool:
    """True for `why did I lose points?`, and False for `why 12` or `elo 1200 1400 win`."""
    return bool(
        re.match(r"\W*\w+,? +(?:is|are|am|was|do|does|did|how|what)\b", text, re.IGNORECASE)
    )


def answering_command(text: str) -> str | None:
    words = re.sub(rf"(?:{_PLAYERS})(?:['’]s)?", _SOMEONE, text).lower()
    for keywords, command, arguments in _TOPICS:
        if re.search(rf"\b(?:{keywords})\b", words):
            found = re.finditer(arguments, text, re.IGNORECASE) if arguments else ()
            return " ".join([command, *(argument[0] for argument in found)])
    return None
