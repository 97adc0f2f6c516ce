"""Puts curves on the subjects that they share, and finds the covariance of their AUCs."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..data.pairing import shared_subjects
from ..data.sample import Sample
from ..stats.arrays import Floats, Ints
from ..stats.differences import Difference, wald_difference
from .held_out import HeldOut, held_out_covariance
from .scores import Scores, placement_covariance

NO_DIFFERENCE = Difference(math.nan, (math.nan, math.nan), math.nan, math.nan)
# Cross-validates a curve, with its rows numbered as the second argument says.
Validator = Callable[[Scores, Ints | None], HeldOut | None]


class Aligned(NamedTuple):
    """A curve whose rows, taken in `order`, are those of the first curve that it is compared with."""

    scores: Scores
    order: Ints | None = None

    def in_order(self, values: np.ndarray) -> np.ndarray:
        return values if self.order is None else values[..., self.order]


def on_shared_rows(curves: Sequence[Scores], paired: bool | None, refit: bool = True) -> list[Aligned] | None:
    """The curves on the subjects that all have; None if they are different samples."""
    first = curves[0].sample
    # For each curve, where it has each of the first curve's subjects, or -1.
    places = [np.arange(first.n)]
    for curve in curves[1:]:
        shared = (places[0], places[0]) if curve.sample is first else shared_subjects(first, curve.sample, paired)
        if shared is None:
            return None
        places.append(np.full(first.n, -1))
        places[-1][shared[0]] = shared[1]
    in_all = np.logical_and.reduce([each >= 0 for each in places])
    aligned = [_narrowed(curve, each[in_all], refit) for curve, each in zip(curves, places, strict=True)]
    for other in aligned[1:]:
        require_one_design(aligned[0].scores.sample, other)
    return aligned


def _narrowed(curve: Scores, places: Ints, refit: bool) -> Aligned:
    if len(places) < curve.sample.n:
        kept = np.zeros(curve.sample.n, dtype=bool)
        kept[places] = True
        sample = curve.sample.narrowed(kept).checked("Those are the rows that the curves share.")
        curve = curve.on(sample) if refit else curve.narrowed(kept)
    is_in_order = bool(np.all(places[1:] > places[:-1]))
    return Aligned(curve, None if is_in_order else places.argsort().argsort())


def require_one_design(sample: Sample, other: Aligned) -> None:
    theirs = other.scores.sample
    same = sample.is_weighted == theirs.is_weighted and (sample.groups is None) == (theirs.groups is None)
    if same and sample.weights is not None and theirs.weights is not None:
        same = np.allclose(sample.weights, other.in_order(theirs.weights))
    if same and sample.groups is not None and theirs.groups is not None:
        same = np.array_equal(pd.factorize(sample.groups)[0], pd.factorize(other.in_order(theirs.groups))[0])
    if not same:
        raise ValueError("Curves of the same subjects are compared only with the same weights, groups and follow-up.")


@dataclass(frozen=True, eq=False)
class Paired:
    """Curves on the same subjects, with their AUCs' covariance: apparent, and on shared folds."""

    curves: Sequence[Aligned]
    validator: Validator

    @property
    def first(self) -> Scores:
        return self.curves[0].scores

    def apparent(self) -> tuple[Floats, Floats]:
        placed = np.array([curve.in_order(curve.scores.placements()) for curve in self.curves])
        return np.array([curve.scores.auc for curve in self.curves]), placement_covariance(self.first.sample, placed)

    def cross_validated(self) -> tuple[Floats, Floats] | None:
        aucs, placements = [], []
        for curve in self.curves:
            validated = self.validator(curve.scores, self._units(curve))
            if validated is None:
                return None
            aucs.append(validated.auc)
            placements.append(curve.in_order(validated.placements))
        return np.array(aucs), held_out_covariance(self.first, placements)

    def _units(self, curve: Aligned) -> Ints | None:
        if curve.order is None:
            return None
        sample, units = self.first.sample, np.empty(len(curve.order), dtype=np.int64)
        units[curve.order] = np.arange(sample.n) if sample.groups is None else sample.groups
        return units

    def difference(self, estimates: tuple[Floats, Floats] | None) -> Difference:
        if estimates is None:
            return NO_DIFFERENCE
        (first, second), covariance = estimates
        variance = covariance[0, 0] + covariance[1, 1] - 2 * covariance[0, 1]
        # What is left of two equal curves' variance is rounding.
        variance = 0.0 if variance < 1e-13 * covariance.trace() else float(variance)
        sample = self.first.sample
        return wald_difference(float(first - second), variance, math.inf if sample.is_simple else sample.n_groups - 1)
