"""When something is: the words that say so, and the moment of a match, a post or a change."""

import re
from datetime import date, datetime, time

from bot.base.context import Context
from bot.base.refusal import Refusal
from bot.parsing.dates import read_date
from bot.parsing.languages import WEEKDAY_FORMS, found_in, means, spelt_out
from bot.parsing.lexicon import Kind, Token, of_kind, separator, without
from rating.calendar import FIRST_YEAR, WEEKDAYS, instant, midnight, played_at, time_of_day

_DAY_KINDS = Kind.DATE, Kind.DAY
EARLIEST_HOUR = 7  # at which anyone plays
_NOON = 12
_LAST_YEAR = 2200
_USUAL_HOURS = {"morning": 9, "afternoon": 15, "evening": 20}
_HOURS_AROUND = 4  # how far a part of the day reaches from its usual hour
LOOKS_LIKE_A_TIME = re.compile(r"\d\d?[:.]\d\d")

_LITTLE_WORDS = re.compile(spelt_out(r",|\b(?:<at>|<period filler>)\b\.?"))
_VOCABULARY = spelt_out(
    "<vague time>|<last>|<next>|<this>|<unit>|<part of day>|<weekday>|<month name>|<noon>|"
    "<today>|<yesterday>|<tomorrow>|(?=...)(?:<hours>|<minutes>)|[qk][1-4]"
)
# It is matched against tokens that each end in a space. § is a whole date, day or time.
_SAYS_WHEN = re.compile(
    spelt_out(
        r"(?<!\S)(?:(?:<period filler>|<in>|<the>|<from>|<until>|<inclusive>|<at>) )*(?:"
        r"\d\d?(?:_?[-–]_?|_to_)\d\d? <month name>|<month name> \d\d?_?[-–]_?\d\d?|"
        r"§(?: \d\d?[:.]\d\d)?|<half an hour>|20[1-4]\d(?:-\d\d?)?|[qk][1-4]|<week> \d\d?|"
        r"(?:<last> |<next> )?<count> (?:<unit>|<hours>|<minutes>)(?: <ago>)?|"
        r"(?:<last>|<next>|<this>|<from>|(?!to )<until>|in|i) (?:<unit>|<month name>|<weekday>)|"
        r"(?:<from> \d\S* )?(?!may )(?=\w{4})<month name>|<at> \d\d?(?:[:.]\d\d)?|"
        r"<from> \d\S* <until> (?:§|\d\S*)|(?:<from>|(?!to )<until>) \d+[/.]\d\S*"
        r") "
    ),
    re.IGNORECASE,
)


def is_about_time(word: str) -> bool:
    return bool(re.fullmatch(_VOCABULARY, word, re.IGNORECASE))


def split_off_when(tokens: list[Token]) -> tuple[list[Token], list[Token]]:
    """Split a sentence into the tokens that say when, with their little words, and the rest."""
    words = [f"{_as_one_word(token)} " for token in tokens]
    phrases = [range(*found.span()) for found in _SAYS_WHEN.finditer("".join(words))]
    when: list[Token] = []
    rest: list[Token] = []
    place = 0
    for token, word in zip(tokens, words, strict=True):
        (when if any(place in phrase for phrase in phrases) else rest).append(token)
        place += len(word)
    return when, rest


def _as_one_word(token: Token) -> str:
    if token.kind in (*_DAY_KINDS, Kind.CLOCK):
        return "§"
    is_a_player = token.kind is Kind.GUEST or token.text == "I"
    return "@" if is_a_player else token.text.replace(" ", "_")


def read_start(
    text: str, context: Context, expected: str, *, ahead: bool = False
) -> datetime | None:
    """Read the moment that the words after "from" name. None stands for now."""
    if means("this", text):
        return None
    period = read_date(text, context.today, ahead=ahead)
    # A number alone may be a rating as well as a year.
    if period and not text.isdecimal() and FIRST_YEAR <= period.first_day.year <= _LAST_YEAR:
        return midnight(period.first_day, context.ladder.zone)
    raise Refusal(f"After “from” I expect {expected}, not “{text}”.")


