"""Reads the outcome, and settles which of its values is the positive class."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..stats.arrays import Mask
from ..text import count, listing
from . import spelling
from .column import Column
from .levels import match_level
from .problems import CURES, MAX_LEVELS, Problem
from .rows import Classes


@dataclass(frozen=True, eq=False)
class Outcome:
    """`is_case` covers every row of the table, and is false where the outcome is `missing`.

    The positive value is `guessed` if nobody gave it, and it is merely the rarer one or the codes are 1 and 2.
    """

    classes: Classes
    is_case: Mask
    missing: Mask | None
    guessed: bool = False


def two_values(column: Column) -> dict[Hashable, Mask] | None:
    """Each of the column's values with its rows, if it has exactly two."""
    if column.levels is not None:
        return (
            {level: column.values == code for code, level in enumerate(column.levels)}
            if len(column.levels) == 2
            else None
        )
    if len(column.present) < 2 or len(set(column.present[:16].tolist())) > 2:
        return None
    found = {spelling.tidy(value): column.values == value for value in (column.present.min(), column.present.max())}
    covered = sum(map(np.count_nonzero, found.values())) == len(column.values) - column.n_missing
    return found if len(found) == 2 and covered else None


def read_outcome(column: Column, positive: Hashable | None = None, *, else_rarer: bool = False) -> Outcome:
    """Without `positive`, take the obvious value; failing that ask, or take the rarer one."""
    rows = two_values(column.require_finite())
    if rows is None:
        found = f"The outcome {column.name!r} must have exactly two values, but has {_values_found(column)}."
        raise ValueError(f"{found} {_cure(column)}".strip())
    values = list(rows)
    # Studies code the disease as 1 about as often as they code it as 2.
    guessed = positive is None and {spelling.as_number(value) for value in values} == {1, 2}
    if positive is not None:
        is_value = pd.api.types.is_scalar(positive) and not pd.isna(positive)
        position = match_level(spelling.tidy(positive), values, fold_all=True) if is_value else None
        if position is None:
            raise ValueError(
                f"positive={positive!r} is not a value of {column.name!r}, which has {_values_found(column)}."
            )
        positive = values[position]
    elif (positive := spelling.affirmative(*values)) is None:
        if not else_rarer:
            choices = " or ".join(f"positive={value!r}" for value in values)
            raise ValueError(f"Say which value of {column.name!r} is the positive class: {choices}.")
        positive = min(reversed(values), key=lambda value: np.count_nonzero(rows[value]))
        guessed = True
    negative = values[1 - values.index(positive)]
    return Outcome(Classes(column.name, positive, negative), rows[positive], column.missing, guessed)


def _cure(column: Column) -> str:
    values = column.few_values(10)
    if values is None:
        return f"To cut it in two, use rw.prepare(data, thresholds={{{column.name!r}: ...}})."
    if codes := [value for value in values if spelling.is_missing_code(value)]:
        return f"To read a code as missing, use rw.prepare(data, missing={{{column.name!r}: {codes!r}}})."
    if len(values) > 2:
        return f"Say which are cases with rw.prepare(data, cases={{{column.name!r}: [...]}}), or missing with missing=."
    if values and column.n_missing:
        return f"{CURES[Problem.CHECKBOX]} Use rw.prepare(data, blanks={{{column.name!r}: 0}})."
    return ""


def _values_found(column: Column) -> str:
    if column.few_values(MAX_LEVELS) is None:
        return f"more than {MAX_LEVELS}, such as {listing(f'{value:g}' for value in column.present[:3])}"
    category = column.as_category()
    counts = np.bincount(category.present)
    values = [f"{level!r} ({count(int(n), 'row')})" for level, n in zip(category.levels or (), counts, strict=True)]
    return f"{len(values)}: {listing(values)}" if values else "none"
