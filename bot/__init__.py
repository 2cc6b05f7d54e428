"""Foosking in Slack and in a terminal. Every module here is internal."""

import importlib
import sys


def _import_without(module: str, *optional: str) -> None:
    hidden = [name for name in optional if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        importlib.import_module(module)
    finally:
        for name in hidden:
            del sys.modules[name]


# sqlite-utils loads these if it finds them, for column types that we never use. Charts bring
# numpy along, and it would be a fifth of the memory of a bot that has drawn none.
_import_without("sqlite_utils", "numpy", "pandas")
