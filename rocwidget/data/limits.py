"""Ranks cells such as "<0.1" and ">1000" beyond all measured values, where the limits allow that."""

import math
from collections.abc import Collection, Hashable, Mapping
from dataclasses import replace
from typing import NoReturn

from .bands import Band, read_limit
from .cells import Cells
from .mixed import refuse_mixed
from .problems import ColumnError, Problem


def are_limits(words: Collection[Hashable]) -> bool:
    # Several cells such as "1+" and "2+" are grades, which must not be tied.
    n_grades = sum(str(word).endswith("+") for word in words)
    return n_grades <= 1 and all(read_limit(word) for word in words)


def place_limits(cells: Cells) -> tuple[dict[Hashable, float], dict[float, str]]:
    """An infinite value for each cell beyond a limit, and a name for each infinity: its widest limit."""
    limits = _limits(cells)
    measured = [number for number in cells.numbers.values() if not math.isnan(number)]
    extremes = (min(measured), max(measured)) if measured else ()
    for cell, limit in limits.items():
        for number in extremes:
            if may_hold(limit, number):
                _refuse_overlap(cells.name, f"holds both {cell!r} and {number:g}")
    below = [cell for cell, limit in limits.items() if math.isinf(limit.low)]
    above = [cell for cell in limits if cell not in below]
    labels = {}
    if below:
        labels[-math.inf] = str(max(below, key=lambda cell: (limits[cell].high, cells.totals[cell], str(cell))))
    if above:
        labels[math.inf] = str(max(above, key=lambda cell: (-limits[cell].low, cells.totals[cell], str(cell))))
    return {cell: _side(limit) for cell, limit in limits.items()}, labels


def place_limits_like(cells: Cells, labels: Mapping[float, str]) -> dict[Hashable, float]:
    """The same for new data, whose limits must lie within the fitted ones, so that a cutoff keeps its meaning."""
    fitted = {side: limit for side, label in labels.items() if (limit := read_limit(label)) is not None}
    value_of = {}
    for cell, limit in _limits(cells).items():
        known = fitted.get(_side(limit))
        if known is None or limit.low < known.low or limit.high > known.high:
            _refuse_overlap(cells.name, f"holds {cell!r}, a limit that the marker never had")
        value_of[cell] = _side(limit)
    # A number beyond a fitted limit would have been reported as that limit.
    for side, known in fitted.items():
        strictly = replace(known, includes_ends=False)
        value_of |= {cell: side for cell, number in cells.numbers.items() if may_hold(strictly, number)}
    return value_of


def may_hold(limit: Band, number: float) -> bool:
    if limit.includes_ends:
        return limit.low <= number <= limit.high
    return limit.low < number < limit.high


def _limits(cells: Cells) -> dict[Hashable, Band]:
    limits = {cell: limit for cell in cells.words if (limit := read_limit(cell)) is not None}
    if len(limits) < len(cells.words):
        refuse_mixed(cells)
    return limits


def _side(limit: Band) -> float:
    return -math.inf if math.isinf(limit.low) else math.inf


def _refuse_overlap(name: Hashable, found: str) -> NoReturn:
    advice = "Give each cell beyond a limit a number, such as the limit or half of it"
    message = f"Column {name!r} {found}, so their order is not known. {advice}, with rw.prepare's numbers=."
    raise ColumnError(message, Problem.MIXED, f"{advice}.")
