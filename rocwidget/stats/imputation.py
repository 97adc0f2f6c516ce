"""Fills gaps from a multivariate normal model. `values` has a row per variable, and NaN for a gap.

Inside, variables are standardised, gaps are zero, and a row of ones comes first, as in a design matrix.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from .arrays import Floats, Ints, Mask
from .cancellation import checkpoint
from .logistic import linear_predictor

# Added to standardised variances, so that collinear variables leave the covariance invertible.
_JITTER = 1e-8
_MOST_ITERATIONS = 1000


@dataclass(frozen=True, eq=False)
class NormalModel:
    """A variable that was constant has no variance. One that was never observed also has mean 0."""

    mean: Floats
    covariance: Floats

    def fill(self, values: Floats) -> Floats:
        """A copy with each gap at its conditional mean, given that subject's other values."""
        missing = np.isnan(values)
        incomplete = np.flatnonzero(missing.any(axis=0))
        units = _Units(self.mean, np.sqrt(self.covariance.diagonal()))
        conditionals = _Conditionals(units.standardise_model(self))
        matrix = units.standardise(values.take(incomplete, axis=1))
        # Summed in a fixed order, so that equal subjects get equal fills and stay tied.
        pulls = np.zeros((len(values), len(incomplete)))
        for variable in np.flatnonzero(missing.any(axis=1)):
            pulls[variable] = linear_predictor(conditionals.pull_coefficients[variable], matrix)
        filled = np.array(values, dtype=float)
        for gaps in _group_gaps(missing[:, incomplete]):
            means = gaps.times(conditionals.covariances(gaps), pulls[gaps.cells])
            filled[gaps.cells[0], incomplete[gaps.subjects]] = units.restore(means, gaps.cells[0])
        return filled

    def without(self, variable: int) -> "NormalModel":
        """The marginal model of the other variables."""
        others = np.delete(np.arange(len(self.mean)), variable)
        return NormalModel(self.mean[others], self.covariance[np.ix_(others, others)])


def fit_normal(values: Floats, weights: Floats | None = None, start: NormalModel | None = None) -> NormalModel:
    """The maximum-likelihood model, by EM (Schafer 1997, chapter 5).

    If some variable is observed in fewer than three subjects per variable, a ridge prior shrinks the
    correlations, since the likelihood alone could then fit that variable exactly.
    """
    weights = np.ones(values.shape[1]) if weights is None else weights
    values, weights = values.compress(weights > 0, axis=1), weights[weights > 0]
    units = _Units.of(values, weights)
    patterns = _Patterns(values, units)
    fitted = patterns.fit(weights, None if start is None else units.standardise_model(start), tolerance=1e-7)
    covariance = fitted.covariance * np.outer(units.spreads, units.spreads)
    return NormalModel(units.restore(fitted.mean, slice(None)), covariance)


def impute(
    values: Floats,
    count: int,
    generator: np.random.Generator,
    weights: Floats | None = None,
    groups: Ints | None = None,
) -> Iterator[Floats]:
    """`count` completed copies, each drawn under the fit to a bootstrap sample (Honaker and King 2010).

    The samples take whole `groups`. Subjects of weight 0 are completed, but inform no fit.
    """
    weights = np.ones(values.shape[1]) if weights is None else weights
    counted, missing = weights > 0, np.isnan(values)
    sample, weights = values.compress(counted, axis=1), weights[counted]
    groups = np.arange(len(weights)) if groups is None else np.unique(groups[counted], return_inverse=True)[1]
    n_groups = int(groups.max()) + 1
    units = _Units.of(sample, weights)
    patterns = _Patterns(sample, units)
    # A hundredth of a standard error is lost in the bootstrap's own noise.
    tolerance = 0.01 / np.sqrt(len(weights))
    overall = patterns.fit(weights, None, tolerance)

    incomplete = np.flatnonzero(missing.any(axis=0))
    matrix, all_gaps = units.standardise(values.take(incomplete, axis=1)), _group_gaps(missing[:, incomplete])
    for _ in range(count):
        times_drawn = np.bincount(generator.integers(n_groups, size=n_groups), minlength=n_groups)
        conditionals = _Conditionals(patterns.fit(weights * times_drawn[groups], overall, tolerance))
        pulls = conditionals.pull_coefficients @ matrix
        completed = np.array(values, dtype=float)
        for gaps in all_gaps:
            covariances = conditionals.covariances(gaps)
            means = gaps.times(covariances, pulls[gaps.cells])
            noise = gaps.times(_square_roots(covariances), generator.standard_normal(means.shape))
            completed[gaps.cells[0], incomplete[gaps.subjects]] = units.restore(means + noise, gaps.cells[0])
        yield completed


