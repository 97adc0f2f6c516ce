"""Makes users' names print as they are spelled."""

from functools import cache, lru_cache

from matplotlib import font_manager
from matplotlib.text import Text

_PREFERRED = ("Arial", "Liberation Sans", "DejaVu Sans")


@cache
def journal_family() -> str:
    installed = {font.name for font in font_manager.fontManager.ttflist}
    return next(name for name in _PREFERRED if name in installed)


def _has(path: str, character: str) -> bool:
    return bool(font_manager.get_font(path).get_char_index(ord(character)))


@lru_cache(maxsize=4096)
def _family_with(character: str) -> str | None:
    fonts = font_manager.fontManager.ttflist
    upright = [
        font for font in fonts if font.style == "normal" and font.weight == 400 and "Last Resort" not in font.name
    ]
    sans_first = sorted(upright, key=lambda f: ("Sans" not in f.name and "Gothic" not in f.name, len(f.name), f.name))
    return next((font.name for font in sans_first if _has(font.fname, character)), None)


def set_literal(label: Text, words: str) -> None:
    """Set text that is never read as TeX, with whichever installed fonts hold its characters."""
    words = "".join(c if c.isprintable() or c in "\n\u00a0" else " " for c in words)
    unusual = {character for character in words if not character.isascii()}
    path = font_manager.findfont(label.get_fontproperties()) if unusual else ""
    extra = {_family_with(character) for character in unusual if not _has(path, character)}
    families = dict.fromkeys([*label.get_fontfamily(), *sorted(filter(None, extra))])
    label.set(text=words, parse_math=False, usetex=False, fontfamily=list(families))
