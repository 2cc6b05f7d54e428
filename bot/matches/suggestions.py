"""What a text probably meant. Each is only offered: nothing here is acted on without a tap."""

import re
from collections.abc import Iterator
from itertools import groupby

from bot.base.context import Context
from bot.cups.parsing import split_at_cup
from bot.matches.parsing import split_lines, two_guests
from bot.matches.score_parsing import scores_aside
from bot.parsing.languages import means, pattern
from bot.parsing.lexicon import PLAYER_KINDS, Kind, Token
from bot.parsing.periods import is_a_period_word
from bot.parsing.players import is_about_time
from bot.parsing.tokens import is_unknown_at_name, tokenize, untokenize
from rating.match import MAX_GUEST_NAME, Player, guest, tidy

_CHATTER = {
    Kind.WORD,
    Kind.ME,
    Kind.AND,
    Kind.WITH,
    Kind.PLAYED,
    Kind.DASH,
    Kind.AT,
    Kind.LINE_BREAK,
}
_LONGEST_RUN = 12  # words: four full names
# The first alternative only steps over mentions, @names and guests.
_PLAIN_WORD = re.compile(r"""<[^<>]*>|[@:] ?(?:["“][^"“”]*["”]|\S+)|(?P<word>\b[^\W\d_]{2,}\b)""")


def with_names(text: str, context: Context, *, exactly: bool = False) -> str | None:
    """The text with its plain or misspelt names as players. None unless each fits just one."""
    typed = tokenize(text, context)
    tokens = _name_players(typed, context, exactly)
    return untokenize(tokens) if tokens and tokens != typed else None


def with_keyword_as_name(text: str, context: Context) -> Iterator[tuple[str, str]]:
    """Each keyword that is also a player's name, with the text as it reads if they are meant."""
    for found in _PLAIN_WORD.finditer(text):
        if (word := found["word"]) and (player := _player(word, context, exactly=True)):
            is_plain = [token.kind for token in tokenize(word)] == [Kind.WORD]
            if not is_plain or split_at_cup(word):
                line = f"{text[: found.start()]} {untokenize([player])} {text[found.end() :]}"
                yield word, with_names(line, context, exactly=True) or line


def split_around_names(text: str, refused: str, context: Context) -> tuple[str, str, str]:
    """What was understood before the refused word, the names from it on, and what says when."""
    tokens = tokenize(text, context)
    words = [token.text for token in tokens]
    start = words.index(refused) if refused in words else 0
    later = range(start + 1, len(tokens))
    end = next((i for i in later if _ends_in_a_time(tokens[start : i + 1], context)), len(tokens))
    return untokenize(tokens[:start]), untokenize(tokens[start:end]), untokenize(tokens[end:])


def _ends_in_a_time(tokens: list[Token], context: Context) -> bool:
    """The May of Anna May is no time."""
    last = tokens[-1]
    opens_days = means("from", last.text) or means("until", last.text)
    if last.kind is not Kind.WORD or not (opens_days or is_a_period_word(last.text)):
        return False
    words = [token.text for token in tokens[-_LONGEST_RUN:]]
    return not any(_fitting(" ".join(words[i:]), context) for i in range(len(words)))


def first_unclear_name(text: str, context: Context) -> tuple[str, set[Player]]:
    """The first plain name that fits nobody or several, and whom it fits."""
    tokens = tokenize(text, context)
    for is_plain, run in groupby(tokens, lambda token: token.kind is Kind.WORD):
        words = [token.text for token in run if is_plain][:_LONGEST_RUN]
        while words:
            starts = (" ".join(words[:count]) for count in range(len(words), 0, -1))
            name = next((start for start in starts if _fitting(start, context)), words[0])
            if len(fitting := _fitting(name, context)) != 1:
                return name, fitting
            del words[: len(name.split())]
    return "", set()


def asks_not_to_count(text: str) -> bool:
    words = " ".join(token.text for token in tokenize(text) if token.kind is not Kind.GUEST)
    return bool(re.search(rf"\b{pattern('unrated')}\b", words.replace("’", "'"), re.IGNORECASE))


