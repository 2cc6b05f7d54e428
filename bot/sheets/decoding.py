"""Bytes to text, in the encodings that editors and spreadsheets save."""

import codecs

# UTF-32 first: its little-endian mark starts with UTF-16's.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}


def decode(data: bytes, encoding: str | None = None) -> tuple[str, str]:
    """The text and the name of its encoding. Raises `UnicodeError` if it is in none of them."""
    encoding = encoding or _evident_encoding(data)
    if encoding is None:
        try:
            return decode(data, "utf-8")
        except UnicodeDecodeError:
            encoding = "windows-1252"
    # Files that were joined together have a byte order mark in the middle too.
    return data.decode(encoding).replace("\ufeff", ""), encoding


def _evident_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows in the zero byte beside each digit and separator.
    start = data[:400]
    for encoding, high_bytes in ("utf-16-le", start[1::2]), ("utf-16-be", start[::2]):
        if high_bytes.count(0) > len(start) / 4:
            return encoding
    return None
