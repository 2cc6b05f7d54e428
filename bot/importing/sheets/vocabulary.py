"""What a column's heading says. To teach the importer a language, add its words here."""

import re
import unicodedata
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

_ROLES = {
    "date": "date dato datum fecha data played gespielt spillet when",
    "stamp": "timestamp datetime created day dag tag jour dia zeitpunkt",
    "time": "time tid tidspunkt kl zeit uhrzeit heure hora ora tijd",
    "goals": "goals goal mal maal tore buts goles gol doelpunten",
    "score": "score scores result results resultat resultaat resultado risultato ergebnis uitslag "
    "stand marcador punteggio",
    "points": "points point pts punkte punten puntos poang",
    "outcome": "outcome wins",
    "team": "team side t hold lag mannschaft equipe equipo squadra ploeg",
    "player": "player players p name names navn namn naam nom nombre spiller spillere spelare "
    "spieler speler joueur jugador giocatore partner teammate makker",
    "position": "offense offence off attack attacker forward striker front defense defence def "
    "defender back goalie keeper goalkeeper angreb forsvar sturm abwehr angriff vorne hinten "
    "aanval verdediging attaque",
    "noise": "match game kamp spiel final of the on at de del van local utc",
    # Columns of words, even players' names, that are not a side.
    "aside": "by reporter reported referee user author notes note comment comments mvp "
    "colour color department office location table",
}
_SIDES = {
    "winner": "winner winners winning win won w vinder vindere vinnare vinner gewinner sieger "
    "winnaar winnaars gagnant gagnants vainqueur ganador ganadores vincitore",
    "loser": "loser losers losing lose lost l taber tabere forlorare taper verlierer verliezer "
    "verliezers perdant perdants perdedor perdedores perdente",
    "home": "home hjemme hemma heim thuis domicile casa",
    "away": "away visitor visitors guest ude borta gast auswarts uit exterieur visitante",
    "left": "left",
    "right": "right",
    "own": "for",
    "opponent": "opponent opponents opp against modstander gegner adversaire tegenstander",
    "red": "red rod rot rood rouge rojo rosso",
    "blue": "blue bla blaa blau blauw bleu azul blu",
    "yellow": "yellow gul gelb geel jaune amarillo giallo",
    "green": "green gron grun groen vert verde",
    "black": "black sort svart schwarz zwart noir negro nero",
    "white": "white hvid vit weiss wit blanc blanco bianco",
    "silver": "silver grey gray",
    "orange": "orange",
}
# In a cell, these say who won as well as the words for the winner's and the loser's side do.
_OUTCOMES = {
    "winner": "victory yes true sejr seger seier sieg gewonnen winst victoire victoria vittoria",
    "loser": "loss defeat no false tab tap forlust niederlage verloren verlies derrota sconfitta",
}
# Before a number, these head one of a row's several games.
_GAME_WORDS = "game g set s leg round match kamp spil spiel satz runde manche partie partida juego"
_ORDINAL = re.compile(r"(?i)\b(\d)(?:st|nd|rd|th|\.) ?(game|set|leg|satz|spiel|kamp)\b")
_INDEXES = {"1": "1 a one i", "2": "2 b two ii", "3": "3 c three", "4": "4 d four"}


def _by_word(table: dict[str, str]) -> dict[str, str]:
    return {word: meaning for meaning, words in table.items() for word in words.split()}


_ROLE_OF = _by_word(_ROLES)
_SIDE_OF = _by_word(_SIDES)
_INDEX_OF = _by_word(_INDEXES)
_OUTCOME_OF = _SIDE_OF | _by_word(_OUTCOMES)
_KNOWN = _ROLE_OF.keys() | _SIDE_OF.keys() | _INDEX_OF.keys()


@dataclass(frozen=True)
class ColumnHeading:
    roles: frozenset[str] = frozenset()
    side: str | None = None  # "winner", "red", or the "1" of "team 1"
    index: str | None = None  # the "3" of "player 3"
    title: str = ""  # its words, less the numbering
    may_be_reversed: bool = False  # "1A" is player A of side 1, or player 1 of side A
    game: int | None = None  # the 2 of "Game 2" or "Set 2 red"

    def __bool__(self) -> bool:
        return bool(self.roles or self.side or self.index)


@lru_cache(maxsize=4096)
def read_heading(text: str) -> ColumnHeading:
    """What a heading says. Empty if any word is unknown: "red elo" is not a player."""
    words = _words(_ORDINAL.sub(r"\2 \1", text[:100]))
    for at, (word, number) in enumerate(pairwise(words)):
        if word in _GAME_WORDS.split() and number.isdecimal():
            rest = _heading(["score", *words[:at], *words[at + 2 :]])
            return replace(rest, game=int(number)) if rest else rest
    return _heading(words)


def _heading(words: list[str]) -> ColumnHeading:
    roles = frozenset(_meanings(words, _ROLE_OF)) - {"noise"}
    if "aside" in roles:
        return ColumnHeading(frozenset({"aside"}))
    sides = _meanings(words, _SIDE_OF)
    if len(sides) == 2 and sides[1] == "winner":  # "Red won"
        roles |= {"outcome"}
        sides.pop()
    if len(sides) > 1 or not _KNOWN.issuperset(words):
        return ColumnHeading()

    indexes = _meanings(words, _INDEX_OF)
    title = " ".join(word for word in words if word not in _INDEX_OF)
    side = sides[0] if sides else None
    if side is None and (team := _team_number(words)):
        side = team
        indexes.remove(team)
    if side is None and len(indexes) == 2:  # "A1" is the first player of side A
        first_index = next(word for word in words if word in _INDEX_OF)
        return ColumnHeading(
            roles, indexes[0], indexes[1], title, may_be_reversed=first_index.isdecimal()
        )
    return ColumnHeading(roles, side, indexes[0] if indexes else None, title)


def _meanings(words: list[str], meaning_of: dict[str, str]) -> list[str]:
    return [meaning_of[word] for word in words if word in meaning_of]


def _team_number(words: list[str]) -> str | None:
    """The side's number in a heading such as "team 2" or "side B"."""
    for word, following in pairwise(words):
        if _ROLE_OF.get(word) == "team" and following in _INDEX_OF:
            return _INDEX_OF[following]
    return None


def says_won(cell: str) -> bool | None:
    """Whether a cell such as W, lost or Vinder means a win. None for any other cell."""
    return {"winner": True, "loser": False}.get(_OUTCOME_OF.get(cell.lower(), ""))


def _words(text: str) -> list[str]:
    # Brackets hold a hint such as (dd/mm), unless all of it is in the vocabulary: "Score (red)".
    text = re.sub(
        r"[(\[]([^()\[\]]*)[)\]]",
        lambda hint: f" {hint[1]} " if _KNOWN.issuperset(_words(hint[1])) else " ",
        text[:100],
    )
    text = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", text)
    text = unicodedata.normalize("NFKD", text.casefold().replace("ø", "o").replace("'s", ""))
    letters = "".join(letter for letter in text if not unicodedata.combining(letter))
    return [part for word in re.findall(r"[^\W\d_]+|\d+", letters) for part in _parts(word)]


def _parts(word: str) -> list[str]:
    """Split a compound, such as heimtore or redscore."""
    if word.isdecimal():
        return [word.lstrip("0")]
    if word in _KNOWN:
        return [word]
    for cut in range(3, len(word)):
        head = word[:cut]
        tail = word[cut:]
        if head in _KNOWN and tail in _KNOWN and (len(tail) > 2 or tail in ("a", "b")):
            return [head, tail]
    return [word]
