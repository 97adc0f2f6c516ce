"""Ordered categories that mix numbers and labels, as `read_stata` makes of a partly labelled score."""

from collections.abc import Hashable, Sequence
from itertools import pairwise

import numpy as np

from . import spelling


def place_among_numbers(levels: Sequence[Hashable]) -> dict[Hashable, float] | None:
    """A rising value for each level, with every number keeping its own; None if the numbers do not allow that.

    Labels between two numbers are spread evenly. Labels at either end continue the count.
    """
    if all(spelling.as_number(level) is None for level in levels):
        return None
    known = {place: number for place, level in enumerate(levels) if (number := _own_number(level)) is not None}
    places, numbers = list(known), list(known.values())
    if not np.isfinite(numbers).all() or any(lower >= upper for lower, upper in pairwise(numbers)):
        return None
    values = {}
    for place, level in enumerate(levels):
        nearest = min(max(place, places[0]), places[-1])
        values[level] = float(np.interp(nearest, places, numbers)) + place - nearest
    return values


def labelled_score(levels: Sequence[Hashable]) -> dict[Hashable, float] | None:
    """The number that each level stands for, if the numbers around the labels leave only one likely answer."""
    labels = [level for level in levels if spelling.as_number(level) is None]
    if len(levels) < 3 or not labels:
        return None
    # These usually stand for a code far from the others, such as 99.
    if any(spelling.is_missing_code(label) or spelling.answer(label) == "other" for label in labels):
        return None
    unnumbered = [label for label in labels if _own_number(label) is None]
    # "3+" and "4a" are not names for one number.
    if any(character.isdigit() for label in unnumbered for character in str(label)):
        return None
    values = place_among_numbers(levels)
    if values is None:
        return None
    for lower, upper in pairwise(levels):
        if (lower in unnumbered or upper in unnumbered) and values[upper] - values[lower] != 1:
            return None
    lowest, highest = values[levels[0]], values[levels[-1]]
    # Scores start at 0 or 1, or are centred. If some values never occur, only a round top can be trusted.
    if levels[0] in unnumbered and lowest not in (0, 1, -highest):
        return None
    has_gaps = highest - lowest != len(levels) - 1
    if levels[-1] in unnumbered and has_gaps and highest not in (10, 100):
        return None
    return values


def _own_number(level: Hashable) -> float | None:
    numbered = spelling.NUMBERED_ANSWER.fullmatch(str(level))
    return spelling.as_number(numbered["number"] if numbered else level)
