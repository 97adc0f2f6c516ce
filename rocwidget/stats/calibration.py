"""Do predicted risks match observed ones?"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from .. import text
from ..display import Displayed, Summary
from .arrays import Floats, Mask
from .intervals import NOT_ESTIMABLE, Interval, critical_z, normal_interval
from .logistic import Fit, Likelihood, fit_logistic
from .scores import Scores


def squared_errors(log_odds: Floats, is_case: Mask) -> Floats:
    # The tanh form of the logistic function is vectorised, and accurate enough for a squared error.
    errors = np.tanh(log_odds / 2)
    errors *= 0.5
    errors += 0.5
    errors -= is_case
    errors *= errors
    return errors


def _recalibration(log_odds: Floats, is_case: Mask, resample: bool = False) -> Fit:
    matrix = np.ones((2, len(log_odds)))
    matrix[1] = log_odds
    return fit_logistic(Likelihood(matrix, is_case), np.array([0.0, 1.0]), resample=resample)


def _slope(fit: Fit) -> float:
    return float(fit.coefficients[1]) if fit.rank == 2 else math.nan


def resampled_slope(log_odds: Floats, is_case: Mask) -> float:
    return _slope(_recalibration(log_odds, is_case, resample=True))


def _natural_spline(x: Floats, knots: Floats) -> Floats:
    """A design that is cubic between the knots and straight beyond them."""
    rows = [np.ones(len(x)), x]
    if len(knots) > 2:
        ramps = [np.maximum(x - knot, 0) for knot in knots]
        cubes = [ramp * ramp * ramp for ramp in ramps]
        slopes = [(cube - cubes[-1]) / (knots[-1] - knot) for cube, knot in zip(cubes, knots[:-1], strict=False)]
        rows += [slope - slopes[-1] for slope in slopes[:-1]]
    return np.array(rows)


@dataclass(frozen=True, eq=False, repr=False)
class Calibration(Displayed):
    """Observed against predicted risk."""

    scores: Scores

    @cached_property
    def _line(self) -> Fit:
        return _recalibration(self.scores.values, self.scores.is_case)

    @cached_property
    def _shift(self) -> Fit:
        values, is_case = self.scores.values, self.scores.is_case
        start = np.array([logit(is_case.mean()) - np.median(values)])
        return fit_logistic(Likelihood(np.ones((1, len(values))), is_case, offset=values), start)

    @property
    def slope(self) -> float:
        """The outcome's logistic slope on the predicted log-odds: below 1, risks are too extreme."""
        return _slope(self._line)

    @property
    def intercept(self) -> float:
        """The shift in log-odds that would make the mean risk right: below 0, risks are too high."""
        return float(self._shift.coefficients[0])

    @cached_property
    def brier(self) -> float:
        """The mean squared difference between outcome and predicted risk."""
        return float(squared_errors(self.scores.values, self.scores.is_case).mean())

    def intervals(self) -> dict[str, Interval]:
        """95% normal intervals of `brier`, `slope` and `intercept`."""
        errors = squared_errors(self.scores.values, self.scores.is_case)
        low, high = normal_interval(self.brier, errors.std(ddof=1) / math.sqrt(len(errors)))
        slope = NOT_ESTIMABLE
        if self._line.rank == 2:
            slope = normal_interval(self.slope, self._line.std_errors(np.array([[0.0, 1.0]]))[0])
        intercept = normal_interval(self.intercept, self._shift.std_errors(np.ones((1, 1)))[0])
        return {"brier": (max(low, 0.0), min(high, 1.0)), "slope": slope, "intercept": intercept}

    def table(self) -> pd.DataFrame:
        """The smoothed curve: `observed`, `ci_low` and `ci_high` against `predicted`."""
        return self._curve.copy()

    @cached_property
    def _curve(self) -> pd.DataFrame:
        scores, ranking = self.scores, self.scores.ranking
        few_events = min(ranking.n_cases, ranking.n_controls) < 100
        shares = np.array([0.1, 0.5, 0.9] if few_events else [0.05, 0.35, 0.65, 0.95])
        knots = np.unique(ranking.scores[self._positions(shares)])
        fit = fit_logistic(Likelihood(_natural_spline(scores.values, knots), scores.is_case))
        # Even steps alone would pass over the crowd of a rare outcome's small risks.
        even = np.linspace(scores.ladder[0], scores.ladder[-1], 101)
        crowded = scores.ladder[self._positions(np.arange(100) / 100)]
        predicted = np.union1d(even, crowded)
        grid = _natural_spline(np.clip(logit(predicted), ranking.scores[0], ranking.scores[-1]), knots)
        smooth, margin = fit.coefficients @ grid, critical_z(0.95) * fit.std_errors(grid.T)
        limits = {"ci_low": expit(smooth - margin), "ci_high": expit(smooth + margin)}
        return pd.DataFrame({"predicted": predicted, "observed": expit(smooth), **limits})

    def _positions(self, shares: Floats) -> np.ndarray:
        """The positions of the scores that these shares of the subjects lie below."""
        ranking = self.scores.ranking
        at_or_below = self.scores.rows.n - ranking.tp[1:] - ranking.fp[1:]
        return np.searchsorted(at_or_below, shares * self.scores.rows.n, side="right")

    def groups(self, count: int = 10) -> pd.DataFrame:
        """`n`, mean `predicted` and `observed` risk in groups of about equal size; ties stay together."""
        ranking = self.scores.ranking
        starts = np.unique(self._positions(np.arange(count) / count))
        subjects = ranking.cases + ranking.controls
        n, cases, risk = (np.add.reduceat(v, starts) for v in (subjects, ranking.cases, subjects * self.scores.ladder))
        return pd.DataFrame({"n": n, "predicted": risk / n, "observed": cases / n})

    def summary(self) -> Summary:
        names = {"brier": "Brier score", "slope": "Calibration slope", "intercept": "Calibration intercept"}
        rows = [(names[key], text.fixed(getattr(self, key)), text.span(*ci)) for key, ci in self.intervals().items()]
        title = f"Calibration of {self.scores.name}"
        return Summary(title, ("Measure", "Estimate", "95% CI"), rows, [f"{self.scores.census}."])
