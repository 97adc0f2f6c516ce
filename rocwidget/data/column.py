"""Reads one column as numbers or as levels, or says why it cannot."""

import datetime
import math
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Number
from typing import NoReturn

import numpy as np
import pandas as pd

from ..stats.arrays import Floats, Ints, Mask
from ..text import count, listing
from . import spelling

MAX_LEVELS = 200


class ColumnError(ValueError):
    """A column cannot be used. `reason` is short enough to stand beside its checkbox."""

    def __init__(self, message: str, reason: str = "") -> None:
        super().__init__(message)
        self.reason = reason


def refuse(name: Hashable, reason: str, detail: str) -> NoReturn:
    raise ColumnError(f"Column {name!r} {detail}", reason)


@dataclass(frozen=True, eq=False)
class Column:
    """`values` are floats with NaN for missing, or, if there are `levels`, codes with -1 for missing."""

    name: Hashable
    values: np.ndarray
    levels: tuple[Hashable, ...] | None = None

    @cached_property
    def _all_finite(self) -> bool:
        return bool(np.isfinite(self.values).all())

    @cached_property
    def missing(self) -> Mask | None:
        if self.levels is None and self._all_finite:
            return None
        missing = np.isnan(self.values) if self.levels is None else self.values < 0
        return missing if missing.any() else None

    @property
    def n_missing(self) -> int:
        return 0 if self.missing is None else int(np.count_nonzero(self.missing))

    @property
    def present(self) -> np.ndarray:
        return self.values if self.missing is None else self.values.compress(~self.missing)

    @property
    def case_variants(self) -> list[Hashable]:
        """Levels that differ from another only in upper and lower case."""
        words = [spelling.folded(level) for level in self.levels or ()]
        return [level for level, word in zip(self.levels or (), words, strict=True) if words.count(word) > 1]

    def few_values(self, most: int) -> list[Hashable] | None:
        """The distinct values, in order, unless there are more than `most`."""
        if self.levels is not None:
            return list(self.levels) if len(self.levels) <= most else None
        # The head of a measurement already shows too many, without hashing it all.
        for values in (self.values[: 4 * most + 16], self.values):
            distinct = pd.unique(values)
            distinct = distinct[~np.isnan(distinct)]
            if len(distinct) > most:
                return None
        return [spelling.tidy(value) for value in np.sort(distinct)]

    def require_finite(self) -> "Column":
        if self.levels is None and not self._all_finite and (infinite := int(np.isinf(self.values).sum())):
            cure = "Correct them, or make them missing with .replace([np.inf, -np.inf], np.nan)."
            refuse(self.name, "infinite values", f"has {count(infinite, 'infinite value')}. {cure}")
        return self

    def as_category(self) -> "Column":
        if self.levels is not None:
            return self
        levels = self.few_values(MAX_LEVELS)
        if levels is None:
            _refuse_levels(self.name)
        codes = np.searchsorted(np.array(levels, dtype=float), self.values)
        return Column(self.name, np.where(np.isnan(self.values), -1, codes), tuple(levels))

    def without_unused_levels(self, used: Mask) -> "Column":
        if self.levels is None:
            return self
        seen = np.bincount(self.values.compress(used), minlength=len(self.levels)) > 0
        if seen.all():
            return self
        levels = tuple(level for level, is_seen in zip(self.levels, seen, strict=True) if is_seen)
        return Column(self.name, _translate(self.values, np.where(seen, seen.cumsum() - 1, -1)), levels)


