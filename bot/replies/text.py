"""How names, numbers and dates are written, and how people's text is kept from being markup."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from functools import lru_cache

from bot.base import mrkdwn
from bot.base.context import Context
from bot.base.reply import Reply, say
from bot.base.settings import Settings
from rating.calendar import Month
from rating.entry import Entry
from rating.match import Match, Player
from rating.period import Period
from rating.rounding import tenths, whole

LONGEST_NAME = 40
_JOINER = "\u2060"  # invisible, and enough to keep Slack from seeing @here or :smile:
_ISOLATE = "\u2068"
_END_ISOLATE = "\u2069"
# Slack has no way to escape its formatting signs, so they become look-alikes.
_LOOKALIKES = {"*": "∗", "~": "∼", "`": "ˋ", "_": "ˍ"}
_FORMATTING = re.compile(r"[*~`]|(?<![^\W_])_|_(?![^\W_])")
_TRIGGERS = re.compile(r"@(?=here|channel|everyone)|:(?=[\w+'-]*[a-z][\w+'-]*:)|^(?=>)", re.I)
_RESTORED = str.maketrans(
    {"*": "", "`": "", _JOINER: "", _ISOLATE: "", _END_ISOLATE: ""}
    | {lookalike: sign for sign, lookalike in _LOOKALIKES.items()}
)


def escape(text: str) -> str:
    text = _TRIGGERS.sub(lambda found: found[0] + _JOINER, text)
    text = _FORMATTING.sub(lambda found: _LOOKALIKES[found[0]], text)
    return mrkdwn.encode(text)


def plain(markup: str) -> str:
    """Take out the bot's markup for a terminal, and put people's text back as they wrote it."""
    text = re.sub(r"<(?:!date[^|]*\|)?([^<>\s]+)>", r"\1", markup).translate(_RESTORED)
    return mrkdwn.decode(text)


def shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def name(player: Player, longest: int = LONGEST_NAME) -> str:
    return _name(player.name, longest)


def names(players: Iterable[Player]) -> str:
    return listing([name(player) for player in players])


@lru_cache(maxsize=1024)
def _name(text: str, longest: int) -> str:
    return isolated(with_middle_cut(text, longest))


def with_middle_cut(text: str, longest: int = LONGEST_NAME, ending: int = 10) -> str:
    """Shorten a name in its middle, as the end is often what tells two long names apart."""
    if len(text) <= longest:
        return text
    return shortened(text, longest - ending) + text[len(text) - ending :]


def fitted(player: Player, longest: int, among: Iterable[Player]) -> str:
    """Cut a plain name to `longest`, unless every cut could be someone else's name too."""
    others = {other.name for other in among} - {player.name}
    for ending in (0, *range(3, longest - 1)):
        cut = with_middle_cut(player.name, longest, ending)
        if all(with_middle_cut(other, longest, ending) != cut for other in others):
            return cut
    return player.name


def isolated(text: str) -> str:
    shown = escape(text)
    # Unless it is isolated, a right-to-left name drags the numbers beside it out of order.
    if any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in text):
        return _ISOLATE + shown + _END_ISOLATE
    return shown


def mention(player: Player) -> str:
    return name(player) if player.is_guest else f"<@{player.key}>"


def side(players: Iterable[Player]) -> str:
    return " &amp; ".join(map(name, players))


def listing(items: Sequence[str], most: int = 8) -> str:
    if len(items) > most + 1:
        items = [*items[:most], f"{len(items) - most} others"]
    all_but_last = ", ".join(items[:-1])
    return " and ".join(filter(None, [all_but_last, *items[-1:]]))


def lines(items: Iterable[str]) -> str:
    return "\n".join(filter(None, items))


def dotted(*items: str) -> str:
    return " · ".join(filter(None, items))


def count(number: int, one: str, many: str = "") -> str:
    plural = many or f"{one}s"
    return f"{number:,} {one if number == 1 else plural}"


