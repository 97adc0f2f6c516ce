"""The public plots of one analysis.

Each returns a new matplotlib figure, whose `caption` is the text to print under it. Given `ax`, it draws there
and returns that.
"""

from collections.abc import Hashable, Sequence
from typing import Any

import pandas as pd

from .. import text
from ..checks import checks_keywords, require_count
from ..data.split import Bands
from ..data.terms import as_list
from ..plot.figure import draw_analysis, draw_effects, render
from ..plot.look import Look
from ..plot.screen import screen_panel
from ..results.centres import CentreValidation
from ..results.subgroups import Subgroups
from ..results.zones import Decision
from .curve import Curve
from .gathering import analysis_of, analysis_of_levels


@checks_keywords
def plot_panels(
    model: Curve | Subgroups | CentreValidation,
    panels: str | Sequence[str] | None = None,
    *,
    point: Decision | None = None,
    pins: Sequence[Curve | Decision] = (),
    colors: Sequence[int] = (),
    validation: Any = None,
    varoc_scale: str = "probability",
    auc_interval: str = "logit",
    by: Hashable | None = None,
    bands: Bands = None,
    leave_out: bool = False,
    variable: Hashable | None = None,
    kind: str = "density",
    log: bool | None = None,
    thresholds: tuple[float, float] | None = None,
    new_table: str | None = None,
    greyscale: bool = False,
    width: float | None = None,
    ax: Any = None,
) -> Any:
    """Draw any of the widget's panels, as `ROCWidget.figure` does. Returns the figure, or `ax`.

    Args:
        model: The model, marker or evaluation in focus; or the result of `by` or of `validate(leave_out=...)`.
        panels: Of `"roc"`, `"varoc"`, `"distribution"`, `"tradeoff"`, `"coefficients"`, `"effects"`, `"nomogram"`,
            `"path"`, `"calibration"`, `"decision"`, `"subgroups"`, `"subgroup_forest"`, `"auc_over_time"` and
            `"events"`. By default the first two, or for a result by level the two of subgroups.
        point: The cutoff, or the zones, to mark; by default Youden's.
        pins: Curves on the same rows to overlay. One that is given as a point or as zones keeps that cutoff.
        colors: A palette number for each pin, then for `model` unless it is one of them.
        validation: A table of new data, or several in a dict by name, on which every curve is drawn too.
        varoc_scale: `"probability"`, `"log-odds"` or `"predictor"`.
        auc_interval: `"logit"`, `"delong"` or `"bootstrap"`.
        by: The column that makes the subgroups.
        bands: Cuts a numeric `by` into so many bands, or at these limits.
        leave_out: Judge each level of `by` with a model that is learned from the others.
        variable: The predictor of the effect plot, and what the distribution shows in place of the score.
        kind: Of the distribution: `"density"`, `"box"` or `"dots"`.
        log: Whether the score's axis is logarithmic; by default, if the score is skewed.
        thresholds: The range of the decision curve, such as `(0.05, 0.4)`.
        new_table: Which of several tables of new data to draw; by default the first.
        greyscale: Tell curves apart without colour.
        width: Of a new figure, in millimetres.
        ax: An axes for each panel.

    Examples:
        >>> model = rw.fit(penguins, "sex ~ body_mass_g + species", positive="male")
        >>> figure = rw.plot_panels(model, ["calibration", "decision"])
    """
    if isinstance(model, Subgroups | CentreValidation):
        if point is not None or pins or validation is not None or by is not None or bands is not None or leave_out:
            raise ValueError(
                "A result by level has its own cutoff and levels. To choose them, plot its curve with by=."
            )
        analysis, usual = analysis_of_levels(model), ("subgroups", "subgroup_forest")
    else:
        options = {"colors": colors, "validation": validation, "varoc_scale": varoc_scale, "auc_interval": auc_interval}
        analysis = analysis_of(model, point, pins, by=by, bands=bands, leave_out=leave_out, **options)
        usual = ("roc", "varoc")
    if new_table is not None and new_table not in (new.name for new in analysis.new_data):
        raise ValueError(f"validation= has no table named {new_table!r}.")
    look = Look(variable=variable, kind=kind, log=log, new_table=new_table, thresholds=thresholds)
    return draw_analysis(analysis, usual if panels is None else panels, look, width=width, ax=ax, greyscale=greyscale)