def read_column(series: pd.Series, name: Hashable, *, as_outcome: bool = False) -> Column:
    """Read a column. In an outcome, case never tells levels apart, and odd cells are just levels."""
    if series.dtype.kind in "iuf":
        plain = isinstance(series.dtype, np.dtype)
        values = series.to_numpy(np.float64) if plain else series.to_numpy(np.float64, na_value=np.nan)
        is_single = series.dtype.kind == "f" and series.dtype.itemsize == 4
        return Column(name, _as_typed(values) if is_single else np.ascontiguousarray(values))
    if isinstance(series.dtype, pd.ArrowDtype) and getattr(series.dtype.pyarrow_dtype, "ordered", False):
        import pyarrow

        series = pyarrow.array(series).to_pandas()
    codes, cells, counts = _distinct_cells(series, name)
    is_category = isinstance(series.dtype, pd.CategoricalDtype)
    present = [cell for cell in cells if cell is not None]
    numbers = [np.nan if cell is None else spelling.as_number(cell) for cell in cells]
    if None not in numbers and not is_category and not (present and all(isinstance(c, bool) for c in present)):
        return Column(name, np.append(np.array(numbers, dtype=float), np.nan)[codes])
    if None in numbers and not as_outcome and not (is_category and len(present) <= 10):
        _refuse_near_numbers(name, cells, numbers, counts)
    return _read_levels(name, codes, cells, counts, keep_order=is_category, fold_all=as_outcome)


def _as_typed(values: Floats) -> Floats:
    """Single precision, as Stata stores it, read as the decimals that were typed: 0.7, not 0.69999999."""

    def restored(numbers: Floats) -> tuple[Floats, Mask]:
        with np.errstate(all="ignore"):
            shift = 10.0 ** np.clip(5 - np.floor(np.log10(np.abs(numbers))), 0, 22)
            decimals = np.round(numbers * shift) / shift
            return decimals, (decimals.astype(np.float32) == numbers) | np.isnan(numbers)

    # Computed values were never decimals, and the head of the column shows that.
    if np.count_nonzero(~restored(values[:64])[1]) > 32:
        return values
    decimals, fits = restored(values)
    return np.where(fits, decimals, values)


def recode(series: pd.Series, name: Hashable, levels: Sequence[Hashable], *, as_outcome: bool = False) -> Column:
    """Read a column of new data against the levels that a model was fitted with."""
    codes, cells, _ = _distinct_cells(series, name)
    found = [-1 if cell is None else match_level(cell, levels, fold_all=as_outcome) for cell in cells]
    if None in found:
        unseen = listing(repr(cell) for cell, code in zip(cells, found, strict=True) if code is None)
        known = listing(map(repr, levels), most=10)
        refuse(
            name,
            "new level",
            f"holds {unseen}, which the model never saw; it knows {known}. Recode or drop those rows.",
        )
    return Column(name, _translate(codes, found), tuple(levels))


def match_level(cell: Hashable, levels: Sequence[Hashable], *, fold_all: bool) -> int | None:
    """The position of the level that `cell` is a spelling of."""
    if cell in levels:
        return levels.index(cell)
    number, word = spelling.as_number(cell), spelling.folded(cell)
    foldable = fold_all or word in spelling.paired_words(levels)
    for position, level in enumerate(levels):
        same_number = number is not None and number == spelling.as_number(level)
        if (
            same_number
            or spelling.wording(cell) == spelling.wording(level)
            or (foldable and word == spelling.folded(level))
        ):
            return position
    return None


def _translate(codes: Ints, new_codes: Sequence[int | None] | np.ndarray) -> Ints:
    return np.array([*new_codes, -1], dtype=np.int64)[codes]


def _distinct_cells(series: pd.Series, name: Hashable) -> tuple[Ints, list[Hashable], Ints]:
    """Codes into the tidied distinct cells, and their counts. Blank and unused cells are None."""
    if series.dtype.kind in "mM":
        _refuse_dates(name)
    try:
        if isinstance(series.dtype, pd.CategoricalDtype):
            codes, distinct = series.cat.codes.to_numpy(np.int64), series.cat.categories
        else:
            codes, distinct = pd.factorize(series)
    except (TypeError, NotImplementedError):
        refuse(name, "lists", "holds lists or other collections. Give each measurement a column of its own.")
    counts = np.bincount(codes + 1, minlength=len(distinct) + 1)[1:]
    head = distinct[np.flatnonzero(counts)[: 5 * MAX_LEVELS]].tolist()
    if any(isinstance(cell, datetime.date | datetime.time | datetime.timedelta | pd.Period) for cell in head):
        _refuse_dates(name)
    if odd := [cell for cell in head if not isinstance(cell, str | bytes | Number | np.bool_ | pd.Interval)]:
        refuse(name, "lists", f"holds lists or other objects, such as {odd[0]!r}. It needs numbers or text.")
    texts = [cell.strip() for cell in head if isinstance(cell, str)]
    if series.dtype != "category" and 2 * sum(bool(spelling.DATE.fullmatch(cell)) for cell in texts) > len(head):
        _refuse_dates(name)
    if len(head) == 5 * MAX_LEVELS == len(texts) and not any(map(spelling.NUMBER_WITH_TEXT.match, texts)):
        _refuse_levels(name, all_distinct=counts.max() == 1)
    cells = [spelling.tidy(cell) if used else None for cell, used in zip(distinct.tolist(), counts, strict=True)]
    return codes, cells, counts


