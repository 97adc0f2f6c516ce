"""How the cutoff is chosen: by a rule that every curve follows, or by hand."""

from dataclasses import dataclass, replace

from ..checks import require_choice
from ..learn.cutoff import Cutoff
from ..results.point import Point
from ..results.rules import RULES, Rule
from ..results.scores import Scores
from ..results.zones import Decision, Zones, points_of

ZONES = "zones"
ZONE_TARGETS = (0.95, 0.95)


@dataclass(frozen=True)
class CutoffChoice:
    """`values` that were set by hand come first. A curve on whose scale they mean nothing follows the `rule`.

    The rule "zones" has two `targets`, a sensitivity and a specificity, and two `values` if any.
    """

    rule: str = "youden"
    targets: tuple[float, ...] = ()
    values: tuple[Cutoff, ...] = ()

    def __post_init__(self) -> None:
        require_choice("The cutoff rule", self.rule, (*RULES, ZONES))
        wanted = 2 if self.rule == ZONES else 1
        if len(self.targets) not in (0, wanted) or len(self.values) not in (0, wanted):
            raise ValueError(f"The rule {self.rule!r} takes {'two targets' if wanted == 2 else 'one target at most'}.")
        object.__setattr__(self, "targets", tuple(rule.target for rule in self.rules() if rule.target is not None))

    @classmethod
    def like(cls, decision: Decision) -> "CutoffChoice":
        """The choice that gives this decision again."""
        points = points_of(decision) if isinstance(decision, Zones) else (decision,)
        rules = [point.rule for point in points if point.rule]
        name = ZONES if isinstance(decision, Zones) else rules[0].name if rules else "youden"
        if not rules:
            return cls(name, values=tuple(point.cut.given for point in points))
        return cls(name, tuple(rule.target for rule in rules if rule.target is not None))

    def rules(self, prevalence: float | None = None) -> list[Rule]:
        if self.rule == ZONES:
            sensitivity, specificity = self.targets or ZONE_TARGETS
            return [Rule.of("sensitivity", sensitivity), Rule.of("specificity", specificity)]
        return [Rule.of(self.rule, self.targets[0] if self.targets else None, prevalence)]

    def by_hand(self, *values: Cutoff) -> "CutoffChoice":
        if (len(values) == 2) == (self.rule == ZONES):
            return replace(self, values=values)
        return CutoffChoice(ZONES if len(values) == 2 else "youden", values=values)

    def decide(self, scores: Scores, prevalence: float | None) -> Decision:
        values = [adopted for value in self.values if (adopted := scores.scale.adopt(value))]
        if self.rule != ZONES:
            return (
                Point.at(scores, values[0], prevalence)
                if values
                else Point.best(scores, self.rules(prevalence)[0], prevalence)
            )
        if len(values) == 2:
            return Zones.at(scores, values[0], values[1], prevalence)
        sensitivity, specificity = self.rules()
        return Zones.best(scores, sensitivity, specificity, prevalence)
