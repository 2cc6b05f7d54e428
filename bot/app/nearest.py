"""The commands that some words come nearest to, ranked by the sentences that each lists.

A saying's command line may have blanks, which are filled with what the words hold. One in square
brackets may stay empty. Its first saying is the label of its button. One that ends in "!" is as
good as the command's name.
"""

import math
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from bot.app.registry import COMMANDS, SAYINGS
from bot.base.context import Context
from bot.base.members import is_a_slip
from bot.parsing import names
from bot.parsing.holidays import read_days
from bot.parsing.languages import COMMAND_WORDS, pattern
from bot.parsing.lexicon import PLAYER_KINDS, VERSUS, Kind, Token, of_kind
from bot.parsing.tokens import tokenize, untokenize
from bot.parsing.when import split_off_when
from rating.calendar import zone_named
from rating.errors import Refused

_ENDINGS = re.compile(r"(?<=\w{3})(?:ing|ed|s)$|(?<=\w{4})(?:es?|en|et|er|erne)$")
_KINDS = dict.fromkeys(PLAYER_KINDS, "#someone") | {
    Kind.ME: "me",
    Kind.SCORE: "#score",
    Kind.NUMBER: "#number",
}
_OTHERS = PLAYER_KINDS - {Kind.ME, Kind.NOT_A_PERSON}
_LOOK_UPS = {name for name, command in COMMANDS.items() if not command.writes} - {"cup", "help"}
_NAMED = 0.15  # added to the likeness of a look-up whose name is among the words
_FAINTEST = 0.12  # of a perfect likeness; below that, a command is not worth a button
_UNKNOWN_WEIGHT = 2.0  # of a word that no saying has; about that of an ordinary word
_OFTEN = 5  # uses of a word in the sayings of one command
_ILL_FITTING = 0.7  # of the likeness, if a blank stays empty, or a name or time is dropped

Words = frozenset[str]


class Offer(NamedTuple):
    line: str  # the command, filled in; or the help for it, if a blank can't be filled
    meaning: str
    likeness: float  # about 1 for a saying word for word
    has_every_word: bool = True  # each word is in some saying


def offers(text: str, context: Context) -> list[Offer]:
    """Rank the commands that the text may mean, the likeliest first."""
    tokens = [_as_meant(token, context) for token in tokenize(text, context)]
    words = frozenset(map(_nearest_known, _words(tokens)))
    found: dict[str, Offer] = {}
    for template, sayings in _sayings().items():
        line = _filled(template, tokens, text, context)
        likeness = _likeness(words, sayings)
        name = template.split()[0]
        if name in _LOOK_UPS and _stem(name) in words:
            likeness += _NAMED
        lacks_a_blank = line.startswith("help ") and not template.startswith("help ")
        drops_a_name = "#someone" in words and not re.search("WHO|ALL|SIDES|WORDS", template)
        drops_a_time = "#when" in words and not re.search("WHEN|DAYS|WORDS|NAME", template)
        if lacks_a_blank or drops_a_name or drops_a_time:
            likeness *= _ILL_FITTING
        meaning = SAYINGS[template].split("|")[0].strip()
        offer = Offer(line, meaning, likeness, words <= _weights().keys())
        if offer.likeness > found.get(line, Offer("", "", _FAINTEST)).likeness:
            found[line] = offer
    return sorted(found.values(), key=lambda offer: -offer.likeness)


def _as_meant(token: Token, context: Context) -> Token:
    """A word that no saying has is taken for a name, if it is like someone's."""
    is_strange = token.kind is Kind.WORD and _stem(token.text) not in _weights()
    if is_strange and names.guesses(token.text, context):
        return token._replace(kind=Kind.AT_NAME)
    return token


def _words(tokens: list[Token]) -> Words:
    when, rest = split_off_when(tokens)
    words = {"#when"} if when else set()
    for token in rest:
        words.add(_KINDS.get(token.kind) or _stem(token.text))
    return frozenset(words - {"s"})  # as in “@a's”


def _stem(word: str) -> str:
    word = re.sub("['’]", "", word.lower())
    return _ENDINGS.sub("", COMMAND_WORDS.get(word, word))


def _nearest_known(word: str) -> str:
    if word in _weights():
        return word
    slips = (known for known in (*_weights(), *COMMAND_WORDS) if is_a_slip(word, known))
    return _stem(found) if (found := next(slips, "")) in COMMAND_WORDS else found or word


@cache
def _sayings() -> dict[str, list[Words]]:
    return {
        template: [_words(tokenize(" ".join(one.split()))) for one in sayings.split("|")]
        for template, sayings in SAYINGS.items()
    }


@cache
def _weights() -> dict[str, float]:
    """A word counts for more, the fewer commands have it and the more often one of them does."""
    uses = [Counter(word for one in sayings for word in one) for sayings in _sayings().values()]
    commands = Counter(word for counted in uses for word in counted)

    def weight(word: str) -> float:
        rarity = math.log(1 + len(uses) / commands[word])
        most_uses = max(counted[word] for counted in uses)
        return rarity * math.sqrt(min(1 + most_uses, _OFTEN) / _OFTEN)

    return {word: weight(word) for word in sorted(commands)}


def _likeness(words: Words, sayings: list[Words]) -> float:
    """The nearest saying counts for two thirds, and the words that any saying has for one."""
    if not words:
        return 0
    nearest = max(_size(words & one) / math.sqrt(_size(words) * _size(one)) for one in sayings)
    covered = _size(words & frozenset().union(*sayings)) / _size(words)
    return (2 * nearest + covered) / 3


def _size(words: Iterable[str]) -> float:
    return sum(_weights().get(word, _UNKNOWN_WEIGHT) ** 2 for word in words)


def _filled(template: str, tokens: list[Token], text: str, context: Context) -> str:
    when, rest = split_off_when(tokens)
    others = of_kind(dict.fromkeys(rest), *_OTHERS)
    me = of_kind(rest, Kind.ME)[:1] if others else []
    sides = [one for one in dict.fromkeys(rest) if one in me + others or one.kind is Kind.VERSUS]
    if len(others) < 2:
        sides = [VERSUS, *others] if others else []
    called = re.search(r"\b(?:called|named|kaldet|hedder) (.+)", text, re.IGNORECASE)
    values = {
        "WHO": untokenize(others),
        "ALL": untokenize(me + others),
        "SIDES": untokenize(sides),
        "WHEN": untokenize(when),
        "DAYS": _with_both_ends(when, context),
        "NUMBER": untokenize(of_kind(rest, Kind.NUMBER)[-1:]),
        "ZONE": next((word for word in text.split() if zone_named(word.strip(".!?"))), ""),
        "NAME": called[1] if called else "",
        "WORDS": text,
    }
    line = template
    for blank in re.findall(r"\[?[A-Z]{3,}\]?", template):
        value = values[blank.strip("[]")]
        if not value and not blank.startswith("["):
            return "help " + re.split(r" \S*[A-Z=]", template)[0]
        line = line.replace(blank, value, 1)
    return " ".join(line.split())


def _with_both_ends(when: list[Token], context: Context) -> str:
    """It takes a first day to close the office, which “until friday” and “on friday” leave out."""
    words = untokenize(when)
    with suppress(Refused):
        first, last = read_days(words.lower(), context.today, may_be_past=True)
        if last and not first:
            is_one_day = not re.match(rf"(?:{pattern('until')}|{pattern('for')})\b", words)
            return f"from {last if is_one_day else 'today'} until {last}"
    return words