@checks_keywords
def plot_distribution(
    curve: Curve,
    kind: str = "density",
    *,
    point: Decision | None = None,
    log: bool | None = None,
    greyscale: bool = False,
    width: float | None = None,
    ax: Any = None,
) -> Any:
    """Draw a marker or a risk by class, with the cutoff. Returns the figure, or `ax`.

    Args:
        curve: A curve from `roc`, a model, or an evaluation.
        kind: `"density"`, `"box"`, or jittered `"dots"` with each class's mean beyond the cutoff.
        point: The cutoff, or the zones, to mark; by default Youden's.
        log: Whether the axis is logarithmic; by default, if the values are skewed.
        greyscale: Draw without colour.
        width: Of a new figure, in millimetres.
        ax: An axes to draw on.
    """
    return plot_panels(curve, "distribution", point=point, kind=kind, log=log, greyscale=greyscale, width=width, ax=ax)


@checks_keywords
def plot_tradeoff(
    curve: Curve,
    *,
    point: Decision | None = None,
    log: bool | None = None,
    greyscale: bool = False,
    width: float | None = None,
    ax: Any = None,
) -> Any:
    """Draw sensitivity and specificity against the cutoff. The arguments are those of `plot_distribution`."""
    return plot_panels(curve, "tradeoff", point=point, log=log, greyscale=greyscale, width=width, ax=ax)


@checks_keywords
def plot_effects(
    model: Curve,
    variables: Hashable | Sequence[Hashable] | None = None,
    *,
    greyscale: bool = False,
    width: float | None = None,
    ax: Any = None,
) -> Any:
    """Draw a model's risk against each predictor, with a pointwise 95% band. Returns the figure, or `ax`.

    The other predictors are held at their median or commonest level (Harrell 2015).

    Args:
        model: From `fit`.
        variables: The columns to draw; by default all of the model's.
        greyscale: Draw without colour.
        width: Of a new figure, in millimetres.
        ax: An axes for each variable.

    Examples:
        >>> figure = rw.plot_effects(rw.fit(penguins, "sex ~ body_mass_g + species", positive="male"))
    """
    return draw_effects(analysis_of(model), as_list(variables), width=width, ax=ax, greyscale=greyscale)


@checks_keywords
def plot_nomogram(model: Curve, *, greyscale: bool = False, width: float | None = None, ax: Any = None) -> Any:
    """Draw a model as points to add up, and the risk at each total (Harrell 2015). Returns the figure, or `ax`.

    A model with an interaction is refused. The other arguments are those of `plot_effects`.

    Examples:
        >>> figure = rw.plot_nomogram(rw.fit(penguins, "sex ~ body_mass_g + species", positive="male"))
    """
    return plot_panels(model, "nomogram", greyscale=greyscale, width=width, ax=ax)


@checks_keywords
def plot_screen(
    table: pd.DataFrame, *, named: int = 8, greyscale: bool = False, width: float | None = None, ax: Any = None
) -> Any:
    """Draw each marker's ITMD per standard deviation against its AUC. Returns the figure, or `ax`.

    A marker that is very high in a few cases stands at the upper left (Brister and Chung 2026).

    Args:
        table: From `screen`.
        named: How many of the most significant discoveries to label.
        greyscale: Draw without colour.
        width: Of a new figure, in millimetres.
        ax: An axes to draw on.

    Examples:
        >>> figure = rw.plot_screen(rw.screen(penguins, "sex", positive="male"))
    """
    drawn = screen_panel(table, require_count("named", named, 0, 30))
    words = (
        f"Screen of {text.count(len(table), 'marker')}: the integrated tail mean difference (ITMD), in standard "
        "deviations of the marker, against the area under the ROC curve (AUC). q is the false discovery rate."
    )
    return render([drawn], caption=words, width=width, ax=ax, greyscale=greyscale)
