"""One curve and one cutoff, level by level."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from .. import text
from ..data.sample import Sample
from ..data.split import Split
from ..display import Displayed, Summary
from ..stats.arrays import Floats
from ..stats.meta import heterogeneity_p_value
from .area import auc_estimate, logit_auc
from .calibration import MEASURE_NAMES, Calibration
from .estimate import Estimate, in_one
from .point import Point
from .scores import Scores
from .zones import Decision, points_of, rate_names

FEWEST_IN_A_CLASS = 10
_UNKNOWN = Estimate(math.nan)


@dataclass(frozen=True, eq=False)
class Level:
    """A level has no curve, and its `scores` are None, if it lacks a class or has no follow-up to the horizon."""

    name: Hashable
    sample: Sample
    scores: Scores | None
    in_table: int

    @classmethod
    def of(cls, name: Hashable, scores: Scores, in_table: int) -> "Level":
        sample = scores.sample
        if sample.groups is not None and sample.n_groups == 1:
            # A level that is itself one group, as a centre may be, is judged on the variation within it.
            scores = replace(scores, sample=replace(sample, groups=None), known_values=scores.values)
        return cls(name, scores.sample, None if scores.sample.problem else scores, in_table)

    @cached_property
    def auc(self) -> Estimate:
        return auc_estimate(self.scores) if self.scores else _UNKNOWN

    @cached_property
    def logit_auc(self) -> tuple[float, float] | None:
        """The estimate and its variance, if it has one."""
        if self.scores is None or not self.sample.has_variances:
            return None
        estimate, variance = logit_auc(self.scores)
        return (estimate, variance) if variance > 0 else None

    @cached_property
    def calibration(self) -> Calibration | None:
        return Calibration.of(self.scores) if self.scores and self.scores.scale.has_risks else None

    @property
    def is_large(self) -> bool:
        return min(self.sample.n_cases, self.sample.n_controls) >= FEWEST_IN_A_CLASS


def logit_aucs(levels: Sequence[Level]) -> tuple[Floats, Floats]:
    """Those that have a variance, with it."""
    estimates, variances = np.array([level.logit_auc for level in levels if level.logit_auc]).reshape(-1, 2).T
    return estimates, variances


@dataclass(frozen=True, eq=False, repr=False)
class Subgroups(Displayed):
    """The result of `by`: nothing is refitted, and every level has the same cutoff."""

    scores: Scores
    by: str
    levels: Sequence[Level]
    decisions: Sequence[Decision | None]

    @classmethod
    def of(cls, decision: Decision, split: Split) -> "Subgroups":
        scores = points_of(decision)[0].scores
        levels = [
            Level.of(name, scores.narrowed(split.codes == code), int(split.in_table[code]))
            for code, name in enumerate(split.levels)
            if split.in_table[code]
        ]
        return cls(scores, split.name, levels, ()).at(decision)

    def at(self, decision: Decision) -> "Subgroups":
        """The same levels at another cutoff."""
        decisions = [_transferred(decision, level.scores) if level.scores else None for level in self.levels]
        return replace(self, decisions=decisions)

    @cached_property
    def p_value(self) -> float:
        """Cochran's Q test that the AUC is the same in every level with ten cases and ten controls."""
        return heterogeneity_p_value(*logit_aucs([level for level in self.levels if level.is_large]))

    @property
    def rate_names(self) -> dict[str, str]:
        decision = next((each for each in self.decisions if each), None)
        return rate_names(decision or Point.best(self.scores))

    def estimates(self, place: int) -> dict[str, Estimate]:
        """One level's AUC, sensitivity and specificity."""
        decision = self.decisions[place]
        if decision is None:
            return dict.fromkeys(("auc", "sensitivity", "specificity"), _UNKNOWN)
        low, high = points_of(decision)
        rates = {"sensitivity": low.estimate("sensitivity"), "specificity": high.estimate("specificity")}
        return {"auc": self.levels[place].auc, **rates}

    def table(self) -> pd.DataFrame:
        """By level: `n`, `cases`, `auc`, `sensitivity` and `specificity` with limits, and a risk's calibration."""
        rows = []
        for place, level in enumerate(self.levels):
            row: dict[str, float] = {"n": level.sample.n, "cases": level.sample.n_cases}
            for name, estimate in self.estimates(place).items():
                row |= {name: estimate.value, f"{name}_ci_low": estimate.low, f"{name}_ci_high": estimate.high}
            if self.scores.scale.has_risks:
                row |= dict(zip(MEASURE_NAMES, _calibration(level), strict=True))
            rows.append(row)
        return pd.DataFrame(rows, index=pd.Index([level.name for level in self.levels], name=self.by))

    @property
    def notes(self) -> list[str]:
        notes = []
        if small := [level.name for level in self.levels if not level.is_large]:
            notes.append(
                f"Left out of that test, with under {FEWEST_IN_A_CLASS} cases or controls: {text.listing(small)}."
            )
        if depleted := [level for level in self.levels if 2 * level.sample.n < level.in_table]:
            remains = (f"{level.name} ({level.sample.n:,} of {level.in_table:,} remain)" for level in depleted)
            notes.append(f"Missing values lose most of {text.listing(remains)}.")
        if unplaced := self.scores.sample.n - sum(level.sample.n for level in self.levels):
            notes.append(f"{self.by} is missing in {self.scores.sample.counted(unplaced)}.")
        return notes

    def summary(self) -> Summary:
        has_risks = self.scores.scale.has_risks
        header: tuple[str, ...] = (self.by, "n", "Cases", "AUC (95% CI)", *self.rate_names.values())
        rows = []
        for place, level in enumerate(self.levels):
            auc, sensitivity, specificity = self.estimates(place).values()
            figures = (
                in_one(auc.as_decimal()) if level.scores else text.DASH,
                in_one(sensitivity.as_percent()),
                in_one(specificity.as_percent()),
            )
            fit = [text.fixed(value, 2) for value in _calibration(level)[1:]] if has_risks else []
            rows.append((str(level.name), f"{level.sample.n:,}", f"{level.sample.n_cases:,}", *figures, *fit))
        result = "there are too few levels to tell" if math.isnan(self.p_value) else text.p_phrase(self.p_value)
        notes = [f"Do the levels differ in AUC? By Cochran's Q, {result}.", *self.notes]
        header += ("Slope", "Intercept") if has_risks else ()
        return Summary(f"{self.scores.name}, by {self.by}", header, rows, notes)


def _calibration(level: Level) -> tuple[float, float, float]:
    if level.calibration is None:
        return math.nan, math.nan, math.nan
    return level.calibration.brier, level.calibration.slope, level.calibration.intercept


def _transferred(decision: Decision, scores: Scores) -> Decision:
    low, high = (Point.of(scores, point.cut, point.stated_prevalence) for point in points_of(decision))
    return low if isinstance(decision, Point) else replace(decision, rule_out=low, rule_in=high)