def split_off_chatter(text: str, context: Context) -> tuple[str, str] | None:
    """The report, and the remark that follows it. None if the remark may change its meaning."""
    tokens = tokenize(text, context)
    end = max((i + 1 for i, token in enumerate(tokens) if token.kind not in _CHATTER), default=0)
    report = _name_players(tokens[:end], context, exactly=True)
    chatter = tokens[end:]
    if not report or not chatter:
        return None
    words = [token.text for token in chatter if token.kind is Kind.WORD]
    if any(_may_change_report(word, report, context) for word in words):
        return None
    return untokenize(report), tidy(" ".join(token.text for token in chatter))


def _may_change_report(word: str, report: list[Token], context: Context) -> bool:
    player = _player(word, context, exactly=True)
    if player and not any(_is_same(player, token) for token in report):
        return True
    is_struck_through = word.startswith("~")
    return is_struck_through or is_about_time(word) or means("not", word)


def without_doubtful_parts(text: str, context: Context) -> str:
    """The text with `guest:Ann/Bo` as two guests, and no half-time score or series' tally."""
    tokens: list[Token] = []
    for line in split_lines(tokenize(text, context)):
        aside = scores_aside(line)
        for index, token in enumerate(line):
            if names := two_guests(token, context):
                tokens += (Token(Kind.GUEST, name) for name in names)
            elif index not in aside:
                is_quoted_guest = token.kind is Kind.GUEST and token.enclosed
                tokens.append(token._replace(enclosed=is_quoted_guest))  # scores lose brackets
        tokens.append(Token(Kind.LINE_BREAK, "\n"))
    return untokenize(tokens[:-1])


def _name_players(tokens: list[Token], context: Context, exactly: bool) -> list[Token] | None:
    """The tokens with each run of loose names as players. None if a run has no one reading."""
    named: list[Token] = []
    for are_names, run in groupby(tokens, lambda token: _is_a_loose_name(token, context)):
        if not are_names:
            named += run
            continue
        words = " ".join(token.text for token in run).split()
        is_a_surname = named and named[-1].kind is Kind.GUEST and not words[0].startswith("@")
        if len(words) > _LONGEST_RUN or is_a_surname:
            return None
        readings = list(_readings(words, context, exactly=True))
        readings = readings or list(_readings(words, context, exactly=exactly))
        fewest = [one for one in readings if len(one) == min(map(len, readings))]
        if len(fewest) != 1:
            return None
        named += fewest[0]
    return named


def _is_a_loose_name(token: Token, context: Context) -> bool:
    return token.kind is Kind.WORD or is_unknown_at_name(token, context.directory)


def _readings(words: list[str], context: Context, *, exactly: bool) -> Iterator[list[Token]]:
    """Each way to cut the words into names."""
    if not words:
        yield []
    for count in range(1, len(words) + 1):
        if player := _player(" ".join(words[:count]).removeprefix("@"), context, exactly=exactly):
            for rest in _readings(words[count:], context, exactly=exactly):
                yield [player, *rest]


def _fitting(name: str, context: Context) -> set[Player]:
    players = {member.player for member in context.directory.names.fitting(name)}
    if 0 < len(tidy(name)) <= MAX_GUEST_NAME and (known := context.known_guest(guest(name))):
        players.add(known)
    return players


def _player(name: str, context: Context, *, exactly: bool) -> Token | None:
    """The token for the one player whom the name fits."""
    if not context.directory.complete:
        return None
    players = _fitting(name, context)
    if not players and not exactly and (near := context.directory.names.nearest(name)):
        players.add(near.player)
    if len(players) != 1:
        return None
    (player,) = players
    if player.is_guest:
        return Token(Kind.GUEST, player.name, enclosed=True)
    return Token(Kind.MENTION, f"<@{player.key}>")


def _is_same(player: Token, token: Token) -> bool:
    start = player.text.casefold().rstrip(">")  # a mention may go on with a label: <@U1|ann>
    return token.kind in PLAYER_KINDS and token.text.casefold().startswith(start)
