"""Regressions of the outcome on predicted log-odds."""

import numpy as np
from scipy.special import logit

from .arrays import Floats, Mask
from .logistic import Fit, Likelihood, fit_logistic


def squared_errors(log_odds: Floats, is_case: Mask) -> Floats:
    # The tanh form of the logistic function is vectorised, and accurate enough for a squared error.
    errors = np.tanh(log_odds / 2)
    errors *= 0.5
    errors += 0.5
    errors -= is_case
    errors *= errors
    return errors


def fit_line(log_odds: Floats, is_case: Mask, weights: Floats | None, resample: bool = False) -> Fit:
    """An intercept and the calibration slope."""
    matrix = np.ones((2, len(log_odds)))
    matrix[1] = log_odds
    return fit_logistic(Likelihood(matrix, is_case, weights), np.array([0.0, 1.0]), resample=resample)


def slope_of(line: Fit) -> float:
    """NaN where everybody has the same risk."""
    return float(line.coefficients[1]) if line.rank == 2 else np.nan


def fit_shift(log_odds: Floats, is_case: Mask, weights: Floats | None) -> Fit:
    """The calibration intercept, with the slope held at 1."""
    start = np.array([logit(np.average(is_case, weights=weights)) - np.median(log_odds)])
    return fit_logistic(Likelihood(np.ones((1, len(log_odds))), is_case, weights, offset=log_odds), start)


def natural_spline(x: Floats, knots: Floats) -> Floats:
    """A design that is cubic between the knots and straight beyond them."""
    rows = [np.ones(len(x)), x]
    if len(knots) > 2:
        ramps = [np.maximum(x - knot, 0) for knot in knots]
        cubes = [ramp * ramp * ramp for ramp in ramps]
        slopes = [(cube - cubes[-1]) / (knots[-1] - knot) for cube, knot in zip(cubes, knots[:-1], strict=False)]
        rows += [slope - slopes[-1] for slope in slopes[:-1]]
    return np.array(rows)
