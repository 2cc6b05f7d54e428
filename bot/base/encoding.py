"""Bytes to text, in the encodings that editors and spreadsheets save."""

import chardet

_UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
# Offered Windows-1250 too, chardet takes some Danish and French files for Czech.
_ENCODINGS = [*_UNICODE, "cp1252", "cp1251"]


def decode(data: bytes, encoding: str | None = None) -> tuple[str, str]:
    """Return the text and the name of its encoding. Raises `UnicodeError` if no encoding fits."""
    encoding = (
        encoding
        or chardet.detect(data, max_bytes=len(data) or 1, include_encodings=_ENCODINGS)["encoding"]
    )
    if encoding is None:
        raise UnicodeError
    # Files that were joined together have a byte order mark in the middle too.
    return data.decode(encoding).replace("\ufeff", ""), encoding
