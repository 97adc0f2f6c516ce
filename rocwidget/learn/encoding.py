"""How terms become numbers, for the fitted rows and for new ones."""

import math
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from ..data.formula import FrozenFormula, Pieces, least_width
from ..data.terms import Term, alias, readable
from ..stats.arrays import Floats, Ints
from ..text import count
from .inputs import Input, Source, Values, sources_of

INTERCEPT = "(Intercept)"
MAX_COEFFICIENTS = 1000
MAX_BYTES = 4 * 2**30
# Rows that are scored together, so that their sums stay in the processor's cache.
_CHUNK = 2**15


class TooFewRows(ValueError):
    pass


@dataclass(frozen=True, eq=False)
class Encoding:
    """Each term has a span of coefficients, after the intercept. It holds no rows.

    Numbers are moved to `centres` and divided by `scales`, which keeps a fit accurate whatever their
    unit and origin.
    """

    inputs: Mapping[Source, Input]
    spans: Mapping[Term, range]
    centres: Floats
    scales: Floats
    formula: FrozenFormula | None = None

    @classmethod
    def learn(
        cls, terms: Sequence[Term], inputs: Mapping[Source, Input], values: Values, n: int, *, wide: bool = False
    ) -> tuple["Encoding", Floats]:
        """Also returns the matrix of `values`. A `wide` one may have more coefficients than rows."""
        inputs = {source: inputs[source] for source in sources_of(terms)}
        in_formula = _formula_terms(terms)
        frame = _frame(in_formula, inputs, values) if in_formula else None
        widths = {term: least_width(term, frame) if term.evaluated else _width(term, inputs) for term in terms}
        _check_size(1 + sum(widths.values()), n, wide)
        formula, evaluated = FrozenFormula.learn(in_formula, frame) if in_formula else (None, {})
        spans = _spans(widths | {term: len(block) for term, block in evaluated.items()})
        size = 1 + sum(map(len, spans.values()))
        _check_size(size, n, wide)

        encoding = cls(inputs, spans, np.zeros(size), np.ones(size), formula)
        blocks = encoding._blocks(values, evaluated)
        for term, span in spans.items():
            if encoding.levels(term) is None:
                for position, row in zip(span, blocks[term], strict=True):
                    encoding.centres[position], encoding.scales[position] = _centre_and_scale(row)
        return encoding, encoding._matrix(blocks, n)

    @cached_property
    def terms(self) -> tuple[Term, ...]:
        return tuple(self.spans)

    @cached_property
    def widths(self) -> Ints:
        """Each term's number of coefficients."""
        return np.array([len(span) for span in self.spans.values()], dtype=np.int64)

    @property
    def size(self) -> int:
        return len(self.centres)

    def levels(self, term: Term) -> tuple[Hashable, ...] | None:
        """The levels of a term that is one categorical column, the reference first."""
        return None if term.evaluated else self.inputs[_source(term)].levels

    def pieces(self, term: Term) -> list[Pieces]:
        if term.evaluated and self.formula:
            return self.formula.pieces(term)
        levels = self.levels(term)
        return [term.factors] if levels is None else [(f"{term.factors[0]}[{level}]",) for level in levels[1:]]

    @cached_property
    def names(self) -> list[str]:
        """Of the coefficients."""
        names = [INTERCEPT]
        for term in self.spans:
            levels = self.levels(term)
            if term.evaluated:
                names += [readable(":".join(pieces)) for pieces in self.pieces(term)]
            else:
                names += [str(term.name)] if levels is None else [f"{term.name}[{level}]" for level in levels[1:]]
        return names

    def positions(self, terms: Sequence[Term]) -> list[int]:
        return [0, *(position for term in terms for position in self.spans[term])]

    def sliced(self, terms: Sequence[Term]) -> "Encoding":
        """Some of the terms. Only for one with no formula, where a term's coding never depends on the others."""
        positions = self.positions(terms)
        return replace(
            self,
            inputs={source: self.inputs[source] for source in sources_of(terms)},
            spans=_spans({term: len(self.spans[term]) for term in terms}),
            centres=self.centres[positions],
            scales=self.scales[positions],
        )

    def in_own_units(self, coefficients: Floats) -> Floats:
        """The matrix's coefficients, as those of the predictors themselves. Also maps the columns of a matrix."""
        slopes = (coefficients.T / self.scales).T
        slopes[0] -= self.centres[1:] @ slopes[1:]
        return slopes

    def frame(self, values: Values) -> pd.DataFrame:
        return _frame(_formula_terms(self.terms), self.inputs, values)

    def encode(self, values: Values, n: int) -> Floats:
        """The design matrix: a row for each coefficient, and a column for each subject."""
        return self._matrix(self._blocks(values, self._evaluate(values)), n)

    def log_odds(self, coefficients: Floats, values: Values, n: int) -> Floats:
        """Summed in a fixed order, since a matrix product gives equal rows unequal last bits."""
        blocks, slopes = self._blocks(values, self._evaluate(values)), coefficients / self.scales
        scores, work = np.full(n, coefficients[0]), np.empty(min(n, _CHUNK))
        for start in range(0, n, _CHUNK):
            chunk = slice(start, start + _CHUNK)
            part, moved = scores[chunk], work[: min(_CHUNK, n - start)]
            for term, block in blocks.items():
                span = self.spans[term]
                if block.ndim == 1:
                    part += np.append(0, coefficients[span]).take(block[chunk])
                    continue
                for position, row in zip(span, block, strict=True):
                    np.subtract(row[chunk], self.centres[position], out=moved)
                    moved *= slopes[position]
                    part += moved
        return scores

    def _evaluate(self, values: Values) -> Mapping[Term, Floats]:
        return self.formula.evaluate(self.frame(values)) if self.formula else {}

    def _blocks(self, values: Values, evaluated: Mapping[Term, Floats]) -> dict[Term, np.ndarray]:
        """For each term, a row of numbers for each coefficient, or a category's codes."""
        blocks = {}
        for term in self.spans:
            block = evaluated[term] if term.evaluated else values[_source(term)]
            blocks[term] = np.atleast_2d(block) if block.dtype.kind == "f" else block
        return blocks

    def _matrix(self, blocks: Mapping[Term, np.ndarray], n: int) -> Floats:
        matrix = np.empty((self.size, n))
        matrix[0] = 1
        for term, block in blocks.items():
            span = self.spans[term]
            if block.ndim == 1:
                np.equal(block, np.arange(1, len(span) + 1)[:, None], out=matrix[span.start : span.stop])
                continue
            for position, row in zip(span, block, strict=True):
                np.subtract(row, self.centres[position], out=matrix[position])
                if self.scales[position] != 1:
                    matrix[position] *= 1 / self.scales[position]
        return matrix


