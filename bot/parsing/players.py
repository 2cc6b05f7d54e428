"""Reading players from tokens. A name is matched exactly or refused, and never dropped."""

from bot.base.context import Context
from bot.base.members import Directory, Member
from bot.base.refusal import Refusal, UnknownWord
from bot.parsing import markup, names
from bot.parsing.lexicon import PLAYER_KINDS, Kind, Token, without
from bot.parsing.tokens import tokenize
from rating.match import Player, guest

_PICK = "Pick players from the @ menu."


def read_player(token: Token, context: Context) -> Player:
    match token.kind:
        case Kind.GUEST:
            return context.known_guest(guest(token.text)) or guest(token.text)
        case Kind.ME:
            member = context.member
        case Kind.MENTION:
            member = _mentioned(token, context.directory)
        case Kind.AT_NAME | Kind.WORD:
            return _named(token, context)
        case Kind.NOT_A_PERSON:
            raise Refusal(f"{markup.label(token.text)} is not a player. {_PICK}")
        case _:
            raise stray(token)
    return as_player(member)


def as_player(member: Member) -> Player:
    if member.is_bot:
        raise Refusal(f"{member.name} is a bot, and bots don't play. {_PICK}")
    return member.player


def read_players(text: str, context: Context) -> list[Player]:
    """Read a list of players, as look-ups take them. Nobody may be named twice."""
    named = without(tokenize(text, context), Kind.AND, Kind.VERSUS, Kind.WITH, Kind.LINE_BREAK)
    players = [read_player(token, context) for token in named]
    for player in players:
        if players.count(player) > 1:
            raise Refusal(f"{player.name} is named twice.")
    return players


def read_one_player(text: str, context: Context) -> Player | None:
    players = read_players(text, context)
    if len(players) > 1:
        raise Refusal("I can take one player at a time here.")
    return players[0] if players else None


def names_a_player(tokens: list[Token]) -> bool:
    return any(token.kind in PLAYER_KINDS for token in tokens)


def stray(token: Token) -> Refusal:
    """Refuse a word that has no place. It may be a name, so it can't be skipped."""
    return UnknownWord(f"I don't know what “{token.text}” means here.", word=token.text)


def _mentioned(token: Token, directory: Directory) -> Member:
    account_id, _label = markup.MENTION.findall(token.text)[0]
    if member := directory.member(account_id):
        return member
    raise Refusal(f"I can't find the account {markup.label(token.text)}. {_PICK}")


def _named(token: Token, context: Context) -> Player:
    name = token.text
    if player := names.certainly(name, context):
        member = context.directory.member(player.key)
        return as_player(member) if member else player
    whom = sorted(" with ".join(one.name for one in side) for side in names.guesses(name, context))
    if not context.directory.complete:
        cause = f"I'm still reading the member list, so I can't be sure who {name} is. {_PICK}"
    elif people := names.called(name, context):
        alike = f"{len(people)} people are called {name}. Pick one from the @ menu."
        cause = f"“{name}” could be {' or '.join(whom)}." if len(whom) > 1 else alike
    elif token.kind is Kind.AT_NAME:
        cause = f"I don't know anyone called {name}."
    else:
        raise stray(token)
    raise UnknownWord(cause, word=name)
