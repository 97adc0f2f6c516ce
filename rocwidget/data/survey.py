"""What the widget needs to know of each column. Only `peculiar_cells` quotes a cell."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass

import pandas as pd

from . import spelling
from .cells import Cells
from .column import Column
from .marker import have_own_order
from .names import is_sex_name, outcome_likeness
from .outcome import two_values
from .peculiar import PeculiarCell, peculiar_cells
from .placeholders import find_placeholders
from .problems import CURES, ColumnError, Problem
from .table import Table

__all__ = ["ColumnFacts", "PeculiarCell", "facts", "likely_outcome", "outcome_candidates", "peculiar_cells"]

# A numeric column with this few values may hold the codes of a category.
_MOST_CODES = 20
_MOST_OUTCOME_VALUES = 10


@dataclass(frozen=True)
class ColumnFacts:
    """A column is no use as a predictor if it has a `problem`, which `reason` names and `hint` cures.

    A row number has that problem, and `is_identifier`, though it can still be read if the user insists.
    """

    n_missing: int = 0
    n_levels: int = 0
    n_codes: int = 0
    reason: str = ""
    hint: str = ""
    is_identifier: bool = False
    can_be_marker: bool = False
    can_be_risk: bool = False
    has_placeholder: bool = False
    has_missing_codes: bool = False
    problem: Problem | None = None


def facts(table: Table, name: Hashable) -> ColumnFacts:
    try:
        column = table.predictor(name)
    except ColumnError as error:
        return _facts_of_unusable(table, name, error)
    values = column.few_values(_MOST_CODES) or []
    if len(values) == 1:
        problem = Problem.CONSTANT
        return ColumnFacts(column.n_missing, reason=str(problem), hint=CURES[problem], problem=problem)
    if column.levels is not None:
        return ColumnFacts(column.n_missing, len(column.levels), can_be_marker=_has_order(table, column))
    if table.is_identifier(name):
        return ColumnFacts(
            column.n_missing,
            n_codes=len(values),
            reason=str(Problem.IDENTIFIER),
            hint="It seems to number the rows. In a table sorted by outcome, that would pass for a perfect predictor.",
            is_identifier=True,
            problem=Problem.IDENTIFIER,
        )
    if len(values) == 2:
        return ColumnFacts(column.n_missing, n_codes=2, can_be_marker=True)
    present = column.present
    lowest, highest = float(present.min()), float(present.max())
    return ColumnFacts(
        column.n_missing,
        n_codes=len(values),
        can_be_marker=True,
        can_be_risk=lowest >= 0 and highest <= 1,
        has_placeholder=bool(find_placeholders(present, lowest, highest)),
    )


def outcome_candidates(table: Table) -> list[Hashable]:
    """The columns with exactly two values."""
    return [name for name in table.names if _is_two_valued(table, name)]


def likely_outcome(table: Table, taken: Iterable[Hashable] = ()) -> Hashable:
    """A column that is named like an outcome, else the last with two values. It is none of those `taken`.

    A column that is named like one may have up to ten values; the user must then say which are cases.
    """
    taken = set(taken)
    # From the last, since `max` takes the first of several that are equally likely.
    free = [name for name in reversed(table.names) if name not in taken]
    named = [name for name in free if outcome_likeness(name)]
    for is_suitable in (_is_two_valued, _has_few_values):
        if suitable := [name for name in named if is_suitable(table, name)]:
            return max(suitable, key=outcome_likeness)
    # Sex has two values in nearly every table, and is seldom what is studied.
    for name in sorted(free, key=is_sex_name):
        if _is_two_valued(table, name):
            return name
    raise ValueError(
        "No column has exactly two values, so there is no outcome to model. "
        "Make one, for example data['high'] = data['crp'] > 5."
    )


def _facts_of_unusable(table: Table, name: Hashable, error: ColumnError) -> ColumnFacts:
    n_missing, can_be_marker, has_missing_codes = 0, False, False
    if error.problem in (Problem.EMPTY, Problem.CHECKBOX, Problem.INFINITE):
        n_missing = table.column(name).n_missing
        can_be_marker = error.problem is Problem.INFINITE
    elif error.problem is Problem.MIXED:
        cells = Cells.of(table.series(name), name)
        n_missing = len(table) - sum(cells.totals.values())
        has_missing_codes = all(map(spelling.is_missing_code, cells.words))
        can_be_marker = not has_missing_codes and _can_read_marker(table, name)
    return ColumnFacts(
        n_missing,
        reason=error.reason,
        hint=error.hint,
        can_be_marker=can_be_marker,
        has_missing_codes=has_missing_codes,
        problem=error.problem,
    )


def _has_order(table: Table, column: Column) -> bool:
    """Settles the common cases from the levels, which spares reading the text again."""
    levels = column.levels or ()
    dtype = table.series(column.name).dtype
    if isinstance(dtype, pd.CategoricalDtype) or any(spelling.as_number(level) is not None for level in levels):
        return _can_read_marker(table, column.name)
    return have_own_order(levels)


def _can_read_marker(table: Table, name: Hashable) -> bool:
    try:
        table.marker(name)
    except ColumnError:
        return False
    return True


def _is_two_valued(table: Table, name: Hashable) -> bool:
    try:
        column = table.column(name)
    except ColumnError as error:
        return error.problem is Problem.MIXED and _count_outcome_values(table, name) == 2
    if column.levels is None:
        return two_values(column) is not None and not column.has_infinities
    # An outcome ignores case.
    return len({spelling.folded(level) for level in column.levels}) == 2


def _has_few_values(table: Table, name: Hashable) -> bool:
    return _count_outcome_values(table, name) > 2 and not table.is_identifier(name)


def _count_outcome_values(table: Table, name: Hashable) -> int:
    """How many values the column has as an outcome; 0 if it has too many, or cannot be read."""
    try:
        return len(table.column(name, as_outcome=True).few_values(_MOST_OUTCOME_VALUES) or ())
    except ColumnError:
        return 0
