"""An encoding with the rows that it was applied to."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ..data.terms import Term
from ..stats.arrays import Floats, Mask
from ..stats.screening import Screen
from .encoding import Encoding
from .inputs import Values

# Up to this many cells, building a formula's matrix costs more than keeping it.
_WORTH_KEEPING = 200_000


@dataclass(frozen=True, eq=False)
class Design:
    """`matrix` has a row for each coefficient, and a column for each subject."""

    encoding: Encoding
    values: Values
    matrix: Floats
    _recoded: dict[tuple[Term, ...], "Design"] = field(default_factory=dict, repr=False)
    _screens: list[tuple[Mask, Screen]] = field(default_factory=list, repr=False)

    @classmethod
    def of(cls, encoding: Encoding, values: Values, n: int) -> "Design":
        return cls(encoding, values, encoding.encode(values, n))

    @property
    def n(self) -> int:
        return self.matrix.shape[1]

    def with_terms(self, terms: Sequence[Term]) -> "Design":
        """Some of the terms, coded as they would be on their own: dropping one can change another's coding."""
        encoding, terms = self.encoding, tuple(terms)
        if terms == encoding.terms:
            return self
        if encoding.formula is None:
            return Design(encoding.sliced(terms), self.values, self.matrix[encoding.positions(terms)])
        design = self._recoded.get(terms)
        if design is None:
            recoded, matrix = Encoding.learn(terms, encoding.inputs, self.values, self.n, wide=True)
            design = Design(recoded, self.values, matrix)
            if matrix.size < _WORTH_KEEPING:
                self._recoded[terms] = design
        return design

    def matrix_of(self, terms: Sequence[Term]) -> Floats:
        """The matrix of `with_terms`, for a search that needs nothing else of the models that it visits."""
        if self.encoding.formula is None and len(terms) < len(self.encoding.terms):
            return self.matrix[self.encoding.positions(terms)]
        return self.with_terms(terms).matrix

    def screen(self, is_case: Mask) -> Screen:
        """The rows, sorted once for all the resamples of one outcome."""
        for known, screen in self._screens:
            if np.array_equal(known, is_case):
                return screen
        screen = Screen(self.matrix, is_case)
        self._screens[:] = [(is_case, screen)]
        return screen

    def in_own_units(self) -> Floats:
        return self.matrix * self.encoding.scales[:, None] + self.encoding.centres[:, None]

    @cached_property
    def reach(self) -> Floats:
        """Each row's largest magnitude, in its own units."""
        ends = np.array([self.matrix.min(axis=1), self.matrix.max(axis=1)])
        return np.abs(ends * self.encoding.scales + self.encoding.centres).max(axis=0)

    def unfrozen_term(self) -> Term | None:
        """A term such as `I(x - x.mean())`, found by its giving other values to a few rows on their own."""
        few = min(self.n // 3 + 1, 500)
        for term, span in self.encoding.spans.items():
            if not (term.evaluated and span):
                continue
            order = self.matrix[span.start].argsort()
            for places in (order[:few], order[-few:]):
                alone = self.encoding.encode({key: row[..., places] for key, row in self.values.items()}, few)
                if not np.allclose(alone[span], self.matrix[span][:, places]):
                    return term
        return None
