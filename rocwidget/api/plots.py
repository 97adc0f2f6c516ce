"""The public plotting functions.

Each returns a new matplotlib figure or, given `ax`, draws there and returns that axes.
"""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import text
from ..keywords import checks_keywords
from ..model.comparison import compare, curve_of
from ..model.evaluation import Evaluation
from ..model.model import Model
from ..model.stepwise import Stepwise
from ..stats.curve import ROC
from ..stats.point import Point
from ..stats.scores import Scores
from ..stats.varoc import VAROC
from . import legend as wording
from .analysis import Analysis
from .curves import point_cursor, roc_line, roc_panel, tmd_axis, tradeoff_panel, varoc_line
from .distribution import scores_panel
from .palette import Style, series_style
from .panel import PRINT, Area, Dots, Key, Mark, Panel

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Curve = Model | ROC | Evaluation


def _render(
    panels: Sequence[Panel],
    ax: "Axes | Sequence[Axes] | None",
    width: float | None,
    *,
    point: Point | None = None,
    keys: Sequence[Key] = (),
    legend: str | None = "auto",
) -> Any:
    from .paper import page

    if ax is None:
        return page.compose(panels, point, keys, width, legend)
    axes = np.array(ax, dtype=object).ravel()
    if len(axes) != len(panels):
        raise ValueError(f"ax needs one axes for each of the {len(panels)} panels, not {len(axes)}.")
    for target, panel in zip(axes, panels, strict=True):
        page.draw_on(target, replace(panel, keys=[*panel.keys, *keys]) if panel is panels[0] else panel, point, legend)
    return ax


def _named(curves: Any) -> list[tuple[str | None, Any]]:
    if isinstance(curves, Stepwise):
        curves = [curves.initial, curves.final]
    if isinstance(curves, Mapping):
        named: list[tuple[str | None, Any]] = [(str(name), curve) for name, curve in curves.items()]
    else:
        named = [(None, curve) for curve in (curves if isinstance(curves, list | tuple) else [curves])]
    if not named:
        raise ValueError("There is no curve to draw.")
    return named


def _assemble(
    parts: Sequence[tuple[str, Scores, list[Mark], Key]], facet: bool, notes: Sequence[Key] = ()
) -> list[Panel]:
    """Panels from each curve's name, scores, marks and key: one for all, or one each."""
    censuses = {wording.census(scores) for _, scores, _, _ in parts}
    if facet:
        return [roc_panel(name, marks, [key, Key(wording.census(scores))]) for name, scores, marks, key in parts]
    keys = []
    for name, scores, _, key in parts:
        lines = [name, key.text, wording.census(scores) if len(censuses) > 1 else ""]
        keys.append(replace(key, text="\n".join(filter(None, lines))))
    shared = [Key(census) for census in censuses if len(censuses) == 1]
    return [roc_panel("", [mark for _, _, marks, _ in parts for mark in marks], [*keys, *notes, *shared])]


