"""Two cutoffs: one that rules out, one that rules in, and the grey zone between."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import pandas as pd

from .. import text
from ..display import Displayed, Summary
from ..learn.cutoff import Cutoff
from ..learn.scales import Units
from .estimate import Estimate, in_one
from .point import Point
from .rates import Rates
from .rules import Rule
from .scores import Scores

ZONE_NAMES = ("rule out", "grey", "rule in")


class Zone(NamedTuple):
    """`cases` and `controls` are sums of weights where `case_rows` and `control_rows` count rows."""

    name: str
    cases: float
    controls: float
    case_rows: int
    control_rows: int
    share: Estimate
    risk: Estimate
    likelihood_ratio: Estimate


@dataclass(frozen=True, repr=False)
class Zones(Displayed):
    """The result of `ROC.zones`.

    Attributes:
        rule_out: The `Point` short of which subjects are ruled out. Its sensitivity is what matters.
        rule_in: The `Point` from which they are ruled in. Its specificity is what matters.
    """

    rule_out: Point
    rule_in: Point

    @classmethod
    def best(cls, scores: Scores, sensitivity: Rule, specificity: Rule, prevalence: float | None = None) -> "Zones":
        low, high = Point.best(scores, sensitivity, prevalence), Point.best(scores, specificity, prevalence)
        if low.position > high.position:
            high = replace(low, rule=specificity)
        return cls(low, high)

    @classmethod
    def at(cls, scores: Scores, first: Cutoff, second: Cutoff, prevalence: float | None = None) -> "Zones":
        """At two cutoffs, in either order."""
        points = (Point.at(scores, cutoff, prevalence) for cutoff in (first, second))
        return cls(*sorted(points, key=lambda point: point.cut.threshold))

    def on(self, scores: Scores) -> "Zones":
        return Zones(self.rule_out.on(scores), self.rule_in.on(scores))

    @property
    def is_one_cutoff(self) -> bool:
        """Whether one cutoff meets both targets, which leaves nobody in the grey zone."""
        return self.rule_out.position == self.rule_in.position

    def zones(self, level: float = 0.95) -> list[Zone]:
        low, high = self.rule_out, self.rule_in
        rates, found = Rates(low.scores, level), []
        stretches = rates.cells(0, low.position), rates.cells(low.position, high.position), rates.cells(high.position)
        for name, cells in zip(ZONE_NAMES, stretches, strict=True):
            cases, controls = cells
            counts = rates.total(cases), rates.total(controls), rates.rows(cases), rates.rows(controls)
            risk = rates.risk(cases, controls, low.stated_prevalence)
            found.append(Zone(name, *counts, rates.rate(cells, rates.cells()), risk, rates.likelihood_ratio(*cells)))
        return found

    def table(self, level: float = 0.95) -> pd.DataFrame:
        """For each zone: its `cases`, `controls`, `share` of everybody, `risk` and `likelihood_ratio`, with limits."""
        rows = []
        for zone in self.zones(level):
            row = {"cases": zone.cases, "controls": zone.controls}
            for name in ("share", "risk", "likelihood_ratio"):
                estimate = getattr(zone, name)
                row |= {name: estimate.value, f"{name}_ci_low": estimate.low, f"{name}_ci_high": estimate.high}
            rows.append(row)
        return pd.DataFrame(rows, index=pd.Index(ZONE_NAMES, name="zone"))

    @property
    def condition(self) -> str:
        """Both rules, as they are printed and applied."""
        return f"rule out unless {self.rule_out.condition}; rule in when {self.rule_in.condition}"

    @property
    def note(self) -> str:
        if self.is_one_cutoff and self.rule_out.rule:
            return "One cutoff meets both targets, so there is no grey zone."
        return ""

    def summary(self) -> Summary:
        low, high = self.rule_out, self.rule_in
        rows = [
            (
                zone.name.capitalize(),
                f"{zone.case_rows:,}",
                f"{zone.control_rows:,}",
                in_one(zone.share.as_percent()),
                in_one(zone.risk.as_percent()),
                in_one(zone.likelihood_ratio.as_ratio()),
            )
            for zone in self.zones()
        ]
        notes = [
            text.sentence(text.typeset(self.condition)),
            f"Sensitivity {in_one(low.spelled('sensitivity'))} at the first cutoff, and specificity "
            f"{in_one(high.spelled('specificity'))} at the second. Risks are {low.prevalence_note}.",
            "Shares, risks and ratios are weighted." if low.scores.sample.is_weighted else "",
            self.note,
        ]
        header = ("Zone", "Cases", "Controls", "Share (95% CI)", "Risk (95% CI)", "Likelihood ratio (95% CI)")
        return Summary(f"Zones of {low.scores.name}", header, rows, list(filter(None, notes)))


def typed_zones(scores: Scores, low: Cutoff, high: Cutoff, prevalence: float | None = None) -> Zones:
    """As `Zones.at`, for limits that a user typed, the smaller first."""
    first, second = (Point.at(scores, cutoff).cut.threshold for cutoff in (low, high))
    sign = scores.scale.sign if isinstance(scores.scale, Units) and low.scale == "predictor" else 1
    if sign * first > sign * second:
        raise ValueError(f"The zones' limits are in the wrong order: {low.value!r} lies above {high.value!r}.")
    return Zones.at(scores, low, high, prevalence)


# One cutoff, or two.
Decision = Point | Zones


def points_of(decision: Decision) -> tuple[Point, Point]:
    """The points at which sensitivity and specificity are read."""
    return (decision.rule_out, decision.rule_in) if isinstance(decision, Zones) else (decision, decision)


def rate_names(decision: Decision) -> dict[str, str]:
    """With two cutoffs, each rate must say which one it is read at."""
    if isinstance(decision, Zones):
        return {"sensitivity": "Sensitivity, ruling out", "specificity": "Specificity, ruling in"}
    return {"sensitivity": "Sensitivity", "specificity": "Specificity"}
