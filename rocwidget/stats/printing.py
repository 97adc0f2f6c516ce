"""Prints a cutoff so that, as printed, it selects the same subjects."""

import math
from typing import NamedTuple

from .. import text
from .arrays import Floats
from .scores import Scores


class Printed(NamedTuple):
    number: str
    condition: str
    log_odds: float | None = None


def _neighbours(ascending: Floats, position: int) -> tuple[float, float]:
    """The highest score that is negative, and the lowest that is positive."""
    below = ascending[position - 1] if position else -math.inf
    return below, ascending[position] if position < len(ascending) else math.inf


def printed_cutoff(scores: Scores, position: int, rung: float) -> Printed:
    """`rung` is a cutoff on `scores.ladder` that makes those from `position` up positive."""
    below, up_to = _neighbours(scores.ladder, position)
    # No number tells the two sides apart where both probabilities round to 1, or past an infinite score.
    is_blurred = position > 0 and below >= rung
    if not scores.is_probability:
        number = text.observed_cutoff(rung, below, up_to)
        number, relations = (number, "≥>") if scores.sign > 0 else (text.negated(number), "≤<")
        return Printed(number, f"{scores.unit} {relations[bool(is_blurred)]} {number}")
    if is_blurred:
        below, up_to = _neighbours(scores.ranking.scores, position)
        number = text.cutoff_between(min(below + 1, (below + up_to) / 2), below, up_to)
        return Printed(f"{rung:g}", f"logit(probability) ≥ {number}", float(number))
    # Stay clear of the fitted probabilities, whose last bits a rounded equation cannot repeat.
    margin = min(1e-9 * min(rung, 1 - rung), (up_to - below) / 4)
    below, up_to = below + margin, min(up_to - margin, 1)
    number = text.cutoff_between(min(max(rung, math.nextafter(below, 1)), up_to), below, up_to)
    return Printed(number, f"probability ≥ {number}")
