"""From a likelihood to a fit: aliased rows are left out, and separation gets Firth's fit."""

from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
from scipy.special import chdtrc, ndtr

from ..arrays import Floats, Mask
from ..intervals import critical_z
from . import firth
from .aliasing import NEARLY_DEPENDENT, independent_basis
from .likelihood import Evaluation, Likelihood
from .newton import TOLERANCE, Optimum, independence, inverse, newton
from .separation import is_separated, proves_overlap

# Up to this many subjects, a pass over the data costs less than the calls that make it.
_SMALL = 4096
_SUBSAMPLE_STRIDE = 13


@dataclass(frozen=True, eq=False)
class Fit:
    """A fit, made on the combinations `basis` of the design's `kept` rows.

    `deviance` is always the unpenalised likelihood's least, also where that is only a limit.
    """

    likelihood: Likelihood
    optimum: Optimum
    basis: Floats
    kept: Mask
    deviance: float
    separated: bool

    @property
    def rank(self) -> int:
        return len(self.basis)

    @cached_property
    def coefficients(self) -> Floats:
        """One for each row of the design; zero for an aliased row."""
        working = self.optimum.coefficients
        # A slope that is zero but for rounding must not give the scores an order.
        negligible = np.abs(working) * np.sqrt(np.abs(self.optimum.information.diagonal())) < 1e-11
        return np.where(negligible, 0.0, working) @ self.basis

    @cached_property
    def _working_covariance(self) -> Floats:
        return inverse(self.likelihood.evaluate(self.optimum.coefficients).information)

    def std_errors(self, contrasts: Floats) -> Floats:
        """Of each row of `contrasts` times the coefficients."""
        working = contrasts @ self.basis.T
        size = np.abs(working).max(axis=1)
        working /= size[:, None]
        return size * np.sqrt(np.abs(((working @ self._working_covariance) * working).sum(axis=1)))

    def inference(self, contrasts: Floats) -> tuple[Floats, Floats, Floats]:
        """95% limits and p-values: Wald's, or from the profile penalised likelihood after separation."""
        if not self.separated:
            estimates, errors = contrasts @ self.coefficients, self.std_errors(contrasts)
            margins = critical_z(0.95) * errors
            return estimates - margins, estimates + margins, 2 * ndtr(-np.abs(estimates / errors))
        profiles = [
            firth.Profile(self.likelihood, self.optimum, self._working_covariance, contrast)
            for contrast in contrasts @ self.basis.T
        ]
        low, high = np.transpose([profile.interval() for profile in profiles])
        return low, high, chdtrc(1, [profile.statistic_at_zero() for profile in profiles])

    def test_against(self, span: Floats, deviance: float) -> tuple[float, int, float]:
        """The likelihood-ratio statistic, degrees of freedom and p against a model nested in this one.

        That model has `deviance`, and its design is `span` times this fit's working design. After
        separation both models take this one's penalty, so that the test does not depend on units.
        """
        df = self.rank - len(span)
        if self.separated:
            restricted = firth.maximise(self.likelihood, self.likelihood.null_coefficients, span)
            statistic = restricted.deviance - self.optimum.deviance
        else:
            statistic = deviance - self.deviance
        statistic = max(statistic, 0.0)
        return statistic, df, float(chdtrc(df, statistic)) if df else 1.0

    def overall_p_value(self) -> float:
        return self.test_against(np.eye(1, self.rank), self.likelihood.null_deviance)[2]


def fit_logistic(likelihood: Likelihood, start: Floats | None = None, *, resample: bool = False) -> Fit:
    """The maximum-likelihood fit, or Firth's where that does not exist."""
    fit = maximum_likelihood(likelihood, start, resample=resample)
    if not fit.separated:
        return fit
    return replace(fit, optimum=firth.estimate(fit.likelihood, fit.optimum))


def maximum_likelihood(likelihood: Likelihood, start: Floats | None = None, *, resample: bool = False) -> Fit:
    """The deviance, the rank and whether the classes are separated; if not, the estimate too.

    A large `resample` stops within a thousandth of a standard error, far inside its own noise.
    """
    size, n = likelihood.matrix.shape
    basis, kept = np.eye(size), np.ones(size, dtype=bool)
    start, current = _start(likelihood) if start is None else (start, likelihood.evaluate(start))
    if likelihood.offset is None and current.deviance > likelihood.null_deviance + 10 * size:
        start = likelihood.null_coefficients
        current = likelihood.evaluate(start)
    if independence(current.information) < NEARLY_DEPENDENT:
        if likelihood.weights is not None:
            likelihood = likelihood.subset(likelihood.weights > 0)
        basis, kept = independent_basis(likelihood.matrix)
        likelihood = replace(likelihood, matrix=basis @ likelihood.matrix)
        start, current = _start(likelihood)

    # A deviance under 2 log 2 leaves every subject on the right side: complete separation.
    reuse_below = 0.01 * min(likelihood.class_sizes) if n > _SMALL else 0.0
    climb = partial(newton, likelihood.evaluate, floor=1.0, reuse_below=reuse_below)
    rough = resample and n > _SMALL
    optimum = climb(start, current, tolerance=1e-4 if rough else TOLERANCE)
    overlap = optimum.deviance >= 1 and proves_overlap(likelihood, optimum)
    if rough and not overlap:
        optimum = climb(optimum.coefficients, likelihood.evaluate(optimum.coefficients))
        overlap = optimum.deviance >= 1 and proves_overlap(likelihood, optimum)
    if optimum.deviance < 1:
        return Fit(likelihood, optimum, basis, kept, 0.0, separated=True)
    return Fit(likelihood, optimum, basis, kept, optimum.deviance, not overlap and is_separated(likelihood, optimum))


def _start(likelihood: Likelihood) -> tuple[Floats, Evaluation]:
    """A subsample's fit and curvature, where there are enough of both classes for them to save passes."""
    size = len(likelihood.matrix)
    if min(likelihood.class_sizes) > _SUBSAMPLE_STRIDE * max(20 * size, 500):
        sample = likelihood.subset(slice(None, None, _SUBSAMPLE_STRIDE))
        start, current = _start(sample)
        if independence(current.information) > NEARLY_DEPENDENT:
            rough = newton(sample.evaluate, start, current, tolerance=1.0, floor=size)
            if rough.deviance < size:
                return rough.coefficients, likelihood.evaluate(rough.coefficients)
            return rough.coefficients, likelihood.evaluate(rough.coefficients, _SUBSAMPLE_STRIDE * rough.information)
    return likelihood.null_coefficients, likelihood.evaluate(likelihood.null_coefficients)