@checks_keywords
def plot_roc(
    curves: Curve | Stepwise | Sequence[Curve] | Mapping[str, Curve],
    *,
    facet: bool = False,
    point: bool = True,
    cutoff: bool = True,
    rates: bool = True,
    auc: bool = True,
    p_value: bool = True,
    band: bool = False,
    legend: str | None = "auto",
    width: float | None = None,
    ax: "Axes | Sequence[Axes] | None" = None,
) -> "Figure | Axes":
    """Draw ROC curves. Two overlaid curves carry their comparison.

    Args:
        curves: A model, curve or evaluation; several, in a list or a dict by name; or the result of `step`.
        facet: Give each curve a panel of its own.
        point: Mark the Youden point; an evaluation has its model's cutoff instead.
        cutoff: Print that point's cutoff.
        rates: Print its sensitivity, specificity, PPV and NPV.
        auc: Print the AUC with its interval, and a model's cross-validated AUC.
        p_value: Print the p-values. A model from `step` has none.
        band: Shade the pointwise 95% bootstrap band.
        legend: `"auto"` for a free corner or else below, `"below"`, a matplotlib location, or None.
        width: Of a new figure, in millimetres.
        ax: An axes to draw on; for facets, one for each curve.

    Examples:
        >>> markers = ["body_mass_g", "bill_depth_mm"]
        >>> figure = rw.plot_roc([rw.roc(penguins.sex, penguins[name], "male") for name in markers])
    """
    named, parts = _named(curves), []
    for slot, (name, item) in enumerate(named):
        curve, style = curve_of(item), Style(series_style(slot).color) if facet else series_style(slot)
        best = item.point if isinstance(item, Evaluation) else curve.best()
        marks: list[Mark] = [roc_line(curve.ranking, style, PRINT)]
        if band:
            marks.append(Area.band(curve.band(), "fpr", style))
        if point:
            at = point_cursor(best, style)
            marks.append(Dots(np.array([at.x]), np.array([at.y]), style, size=9))
        area = [wording.auc_phrase(curve), wording.cv_phrase(item) if isinstance(item, Model) else ""] if auc else []
        test = text.p_phrase(curve.p_value) if p_value and not curve.selected else ""
        rule = wording.cutoff_phrase(item if isinstance(item, Model) else curve, best) if cutoff else ""
        lines = [wording.phrases(*area, test), wording.phrases(rule, *(wording.rate_phrases(best) if rates else []))]
        name = name or (wording.model_name(item) if isinstance(item, Model) else curve.name)
        parts.append(
            (name, curve.scores, marks, Key("\n".join(filter(None, lines)), style, "both" if point else "line"))
        )
    notes = [Key(note) for note in _comparison([item for _, item in named] if p_value else [])]
    return _render(_assemble(parts, facet, notes), ax, width, keys=notes if facet else (), legend=legend)


def _comparison(items: Sequence[Curve]) -> list[str]:
    if len(items) != 2:
        return []
    try:
        return [wording.comparison_note(compare(*items))]
    except ValueError:
        # Curves of different outcomes can share a figure, though no test compares them.
        return ["Not compared: the rows or outcomes do not match."]


@checks_keywords
def plot_varoc(
    curves: VAROC | Model | Sequence[VAROC | Model] | Mapping[str, VAROC | Model],
    *,
    facet: bool = False,
    tmd_range: tuple[float, float] | None = None,
    linewidth: float = 2.5,
    digits: int = 3,
    legend: str | None = "auto",
    width: float | None = None,
    ax: "Axes | Sequence[Axes] | None" = None,
) -> "Figure | Axes":
    """Draw ROC curves coloured by their TMD, on one colour range.

    Args:
        curves: A VAROC curve or a model; or several, in a list or a dict by name.
        facet: Put the curves side by side.
        tmd_range: The ends of the colour range. The default spans all the curves.
        linewidth: In points.
        digits: Decimals of the AUC, and significant digits of the ITMD.
        legend: As for `plot_roc`.
        width: Of a new figure, in millimetres.
        ax: An axes to draw on; for facets, one for each curve.
    """
    from .paper.marks import POINTS

    named, parts, drawn = _named(curves), [], []
    for slot, (name, item) in enumerate(named):
        curve = item.varoc if isinstance(item, Model) else item
        if not isinstance(curve, VAROC):
            raise ValueError(f"Expected a curve from rw.varoc or a model, not {type(item).__name__}.")
        style = series_style(slot)
        line = varoc_line(curve, style, PRINT, linewidth / POINTS)
        marks: list[Mark] = [line]
        overlaid = len(named) > 1 and not facet
        if overlaid:
            # The line's colour is taken, so markers along it say whose it is.
            along, travelled = (np.arange(3) + (slot + 1) / (len(named) + 1)) / 2 + 0.25, (line.x + line.y)[::-1]
            x, y = (np.interp(along, travelled, values[::-1]) for values in (line.x, line.y))
            marks.append(Dots(x, y, style, size=9))
        area = f"AUC {text.fixed(curve.auc, digits)}"
        areas = [f"apparent {area}", wording.cv_phrase(item, digits)] if isinstance(item, Model) else [area]
        figures = wording.phrases(*areas, f"ITMD {text.significant(curve.itmd, digits)}")
        parts.append((name or curve.name, curve.scores, marks, Key(figures, style if overlaid else None, "marker")))
        drawn.append(curve)
    color = tmd_axis(drawn, tmd_range)
    return _render([replace(panel, color=color) for panel in _assemble(parts, facet)], ax, width, legend=legend)


