"""The rows that a model is fitted on, and an account of those left out."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..data import Column, Outcome, Table
from ..data.outcome import require_both_classes
from ..stats.arrays import Mask
from ..stats.scores import Classes, Rows
from ..text import count, listing


@dataclass(frozen=True)
class Attrition:
    """`total` leaves out wholly empty rows. `missing` holds the columns that cost rows, the costliest first."""

    used: int
    total: int
    missing: dict[Hashable, int]

    @classmethod
    def of(cls, table: Table, rows: Rows, outcome: Column, predictors: Iterable[Column]) -> "Attrition":
        empty = table.count_empty_rows(outcome.missing)
        ranked = sorted([*predictors, outcome], key=lambda column: -column.n_missing)
        return cls(rows.n, len(table) - empty, {c.name: c.n_missing - empty for c in ranked if c.n_missing > empty})

    def __str__(self) -> str:
        return f"{self.used:,} of {self.total:,} rows" if self.used < self.total else count(self.total, "row")

    def columns(self, most: int = 6) -> str:
        return listing((f"{name} ({number:,})" for name, number in self.missing.items()), most)

    @property
    def losses(self) -> str:
        return f"Missing values in {self.columns()}." if self.missing else ""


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
        rows = table.complete([outcome.missing, *(table.predictor(name).missing for name in names)])
        return cls(table, outcome, names, rows)

    def __post_init__(self) -> None:
        if not self.is_case.any() or self.is_case.all():
            require_both_classes(self.classes, self.is_case, self.attrition.losses)

    def narrowed(self, kept: Mask) -> "Cohort":
        return replace(self, rows=self.rows.narrowed(kept))

    @property
    def classes(self) -> Classes:
        return self.outcome.classes

    @cached_property
    def is_case(self) -> Mask:
        return self.rows.pick(self.outcome.is_case)

    @cached_property
    def attrition(self) -> Attrition:
        outcome = self.table.column(self.classes.outcome, as_outcome=True)
        return Attrition.of(self.table, self.rows, outcome, map(self.table.column, self.required))

    @property
    def census(self) -> str:
        return f"{self.attrition}, {count(int(np.count_nonzero(self.is_case)), 'case')} ({self.classes})"
