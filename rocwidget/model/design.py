"""The design matrix: how terms become numbers, for the fitted rows and for new ones."""

import math
from collections.abc import Hashable, Mapping, Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from ..data import Column, Table, recode
from ..data.column import refuse
from ..stats.arrays import Floats
from ..stats.scores import Rows
from ..text import count
from .formula import FormulaColumns, least_width
from .terms import Term, alias

INTERCEPT = "(Intercept)"
MAX_COEFFICIENTS = 1000
MAX_BYTES = 4 * 2**30

# A column's name, and whether the term asks for it as a category.
Source = tuple[Hashable, bool]


class TooFewRows(ValueError):
    pass


def _sources(term: Term) -> list[Source]:
    return [(name, name in term.categorical) for name in term.columns]


class Design:
    """Terms, encoded: `matrix` has a row per coefficient, moved to `centres` and divided by `scales`.

    That keeps the fit accurate whatever a predictor's unit and origin.
    """

    def __init__(self, table: Table, terms: Sequence[Term], rows: Rows) -> None:
        self.terms, self._rows = tuple(terms), rows
        self.columns: dict[Source, Column] = {}
        for name, as_category in dict.fromkeys(source for term in terms for source in _sources(term)):
            column = table.predictor(name)
            column = column.as_category() if as_category else column
            self.columns[name, as_category] = column.without_unused_levels(rows.used)

        evaluated = [term for term in terms if term.evaluated]
        # An interaction's coding depends on which of its margins are in the model.
        self._formula_terms = [t for t in terms if t.evaluated or any(map(t.is_margin_of, evaluated))]
        frame = self._frame(self.columns, rows) if evaluated else None
        widths = [least_width(term, frame) if term.evaluated else len(self._names(term)) for term in terms]
        _check_size(1 + sum(widths), rows.n)
        self._formula = FormulaColumns(self._formula_terms) if evaluated else None
        blocks = self._formula.evaluate(frame) if self._formula else {}

        self.names = [INTERCEPT]
        self.spans: dict[Term, range] = {}
        for term in terms:
            names = self._names(term)
            self.spans[term] = range(len(self.names), len(self.names) + len(names))
            self.names += names
        _check_size(len(self.names), rows.n)
        self.centres, self.scales = np.zeros(len(self.names)), np.ones(len(self.names))
        self.matrix = self._encode(self.columns, rows, blocks, learn=True)

    @cached_property
    def matrix(self) -> Floats:
        """Set when the design is made, and built again only after `release`."""
        return self._matrix_of(self.columns, self._rows)

    def release(self) -> None:
        vars(self).pop("matrix", None)

    def _matrix_of(self, columns: Mapping[Source, Column], rows: Rows) -> Floats:
        blocks = self._formula.evaluate(self._frame(columns, rows)) if self._formula else {}
        return self._encode(columns, rows, blocks, learn=False)

    @property
    def columns_by_name(self) -> dict[Hashable, Column]:
        return {column.name: column for column in self.columns.values()}

    def column(self, term: Term) -> Column:
        return self.columns[_sources(term)[0]]

    def levels(self, term: Term) -> tuple[Hashable, ...] | None:
        """The levels of a term that is one categorical column, the reference first."""
        return None if term.evaluated else self.column(term).levels

    def positions(self, terms: Sequence[Term]) -> list[int]:
        return [0, *(position for term in terms for position in self.spans[term])]

    @cached_property
    def to_raw(self) -> Floats:
        """Maps the matrix's coefficients to those of the predictors in their own units."""
        transform = np.diag(1 / self.scales)
        transform[0, 1:] = -self.centres[1:] / self.scales[1:]
        return transform

    def raw_rows(self, positions: Sequence[int]) -> Floats:
        return self.matrix[positions] * self.scales[positions, None] + self.centres[positions, None]

    @cached_property
    def reach(self) -> Floats:
        """Each row's largest magnitude, in its own units."""
        ends = np.array([self.matrix.min(axis=1), self.matrix.max(axis=1)])
        return np.abs(ends * self.scales + self.centres).max(axis=0)

    def read(self, table: Table) -> dict[Source, Column]:
        """New data's columns, read as the fitted ones were."""
        return {source: _read_like(table, column) for source, column in self.columns.items()}

    def apply(self, table: Table, columns: Mapping[Source, Column], *required: Column) -> tuple[Rows, Floats]:
        """The rows of new data that are complete, also for `required`, and their matrix."""
        rows = table.complete(column.missing for column in [*columns.values(), *required])
        if not rows.n:
            return rows, np.empty((len(self.names), 0))
        if self._unfrozen:
            raise ValueError(
                f"The term {self._unfrozen.name} depends on a statistic of its whole column, "
                "which new data would change. Use center() or scale(), or write the number into the formula."
            )
        return rows, self._matrix_of(columns, rows)

    @cached_property
    def _unfrozen(self) -> Term | None:
        """A term such as `I(x - x.mean())`, found by giving other values to a few rows on their own."""
        for term, span in self.spans.items():
            if not (term.evaluated and span and self._formula):
                continue
            order = self.matrix[span.start].argsort()
            for places in (order[: min(len(order) // 3 + 1, 500)], order[-min(len(order) // 3 + 1, 500) :]):
                kept = np.isin(np.arange(len(order)), places)
                alone = self._formula.evaluate(self._frame(self.columns, self._rows.narrowed(kept)))[term]
                if not np.allclose(
                    (alone - self.centres[span, None]) / self.scales[span, None], self.matrix[span][:, kept]
                ):
                    return term
        return None

    def _names(self, term: Term) -> list[str]:
        if term.evaluated and self._formula:
            return self._formula.names[term]
        levels = self.levels(term)
        return [str(term.name)] if levels is None else [f"{term.name}[{level}]" for level in levels[1:]]

    def _frame(self, columns: Mapping[Source, Column], rows: Rows) -> pd.DataFrame:
        frame = {}
        # An evaluated term's reading of a column comes last, and so wins over that of a margin `C(x)`.
        for term in sorted(self._formula_terms, key=lambda term: term.evaluated):
            for column in (columns[source] for source in _sources(term)):
                values = rows.pick(column.values)
                is_numeric = column.levels is None
                frame[alias(column.name)] = values if is_numeric else pd.Categorical.from_codes(values, column.levels)
        return pd.DataFrame(frame, copy=False)

    def _encode(
        self, columns: Mapping[Source, Column], rows: Rows, blocks: Mapping[Term, Floats], *, learn: bool
    ) -> Floats:
        matrix = np.empty((len(self.names), rows.n))
        matrix[0] = 1
        for term, span in self.spans.items():
            block = blocks[term] if term.evaluated else rows.pick(columns[_sources(term)[0]].values)[None]
            if self.levels(term) is not None:
                np.equal(block, np.arange(1, len(span) + 1)[:, None], out=matrix[span.start : span.stop])
                continue
            for position, values in zip(span, block, strict=True):
                if learn:
                    self.centres[position], self.scales[position] = _centre_and_scale(values)
                np.subtract(values, self.centres[position], out=matrix[position])
                if self.scales[position] != 1:
                    matrix[position] *= 1 / self.scales[position]
        return matrix


def _centre_and_scale(values: Floats) -> tuple[float, float]:
    """A middle value and a power of two near the spread, which outliers do not sway."""
    sample = np.sort(values[:: len(values) // 256 + 1])
    centre = sample[len(sample) // 2]
    spread = sample[3 * len(sample) // 4] - sample[len(sample) // 4] or np.abs(values - centre).max()
    return centre, 1.0 if spread == 0 or 0.25 <= spread <= 4 else 2.0 ** min(max(round(math.log2(spread)), -1000), 1000)


def _read_like(table: Table, fitted: Column) -> Column:
    if fitted.levels is not None:
        return recode(table.series(fitted.name), fitted.name, fitted.levels)
    column = table.column(fitted.name).require_finite()
    if column.levels is None:
        return Column(fitted.name, column.values)
    if any(isinstance(level, str) for level in column.levels):
        refuse(fitted.name, "text", f"was numeric when the model was fitted, but now holds {column.levels[0]!r}.")
    return Column(fitted.name, np.array([*column.levels, np.nan], dtype=float)[column.values])


def _check_size(coefficients: int, n: int) -> None:
    if coefficients - 1 > MAX_COEFFICIENTS:
        raise ValueError(
            f"The model has {coefficients - 1:,} terms, counting each level; the limit is {MAX_COEFFICIENTS:,}."
        )
    if coefficients > n:
        raise TooFewRows(
            f"The model has {coefficients:,} terms, counting the intercept, but only {count(n, 'complete row')}."
        )
    if (size := 8 * coefficients * n) > MAX_BYTES:
        raise ValueError(
            f"{coefficients:,} terms on {n:,} rows need a design matrix of {size / 2**30:.1f} GiB; "
            f"the limit is {MAX_BYTES // 2**30} GiB."
        )
