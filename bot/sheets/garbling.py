"""Noticing a Central European or Cyrillic file that was read as a Western one.

Offered those encodings too, chardet takes many French and Italian files for Czech. So it is not,
and a file whose words no Western language could spell is refused instead.
"""

import re

from bot.base.refusal import Refusal

_WORD = re.compile(r"[A-Za-z\x80-\uffff]+")
_GARBLED = {
    "cp1251": re.compile(r"^[À-ÿ¨¸²³¯¿ªº]{3,}$"),
    "cp1250": re.compile(
        r"""
        [A-Za-zó]{2}³ | [³¹£¥¯¼¾][a-zó] | [a-zó][¿Ÿ]  # ł, ą, ż, ź and ľ
        | [œŒ](?![uUiIdl]) | [A-Z][£¥¯][A-Z] | ^£[A-Z]{3} | [A-Z]{3}£$  # ś, and capitals
        | [a-z]ñ(?:[b-df-hj-np-tv-xz]|$) | ê(?:[bdgkpz]|c[ik]) | iæ$  # ń, ę and ć
        | ì[a-zšž] | [A-Z]Ì[A-Z]  # ě
        | [aeiouáíAEIOUÁÍ][øØ] | [øØ][áéíÁÍ] | [a-z]dø[ei] | ^Pø[ei] | [A-Z]DØ[EI]  # ř
        | [áí]è | [èÈ][aáeiíkou] | ù[a-zšž]  # č and ů
        """,
        re.VERBOSE,
    ),
}
_LANGUAGES = {"cp1250": "Polish or Czech", "cp1251": "Russian"}


def check_is_western(text: str) -> None:
    """For text that was taken to be Windows-1252."""
    if text.isascii():
        return
    words = dict.fromkeys(word[0] for word in _WORD.finditer(text) if not word[0].isascii())
    for encoding, garbled in _GARBLED.items():
        if word := next(filter(garbled.search, words), "")[:40]:
            meant = word.encode("cp1252").decode(encoding, "replace")
            raise Refusal(
                f"I can't tell whether the file says “{meant}” or “{word}”. "
                f"Save it as CSV UTF-8, or add --encoding {encoding} if it is "
                f"{_LANGUAGES[encoding]}, and --encoding cp1252 if it is Western."
            )
