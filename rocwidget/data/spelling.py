"""What the text in a cell means."""

import math
import re
import unicodedata
from collections.abc import Collection, Hashable

import numpy as np

# Each pair is (affirmative, negative).
_YES_NO = [
    ("yes", "no"),
    ("y", "n"),
    ("true", "false"),
    ("t", "f"),
    ("positive", "negative"),
    ("pos", "neg"),
    ("+", "-"),
    ("case", "control"),
    ("cases", "controls"),
    ("dead", "alive"),
    ("died", "survived"),
    ("died", "alive"),
    ("death", "survival"),
    ("deceased", "alive"),
    ("present", "absent"),
    ("abnormal", "normal"),
    ("disease", "healthy"),
    ("diseased", "healthy"),
    ("sick", "healthy"),
    ("malignant", "benign"),
    ("event", "censored"),
]
_PAIRS = [*_YES_NO, ("male", "female"), ("m", "f"), ("man", "woman"), ("men", "women")]

# What `astype(str)` makes of a missing value counts as one.
_BLANKS = {"", "nan", "NaN", "<NA>"}
_HALF_WIDTH = {0xFEE0 + code: code for code in range(0x21, 0x7F)}

GROUPED_NUMBER = re.compile(r"[-+−]?\d[\d.]*([,'\s][\d.]+)+")
NUMBER_WITH_TEXT = re.compile(r"[<>≤≥=~$€£'−]*\s*[-+]?[\d.,\s]*\d\s*[^\d]{0,8}")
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
        # Python reads "1_2" as 12, and people do not.
        cell = cell.replace("_", "?").replace("−", "-")
    try:
        return float(cell)  # type: ignore[arg-type]
    except (TypeError, ValueError):
        return None


def wording(cell: object) -> str:
    """A cell apart from how it was typed: full-width letters, runs of spaces, a full stop after a word."""
    word = " ".join(str(cell).translate(_HALF_WIDTH).split())
    return word[:-1] if word.endswith(".") and word[-2:-1].isalpha() else word


def folded(cell: object) -> str:
    return wording(cell).casefold()


def sort_key(level: object) -> tuple[float, str, str]:
    number = as_number(level)
    return math.inf if number is None else number, folded(level), str(level)


def paired_words(levels: Collection[object]) -> set[str]:
    """The words among `levels` whose case carries no meaning, as they make an obvious pair."""
    words = {folded(level) for level in levels}
    # Single letters may be alleles or grades, unless the pair is all that the column holds.
    pairs = (pair for pair in _PAIRS if words.issuperset(pair) and (len(pair[0]) > 1 or len(words) == 2))
    return {word for pair in pairs for word in pair}


def affirmative(first: Hashable, second: Hashable) -> Hashable | None:
    """The one of two values that obviously marks the event, if either does."""
    numbers = as_number(first), as_number(second)
    if numbers[0] is not None and numbers[1] is not None:
        return first if numbers[0] > numbers[1] else second
    for one, other in ((first, second), (second, first)):
        word, opposite = folded(one), folded(other)
        if (word, opposite) in _YES_NO or re.fullmatch(rf"(no|not|non)[-_ ]?{re.escape(word)}", opposite):
            return one
    return None
