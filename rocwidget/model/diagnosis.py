"""Names the terms behind a fit's separation."""

from dataclasses import replace

from ..stats.logistic import Likelihood, maximum_likelihood
from ..stats.logistic.separation import splits
from .design import Design
from .terms import Term

# Past this many multiplications, narrowing a joint cause down would hold up the refit.
_NARROWING_COST = 2e8


def separating_terms(design: Design, likelihood: Likelihood) -> tuple[list[Term], bool]:
    """The terms that separate the classes, and whether they do so only together."""

    def separates_alone(term: Term) -> bool:
        block = design.matrix[design.spans[term]]
        # The sum of a category's indicators stands for its reference level.
        return len(block) > 0 and any(splits(values, likelihood.is_case) for values in (*block, block.sum(axis=0)))

    if alone := list(filter(separates_alone, design.terms)):
        return alone, False
    needed = list(design.terms)
    if design.matrix.size * len(design.matrix) * len(needed) < _NARROWING_COST:
        for term in reversed(design.terms):
            others = [other for other in needed if other != term]
            if maximum_likelihood(replace(likelihood, matrix=design.matrix[design.positions(others)])).separated:
                needed = others
    return needed, len(needed) > 1
