"""Painting a picture. matplotlib is imported only then."""

import io
import threading
import warnings
from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_PIXELS = 8_000_000
_painting = threading.Lock()  # matplotlib's font cache is not thread-safe


def png(paint: Callable[["Figure"], None], inches: tuple[float, float]) -> bytes:
    from matplotlib.figure import Figure

    with _painting, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # no installed font has it: a box
        dpi = min(170, (_MOST_PIXELS / (inches[0] * inches[1])) ** 0.5)
        figure = Figure(figsize=inches, dpi=dpi, layout="constrained")
        paint(figure)
        picture = io.BytesIO()
        figure.savefig(picture, format="png")
        return picture.getvalue()


@lru_cache(maxsize=256)
def fonts_for(name: str) -> list[str]:
    """List the fonts for a name: matplotlib's own, then installed ones for letters it lacks."""
    from matplotlib import font_manager

    default = font_manager.findfont("DejaVu Sans")
    missing = set(map(ord, name)) - font_manager.get_font(default).get_charmap().keys()
    families = ["DejaVu Sans"]
    for font in sorted(font_manager.fontManager.ttflist, key=lambda font: "Sans" not in font.name):
        if missing and font.weight == 400 and not font.name.startswith("Last Resort"):
            try:
                found = missing & font_manager.get_font(font.fname).get_charmap().keys()
            except (OSError, RuntimeError):
                continue
            if found:
                families.append(font.name)
            missing -= found
    return families