def _curve_and_point(item: Curve, point: Point | None) -> tuple[ROC, Point, Key]:
    curve = curve_of(item)
    point = point or (item.point if isinstance(item, Evaluation) else curve.best())
    return curve, point, Key(f"Cutoff: {wording.phrases(point.condition, *wording.rate_phrases(point)[:2])}")


@checks_keywords
def plot_distribution(
    curve: Curve,
    kind: str = "density",
    *,
    point: Point | None = None,
    width: float | None = None,
    ax: "Axes | None" = None,
) -> "Figure | Axes":
    """Draw a marker or a model's probability by class, with the cutoff.

    Args:
        curve: A curve from `roc`, a model, or an evaluation.
        kind: `"density"`, `"box"`, or jittered `"dots"` with each class's mean beyond the cutoff.
        point: The cutoff to mark; by default Youden's.
        width: Of a new figure, in millimetres.
        ax: An axes to draw on.
    """
    roc, point, note = _curve_and_point(curve, point)
    panel = scores_panel(roc.scores, series_style(0), kind, PRINT)
    return _render([replace(panel, title="", keys=[*panel.keys, note])], ax, width, point=point)


@checks_keywords
def plot_tradeoff(
    curve: Curve, *, point: Point | None = None, width: float | None = None, ax: "Axes | None" = None
) -> "Figure | Axes":
    """Draw sensitivity and specificity against the cutoff. The arguments are those of `plot_distribution`."""
    roc, point, note = _curve_and_point(curve, point)
    panel = tradeoff_panel(roc, series_style(0), PRINT)
    return _render(
        [replace(panel, title="", keys=[*panel.keys, note, Key(wording.census(roc.scores))])], ax, width, point=point
    )


@checks_keywords
def plot_panels(
    model: Model,
    panels: str | Sequence[str] = ("roc", "varoc"),
    *,
    point: Point | None = None,
    pins: Sequence[Model] = (),
    colors: Sequence[int] = (),
    validation: Any = None,
    varoc_scale: str = "probability",
    variable: Hashable | None = None,
    kind: str = "density",
    width: float | None = None,
    ax: "Axes | Sequence[Axes] | None" = None,
) -> "Figure | Axes":
    """Draw any of the widget's panels for a model, as `ROCWidget.figure` does.

    Args:
        model: The model in focus.
        panels: Of `"roc"`, `"varoc"`, `"distribution"`, `"tradeoff"`, `"coefficients"`, `"calibration"`
            and `"decision"`.
        point: The cutoff to mark; by default Youden's.
        pins: Models to overlay, fitted on the same rows.
        colors: A palette number for each pin, then for `model` unless it is one of them.
        validation: A table of new data, whose curves are overlaid.
        varoc_scale: `"probability"`, `"log-odds"` or `"predictor"`.
        variable: The predictor that the distribution shows, instead of the probability.
        kind: Of the distribution: `"density"`, `"box"` or `"dots"`.
        width: Of a new figure, in millimetres.
        ax: An axes for each panel.

    Examples:
        >>> model = rw.fit(penguins, "sex ~ body_mass_g + species", positive="male")
        >>> figure = rw.plot_panels(model, ["calibration", "decision"])
    """
    point = model.own_point(point)
    analysis = Analysis.of(model, point, validation, pins=tuple(pins), colors=tuple(colors), varoc_scale=varoc_scale)
    analysis.cross_validate(point)
    return draw_analysis(analysis, point, panels, variable=variable, kind=kind, width=width, ax=ax)


def draw_analysis(
    analysis: Analysis,
    point: Point,
    panels: str | Sequence[str] = ("roc", "varoc"),
    *,
    variable: Hashable | None = None,
    kind: str = "density",
    width: float | None = None,
    ax: "Axes | Sequence[Axes] | None" = None,
) -> Any:
    names = [panels] if isinstance(panels, str) else list(panels)
    if not names:
        raise ValueError("Name at least one panel.")
    described = [analysis.panel(name, PRINT, variable, kind) for name in names]
    if len(described) == 1:
        described = [replace(described[0], title="")]
    return _render(described, ax, width, point=point, keys=analysis.keys(point, names))