@dataclass(frozen=True, eq=False)
class _Units:
    """Each variable's centre and spread. One without spread is 0 when standardised."""

    centres: Floats
    spreads: Floats

    @classmethod
    def of(cls, values: Floats, weights: Floats) -> "_Units":
        centres, spreads = np.zeros((2, len(values)))
        for variable, row in enumerate(values):
            present = ~np.isnan(row)
            if present.any():
                observed, shares = row[present], weights[present] / weights[present].sum()
                # Measured from one of its own values, a constant is exactly zero.
                centres[variable] = observed[0] + (observed - observed[0]) @ shares
                spreads[variable] = np.sqrt((observed - centres[variable]) ** 2 @ shares)
        return cls(centres, spreads)

    @property
    def _factors(self) -> Floats:
        return 1 / np.where(self.spreads > 0, self.spreads, np.inf)

    def standardise(self, values: Floats) -> Floats:
        matrix = np.ones((len(values) + 1, values.shape[1]))
        np.subtract(values, self.centres[:, None], out=matrix[1:])
        matrix[1:] *= self._factors[:, None]
        matrix[np.isnan(matrix)] = 0
        return matrix

    def standardise_model(self, model: NormalModel) -> NormalModel:
        factors = self._factors
        covariance = model.covariance * factors * factors[:, None]
        # A constant is uncorrelated with the rest, so a unit variance alters no conditional mean.
        constant = np.flatnonzero(covariance.diagonal() == 0)
        covariance[constant, constant] = 1
        return NormalModel((model.mean - self.centres) * factors, covariance)

    def restore(self, standardised: Floats, variables: Ints | slice) -> Floats:
        return self.centres[variables] + self.spreads[variables] * standardised


@dataclass(frozen=True, eq=False)
class _Gaps:
    """Subjects with equally many gaps. `variables` has a row for each of their patterns."""

    subjects: Ints
    patterns: Ints
    variables: Ints
    # The gaps' variables and subjects, with a column per subject.
    cells: tuple[Ints, Ints]

    def times(self, matrices: Floats, vectors: Floats) -> Floats:
        """Each subject's column of `vectors`, multiplied by its pattern's matrix."""
        products = np.zeros(vectors.shape)
        for columns, entries in zip(matrices.T, vectors, strict=True):
            products += columns.take(self.patterns, axis=1) * entries
        return products


def _find_patterns(missing: Mask) -> tuple[Mask, Ints]:
    """The distinct columns of `missing`, and which of them each subject has."""
    packed = np.packbits(missing, axis=0)
    order = np.lexsort(packed)
    packed = packed.take(order, axis=1)
    is_first = np.ones(len(order), dtype=bool)
    is_first[1:] = (packed[:, 1:] != packed[:, :-1]).any(axis=0)
    patterns = np.empty(len(order), dtype=np.int64)
    patterns[order] = is_first.cumsum() - 1
    return missing[:, order[is_first]], patterns


def _group_gaps(missing: Mask) -> list[_Gaps]:
    counts, grouped = missing.sum(axis=0), []
    for count in np.unique(counts[counts > 0]):
        subjects = np.flatnonzero(counts == count)
        distinct, patterns = _find_patterns(missing.take(subjects, axis=1))
        variables = np.nonzero(distinct.T)[1].reshape(-1, count)
        grouped.append(_Gaps(subjects, patterns, variables, (variables.T.take(patterns, axis=1), subjects)))
    return grouped


class _Conditionals:
    """The distribution of a subject's gaps given the rest, under a standardised model.

    Its covariance is the inverse of the gaps' block of the precision matrix. Its mean is that covariance
    times the gaps' pulls, which are `pull_coefficients` times the subject's column.
    """

    def __init__(self, model: NormalModel) -> None:
        # As a product of roots, the inverse stays positive definite however collinear the variables are.
        root = np.linalg.inv(np.linalg.cholesky(model.covariance + _JITTER * np.eye(len(model.mean))))
        self._precision = root.T @ root
        self.pull_coefficients = np.column_stack([self._precision @ model.mean, -self._precision])

    def covariances(self, gaps: _Gaps) -> Floats:
        """One for each pattern."""
        return np.linalg.inv(self._precision[gaps.variables[:, :, None], gaps.variables[:, None, :]])


