"""A model's risk against one predictor, and the path of a penalty."""

from collections.abc import Hashable

import numpy as np

from .. import text
from ..analysis.analysis import Analysis
from ..learn.regression import design_of
from ..results.description import coefficient_label
from ..results.effects import Effects, predictors_of
from ..results.scores import Scores
from .forest import logarithmic_ticks
from .look import Look, style_of
from .palette import NEUTRAL, Style, series_style
from .panel import Area, Axis, Cursor, Dots, Key, Line, Mark, Panel, guide, segments

# Levels whose names need more letters than this go down the side.
_MOST_LETTERS_ACROSS = 28
_MOST_NAMED_PATHS, _MOST_PATHS = 8, 200


def effects_of(analysis: Analysis) -> Effects:
    scores = analysis.current.scores
    return analysis.findings.get((scores, "effects"), lambda: Effects.of(scores))


def effect_variable(scores: Scores, look: Look) -> Hashable:
    names = predictors_of(scores)
    if look.variable is not None and look.variable not in names:
        raise ValueError(
            f"{look.variable!r} is not a predictor of {scores.name}.{text.suggestion(look.variable, names)}"
        )
    return names[0] if look.variable is None else look.variable


def effects_panel(analysis: Analysis, look: Look) -> Panel:
    scores, effects = analysis.current.scores, effects_of(analysis)
    variable, style = effects.variables[effect_variable(scores, look)], Style(style_of(analysis.current).color)
    table = analysis.findings.get((scores, "effect", variable.name), lambda: effects.table(variable.name))
    risk, low, high = table[["risk", "ci_low", "ci_high"]].to_numpy().T
    has_limits = not np.isnan(low).any()
    # One top for all of a model's predictors lets their effects be compared.
    usual_top = 1.3 * float(scores.cutoffs[scores.ranking.quantile_positions(np.array([0.99]))[0]])
    risk_axis = Axis.around("Predicted risk", 0, min(max(usual_top, 1.05 * risk.max()), 1))
    marks: list[Mark]
    if variable.levels is None:
        values = table["value"].to_numpy()
        marks = [Area.between(values, low, high, style)] if has_limits else []
        marks.append(Line(values, risk, style))
        return Panel("Effect", Axis.around(variable.label, *variable.middle), risk_axis, marks)
    count = len(variable.levels)
    if count * (max(len(str(level)) for level in variable.levels) + 2) <= _MOST_LETTERS_ACROSS:
        places = np.arange(count, dtype=float)
        names = dict(zip(places.tolist(), map(str, variable.levels), strict=True))
        marks = [Line(*segments(places, low, places, high), style)] if has_limits else []
        marks.append(Dots(places, risk, style, size=8))
        return Panel("Effect", Axis(variable.label, (-0.6, count - 0.4), names), risk_axis, marks)
    places = -np.arange(count, dtype=float)
    names = dict(zip(places.tolist(), map(str, variable.levels), strict=True))
    marks = [Line(*segments(low, places, high, places), style)] if has_limits else []
    marks.append(Dots(risk, places, style, size=8))
    return Panel("Effect", risk_axis, Axis(variable.label, (0.4 - count, 0.6), names), marks, rows=count)


def path_panel(analysis: Analysis, look: Look) -> Panel:
    scores = analysis.current.scores
    return analysis.findings.get((scores, "path"), lambda: _path_panel(scores))


def _path_panel(scores: Scores) -> Panel:
    """The coefficients that are largest at the chosen strength are named, and the others are grey."""
    model, path = scores.model, scores.model.path
    assert path is not None
    matrix, weights = design_of(model, scores.sample).matrix[1:], scores.sample.weights
    centred = matrix - np.average(matrix, axis=1, weights=weights)[:, None]
    per_sd = path.coefficients[:, 1:] * np.sqrt(np.average(centred**2, axis=1, weights=weights))
    labels = [coefficient_label(scores, term, pieces) for term in model.terms for pieces in model.encoding.pieces(term)]
    order = np.lexsort([-np.abs(per_sd[-1]), -np.abs(per_sd[path.best])])[:_MOST_PATHS]
    named = [place for place in order[:_MOST_NAMED_PATHS] if per_sd[path.best, place]]
    x = np.log10(path.strengths)
    marks: list[Mark] = [guide([x.min(), x.max()], [0, 0])]
    if others := [place for place in order if place not in named]:
        # One line with gaps draws hundreds of paths at once.
        ends = np.vstack([per_sd[:, others], np.full(len(others), np.nan)])
        marks.append(Line(np.tile(np.r_[x, np.nan], len(others)), ends.T.ravel(), NEUTRAL, width=0.8))
    marks += [Line(x, per_sd[:, place], series_style(slot)) for slot, place in enumerate(named)]
    keys = [Key(labels[place], series_style(slot)) for slot, place in enumerate(named)]
    keys.append(Key(f"Chosen: λ = {text.significant(path.strengths[path.best])}"))
    limits = Axis.around("", x.min(), x.max()).limits
    x_axis = Axis("Strength of the penalty (λ), log scale", limits, logarithmic_ticks(*limits))
    y_axis = Axis.around("Log odds ratio per SD", min(per_sd.min(), 0), max(per_sd.max(), 0))
    return Panel(f"{model.estimator.capitalize()} path", x_axis, y_axis, marks, keys, [Cursor(float(x[path.best]))])
