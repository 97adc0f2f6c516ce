"""Missing predictors: one filled value for a score, and several imputed ones for the coefficients."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..data.sample import Sample
from ..data.terms import Term, alias
from ..stats.arrays import Floats, Ints
from ..stats.imputation import NormalModel, fit_normal, impute
from .inputs import Input, Source, Values, missing_in

FEWEST_IMPUTATIONS = 20


@dataclass(frozen=True)
class _Variable:
    """How one input enters the normal model. Imputed numbers are kept within `bounds`."""

    source: Source
    n_levels: int | None
    is_logged: bool = False
    bounds: tuple[float, float] = (-math.inf, math.inf)

    @property
    def width(self) -> int:
        return 1 if self.n_levels is None else self.n_levels - 1

    def to_normal(self, values: np.ndarray) -> Floats:
        if self.n_levels is not None:
            return np.where(values < 0, np.nan, values == np.arange(1, self.n_levels)[:, None])
        with np.errstate(all="ignore"):
            return (np.log(values) if self.is_logged else values)[None]

    def from_normal(self, rows: Floats, observed: np.ndarray) -> Floats:
        if self.n_levels is not None:
            return rows
        imputed = np.clip(np.exp(rows[0]) if self.is_logged else rows[0], *self.bounds)
        return np.where(np.isnan(observed), imputed, observed)


@dataclass(frozen=True)
class Layout:
    """The inputs as rows of one matrix: numbers, logarithms, and a category's indicators."""

    variables: tuple[_Variable, ...]

    @classmethod
    def of(cls, terms: Sequence[Term], inputs: Mapping[Source, Input], values: Values) -> "Layout":
        transformed = ":".join(factor for term in terms for factor in term.factors if "(" in factor)
        variables = []
        for source, each in inputs.items():
            present = values[source][~missing_in(values[source])]
            if not len(present):
                raise ValueError(
                    f"Column {source.column!r} has nothing to impute from: it is missing in every row used."
                )
            if each.levels is not None or alias(source.column) not in transformed:
                variables.append(_Variable(source, None if each.levels is None else len(each.levels)))
                continue
            is_logged = bool(re.search(rf"log(10|2)?\({alias(source.column)}\)", transformed)) and present.min() > 0
            # A square root or a spline may be undefined beyond the values that were seen.
            bounds = (0, math.inf) if is_logged else (present.min(), present.max())
            variables.append(_Variable(source, None, is_logged, bounds))
        return cls(tuple(variables))

    def to_normal(self, values: Values) -> Floats:
        return np.concatenate([variable.to_normal(values[variable.source]) for variable in self.variables])

    def from_normal(self, matrix: Floats, observed: Values) -> Values:
        ends = np.cumsum([variable.width for variable in self.variables])
        return {
            variable.source: variable.from_normal(matrix[end - variable.width : end], observed[variable.source])
            for variable, end in zip(self.variables, ends, strict=True)
        }


@dataclass(frozen=True, eq=False)
class Filler:
    """Fills each gap with its mean given the row's other predictors. The outcome plays no part in that."""

    inputs: Mapping[Source, Input]
    layout: Layout
    model: NormalModel

    def fill(self, values: Values) -> Values:
        return self.layout.from_normal(self.model.fill(self.layout.to_normal(values)), values)


@dataclass(frozen=True, eq=False)
class Imputations:
    """Completed `copies` of the `incomplete` rows, with the filler that the same model gives."""

    filler: Filler
    incomplete: Ints
    copies: tuple[Values, ...]

    @classmethod
    def draw(
        cls, inputs: Mapping[Source, Input], layout: Layout, values: Values, sample: Sample, count: int | None
    ) -> "Imputations":
        """By default, as many as the percentage of incomplete rows."""
        joint = np.vstack([layout.to_normal(values), sample.is_case])
        incomplete = np.flatnonzero(np.isnan(joint).any(axis=0))
        count = count or max(math.ceil(100 * len(incomplete) / sample.n), FEWEST_IMPUTATIONS)
        observed = {source: row[incomplete] for source, row in values.items()}
        weights = sample.fitting_weights
        completed = impute(joint, count, np.random.default_rng(0), weights, sample.groups) if len(incomplete) else ()
        copies = tuple(layout.from_normal(copy[:-1, incomplete], observed) for copy in completed)
        return cls(Filler(inputs, layout, fit_normal(joint, weights).without(len(joint) - 1)), incomplete, copies)


def with_stand_ins(values: Values) -> Values:
    """Observed values, in turn, in place of the gaps. Knots and centres then follow what was observed."""
    completed = {}
    for source, row in values.items():
        gaps = missing_in(row)
        completed[source] = row.copy()
        completed[source][gaps] = np.resize(row[~gaps], np.count_nonzero(gaps))
    return completed
