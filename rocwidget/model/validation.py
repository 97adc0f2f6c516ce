"""Performance corrected for having been measured on the rows that the model was fitted to."""

import math
from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from .. import text
from ..data.spelling import tidy
from ..display import Displayed, Summary
from ..stats.arrays import Floats, Ints, Mask
from ..stats.calibration import Calibration
from ..stats.intervals import percentile_interval
from ..stats.logistic import Fit
from ..stats.point import Point
from ..stats.resampling import one_by_one, resample
from ..stats.scores import Scores
from .cohort import Cohort
from .markers import align
from .resamples import Measures, Resampler
from .search import Recipe

FOLDS = 5
_CHOICE = "the choice of cutoff"
_MEASURE_NAMES = ("AUC", "Brier score", "Calibration slope", "Sensitivity", "Specificity")


@dataclass(frozen=True, eq=False, repr=False)
class Validation(Displayed):
    """The result of `Model.validate`.

    Attributes:
        auc: The corrected AUC; `brier`, `calibration_slope`, `sensitivity` and `specificity` likewise.
        apparent: The same five measures on the fitted rows.
        cutoffs: The cutoff chosen in each refit.
        n_separated: Refits that needed Firth's method.
        n_lost_level: Refits whose rows lacked a level.
        n_redrawn: Bootstrap samples drawn again because they held one class.
    """

    auc: float
    brier: float
    calibration_slope: float
    sensitivity: float
    specificity: float
    apparent: Measures
    cutoffs: Floats
    n_separated: int
    n_lost_level: int
    n_redrawn: int
    method: str
    resamples: int
    design: str
    redone: tuple[str, ...]

    @property
    def description(self) -> str:
        return f"{self.design}, redoing {text.listing(self.redone)} in each training set"

    def without_cutoff(self) -> "Validation":
        """The part that holds whatever the cutoff."""
        redone = tuple(step for step in self.redone if step != _CHOICE)
        return replace(self, sensitivity=math.nan, specificity=math.nan, cutoffs=0 * self.cutoffs, redone=redone)

    @property
    def cutoff_spread(self) -> tuple[float, float]:
        """The range of the middle 95% of the refits' cutoffs."""
        return percentile_interval(self.cutoffs)

    def table(self) -> pd.DataFrame:
        """Each measure's `apparent` and `corrected` value, and the `optimism` between them."""
        corrected = [getattr(self, name) for name in Measures._fields]
        columns = {"apparent": self.apparent, "corrected": corrected, "optimism": np.subtract(self.apparent, corrected)}
        return pd.DataFrame(columns, index=pd.Index(Measures._fields, name="measure"))

    def summary(self) -> Summary:
        spellers = [text.fixed] * 3 + [text.percent] * 2
        rows = [
            (label, spell(apparent), spell(getattr(self, name)))
            for label, spell, name, apparent in zip(
                _MEASURE_NAMES, spellers, Measures._fields, self.apparent, strict=True
            )
        ]
        rows = rows[:3] if math.isnan(self.sensitivity) else rows
        notes = [f"By {self.description}."]
        if np.ptp(self.cutoffs) > 1e-9:
            notes.append(f"95% of the refits chose a cutoff within {text.span(*self.cutoff_spread, text.significant)}.")
        troubles = {
            "separated and used Firth's method": self.n_separated,
            "lacked a level": self.n_lost_level,
            "were drawn again for holding one class": self.n_redrawn,
        }
        if found := [f"{number:,} {what}" for what, number in troubles.items() if number]:
            notes.append(f"Of {len(self.cutoffs):,} refits, {text.listing(found)}.")
        corrected = "Cross-validated" if self.method == "cv" else "Optimism-corrected"
        return Summary("Internal validation", ("Measure", "Apparent", corrected), rows, notes)


class TooFewToValidate(ValueError):
    pass


