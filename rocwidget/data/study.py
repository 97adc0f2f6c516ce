"""A study's design: its sampling weights, its groups and its follow-up, and how their columns are read."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from numbers import Real

import numpy as np
import pandas as pd

from ..stats.arrays import Floats, Ints
from ..text import count, listing
from . import spelling
from .column import Column
from .levels import match_level
from .rows import Classes
from .table import Table


@dataclass(frozen=True)
class Study:
    """Columns by name. With a `time`, the outcome is judged at the `horizon`."""

    weights: Hashable | None = None
    groups: tuple[Hashable, ...] = ()
    time: Hashable | None = None
    horizon: float | None = None

    @property
    def columns(self) -> tuple[Hashable, ...]:
        return tuple(name for name in (self.weights, *self.groups, self.time) if name is not None)

    def resolved(self, table: Table) -> "Study":
        """With the table's own names, once it is known to make sense."""
        if (self.time is None) != (self.horizon is None):
            raise ValueError("Follow-up needs both time=, the column of times, and horizon=, such as 1826 for 5 years.")
        if self.horizon is not None and not (isinstance(self.horizon, Real) and 0 < self.horizon < math.inf):
            raise ValueError(f"The horizon is a time above 0, in the units of {self.time!r}, not {self.horizon!r}.")
        return replace(
            self,
            weights=None if self.weights is None else table.resolve(self.weights),
            groups=tuple(dict.fromkeys(map(table.resolve, self.groups))),
            time=None if self.time is None else table.resolve(self.time),
            horizon=None if self.horizon is None else float(self.horizon),
        )


PLAIN_STUDY = Study()


def read_amounts(table: Table, name: Hashable, role: str) -> Floats:
    """Weights or times: numbers from 0 up, with NaN for missing."""
    column = table.column(name).require_finite()
    if column.levels is not None:
        raise ValueError(f"The {role} in {name!r} must be numbers, but it holds {listing(map(repr, column.levels))}.")
    if negative := int(np.count_nonzero(column.values < 0)):
        raise ValueError(f"The {role} in {name!r} cannot be negative, and are in {count(negative, 'row')}.")
    return column.values


def value_codes(series: pd.Series) -> Ints:
    """One code for each of a column's values, or -1 for missing."""
    codes, distinct = pd.factorize(series)
    if series.dtype.kind in "iufb":
        return codes
    # Padding must not split a group.
    tidied, _ = pd.factorize(pd.Series([*map(spelling.tidy, distinct), None], dtype=object))
    return tidied[codes]


def combined_codes(columns: Sequence[Ints]) -> Ints:
    """One code for each combination of the columns' codes, or -1 where any is missing."""
    combined = columns[0]
    for codes in columns[1:]:
        pairs, _ = pd.factorize(combined * (codes.max() + 2) + codes)
        combined = np.where((combined >= 0) & (codes >= 0), pairs, -1)
    return combined


def group_codes(columns: Sequence[pd.Series]) -> Ints:
    """One code for each combination of the columns' values, or -1 where any is missing."""
    return combined_codes([value_codes(series) for series in columns])


def event_classes(column: Column, positive: Hashable | None, censored: Hashable) -> Classes:
    """The event, the censored value and the competing events of an outcome with follow-up."""
    values = list(column.as_category().levels or ())

    def find(option: str, wanted: Hashable) -> Hashable:
        is_value = pd.api.types.is_scalar(wanted) and not pd.isna(wanted)
        position = match_level(spelling.tidy(wanted), values, fold_all=True) if is_value else None
        if position is None:
            raise ValueError(
                f"{option}={wanted!r} is not a value of {column.name!r}: it has {listing(map(repr, values))}."
            )
        return values[position]

    negative = find("censored", censored)
    events = [value for value in values if value != negative]
    if positive is None and len(events) != 1:
        choices = " or ".join(f"positive={value!r}" for value in events[:6]) or "it has none but the censored one"
        raise ValueError(f"Say which value of {column.name!r} is the event: {choices}.")
    event = events[0] if positive is None else find("positive", positive)
    if event == negative:
        raise ValueError(f"{event!r} cannot be both the event and the censored value of {column.name!r}.")
    return Classes(column.name, event, negative, tuple(value for value in events if value != event))
