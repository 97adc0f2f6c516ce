"""An analysis as a matplotlib figure, for a paper."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..analysis.analysis import Analysis, Curve
from ..results.effects import predictors_of
from .caption import caption, curves_drawn, effect_sentence, held_at, subjects
from .legend import Facts, curve_key
from .look import Look, are_numbered
from .panel import Key, Panel
from .panels import PANELS, panel

NO_FACTS = Facts(auc=False, cutoff=False, rates=False)
USUAL_LOOK = Look()
MOST_EFFECTS, _MOST_ROWS_IN_A_SQUARE = 24, 6
# In millimetres. Between its names and its numbers, a forest plot needs more than a journal's column.
_FOREST_WIDTH = 140
# A legend with more characters than this would crowd a panel, and goes under the whole figure.
_LONGEST_IN_A_PANEL = 200


def draw_analysis(
    analysis: Analysis,
    panels: str | Sequence[str] = ("roc", "varoc"),
    look: Look = USUAL_LOOK,
    *,
    width: float | None = None,
    ax: Any = None,
    greyscale: bool = False,
) -> Any:
    """A new figure with its `caption`; or, given an axes for each panel, those axes."""
    names = [panels] if isinstance(panels, str) else list(panels)
    if not names:
        raise ValueError("Name at least one panel.")
    drawn, shared = _with_legends(analysis, names, [panel(analysis, name, look) for name in names], look)
    if len(drawn) == 1:
        drawn = [replace(drawn[0], title="")]
        width = _FOREST_WIDTH if width is None and drawn[0].row_values else width
    facts = Facts(itmd=None if "varoc" in names else False) if {"roc", "varoc", "tradeoff"} & set(names) else NO_FACTS
    words = caption(analysis, names, look, curves_in(analysis, names, look), facts)
    return render(drawn, shared, words, width=width, ax=ax, greyscale=greyscale)


def draw_effects(analysis: Analysis, variables: Sequence[Hashable] = (), **options: Any) -> Any:
    """An effect plot for each of the variables, by default all. The options are those of `render`."""
    first = panel(analysis, "effects", Look(variable=next(iter(variables), None)))
    every = predictors_of(analysis.current.scores)
    variables = variables or every
    if len(variables) > MOST_EFFECTS:
        raise ValueError(f"{len(variables):,} effects do not fit a page. Name up to {MOST_EFFECTS} with variables=.")
    drawn = [first, *(panel(analysis, "effects", Look(variable=name)) for name in variables[1:])]
    squares = [replace(each, title="", rows=each.rows if each.rows > _MOST_ROWS_IN_A_SQUARE else 0) for each in drawn]
    held = [name for name in every if len(variables) > 1 or name != variables[0]]
    sentences = effect_sentence(analysis), held_at(analysis, held), subjects(analysis, [analysis.current])
    return render(squares, caption=" ".join(filter(None, sentences)), **options)


def curves_in(analysis: Analysis, names: Sequence[str], look: Look) -> list[Curve]:
    """Those that the panels show."""
    if {"roc", "calibration", "decision"} & set(names):
        return curves_drawn(analysis, look)
    return analysis.visible if any(PANELS[name].overlays for name in names) else [analysis.current]


def _with_legends(
    analysis: Analysis, names: list[str], panels: list[Panel], look: Look
) -> tuple[list[Panel], list[Key]]:
    """The panels with the curves' keys in their corners or, if those are long, one legend for them all."""
    curves = curves_in(analysis, names, look)
    if "roc" not in names and "varoc" not in names:
        needs_names = are_numbered(analysis) and len(curves) > 1
        return panels, [curve_key(analysis, curve, NO_FACTS, "line") for curve in curves] if needs_names else []
    is_alone = len(analysis.visible) == 1
    own = {"roc": [curve_key(analysis, curve, Facts()) for curve in curves]}
    if "roc" in names:
        only_itmd = replace(NO_FACTS, itmd=True)
        keys = [curve_key(analysis, each, only_itmd, "marker", not is_alone) for each in analysis.visible if each.varoc]
        own["varoc"] = [Key(key.text) for key in keys] if is_alone else keys
    else:
        own = {"varoc": [curve_key(analysis, curve, Facts(itmd=True), "marker") for curve in analysis.visible]}
    if len(panels) > 1 and any(sum(len(key.text) for key in keys) > _LONGEST_IN_A_PANEL for keys in own.values()):
        return panels, [curve_key(analysis, curve, Facts(itmd="varoc" in names)) for curve in curves]
    return [replace(each, keys=own.get(name, each.keys)) for name, each in zip(names, panels, strict=True)], []


def render(
    panels: Sequence[Panel],
    keys: Sequence[Key] = (),
    caption: str = "",
    *,
    legend: str | None = "auto",
    width: float | None = None,
    ax: Any = None,
    greyscale: bool = False,
) -> Any:
    """Panels on a new figure, or on the user's axes. `keys` belong to all the panels."""
    # matplotlib is slow to import, and the widget has no need of it.
    from .paper import page

    if ax is None:
        return page.compose(panels, keys, width, legend, greyscale=greyscale, caption=caption)
    axes = np.array(ax, dtype=object).ravel()
    if len(axes) != len(panels):
        raise ValueError(f"ax needs one axes for each of the {len(panels)} panels, not {len(axes)}.")
    panels = [replace(panels[0], keys=[*panels[0].keys, *keys]), *panels[1:]]
    for target, each in zip(axes, panels, strict=True):
        page.draw_on(target, each, legend, greyscale=greyscale)
    return ax
