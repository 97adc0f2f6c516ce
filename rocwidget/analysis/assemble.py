"""An analysis of curves that already exist, as the library's figures and reports need."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from ..checks import require_choice
from ..data.split import Bands
from ..learn.cutoff import SCALE_NAMES
from ..results.area import AUC_INTERVALS
from ..results.paired import Aligned, require_one_design
from ..results.scores import Scores
from ..results.varoc import VAROC
from ..results.zones import Decision, points_of
from .analysis import Analysis
from .cutoff import CutoffChoice
from .memo import Memo
from .overlay import Layer, overlay
from .run import new_tables


def assemble(
    decision: Decision,
    pins: Sequence[Scores | Decision] = (),
    *,
    colors: Sequence[int] = (),
    validation: Any = None,
    varoc_scale: str = "probability",
    auc_interval: str = "logit",
    by: Hashable | None = None,
    bands: Bands = None,
    leave_out: bool = False,
) -> Analysis:
    """The decision's curve is in focus, and may be one of the `pins`. A pin given at a cutoff keeps that cutoff."""
    require_choice("varoc_scale", varoc_scale, SCALE_NAMES)
    require_choice("auc_interval", auc_interval, AUC_INTERVALS)
    point, shared = points_of(decision)[0], CutoffChoice.like(decision)
    focus, layers = point.scores, list[Layer]()
    if varoc_scale == "predictor" and focus.is_model:
        VAROC(focus, varoc_scale)
    for pin in pins:
        scores = pin if isinstance(pin, Scores) else points_of(pin)[0].scores
        _require_same_rows(scores, focus)
        is_own = not isinstance(pin, Scores) and scores is not focus
        cutoff = shared if isinstance(pin, Scores) or not is_own else CutoffChoice.like(pin)
        layers.append(Layer(scores, cutoff, len(layers), is_pin=True, has_own_cutoff=is_own))
    if all(layer.scores is not focus for layer in layers):
        layers.append(Layer(focus, shared, len(layers)))
    if colors:
        if len(colors) != len(layers):
            raise ValueError(f"colors needs a number for each of the {len(layers)} curves.")
        layers = [layer._replace(color=color) for layer, color in zip(layers, colors, strict=True)]
    curves, new_data = overlay(layers, new_tables(validation), varoc_scale, point.stated_prevalence, Memo())
    current = next(curve for curve, layer in zip(curves, layers, strict=True) if layer.scores is focus)
    for new in new_data:
        if new.name not in current.on_new_data:
            raise ValueError(" ".join(new.problems))
    return Analysis(
        curves, current, focus.sample, new_data, point.stated_prevalence, auc_interval, by, bands, leave_out
    )


def _require_same_rows(pin: Scores, focus: Scores) -> None:
    ours, theirs = focus.sample, pin.sample
    is_same = np.array_equal(ours.rows.used, theirs.rows.used) and np.array_equal(ours.is_case, theirs.is_case)
    if not is_same or not ours.rows.source_index.equals(theirs.rows.source_index):
        raise ValueError(
            f"Curves shown together need one outcome and the same rows, but {pin.name} ({theirs.n:,} rows) and "
            f"{focus.name} ({ours.n:,} rows) differ. Fit each with complete= naming the others' columns."
        )
    require_one_design(ours, Aligned(pin))