def read_groups(cohort: Cohort, groups: Any) -> Ints:
    """A code for each used row's group, from a column's name or its values."""
    table = cohort.table
    series = (
        table.series(groups)
        if isinstance(groups, Hashable) and not hasattr(groups, "__array__")
        else align(groups, table.index, "groups")
    )
    codes, distinct = pd.factorize(series[cohort.rows.used])
    tidied, _ = pd.factorize(pd.Series([*map(tidy, distinct), None], dtype=object))
    codes = tidied[codes]
    if missing := int(np.count_nonzero(codes < 0)):
        raise ValueError(f"The groups are missing in {text.count(missing, 'row')} that the model uses.")
    return codes


def validate(
    recipe: Recipe,
    scores: Scores,
    point: Point,
    fit: Fit,
    method: str,
    resamples: int | None,
    seed: int | None,
    groups: Ints | None,
) -> Validation:
    text.require_choice("method", method, ("cv", "bootstrap"))
    start = None if fit.separated or recipe.search else fit.coefficients
    resampler = Resampler(recipe, scores.is_case, point.rule or point.cutoff, start, groups)
    results, design = _run(resampler, method, resamples, seed)
    measures, counts, cutoffs = np.split(results, [5, 8], axis=1)
    apparent = _apparent(scores, point, fit)
    n_separated, n_lost_level, n_redrawn = counts.sum(axis=0).astype(int).tolist()
    redone = ["the fit", f"the {recipe.search}" if recipe.search else "", _CHOICE if point.rule else ""]
    return Validation(
        *_corrected(apparent, measures, method),
        apparent=apparent,
        cutoffs=cutoffs.ravel(),
        n_separated=n_separated,
        n_lost_level=n_lost_level,
        n_redrawn=n_redrawn,
        method=method,
        resamples=len(results),
        design=design if groups is None else f"{design}, with each group's rows kept together",
        redone=tuple(filter(None, redone)),
    )


def _run(resampler: Resampler, method: str, resamples: int | None, seed: int | None) -> tuple[Floats, str]:
    """A row of results for each resample, and the design in words."""
    n, strata = len(resampler.is_case), _strata(resampler.is_case, resampler.groups)
    folds = min(FOLDS, len(strata[0]) + len(strata[1]), len(strata[1]) + len(strata[2]))
    if folds < 2:
        unit = "rows" if resampler.groups is None else "groups"
        raise TooFewToValidate(f"Validation needs at least two {unit} with cases and two with controls.")
    if method == "cv":
        resamples = min(max(20_000 // n, 1), 20) if resamples is None else resamples
        task = partial(one_by_one, partial(resampler.cross_validation, strata, folds))
        repeats = f", repeated {resamples} times" if resamples != 1 else ""
        design = f"stratified {folds}-fold cross-validation{repeats}"
    else:
        resamples = 200 if resamples is None else resamples
        task = partial(one_by_one, resampler.bootstrap)
        design = f"Harrell's optimism bootstrap with {resamples} samples"
    # Repeats and blocks depend on the rows alone, so that models on the same rows share their folds.
    return resample(task, resamples, seed=seed, size=100 * n, label="Validation", threads=n > 8000), design


def _apparent(scores: Scores, point: Point, fit: Fit) -> Measures:
    calibration = Calibration(scores)
    # Maximum likelihood calibrates itself, but Firth's risks are shrunk.
    slope = math.nan if len(scores.ranking.scores) == 1 else calibration.slope if fit.separated else 1.0
    return Measures(scores.ranking.auc, calibration.brier, slope, point.sensitivity, point.specificity)


def _corrected(apparent: Measures, measures: Floats, method: str) -> Measures:
    # A refit that selects no predictor has no slope.
    means = np.ma.masked_invalid(measures).mean(axis=0).filled(math.nan)
    slope = Measures(*means).calibration_slope
    if method == "bootstrap":
        means, slope = np.clip(apparent - means, 0, 1), 1 - slope
    slope = math.nan if math.isnan(apparent.calibration_slope) else float(slope)
    return Measures(*means.tolist())._replace(calibration_slope=slope)


def _strata(is_case: Mask, groups: Ints | None) -> list[Ints]:
    """The subjects with only controls, with both classes, and with only cases."""
    share = is_case if groups is None else np.bincount(groups, is_case) / np.bincount(groups)
    return [np.flatnonzero(kind) for kind in (share == 0, (share > 0) & (share < 1), share == 1)]
