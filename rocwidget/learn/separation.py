"""Names the terms behind a fit's separation."""

from dataclasses import replace

from ..data.terms import Term
from ..stats.logistic import Likelihood, maximum_likelihood
from ..stats.logistic.separation import splits
from .design import Design

# Past this many multiplications, narrowing a joint cause down would hold up the refit.
_NARROWING_COST = 2e8


def separating_terms(design: Design, likelihood: Likelihood) -> tuple[list[Term], bool]:
    """The terms that separate the classes, and whether they do so only together."""
    counted = slice(None) if likelihood.weights is None else likelihood.weights > 0

    def separates_alone(term: Term) -> bool:
        block, is_case = design.matrix[design.encoding.spans[term]][:, counted], likelihood.is_case[counted]
        # The sum of a category's indicators stands for its reference level.
        return len(block) > 0 and any(splits(values, is_case) for values in (*block, block.sum(axis=0)))

    if alone := list(filter(separates_alone, design.encoding.terms)):
        return alone, False
    needed = list(design.encoding.terms)
    if design.matrix.size * len(design.matrix) * len(needed) < _NARROWING_COST:
        for term in reversed(design.encoding.terms):
            others = [other for other in needed if other != term]
            if maximum_likelihood(replace(likelihood, matrix=design.matrix_of(others))).separated:
                needed = others
    return needed, len(needed) > 1
