"""The rows that a model is fitted on, and an account of those left out."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..stats.arrays import Mask
from ..stats.scores import Classes, Rows
from ..table import Outcome, Table
from ..table.outcome import require_both_classes
from ..text import count, listing


@dataclass(frozen=True, eq=False)
class Cohort:
    """The rows of `table` that are complete for the outcome and the `required` columns."""

    table: Table
    outcome: Outcome
    required: tuple[Hashable, ...]
    rows: Rows

    @classmethod
    def of(cls, table: Table, outcome: Outcome, required: Iterable[Hashable]) -> "Cohort":
        names = tuple(dict.fromkeys(required))
        if outcome.classes.outcome in names:
            raise ValueError(f"The outcome {outcome.classes.outcome!r} cannot also be a predictor.")
        used = table.complete([outcome.missing, *(table.predictor(name).missing for name in names)])
        return cls(table, outcome, names, Rows(table.index, used))

    def __post_init__(self) -> None:
        if not self.is_case.any() or self.is_case.all():
            require_both_classes(self.classes, self.is_case, self.losses)

    def narrowed(self, kept: Mask) -> "Cohort":
        return replace(self, rows=self.rows.narrowed(kept))

    @property
    def classes(self) -> Classes:
        return self.outcome.classes

    @cached_property
    def is_case(self) -> Mask:
        return self.rows.pick(self.outcome.is_case)

    @cached_property
    def _empty_rows(self) -> int:
        return self.table.count_empty_rows(self.outcome.missing)

    @property
    def total(self) -> int:
        """The table's rows, less wholly empty ones."""
        return len(self.table) - self._empty_rows

    @cached_property
    def missing(self) -> dict[Hashable, int]:
        """The columns that cost rows, the costliest first."""
        counts = {name: self.table.column(name).n_missing for name in self.required}
        counts[self.classes.outcome] = self.table.column(self.classes.outcome, as_outcome=True).n_missing
        ranked = sorted(counts.items(), key=lambda item: -item[1])
        return {name: number - self._empty_rows for name, number in ranked if number > self._empty_rows}

    @property
    def row_count(self) -> str:
        return f"{self.rows.n:,} of {self.total:,} rows" if self.rows.n < self.total else count(self.total, "row")

    @property
    def census(self) -> str:
        return f"{self.row_count}, {count(int(np.count_nonzero(self.is_case)), 'case')} ({self.classes})"

    @property
    def losses(self) -> str:
        columns = listing(f"{name} ({number:,})" for name, number in self.missing.items())
        return f"Missing values in {columns}." if columns else ""
