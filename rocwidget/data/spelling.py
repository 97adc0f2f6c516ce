"""What the text in a cell means."""

import math
import re
import unicodedata
from collections.abc import Collection, Hashable

import numpy as np

from .pairs import ALL_PAIRS, ANY_OTHER, TICKS, YES_NO

# What `astype(str)` makes of a missing value counts as one.
_BLANKS = {"", "nan", "NaN", "NAN", "<NA>"}
_MISSING_CODES = {
    *("?", "??", "???", ".", "..", "-", "--", "---", "–", "—", "*", "#n/a", "#null!", "#value!", "#div/0!"),
    *("na", "n/a", "n.a", "nan", "nd", "n/d", "n.d", "nk", "unk", "null", "missing", "unknown", "refused", "declined"),
    *("not known", "not done", "not available", "not applicable", "not measured", "not recorded", "not tested"),
    *("don't know", "do not know", "no answer", "no data"),
}
_HALF_WIDTH = {0xFEE0 + code: code for code in range(0x21, 0x7F)}

GROUPED_NUMBER = re.compile(r"[-+−]?\d[\d.]*([,'\s][\d.]+)+")
NUMBER_WITH_TEXT = re.compile(r"[<>≤≥=~$€£'−]*\s*[-+]?[\d.,\s]*\d\s*[^\d]{0,8}")
NUMBERED_ANSWER = re.compile(r"[(\[]?(?P<number>-?\d+)\s*[.):=,\]–-]\s*(?P<answer>[^\W\d].*)")
_NUMBERING = re.compile(r"^[(\[]?\d+[\s.):=,_\]–-]+(?=[^\W\d])|\s*[(\[=]\s*\d+[)\]]?$")
_LEADING_NUMBER = re.compile(r"\d+(\.\d+)?")
DATE = re.compile(r"(\d{1,4}([-/.])(\d{1,2}|[A-Za-z]{3})\2\d{1,4}([ T].*)?)|(\d\d:\d\d|\d\d?:\d\d:\d\d)")


def tidy(cell: object) -> Hashable:
    """A cell without its padding, as a plain Python value; None if it is blank."""
    if isinstance(cell, np.generic) and not isinstance(cell, np.datetime64 | np.timedelta64):
        cell = cell.item()
    if isinstance(cell, str):
        word = unicodedata.normalize("NFC", cell.strip().strip("\u200b\ufeff").strip())
        return None if word in _BLANKS else word
    return int(cell) if isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**53 else cell


def as_number(cell: object) -> float | None:
    if isinstance(cell, str):
        cell = cell if cell.isascii() else cell.translate(_HALF_WIDTH).replace("−", "-")
        # Python reads "1_2" as 12, and people do not.
        cell = cell.replace("_", "?")
    try:
        return float(cell)  # type: ignore[arg-type]
    except (TypeError, ValueError, OverflowError):
        return None


def wording(cell: object) -> str:
    """A cell apart from how it was typed: full-width letters, runs of spaces, a full stop after a word."""
    word = " ".join(str(cell).translate(_HALF_WIDTH).split())
    return word[:-1] if word.endswith(".") and word[-2:-1].isalpha() else word


def folded(cell: object) -> str:
    return wording(cell).casefold()


def unaccented(cell: object) -> str:
    """A folded cell without its accents, which people type or leave out as their keyboard allows."""
    word = folded(cell)
    if word.isascii():
        return word
    letters = unicodedata.normalize("NFD", word.replace("\N{LATIN SMALL LETTER DOTLESS I}", "i"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def answer(cell: object) -> str:
    """The word that a cell answers with: "yes" for "1. Yes"."""
    return _NUMBERING.sub("", unaccented(cell))


def is_missing_code(cell: object) -> bool:
    return isinstance(cell, str) and answer(cell) in _MISSING_CODES


def is_tick(cell: object) -> bool:
    return as_number(cell) == 1 or answer(cell) in TICKS


def sort_key(level: object) -> tuple[float, str, str]:
    """Levels that start with a number come first, by that number: 3, 4a, 4b, 10."""
    number = as_number(level)
    if number is None or math.isnan(number):
        leading = _LEADING_NUMBER.match(str(level))
        number = float(leading[0]) if leading else math.inf
    return number, folded(level), str(level)


def paired_words(levels: Collection[object]) -> set[str]:
    """The answers among `levels` whose case carries no meaning, as they make an obvious pair."""
    words = {answer(level) for level in levels}
    if len(words) == 2:
        first, second = words
        if _negates(first, second) or _negates(second, first):
            return words
    # Single letters may be alleles or grades, unless the pair is all that the column holds.
    pairs = (pair for pair in ALL_PAIRS if words.issuperset(pair) and (len(pair[0]) > 1 or len(words) == 2))
    return {word for pair in pairs for word in pair}


def affirmative(first: Hashable, second: Hashable) -> Hashable | None:
    """The one of two values that obviously marks the event, if either does."""
    numbers = as_number(first), as_number(second)
    if numbers[0] is not None and numbers[1] is not None:
        return first if numbers[0] > numbers[1] else second
    for one, other in ((first, second), (second, first)):
        word, opposite = answer(one), answer(other)
        if (word, opposite) in YES_NO or _negates(opposite, word) or opposite == ANY_OTHER:
            return one
        if str(one).startswith("≥") and str(other) == f"<{str(one)[1:]}":
            return one
    return None


def _negates(opposite: str, word: str) -> bool:
    return bool(re.fullmatch(rf"(no|not|non|without)[-_ ]?{re.escape(word.removeprefix('with '))}", opposite))
