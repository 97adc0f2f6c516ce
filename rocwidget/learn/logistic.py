"""A fitted logistic model, frozen: an encoding and its coefficients."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from ..data.rows import Rows
from ..data.table import Table
from ..data.terms import Term, title
from ..data.words import Words
from ..stats.arrays import Floats, Mask
from ..stats.logistic.penalised import PenaltyPath
from ..stats.pooling import Pooled
from .base import Gaps, Predictor
from .encoding import Encoding
from .filling import Filler
from .inputs import Input, Source, Values, read_values
from .scales import LogOdds, Scale, SinglePredictor

Estimator = Literal["ml", "firth", "lasso", "ridge", "recalibrated"]


@dataclass(frozen=True, eq=False)
class LogisticPredictor(Predictor):
    """`coefficients` go with the encoding's matrix, and are 0 where they are not `kept`, being aliased.

    Attributes:
        prevalence: Of the sample that it was fitted to.
        deviance: NaN where the fit has no ordinary likelihood.
        n_offered: The slopes that a selection chose among.
        strength: Of a penalty, with the `path` along which it was tuned.
        pooled: The fits to the imputations by Rubin's rules, which spares drawing those again for the errors.
    """

    encoding: Encoding
    coefficients: Floats
    kept: Mask
    words: Words
    prevalence: float
    estimator: Estimator = "ml"
    separated: bool = False
    deviance: float = math.nan
    filler: Filler | None = None
    n_imputations: int = 0
    n_offered: int | None = None
    strength: float | None = None
    path: PenaltyPath | None = None
    pooled: Pooled | None = None

    @property
    def terms(self) -> tuple[Term, ...]:
        return self.encoding.terms

    @property
    def active_terms(self) -> tuple[Term, ...]:
        """Without those that the lasso set to zero."""
        if self.estimator != "lasso":
            return self.terms
        return tuple(term for term, span in self.encoding.spans.items() if self.coefficients[span].any())

    @property
    def rank(self) -> int:
        return int(np.count_nonzero(self.kept))

    def name(self, words: Words) -> str:
        return title(self.active_terms, words)

    @cached_property
    def scale(self) -> Scale:
        encoding, coefficients = self.encoding, self.coefficients
        if len(self.terms) != 1 or self.terms[0].evaluated or self.filler or not coefficients[1:].any():
            return LogOdds()
        (column,), levels = self.terms[0].columns, encoding.levels(self.terms[0])
        name = self.words.label(column)
        if levels is not None:
            at_levels = coefficients[0] + np.append(0, coefficients[1:])
            return LogOdds(name, dict(zip(levels, at_levels, strict=True)))
        sign = 1 if coefficients[1] > 0 else -1
        slope, centre = abs(coefficients[1]) / encoding.scales[1], sign * encoding.centres[1]
        return SinglePredictor(column, name, sign, centre=centre, at_centre=coefficients[0], slope=slope)

    @cached_property
    def _needed(self) -> tuple[Encoding, Floats]:
        """New data need not have the columns that the lasso dropped."""
        if self.active_terms == self.terms or self.encoding.formula:
            return self.encoding, self.coefficients
        return self.encoding.sliced(self.active_terms), self.coefficients[self.encoding.positions(self.active_terms)]

    @property
    def inputs(self) -> Mapping[Source, Input]:
        return self.filler.inputs if self.filler else self._needed[0].inputs

    def gaps(self, table: Table) -> Gaps:
        gaps = {source.column: each.read(table).missing for source, each in self.inputs.items()}
        return dict.fromkeys(gaps) if self.filler else gaps

    def score(self, table: Table, rows: Rows) -> Floats:
        if self.filler or self.encoding.formula or 2 * rows.n < len(table):
            return self.score_values(read_values(self.inputs.values(), table, rows), rows.n)
        # Scoring the incomplete rows too costs less than first taking them out of every column.
        everybody = table.complete(())
        return rows.pick(self.score_values(read_values(self.inputs.values(), table, everybody), len(table)))

    def score_values(self, values: Values, n: int) -> Floats:
        if isinstance(self.scale, SinglePredictor):
            return self.scale.sign * values[Source(self.scale.column, False)]
        encoding, coefficients = self._needed
        return encoding.log_odds(coefficients, self.filler.fill(values) if self.filler else values, n)
