"""Applies a preparation: first to the cells, then to the rows."""

import difflib
import math
from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import NoReturn, Protocol

import numpy as np
import pandas as pd

from ..stats.arrays import Floats, Mask
from ..text import listing, suggestion
from . import spelling
from .bands import read_limit
from .cells import Cells
from .column import read_column, read_numbers
from .labelled import labelled_score
from .levels import match_level
from .mixed import is_measurement_with_text, refuse_mixed
from .options import Between
from .preparation import Choice, Preparation, two_labels
from .rewriting import blank_cells, fill_blanks, matching_rows, replace_cells


class Source(Protocol):
    """What is needed of the table that is being prepared."""

    def __len__(self) -> int: ...
    def resolve(self, name: Hashable) -> Hashable: ...
    def series(self, name: Hashable) -> pd.Series: ...
    def empty_rows(self, candidates: Mask) -> Mask: ...


def prepare(table: Source, preparation: Preparation, *, skip_absent: bool) -> tuple[dict[Hashable, pd.Series], Mask]:
    """The columns that change, and the rows that stay."""
    by_column: dict[Hashable, dict[str, Choice]] = defaultdict(dict)
    can_leave_out = bool(preparation.conditions("without"))
    for choice in preparation.choices:
        try:
            by_column[table.resolve(choice.column)][choice.option] = choice
        except ValueError:
            if not skip_absent:
                raise
            # With one of its conditions skipped, without= would leave out more rows than was asked.
            can_leave_out = can_leave_out and choice.option != "without"

    changed = {}
    kept = np.ones(len(table), dtype=bool)
    left_out = np.full(len(table), can_leave_out)
    for name, choices in by_column.items():
        series = table.series(name)
        if choices.keys() - {"rows", "without"}:
            series = changed[name] = _prepare_column(table, name, choices, skip_absent=skip_absent)
        if "rows" in choices:
            kept &= _meets(series, name, choices["rows"])
        if "without" in choices:
            left_out &= _meets(series, name, choices["without"])
    if len(table) and not kept.any():
        raise ValueError(f"No row is left: there is none where {preparation.conditions('rows')}.")
    kept &= ~left_out
    if len(table) and not kept.any():
        raise ValueError(f"No row is left once those where {preparation.conditions('without')} are left out.")
    return changed, kept


def _prepare_column(table: Source, name: Hashable, choices: dict[str, Choice], *, skip_absent: bool) -> pd.Series:
    series = original = table.series(name)
    replacements: dict[Hashable, float | None] = {}
    if "numbers" in choices:
        replacements.update(choices["numbers"].value)
    if "missing" in choices:
        replacements.update(dict.fromkeys(choices["missing"].value))
    if replacements:
        series = replace_cells(series, name, replacements)
    if "blanks" in choices:
        # Cells that were just made missing stay so, and a wholly empty row does not become a patient.
        blank = blank_cells(original, name)
        series = fill_blanks(series, name, blank & ~table.empty_rows(blank), choices["blanks"].value)
    if "cases" in choices:
        is_case = matching_rows(series, name, choices["cases"].value, fold_words=True)
        if not skip_absent:
            _check_cases(series, name, choices["cases"].value, is_case)
        series = _in_two(is_case, blank_cells(series, name), choices["cases"])
    elif "thresholds" in choices:
        threshold = choices["thresholds"].value
        values = _values_to_cut(series, name, [threshold])
        series = _in_two(values >= threshold, np.isnan(values), choices["thresholds"])
    if "reference" in choices:
        series = _with_reference(series, name, choices["reference"].value, skip_absent=skip_absent)
    return series


def _in_two(is_case: Mask, missing: Mask, choice: Choice) -> pd.Series:
    codes = np.where(missing, -1, is_case.astype(np.int8))
    return pd.Series(pd.Categorical.from_codes(codes, two_labels(choice), ordered=True))


def _check_cases(series: pd.Series, name: Hashable, cases: tuple[Hashable, ...], is_case: Mask) -> None:
    """A table may lack some of the cases' values, but a misspelt one must not turn cases into controls."""
    if not is_case.any():
        _refuse_value("cases", cases[0], name, Cells.of(series, name).totals)
    if read_numbers(series) is not None:
        return
    others = [str(cell) for cell in Cells.of(series[~is_case], name).words]
    for value in cases:
        # Values that differ in a number, such as stage 2 and stage 3, are different values.
        alike = [other for other in others if _digits(other) == _digits(value)]
        is_misspelt = bool(difflib.get_close_matches(str(value), alike, cutoff=0.85))
        if is_misspelt and not matching_rows(series, name, [value], fold_words=True).any():
            _refuse_value("cases", value, name, alike)


def _digits(cell: Hashable) -> list[str]:
    return [character for character in str(cell) if character.isdigit()]


def _with_reference(series: pd.Series, name: Hashable, reference: Hashable, *, skip_absent: bool) -> pd.Series:
    column = read_column(series, name, categorical=True)
    levels = list(column.levels or ())
    category = pd.Series(pd.Categorical.from_codes(column.values, pd.Index(levels, dtype=object)))
    position = match_level(reference, levels, fold_all=False)
    if position is None:
        if not skip_absent:
            _refuse_value("reference", reference, name, levels)
        return category
    first = levels.pop(position)
    return category.cat.reorder_categories(pd.Index([first, *levels], dtype=object))


def _meets(series: pd.Series, name: Hashable, choice: Choice) -> Mask:
    if not isinstance(choice.value, Between):
        return matching_rows(series, name, choice.value)
    low = -math.inf if choice.value.low is None else choice.value.low
    high = math.inf if choice.value.high is None else choice.value.high
    # To be at most `high` is to be below the next number up.
    values = _values_to_cut(series, name, [low, math.nextafter(high, math.inf)])
    return (values >= low) & (values <= high)


def _values_to_cut(series: pd.Series, name: Hashable, cuts: list[float]) -> Floats:
    """Numbers to compare with each of the cuts by >=. A cell such as "<0.1" will do if no cut divides it."""
    numbers = read_numbers(series)
    if numbers is not None:
        return numbers
    cells = Cells.of(series, name).require_readable()
    if cells.is_ordered and (score := labelled_score(cells.listed)):
        return cells.to_floats(score)
    value_of = dict(cells.numbers)
    for cell in cells.words:
        limit = read_limit(cell)
        if limit is None and not is_measurement_with_text(cells):
            raise ValueError(f"Column {name!r} holds text, such as {cell!r}, and not numbers. List its values instead.")
        if limit is None:
            refuse_mixed(cells)
        lowest, highest = limit.low, limit.high
        if not limit.includes_ends:
            lowest, highest = math.nextafter(lowest, math.inf), math.nextafter(highest, -math.inf)
        if any(lowest < cut <= highest for cut in cuts if math.isfinite(cut)):
            refuse_mixed(cells)
        value_of[cell] = highest if math.isinf(limit.low) else lowest
    return cells.to_floats(value_of)


def _refuse_value(option: str, value: Hashable, name: Hashable, known: Iterable[Hashable]) -> NoReturn:
    known = sorted(known, key=spelling.sort_key)
    hint = suggestion(value, known) or f" It has {listing(map(repr, known))}."
    raise ValueError(f"{option}= names {value!r}, which is not a value of {name!r}.{hint}")