def _read_levels(
    name: Hashable, codes: Ints, cells: list[Hashable], counts: Ints, *, keep_order: bool, fold_all: bool
) -> Column:
    totals: dict[Hashable, int] = defaultdict(int)
    for cell, number in zip(cells, counts.tolist(), strict=True):
        if cell is not None:
            totals[cell] += number
    all_distinct = len(totals) > 2 and max(totals.values()) == 1 and all(isinstance(c, str) for c in totals)
    if len(totals) > MAX_LEVELS or (all_distinct and not fold_all):
        _refuse_levels(name, all_distinct)

    foldable = spelling.paired_words(totals)
    spellings: dict[str, list[Hashable]] = defaultdict(list)
    for cell in totals:
        word = spelling.folded(cell)
        spellings[word if fold_all or word in foldable else spelling.wording(cell)].append(cell)
    groups = {min(group, key=lambda cell: (-totals[cell], str(cell))): group for group in spellings.values()}
    levels = tuple(groups if keep_order else sorted(groups, key=spelling.sort_key))
    code_of = {cell: code for code, level in enumerate(levels) for cell in groups[level]}
    return Column(name, _translate(codes, [code_of.get(cell, -1) for cell in cells]), levels)


def _refuse_near_numbers(name: Hashable, cells: list[Hashable], numbers: list[float | None], counts: Ints) -> None:
    """A measurement with a few odd cells must never pass for a category."""
    present = np.array([cell is not None for cell in cells])
    plain = present & np.array([number is not None and math.isfinite(number) for number in numbers])
    odd = [str(cell) for cell, number in zip(cells, numbers, strict=True) if number is None]
    sample = odd[: 5 * MAX_LEVELS]
    grouped = [cell for cell in sample if spelling.GROUPED_NUMBER.fullmatch(cell)]
    dressed = [cell for cell in sample if spelling.NUMBER_WITH_TEXT.fullmatch(cell)]
    # A few levels such as "<50" and "50+" are bands; commas, percentages or many levels are not.
    telling = grouped or present.sum() > 10 or any(cell.endswith("%") and cell[0].isdigit() for cell in dressed)
    numeric = plain.sum() + (len({*dressed, *grouped}) * len(odd) / len(sample) if telling else 0)
    if 2 * numeric <= present.sum() and 2 * counts[plain].sum() <= counts[present].sum():
        return
    if grouped:
        cure = (
            "Read the file with decimal=',' if the comma is the decimal mark, or with thousands= if it groups digits."
        )
    else:
        cure = "Correct them, or read them as missing with na_values=. For a category, use .astype('category')."
    n_odd = count(int(counts[present & ~plain].sum()), "cell")
    refuse(
        name, "numbers mixed with text", f"looks numeric, but has text in {n_odd}: {listing(map(repr, odd))}. {cure}"
    )


def _refuse_dates(name: Hashable) -> NoReturn:
    refuse(name, "date", "holds dates or times. Derive a number from it, such as an age or a count of days.")


def _refuse_levels(name: Hashable, all_distinct: bool = False) -> NoReturn:
    if all_distinct:
        limit = f"A category needs repeated values, and at most {MAX_LEVELS} levels."
        refuse(name, "identifier", f"is an identifier: its values are all distinct. {limit}")
    refuse(name, f"over {MAX_LEVELS} levels", f"has more than the limit of {MAX_LEVELS} levels. Merge the rare ones.")
