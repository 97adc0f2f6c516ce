"""The logistic solver: plain, weighted and Firth fits.

A design matrix has a row per coefficient, the intercept first, and a column per subject.
"""

from .fit import Fit, fit_logistic, maximum_likelihood
from .likelihood import Likelihood, linear_predictor

__all__ = ["Fit", "Likelihood", "fit_logistic", "linear_predictor", "maximum_likelihood"]
