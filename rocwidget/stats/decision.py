"""The net benefit of acting on a test (Vickers and Elkin 2006)."""

import numpy as np

from .arrays import Floats


def net_benefit(thresholds: Floats, sensitivity: Floats | float, fpr: Floats | float, prevalence: float) -> Floats:
    """True positives per subject, less false positives weighted by the odds of the threshold."""
    benefit = prevalence * sensitivity - (1 - prevalence) * fpr * thresholds / (1 - thresholds)
    # Where gain and harm cancel, what is left is rounding.
    return np.where(np.abs(benefit) < 1e-14, 0.0, benefit)
