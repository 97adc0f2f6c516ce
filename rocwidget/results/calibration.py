"""Do predicted risks match observed ones?"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from ..data.sample import Sample
from ..display import Displayed, Summary
from ..learn.inference import robust_covariance
from ..stats import calibration
from ..stats.arrays import Floats
from ..stats.groups import variance_of_sum
from ..stats.intervals import critical_z, normal_interval
from ..stats.logistic import Fit, Likelihood, fit_logistic
from ..stats.ranking import Ranking
from .estimate import Estimate
from .scores import Scores

MEASURE_NAMES = {
    "brier": "Brier score",
    "calibration_slope": "Calibration slope",
    "calibration_intercept": "Calibration intercept",
}


@dataclass(frozen=True, eq=False, repr=False)
class Calibration(Displayed):
    """Observed against predicted risk, by regressions of the outcome on the predicted log-odds."""

    name: str
    sample: Sample
    log_odds: Floats
    risks: Floats

    @classmethod
    def of(cls, scores: Scores) -> "Calibration":
        return cls(scores.name, scores.sample, scores.scale.log_odds(scores.values), scores.scale.shown(scores.values))

    @cached_property
    def ranking(self) -> Ranking:
        return self.sample.rank(self.log_odds)

    @cached_property
    def _line(self) -> Fit:
        return calibration.fit_line(self.log_odds, self.sample.is_case, self.sample.fitting_weights)

    @cached_property
    def _shift(self) -> Fit:
        return calibration.fit_shift(self.log_odds, self.sample.is_case, self.sample.fitting_weights)

    @property
    def slope(self) -> float:
        """The outcome's logistic slope on the predicted log-odds: below 1, risks are too extreme."""
        return calibration.slope_of(self._line)

    @property
    def intercept(self) -> float:
        """The shift in log-odds that would make the mean risk right: below 0, risks are too high."""
        return float(self._shift.coefficients[0])

    @cached_property
    def brier(self) -> float:
        """The mean squared difference between outcome and predicted risk."""
        return float(np.average((self.risks - self.sample.is_case) ** 2, weights=self.sample.weights))

    def _std_errors(self, fit: Fit, contrasts: Floats) -> Floats:
        if self.sample.is_simple:
            return fit.std_errors(contrasts)
        variances = ((contrasts @ robust_covariance(fit, self.sample)) * contrasts).sum(axis=1)
        return np.sqrt(np.abs(variances)) * (1 if self.sample.has_variances else math.nan)

    def estimates(self) -> dict[str, Estimate]:
        """The Brier score, the slope and the intercept, with 95% normal intervals."""
        sample = self.sample
        shares = 1 / sample.n if sample.weights is None else sample.weights / sample.weights.sum()
        variance = variance_of_sum(shares * ((self.risks - sample.is_case) ** 2 - self.brier), sample.groups)
        brier_error = math.sqrt(variance) if sample.has_variances else math.nan
        low, high = np.clip(normal_interval(self.brier, brier_error), 0, 1).tolist()
        slope_error = self._std_errors(self._line, np.array([[0.0, 1.0]]))[0] if self._line.rank == 2 else math.nan
        intercept_error = self._std_errors(self._shift, np.ones((1, 1)))[0]
        return {
            "brier": Estimate(self.brier, low, high, "normal"),
            "calibration_slope": Estimate(self.slope, *normal_interval(self.slope, slope_error), "Wald"),
            "calibration_intercept": Estimate(
                self.intercept, *normal_interval(self.intercept, intercept_error), "Wald"
            ),
        }

    def intervals(self) -> dict[str, tuple[float, float]]:
        """95% normal intervals of `brier`, `slope` and `intercept`."""
        return {name.removeprefix("calibration_"): each.interval for name, each in self.estimates().items()}

    def table(self) -> pd.DataFrame:
        """The smoothed curve: `observed`, `ci_low` and `ci_high` against `predicted`."""
        return self._curve.copy()

    @cached_property
    def _curve(self) -> pd.DataFrame:
        sample, distinct = self.sample, self.ranking.scores
        few_events = min(sample.n_cases, sample.n_controls) < 100
        shares = np.array([0.1, 0.5, 0.9] if few_events else [0.05, 0.35, 0.65, 0.95])
        knots = np.unique(distinct[self.ranking.quantile_positions(shares)])
        design = calibration.natural_spline(self.log_odds, knots)
        fit = fit_logistic(Likelihood(design, sample.is_case, sample.fitting_weights))
        # Even steps alone would pass over the crowd of a rare outcome's small risks.
        even = np.linspace(expit(distinct[0]), expit(distinct[-1]), 101)
        crowded = expit(distinct[self.ranking.quantile_positions(np.arange(100) / 100)])
        predicted = np.union1d(even, crowded)
        grid = calibration.natural_spline(np.clip(logit(predicted), distinct[0], distinct[-1]), knots)
        smooth, margin = fit.coefficients @ grid, critical_z(0.95) * self._std_errors(fit, grid.T)
        limits = {"ci_low": expit(smooth - margin), "ci_high": expit(smooth + margin)}
        return pd.DataFrame({"predicted": predicted, "observed": expit(smooth), **limits})

    def groups(self, count: int = 10) -> pd.DataFrame:
        """`n`, mean `predicted` and `observed` risk in groups of about equal size; ties stay together."""
        ranking = self.ranking
        starts = np.unique(ranking.quantile_positions(np.arange(count) / count))
        subjects = ranking.cases + ranking.controls
        n, cases = np.add.reduceat(subjects, starts), np.add.reduceat(ranking.cases, starts)
        risk = np.add.reduceat(subjects * expit(ranking.scores), starts)
        return pd.DataFrame({"n": n, "predicted": risk / n, "observed": cases / n})

    def summary(self) -> Summary:
        rows = [(MEASURE_NAMES[name], *estimate.as_decimal()) for name, estimate in self.estimates().items()]
        header = ("Measure", "Estimate", "95% CI")
        return Summary(f"Calibration of {self.name}", header, rows, [f"{self.sample.class_counts}."])