def as_post_time(text: str) -> str:
    """Rewrite `fredag kl. 14` or `fridays at noon` in the words that a setting has."""
    words = _LITTLE_WORDS.sub(" ", text.lower()).split()
    names = {form: WEEKDAYS[number] for form, number in WEEKDAY_FORMS.items()}
    return " ".join(names.get(word) or _in_figures(word) for word in words)


def take_when(
    tokens: list[Token], context: Context, default: datetime
) -> tuple[datetime, list[Token]]:
    """Return when the match was played, and the tokens that say something else."""
    tokens = [_with_clock_settled(tokens, index) for index in range(len(tokens))]
    days = of_kind(tokens, *_DAY_KINDS)
    clocks = of_kind(tokens, Kind.CLOCK)
    rest = without(tokens, *_DAY_KINDS, Kind.CLOCK, Kind.AT)
    if len(days) > 1 or len(clocks) > 1:
        raise Refusal("I see two dates or times. Put each on a line of its own.", part="date")
    if not days and not clocks:
        return default, rest
    zone = context.ladder.zone
    now = context.typed_at.astimezone(zone)
    words = days[0].text if days else str(default.astimezone(zone).date())
    period = read_date(words, now.date())
    if not period:
        raise Refusal(f"{words} is not a date. Write it as in 2026-12-20.", part="date")
    day = period.first_day
    clock = _likely_clock(read_clocks(clocks[0], words), day, now) if clocks else None
    moment = played_at(day, clock, zone, context.typed_at)
    if clocks:
        return moment, rest
    if hour := usual_hour(words):
        return min(instant(day, time(hour), zone), context.typed_at), rest
    return context.typed_at if means("today", words) else moment, rest


def _likely_clock(clocks: list[time], day: date, now: datetime) -> time:
    """Choose the time that is meant on that day: `2:30` is more often 14:30 than 02:30."""
    written, afternoon = clocks[0], clocks[-1]
    is_too_early = written.hour < EARLIEST_HOUR
    if day != now.date():
        return afternoon if is_too_early else written
    has_passed = afternoon <= now.time()
    if has_passed or (is_too_early and now.hour >= _NOON):
        return afternoon
    return written


def _with_clock_settled(tokens: list[Token], index: int) -> Token:
    """`14:30` is a score unless its neighbours make it a time."""
    token = tokens[index]
    before = tokens[index - 1].kind if index > 0 else None
    after = tokens[index + 1].kind if index + 1 < len(tokens) else None
    is_clock = token.kind is Kind.NUMBER and before is Kind.AT
    if token.kind is not Kind.GUEST and LOOKS_LIKE_A_TIME.fullmatch(token.text):
        scores = of_kind(tokens, Kind.SCORE)
        is_unlike_a_score = any(separator(score) != separator(token) for score in scores)
        is_clock = before in (Kind.AT, *_DAY_KINDS) or (after in _DAY_KINDS and is_unlike_a_score)
    if is_clock or token.kind is Kind.CLOCK:
        return Token(Kind.CLOCK, token.text)
    if before is Kind.AT or (token.kind is Kind.AT and not after):
        raise Refusal("After “at” I expect a time, such as 14:30.", part="date")
    return token


def read_clocks(token: Token, day_words: str) -> list[time]:
    """List what a time may mean, the earlier first. `02:30` and `2am` mean only one each."""
    try:
        clocks = [time_of_day(_in_figures(token.text))]
    except ValueError:
        raise Refusal(f"{token.text} is not a time of day.", part="date") from None
    is_explicit = token.text.startswith("0") or "m" in token.text.lower()
    if not is_explicit and clocks[0].hour < _NOON:
        clocks.append(clocks[0].replace(hour=clocks[0].hour + 12))
    if hour := usual_hour(day_words):
        clocks = [clock for clock in clocks if abs(clock.hour - hour) <= _HOURS_AROUND]
    if not clocks:
        cause = f"{token.text} does not fit “{day_words}”. Give the date and the time."
        raise Refusal(cause, part="date")
    return clocks


def usual_hour(words: str) -> int | None:
    """Return the hour that stands for “morning” or “tonight”, if the words have such a one."""
    return next((hour for part, hour in _USUAL_HOURS.items() if found_in(words, part)), None)


def _in_figures(word: str) -> str:
    return "12:00" if means("noon", word) else word
