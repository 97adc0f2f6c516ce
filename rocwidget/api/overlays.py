"""The public plots of several curves, which may differ in their rows or their outcomes."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from ..analysis.analysis import Analysis
from ..checks import checks_keywords, require_count
from ..plot.caption import caption
from ..plot.curves import roc_panel, tmd_axis, varoc_panel
from ..plot.figure import render
from ..plot.legend import Facts, comparison_sentence, curve_key
from ..plot.look import Look, style_of
from ..plot.panel import Area, Key, Line, Panel
from ..results import area
from ..results.varoc import why_no_varoc
from ..results.zones import Decision
from .comparing import compare
from .gathering import loose_analysis, named_items


def _panels(analysis: Analysis, facet: bool, draw: Callable[[Analysis], Panel]) -> list[Panel]:
    """One panel for all the curves, or one for each under its name."""
    if not facet:
        return [replace(draw(analysis), title="")]
    return [
        replace(draw(replace(analysis, curves=(curve,), current=curve)), title=curve.name) for curve in analysis.curves
    ]


@checks_keywords
def plot_roc(
    curves: Any,
    *,
    facet: bool = False,
    point: bool | Decision | Sequence[Decision] = True,
    cutoff: bool | None = None,
    rates: bool | None = None,
    auc: bool | None = True,
    p_value: bool | None = None,
    band: bool = False,
    legend: str | None = "auto",
    greyscale: bool = False,
    width: float | None = None,
    ax: Any = None,
) -> Any:
    """Draw ROC curves. Returns a matplotlib figure with a `caption`, or `ax`.

    `cutoff`, `rates`, `auc` and `p_value` each print in the legend if True, only in the caption if None, and
    nowhere if False.

    Args:
        curves: A model, curve or evaluation; several, in a list or a dict by name; or the result of `step`.
        facet: Give each curve a panel of its own.
        point: The point or zones to mark, or a list of them. True marks Youden's, or an evaluation's own.
        cutoff: That point's cutoff.
        rates: Its sensitivity, specificity, PPV and NPV.
        auc: The AUC with its interval, and a model's cross-validated AUC.
        p_value: Each curve's p, and the comparison of two curves. A selected or shrunken model has no p.
        band: Shade the pointwise 95% bootstrap band.
        legend: `"auto"` for a free corner or else below, `"below"`, a matplotlib location, or None.
        greyscale: Tell curves apart without colour.
        width: Of a new figure, in millimetres.
        ax: An axes to draw on; for facets, one for each curve.

    Examples:
        >>> markers = ["body_mass_g", "bill_depth_mm"]
        >>> figure = rw.plot_roc([rw.roc(penguins.sex, penguins[name], "male") for name in markers])
    """
    named = named_items(curves)
    given: Any = [] if point is None or isinstance(point, bool) else point
    analysis = loose_analysis(named, given if isinstance(given, list | tuple) else [given])
    facts = Facts(auc=auc, p_value=p_value, cutoff=cutoff, rates=rates)

    def draw(part: Analysis) -> Panel:
        drawn = roc_panel(part, Look())
        bands = [Area.band(area.band(curve.scores), "fpr", style_of(curve)) for curve in part.visible if band]
        keys = [curve_key(part, curve, facts, "both" if point else "line", not facet) for curve in part.visible]
        keys = [key for key in keys if key.text]
        return replace(drawn, marks=[*drawn.marks, *bands], keys=keys, cursors=drawn.cursors if point else ())

    compared = _comparison([item for _, item in named]) if p_value is not False else ""
    shading = "Shading is the pointwise 95% bootstrap band." if band else ""
    described = caption(analysis, ["roc"], Look(), analysis.curves, facts, marks_cutoffs=bool(point))
    words = " ".join(filter(None, [described, compared, shading]))
    notes = [Key(compared)] if p_value and compared else []
    return render(_panels(analysis, facet, draw), notes, words, legend=legend, width=width, ax=ax, greyscale=greyscale)


def _comparison(items: Sequence[Any]) -> str:
    if len(items) != 2:
        return ""
    try:
        comparison = compare(*items)
    except ValueError:
        return "Not compared: the subjects or the outcomes do not match."
    # A test on the shared subjects alone would be of other curves than those that are drawn.
    if comparison.narrowed:
        return "Not compared: the curves share only some of their subjects."
    return comparison_sentence(comparison)


@checks_keywords
def plot_varoc(
    curves: Any,
    *,
    facet: bool = False,
    tmd_range: tuple[float, float] | None = None,
    linewidth: float = 2.5,
    digits: int = 3,
    legend: str | None = "auto",
    greyscale: bool = False,
    width: float | None = None,
    ax: Any = None,
) -> Any:
    """Draw ROC curves coloured by their TMD, on one colour range (Brister and Chung 2026). Returns as `plot_roc`.

    Args:
        curves: A VAROC curve, a marker's curve, a model or an evaluation; or several, in a list or a dict by name.
        facet: Put the curves side by side.
        tmd_range: The ends of the colour range. The default spans all the curves.
        linewidth: In points.
        digits: Decimals of the AUC, and significant digits of the ITMD.
        legend: As for `plot_roc`.
        greyscale: Draw the TMD in greys.
        width: Of a new figure, in millimetres.
        ax: An axes to draw on; for facets, one for each curve.
    """
    from ..plot.paper.ink import POINTS

    analysis = loose_analysis(named_items(curves))
    for curve in analysis.curves:
        if curve.varoc is None:
            raise ValueError(why_no_varoc(curve.scores, curve.scores.scale.usual))
    color = tmd_axis([curve.varoc for curve in analysis.curves if curve.varoc], tmd_range)
    facts = Facts(itmd=True, cutoff=False, rates=False, digits=require_count("digits", digits, 1, 12))

    def draw(part: Analysis) -> Panel:
        drawn = varoc_panel(part, Look())
        marks = [
            replace(mark, width=linewidth / POINTS) if isinstance(mark, Line) and mark.values is not None else mark
            for mark in drawn.marks
        ]
        # The lines' colours are taken, so their labels say whose they are.
        keys = [Key(curve_key(part, curve, facts, named=not facet).text) for curve in part.visible]
        return replace(drawn, marks=marks, keys=keys, cursors=(), color=color)

    words = caption(analysis, ["varoc"], Look(), analysis.curves, facts, marks_cutoffs=False)
    return render(_panels(analysis, facet, draw), (), words, legend=legend, width=width, ax=ax, greyscale=greyscale)
