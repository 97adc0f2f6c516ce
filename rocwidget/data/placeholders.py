"""Finds numbers such as 0, 99 or -999 that may stand for "not measured"."""

import numpy as np

from ..stats.arrays import Floats

# These are often real values, so they count only beside a measurement with many values.
_ORDINARY = {0, -1}
_CODES = _ORDINARY | {9, 99, 999, 9999, 99999, 888, 8888, 99.9, 999.9, -9, -99, -999, -9999, -99999, -99.9, -999.9}
_SAMPLE = 2000


def find_placeholders(values: Floats, lowest: float, highest: float) -> list[float]:
    """The usual codes that lie far below or above the other values, of which none is missing."""
    found = []
    for code in (lowest, highest):
        if code in _CODES and _stands_apart(values, code):
            found.append(code)
    if not found:
        return []
    # One code can hide another, as 9999 hides 999.
    rest = values[~np.isin(values, found)]
    return found + (find_placeholders(rest, float(rest.min()), float(rest.max())) if len(rest) else [])


def _stands_apart(values: Floats, code: float) -> bool:
    # If a sample already has values near the code, the whole column need not be sorted.
    sample = values[:: len(values) // _SAMPLE + 1]
    others = np.sort(sample[sample != code])
    if len(others) > 100 and _gap(others, code) < _middle_half(others) / 4:
        return False
    others = np.sort(values[values != code])
    n_distinct = np.count_nonzero(np.diff(others)) + 1
    is_measurement = n_distinct >= 10
    if n_distinct < 2 or (code in _ORDINARY and not is_measurement):
        return False
    gap, n_rows = _gap(others, code), len(values) - len(others)
    if gap > 2 * (others[-1] - others[0]):
        return n_rows >= 2 or abs(code) >= 99
    return bool(is_measurement and n_rows >= 3 and gap > 0.75 * _middle_half(others) > 0)


def _gap(ordered: Floats, code: float) -> float:
    return float(min(abs(ordered[0] - code), abs(ordered[-1] - code)))


def _middle_half(ordered: Floats) -> float:
    return float(ordered[3 * len(ordered) // 4] - ordered[len(ordered) // 4])
