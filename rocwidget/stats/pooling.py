"""Combines the fits to several imputations by Rubin's rules."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc, fdtrc

from .arrays import Floats

# Past this many denominator degrees of freedom, F is a scaled chi-square to six digits.
_LARGE_DF = 1e9


@dataclass(frozen=True, eq=False)
class Pooled:
    """The mean of `count` estimates, with the covariances within and between them, and in total."""

    estimate: Floats
    within: Floats
    between: Floats
    covariance: Floats
    count: int

    def degrees_of_freedom(self, contrasts: Floats, complete_df: float) -> Floats:
        """Barnard and Rubin's (1999), for each row of `contrasts` times the coefficients.

        `complete_df` is what complete data would have, and may be infinite. A row without variance gets NaN.
        """
        between = np.vecdot(contrasts @ self.between, contrasts)
        total = np.vecdot(contrasts @ self.covariance, contrasts)
        missing_share = (1 + 1 / self.count) * between / np.where(total > 0, total, np.nan)
        with np.errstate(divide="ignore"):
            large_sample = (self.count - 1) / missing_share**2
            observed = (1 - 2 / (complete_df + 3)) * complete_df * (1 - missing_share)
            return 1 / (1 / large_sample + 1 / observed)

    def wald_test(self, contrasts: Floats) -> tuple[float, int, float, float]:
        """F, its two degrees of freedom and p, for all rows of `contrasts` times the coefficients being zero.

        This is D1 of Li, Raghunathan and Rubin (1991). Rows that are redundant, or have no variance
        because their coefficients are aliased, add no degrees of freedom.
        """
        contrasts = _whitened(contrasts, self.within)
        df1 = len(contrasts)
        if df1 == 0:
            return 0.0, 0, math.inf, 1.0
        estimates = contrasts @ self.estimate
        # The mean relative increase in variance that the gaps cause.
        increase = (1 + 1 / self.count) * float(np.trace(contrasts @ self.between @ contrasts.T)) / df1
        statistic = float(estimates @ estimates) / (df1 * (1 + increase))

        between_df = df1 * (self.count - 1)
        if increase < 1e-15:
            df2 = math.inf
        elif between_df > 4:
            df2 = 4 + (between_df - 4) * (1 + (1 - 2 / between_df) / increase) ** 2
        else:
            df2 = between_df * (1 + 1 / df1) * (1 + 1 / increase) ** 2 / 2
        p = chdtrc(df1, df1 * statistic) if df2 > _LARGE_DF else fdtrc(df1, df2, statistic)
        return statistic, df1, df2, float(p)


def pool(estimates: Floats, covariances: Floats) -> Pooled:
    """Rubin's (1987) rules, given a row of `estimates` and a covariance matrix for each imputation."""
    count = len(estimates)
    if count < 2:
        raise ValueError(f"Pooling needs at least 2 imputations, not {count}.")
    estimate, within = np.mean(estimates, axis=0), np.mean(covariances, axis=0)
    deviations = estimates - estimate
    between = deviations.T @ deviations / (count - 1)
    return Pooled(estimate, within, between, within + (1 + 1 / count) * between, count)


def _whitened(contrasts: Floats, covariance: Floats) -> Floats:
    """Combinations of the contrasts that test the same thing, and are uncorrelated with unit variance."""
    variances = np.vecdot(contrasts @ covariance, contrasts)
    scaled = contrasts[variances > 0] / np.sqrt(variances[variances > 0, None])
    eigenvalues, eigenvectors = np.linalg.eigh(scaled @ covariance @ scaled.T)
    independent = eigenvalues > 1e-12
    return (eigenvectors[:, independent] / np.sqrt(eigenvalues[independent])).T @ scaled
