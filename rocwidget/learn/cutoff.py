"""A cutoff as it is given, and as it is printed and applied."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal

ScaleName = Literal["probability", "log-odds", "predictor"]
SCALE_NAMES: tuple[ScaleName, ...] = ("probability", "log-odds", "predictor")


@dataclass(frozen=True)
class Cutoff:
    """A value on a scale. One in a `column`'s units may also know its `probability`, for other models' sake."""

    value: float | str
    scale: ScaleName
    column: Hashable | None = None
    probability: float | None = None


@dataclass(frozen=True)
class Cut:
    """A cutoff on one curve. The `condition` that is printed and the `threshold` that is applied are one rule.

    Attributes:
        threshold: Subjects whose score is at or above it are positive.
        cutoff: As users get it: a probability if the curve has risks, else a marker's value or level.
        text: `cutoff`, with only the digits that matter.
        given: Gives this cut again.
        in_units: The value or level in the condition, if that is in a column's own terms.
    """

    threshold: float
    cutoff: float | str
    text: str
    condition: str
    given: Cutoff
    in_units: str | None = None
