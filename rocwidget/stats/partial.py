"""Heights of, and areas under, part of an ROC curve."""

import numpy as np

from .arrays import Floats
from .intervals import Interval


def height_at(at: Floats, x: Floats, y: Floats) -> Floats:
    """The rising curve's height at each of `at`: the top of the step, where it is vertical."""
    left = np.searchsorted(x, at, side="right") - 1
    right = np.minimum(left + 1, len(x) - 1)
    width = x[right] - x[left]
    share = np.divide(at - x[left], width, out=np.zeros(len(at)), where=width > 0)
    return y[left] + share * (y[right] - y[left])


def area_over_fpr(bounds: Interval, fpr: Floats, sensitivity: Floats) -> float:
    # Points beyond the range collapse onto its ends, where they add no width.
    at_low, at_high = height_at(np.array(bounds), fpr, sensitivity)
    heights = np.where(fpr <= bounds[0], at_low, np.where(fpr > bounds[1], at_high, sensitivity))
    return float(np.trapezoid(heights, np.clip(fpr, *bounds)))


def area_beside_sensitivity(bounds: Interval, fpr: Floats, sensitivity: Floats) -> float:
    return bounds[1] - bounds[0] - area_over_fpr(bounds, sensitivity, fpr)
