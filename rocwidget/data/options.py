"""Checks the value that an option of a preparation has for one column, and freezes it."""

import math
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from . import spelling

Cell = str | int | float | bool


@dataclass(frozen=True)
class Between:
    """Numbers from `low` to `high`, both included. None leaves that end open."""

    low: float | None
    high: float | None


def plain_value(option: str, value: Any) -> Any:
    """A frozen value as JSON can hold it."""
    if isinstance(value, Between):
        return {"from": value.low, "to": value.high}
    if option == "numbers":
        return dict(value)
    return list(value) if isinstance(value, tuple) else value


def _cell(value: object, where: str) -> Cell:
    cell = spelling.tidy(str(value) if isinstance(value, pd.Interval) else value)
    if isinstance(cell, float) and math.isinf(cell):
        # JSON has no infinity, and the text is read as the same number.
        return str(cell)
    if not isinstance(cell, str | int | float) or (isinstance(cell, float) and math.isnan(cell)):
        raise ValueError(f"{where} needs text or a number, as a cell holds it, not {value!r}.")
    return cell


def _cells(value: object, where: str) -> tuple[Cell, ...]:
    if isinstance(value, Mapping):
        raise ValueError(f"{where} needs a list of values, not {value!r}.")
    values: list[object]
    if isinstance(value, set | frozenset):
        values = sorted(value, key=spelling.sort_key)
    elif isinstance(value, Iterable) and not isinstance(value, str | bytes):
        values = list(value)
    else:
        values = [value]
    return tuple(dict.fromkeys(_cell(item, where) for item in values))


def _number(value: object, where: str) -> float:
    number = spelling.as_number(value) if isinstance(value, Real) and not isinstance(value, bool) else None
    if number is None or not math.isfinite(number):
        raise ValueError(f"{where} needs a finite number, not {value!r}.")
    if isinstance(value, np.float32):
        number = float(str(value))
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


def _numbers(value: object, where: str) -> tuple[tuple[str, float], ...]:
    if not isinstance(value, Mapping):
        raise ValueError(f"{where} needs a number for each cell, such as {{'<0.1': 0.05}}, not {value!r}.")
    # JSON's keys are text, and "99" matches the cell 99 all the same.
    number_of = {str(_cell(cell, where)): _number(number, where) for cell, number in value.items()}
    return tuple(sorted(number_of.items()))


def _condition(value: object, where: str) -> tuple[Cell, ...] | Between:
    if not isinstance(value, Mapping):
        cells = _cells(value, where)
        if not cells:
            raise ValueError(f"{where} lists no values, so no row can match it.")
        return cells
    if not set(value) <= {"from", "to"}:
        raise ValueError(f"{where} needs a list of values, or {{'from': ..., 'to': ...}}, not {value!r}.")
    low, high = (None if value.get(end) is None else _number(value[end], where) for end in ("from", "to"))
    if low is None and high is None:
        raise ValueError(f"{where} needs a number for 'from', for 'to' or for both.")
    if low is not None and high is not None and low > high:
        raise ValueError(f"{where} runs from {low} to {high}. Put the smaller number first.")
    return Between(low, high)


# The options, in the order in which they are applied.
READERS: dict[str, Callable[[object, str], Hashable]] = {
    "missing": _cells,
    "numbers": _numbers,
    "blanks": _number,
    "cases": _cells,
    "thresholds": _number,
    "reference": _cell,
    "rows": _condition,
    "without": _condition,
}
