"""The distinct cells of a column, so that each is read once however many rows hold it."""

import datetime
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Number

import numpy as np
import pandas as pd

from ..stats.arrays import Floats, Ints, Mask
from . import spelling
from .convert import in_plain_storage
from .problems import MAX_LEVELS, Problem, refuse, refuse_levels

# This many distinct cells show what kind of column it is.
SAMPLE = 5 * MAX_LEVELS


@dataclass(frozen=True, eq=False)
class Cells:
    """`codes` point each row at one of the `raw` cells, or are -1. A category lists its unused levels too."""

    name: Hashable
    codes: Ints
    raw: pd.Index
    is_category: bool
    is_ordered: bool

    @classmethod
    def of(cls, series: pd.Series, name: Hashable) -> "Cells":
        series = in_plain_storage(series)
        if isinstance(series.dtype, pd.CategoricalDtype):
            codes = series.cat.codes.to_numpy(np.int64)
            return cls(name, codes, series.cat.categories, is_category=True, is_ordered=bool(series.cat.ordered))
        try:
            codes, raw = pd.factorize(series)
        except (TypeError, NotImplementedError):
            refuse(name, Problem.LISTS, "holds lists or other collections.")
        return cls(name, codes, raw, is_category=False, is_ordered=False)

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.codes + 1, minlength=len(self.raw) + 1)[1:]

    @cached_property
    def tidied(self) -> list[Hashable]:
        """Each raw cell without its padding; None if it is blank."""
        return [spelling.tidy(cell) for cell in self.raw.tolist()]

    @cached_property
    def totals(self) -> dict[Hashable, int]:
        """The number of rows for each tidied cell that is in use."""
        totals: dict[Hashable, int] = defaultdict(int)
        for cell, rows in zip(self.tidied, self.counts.tolist(), strict=True):
            if cell is not None and rows:
                totals[cell] += rows
        return dict(totals)

    @cached_property
    def numbers(self) -> dict[Hashable, float]:
        """The cells in use that are numbers, with their values."""
        return {cell: number for cell in self.totals if (number := spelling.as_number(cell)) is not None}

    @cached_property
    def words(self) -> list[Hashable]:
        """The cells in use that are not numbers."""
        return [cell for cell in self.totals if cell not in self.numbers]

    @property
    def listed(self) -> list[Hashable]:
        """The tidied cells in their own order, with a category's unused levels."""
        return [cell for cell in dict.fromkeys(self.tidied) if cell is not None]

    def to_floats(self, value_of: dict[Hashable, float]) -> Floats:
        """A number for each row; NaN for a cell that has no value."""
        return np.array([*(value_of.get(cell, np.nan) for cell in self.tidied), np.nan], dtype=float)[self.codes]

    def to_codes(self, code_of: dict[Hashable, int]) -> Ints:
        """A code for each row; -1 for a cell that has none."""
        return translate(self.codes, [code_of.get(cell, -1) for cell in self.tidied])

    def require_readable(self, *, as_levels: bool = False) -> "Cells":
        """Refuse dates, objects and free text from a sample, before every cell is tidied."""
        sample = self.raw[np.flatnonzero(self.counts)[:SAMPLE]].tolist()
        if any(isinstance(cell, datetime.date | datetime.time | datetime.timedelta | pd.Period) for cell in sample):
            refuse(self.name, Problem.DATE, "holds dates or times.")
        if odd := [cell for cell in sample if not isinstance(cell, str | bytes | Number | np.bool_ | pd.Interval)]:
            refuse(self.name, Problem.LISTS, f"holds lists or other objects, such as {odd[0]!r}.")
        texts = [cell.strip() for cell in sample if isinstance(cell, str)]
        n_dates = sum(bool(spelling.DATE.fullmatch(cell)) for cell in texts)
        if 2 * n_dates > len(sample) and not (as_levels or self.is_category):
            refuse(self.name, Problem.DATE, "holds dates or times.")
        if len(texts) == SAMPLE and not any(map(spelling.NUMBER_WITH_TEXT.match, texts)):
            refuse_levels(self.name, all_distinct=self.counts.max() == 1)
        return self


def translate(codes: Ints, new_codes: Sequence[int] | np.ndarray) -> Ints:
    """Each code replaced by its new one. The code for missing, -1, stays."""
    return np.array([*new_codes, -1], dtype=np.int64)[codes]


def blank_rows(frame: pd.DataFrame, candidates: Mask) -> Mask:
    """Those of the candidate rows that are blank in every column."""
    rows = np.flatnonzero(candidates)
    for position in range(frame.shape[1]):
        if not len(rows):
            break
        series = in_plain_storage(frame.iloc[rows, position])
        blank = series.isna().to_numpy()
        if series.dtype.kind not in "iufb":
            blank = blank | np.array(
                [isinstance(cell, str) and spelling.tidy(cell) is None for cell in series.tolist()]
            )
        rows = rows[blank]
    is_blank = np.zeros(len(frame), dtype=bool)
    is_blank[rows] = True
    return is_blank
