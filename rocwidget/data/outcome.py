"""Reads the outcome, and settles which of its values is the positive class."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..stats.arrays import Mask
from ..stats.scores import Classes
from ..text import count, listing
from . import spelling
from .column import MAX_LEVELS, Column, match_level


@dataclass(frozen=True, eq=False)
class Outcome:
    """`is_case` covers every row of the table, and is false where the outcome is `missing`."""

    classes: Classes
    is_case: Mask
    missing: Mask | None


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
        raise ValueError(f"The outcome {column.name!r} must have exactly two values, but has {_census(column)}.")
    values = list(rows)
    if positive is not None:
        is_value = pd.api.types.is_scalar(positive) and not pd.isna(positive)
        position = match_level(spelling.tidy(positive), values, fold_all=True) if is_value else None
        if position is None:
            raise ValueError(f"positive={positive!r} is not a value of {column.name!r}, which has {_census(column)}.")
        positive = values[position]
    elif (positive := spelling.affirmative(*values)) is None:
        if not else_rarer:
            choices = " or ".join(f"positive={value!r}" for value in values)
            raise ValueError(f"Say which value of {column.name!r} is the positive class: {choices}.")
        positive = min(reversed(values), key=lambda value: np.count_nonzero(rows[value]))
    negative = values[1 - values.index(positive)]
    return Outcome(Classes(column.name, positive, negative), rows[positive], column.missing)


def require_both_classes(classes: Classes, is_case: Mask, context: str = "") -> None:
    cases = np.count_nonzero(is_case)
    if cases in (0, len(is_case)):
        only = f"{classes.outcome} = {classes.positive if cases else classes.negative}"
        found = f"All {len(is_case):,} complete rows have {only}" if len(is_case) else "There are no complete rows"
        raise ValueError(f"{found}, and both classes are needed. {context}".strip())


def _census(column: Column) -> str:
    if column.few_values(MAX_LEVELS) is None:
        return f"more than {MAX_LEVELS}, such as {listing(f'{value:g}' for value in column.present[:3])}"
    category = column.as_category()
    counts = np.bincount(category.present)
    values = [f"{level!r} ({count(int(n), 'row')})" for level, n in zip(category.levels or (), counts, strict=True)]
    return f"{len(values)}: {listing(values)}" if values else "none"