def _source(term: Term) -> Source:
    """Of a term that is one column."""
    return Source(term.columns[0], bool(term.categorical))


def _width(term: Term, inputs: Mapping[Source, Input]) -> int:
    levels = inputs[_source(term)].levels
    return 1 if levels is None else len(levels) - 1


def _spans(widths: Mapping[Term, int]) -> dict[Term, range]:
    spans, start = {}, 1
    for term, width in widths.items():
        spans[term], start = range(start, start + width), start + width
    return spans


def _formula_terms(terms: Sequence[Term]) -> list[Term]:
    """The evaluated terms and their margins, on which an interaction's coding depends."""
    evaluated = [term for term in terms if term.evaluated]
    return [term for term in terms if term.evaluated or any(map(term.is_margin_of, evaluated))] if evaluated else []


def _frame(terms: Sequence[Term], inputs: Mapping[Source, Input], values: Values) -> pd.DataFrame:
    columns = {}
    # A column that is wanted both ways goes as numbers, which C() turns into levels itself.
    for source in sorted(sources_of(terms), key=lambda source: not source.as_category):
        column, levels = values[source], inputs[source].levels
        if column.ndim == 2:
            # An interaction needs one level for each row, so an imputed row takes its likeliest.
            column = np.vstack([1 - column.sum(axis=0), column]).argmax(axis=0)
        columns[alias(source.column)] = column if levels is None else pd.Categorical.from_codes(column, levels)
    return pd.DataFrame(columns, copy=False)


def _centre_and_scale(values: Floats) -> tuple[float, float]:
    """A middle value and a power of two near the spread, which outliers do not sway."""
    sample = values[:: len(values) // 256 + 1].copy()
    sample.sort()
    lower, centre, upper = (sample.item(quarter * len(sample) // 4) for quarter in (1, 2, 3))
    spread = upper - lower or float(np.abs(values - centre).max())
    if spread == 0 or 0.25 <= spread <= 4:
        return centre, 1.0
    return centre, 2.0 ** min(max(round(math.log2(spread)), -1000), 1000)


def _check_size(coefficients: int, n: int, wide: bool) -> None:
    if coefficients - 1 > MAX_COEFFICIENTS and not wide:
        raise ValueError(
            f"The model has {coefficients - 1:,} terms, counting each level; the limit is {MAX_COEFFICIENTS:,}. "
            "The lasso, ridge and the best few (top=) can take more."
        )
    if coefficients > n and not wide:
        raise TooFewRows(
            f"The model has {coefficients:,} terms, counting the intercept, but only {count(n, 'complete row')}."
        )
    if (size := 8 * coefficients * n) > MAX_BYTES:
        raise ValueError(
            f"{coefficients:,} terms on {n:,} rows need a design matrix of {size / 2**30:.1f} GiB; "
            f"the limit is {MAX_BYTES // 2**30} GiB."
        )
