"""A marker or a risk: a column that is judged as it is, with nothing fitted."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..checks import require_choice
from ..data.column import Column
from ..data.marker import Marker, read_marker_like
from ..data.rows import Rows
from ..data.sample import Sample
from ..data.table import Table
from ..data.words import Words
from ..stats.arrays import Floats
from ..text import count
from .base import Gaps, Learner, Predictor, Refit, Trainer
from .scales import Risk, Units

Role = Literal["marker", "risk"]


@dataclass(frozen=True, eq=False)
class ColumnPredictor(Predictor):
    units: Units

    @property
    def scale(self) -> Units:
        return self.units

    def name(self, words: Words) -> str:
        return words.label(self.units.column)

    def _read(self, table: Table) -> Column:
        like = Marker(Column(self.units.column, np.zeros(0)), self.units.labels, self.units.is_ordinal)
        column = read_marker_like(table, like)
        return _checked_risks(column) if isinstance(self.units, Risk) else column

    def gaps(self, table: Table) -> Gaps:
        return {self.units.column: self._read(table).missing}

    def score(self, table: Table, rows: Rows) -> Floats:
        values = rows.pick(self._read(table).values)
        return values if self.units.sign > 0 else -values


@dataclass(frozen=True)
class AsIs(Learner):
    column: Hashable
    role: Role = "marker"
    direction: str = "higher"

    def __post_init__(self) -> None:
        require_choice("direction", self.direction, ("higher", "lower"))

    @property
    def steps(self) -> tuple[str, ...]:
        return ()

    def gaps(self, table: Table) -> Gaps:
        return {self.column: table.marker(self.column).column.missing}

    def fit(self, sample: Sample, like: Predictor | None = None) -> ColumnPredictor:
        marker, name = sample.table.marker(self.column), sample.words.label(self.column)
        if self.role == "risk":
            if marker.is_ordinal:
                raise ValueError(f"A risk is a number from 0 to 1, but {self.column!r} holds levels or limits.")
            _checked_risks(marker.column)
            return ColumnPredictor(Risk(self.column, name))
        sign = 1 if self.direction == "higher" else -1
        return ColumnPredictor(Units(self.column, name, sign, marker.labels, marker.is_ordinal, marker.no_means_reason))

    def trainer(self, sample: Sample, near: Predictor) -> Trainer:
        return _Unchanging(Refit(near, near.score(sample.table, sample.rows)))


@dataclass(frozen=True, eq=False)
class _Unchanging(Trainer):
    always: Refit

    def refit(self, resample: Sample) -> Refit:
        return self.always


def _checked_risks(column: Column) -> Column:
    values = column.present
    if outside := int(np.count_nonzero((values < 0) | (values > 1))):
        is_percent = values.min() >= 0 and values.max() <= 100
        cure = "If these are percentages, divide them by 100." if is_percent else "Use it as a marker instead."
        raise ValueError(
            f"A risk lies between 0 and 1, but {column.name!r} does not in {count(outside, 'row')}. {cure}"
        )
    return column