def matches(number: int) -> str:
    return count(number, "match", "matches") if number else "no matches"


def rating(value: float) -> str:
    return str(whole(value))


def points(change: float) -> str:
    return f"{tenths(change):+.1f}"


def percent(share: float) -> str:
    return f"{whole(share * 100)}%"


def won_lost(won: int, lost: int, drawn: int) -> str:
    return f"{won}W {lost}L" + (f" {drawn}D" if drawn else "")


def ordinal(number: int) -> str:
    if 11 <= number % 100 <= 13:
        return f"{number}th"
    ending = {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"


def medal(rank: int) -> str:
    return {1: "🥇", 2: "🥈", 3: "🥉"}.get(rank, "")


def medal_for(rank: int, points_won: float) -> str:
    return medal(rank) if tenths(points_won) >= 0 else ""


def spaced(*items: str) -> str:
    return " ".join(filter(None, items))


def result(match: Match) -> str:
    """A match is shown with its winners first, everywhere."""
    match = match.winners_first()
    verb = "drew with" if match.is_draw else "beat"
    return f"{side(match.side_a)} {verb} {side(match.side_b)} {match.goals_a}-{match.goals_b}"


def month_name(month: Month) -> str:
    return f"{month.first_day:%B %Y}"


def period_name(period: Period) -> str:
    """Name a period: “14 July 2026”, “week 29 of 2026”, “July 2026”, “Q3 2026” or “2026”."""
    day = period.first_day
    match period.unit:
        case "day":
            return long_date(day)
        case "week":
            return f"week {day.isocalendar().week} of {day.isocalendar().year}"
        case "month":
            return month_name(period.first_month)
        case "quarter":
            return f"Q{(day.month + 2) // 3} {day.year}"
        case "year":
            return str(day.year)


def during(period: Period | None, context: Context) -> str:
    """Word a period to end a sentence: “on 14 July 2026”, “last week”, or nothing for None."""
    if period is None:
        return ""
    if period == context.this("week"):
        return "this week"
    if period == context.this("week").plus(-1):
        return "last week"
    return f"{'on' if period.unit == 'day' else 'in'} {period_name(period)}"


def long_date(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


def days(first: date, last: date) -> str:
    if first == last:
        return f"on {long_date(first)}"
    start = f"{first.day} {first:%B}" if first.year == last.year else long_date(first)
    return f"from {start} through {long_date(last)}"


def typed(settings: Settings, command: str) -> str:
    """Write a command as people type it in this workspace, with its slash command."""
    word, _, rest = command.partition(" ")
    if word == "match":
        return f"{settings.match_command} {rest}".strip()
    return f"{settings.command} {command}"


def code(context: Context, command: str) -> str:
    return f"`{escape(typed(context.settings, command))}`"


def day(context: Context, moment: datetime, *, with_weekday: bool = False) -> str:
    local = moment.astimezone(context.ladder.zone)
    weekday = "%a " if with_weekday else ""
    year = "" if local.year == context.today.year else f" {local.year}"
    return local.date().strftime(f"{weekday}{local.day} %b{year}")


def time(context: Context, moment: datetime) -> str:
    return f"{day(context, moment)} {clock(context, moment)}"


def clock(context: Context, moment: datetime) -> str:
    return f"{moment.astimezone(context.ladder.zone):%H:%M}"


def readers_clock(context: Context, moment: datetime) -> str:
    """Write a time of day so that Slack shows it in each reader's own zone."""
    return f"<!date^{moment.timestamp():.0f}^{{time}}|{clock(context, moment)}>"


def numbered(entry: Entry) -> str:
    return f"#{entry.number} {result(entry.match)}"


def ping(players: Sequence[Player], words: str) -> Reply:
    """Mention the players in a new message, as a mention added by an update notifies nobody."""
    return say(f"{listing([mention(player) for player in players], len(players))}: {words}")
