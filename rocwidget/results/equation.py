"""A model's equation, in terms that a reader can compute, with the digits that reproduce its 2×2 table."""

import math
import re
from collections import defaultdict

import numpy as np
from scipy.special import logit

from .. import text
from ..data.terms import ALIAS, Term, alias, readable
from ..data.words import Words
from ..learn.bases import Part, readable_parts
from ..learn.regression import design_of
from ..learn.scales import SOLVER_ERROR, LogOdds
from ..stats.arrays import Floats
from .description import coefficient_label
from .point import Point
from .scores import Scores
from .zones import Decision, points_of

MISSING_VALUES = "A missing predictor is first given its mean, conditional on the subject's other predictors"


def rule(decision: Decision) -> str:
    """Who is called positive: in a column's own terms, or else with the equation."""
    points = points_of(decision)
    if not any(map(needs_equation, points)):
        return decision.condition
    missing = f". {MISSING_VALUES}" if points[0].scores.model.filler else ""
    return f"{decision.condition}, where {equation(decision)}{missing}"


def needs_equation(point: Point) -> bool:
    """Whether the point's condition speaks of a probability, and not of a column's values or levels."""
    scale = point.scores.scale
    if not isinstance(scale, LogOdds):
        return False
    return all(log_odds < point.cut.threshold for log_odds in scale.levels.values())


def equation(decision: Decision, in_words: bool = False) -> str:
    """The log-odds, with enough digits that no subject crosses the printed cutoff.

    `in_words` gives columns their labels, and writes a level's indicator as "[Sex: male]".
    """
    points = points_of(decision)
    labels, values, reach = _summands(points[0].scores, in_words)
    lifts, margins = zip(*map(_leeway, points), strict=True)
    margin = min(margins)
    values[0] += min(max(lifts), margin)
    for digits in range(4, 18):
        spelled = [text.computable(value, digits) for value in values]
        if np.abs(np.array(spelled, dtype=float) - values) @ reach < margin / 2:
            break
    summands = [
        f" {'-' if value < 0 else '+'} {number.removeprefix('-')} × {label}"
        for value, number, label in zip(values[1:], spelled[1:], labels[1:], strict=True)
        if value
    ]
    return f"logit(probability) = {spelled[0]}{''.join(summands)}"


def _leeway(point: Point) -> tuple[float, float]:
    """What to add to the intercept, and how far the log-odds may then be off.

    A subject whose risk is the cutoff itself could fall either way, and is lifted clear of it.
    """
    scores, cut = point.scores, point.cut
    if cut.in_units is not None:
        return 0.0, 1e-2
    cutoff = cut.threshold if cut.given.scale == "log-odds" else float(logit(float(cut.text)))
    distinct, position = scores.ranking.scores, point.position
    below = cutoff - distinct[position - 1] if position else math.inf
    above = distinct[position] - cutoff if position < len(distinct) else math.inf
    if above > SOLVER_ERROR / 2:
        return 0.0, min(below, above)
    lift = min(below / 2, 1e-4)
    return lift, lift


def _summands(scores: Scores, in_words: bool) -> tuple[list[str], Floats, Floats]:
    """Each one's label, its coefficient, and the largest value that this multiplies. The intercept comes first."""
    model, design = scores.model, design_of(scores.model, scores.sample)
    encoding, raw = model.encoding, model.encoding.in_own_units(model.coefficients)
    totals: dict[str, float] = defaultdict(float, {"": raw[0]})
    reaches: dict[str, float] = {"": 1.0}
    for term, span in encoding.spans.items():
        if term.evaluated:
            columns = readable_parts(design, term)
        else:
            names = _in_words(scores, term) if in_words else [encoding.names[position] for position in span]
            columns = [[Part(name, 1.0, design.reach[position])] for name, position in zip(names, span, strict=True)]
        for position, parts in zip(span, columns, strict=True):
            for part in parts:
                label = part.label
                if term.evaluated:
                    label = _labelled(label, term, scores.sample.words) if in_words else readable(label)
                totals[label] += part.weight * raw[position]
                reaches[label] = part.reach
    return list(totals), np.array(list(totals.values())), np.array([reaches[label] for label in totals])


def _in_words(scores: Scores, term: Term) -> list[str]:
    """Of a plain column's coefficients."""
    encoding = scores.model.encoding
    labels = [coefficient_label(scores, term, pieces) for pieces in encoding.pieces(term)]
    return [f"[{label}]" for label in labels] if encoding.levels(term) else list(map(_as_one, labels))


def _labelled(expression: str, term: Term, words: Words) -> str:
    labels = {alias(column): words.label(column) for column in term.columns}

    def spelled(match: re.Match[str]) -> str:
        label, level = labels[match["column"]], match["level"]
        return _as_one(label) if level is None else f"[{label}: {level}]"

    return re.sub(rf"(?P<column>{ALIAS.pattern})(\[(?P<level>.*?)\](?= ×|$))?", spelled, expression)


def _as_one(label: str) -> str:
    """In brackets, if it could be taken for arithmetic."""
    return label if re.fullmatch(r"[\w. ]+", label) else f"({label})"