def _square_roots(matrices: Floats) -> Floats:
    """For each matrix, which may be singular, an R such that R R' is that matrix."""
    eigenvalues, eigenvectors = np.linalg.eigh(matrices)
    return eigenvectors * np.sqrt(np.maximum(eigenvalues, 0))[:, None, :]


class _Patterns:
    """Subjects arranged for EM, which needs only the sums of products within each pattern of gaps.

    The subjects of a common pattern give way to a few columns with the same sums, so that an
    iteration's cost does not grow with their number.
    """

    def __init__(self, values: Floats, units: _Units) -> None:
        matrix, varies = units.standardise(values), units.spreads > 0
        missing = np.isnan(values) & varies[:, None]  # A constant's gaps leave nothing to estimate.
        distinct, patterns = _find_patterns(missing)
        sizes = np.bincount(patterns)
        is_common = sizes > 16 * len(matrix)
        rare = np.flatnonzero(~is_common[patterns])
        common = [np.flatnonzero(patterns == pattern) for pattern in np.flatnonzero(is_common)]
        self._rare = rare, matrix.take(rare, axis=1)
        self._common = [(subjects, matrix.take(subjects, axis=1)) for subjects in common]
        self._gaps = _group_gaps(np.hstack([missing[:, rare], distinct[:, is_common].repeat(len(matrix), axis=1)]))
        self._observed = ~missing[varies]

    def _condensed(self, shares: Floats) -> Floats:
        """Columns whose plain sums of products, within each pattern, are the subjects' weighted sums."""
        subjects, matrix = self._rare
        sums = np.empty((len(self._common), len(matrix), len(matrix)))
        for pattern, (members, columns) in enumerate(self._common):
            sums[pattern] = (columns * shares[members]) @ columns.T
        condensed = np.hstack([matrix * np.sqrt(shares[subjects]), *_square_roots(sums)])
        for gaps in self._gaps:
            condensed[1:][gaps.cells] = 0  # The roots leave rounding errors there.
        return condensed

    def _prior_share(self, counted: Mask) -> float:
        """The weight of a prior of uncorrelated variables, which is worth at most one subject per variable."""
        size, n = len(self._observed), int(np.count_nonzero(counted))
        fewest = min((int(np.count_nonzero(row & counted)) for row in self._observed), default=n)
        prior_subjects = max(size - fewest / 3, 0)
        return prior_subjects / (prior_subjects + n)

    def fit(self, weights: Floats, start: NormalModel | None, tolerance: float) -> NormalModel:
        """Iterate until no standardised mean or covariance moves by `tolerance`."""
        matrix, prior_share = self._condensed(weights / weights.sum()), self._prior_share(weights > 0)
        pattern_shares = [np.bincount(gaps.patterns, matrix[0, gaps.subjects] ** 2) for gaps in self._gaps]
        size = len(matrix) - 1
        model = start or NormalModel(np.zeros(size), np.eye(size))
        completed = matrix.copy()
        for _ in range(_MOST_ITERATIONS):
            checkpoint()
            conditionals = _Conditionals(model)
            pulls = conditionals.pull_coefficients @ matrix
            unexplained = np.zeros((size, size))
            for gaps, shares in zip(self._gaps, pattern_shares, strict=True):
                covariances = conditionals.covariances(gaps)
                completed[1:][gaps.cells] = gaps.times(covariances, pulls[gaps.cells])
                entries = size * gaps.variables[:, :, None] + gaps.variables[:, None, :]
                np.add.at(unexplained.reshape(-1), entries.ravel(), (covariances * shares[:, None, None]).ravel())
            moments = completed @ completed.T
            mean = moments[0, 1:]
            covariance = moments[1:, 1:] - np.outer(mean, mean) + (unexplained + unexplained.T) / 2
            covariance = (1 - prior_share) * covariance + prior_share * np.eye(size)
            change = max(np.abs(mean - model.mean).max(), np.abs(covariance - model.covariance).max())
            model = NormalModel(mean, covariance)
            if change < tolerance:
                break
        return model
