"""Turns what users hand to a plot into an analysis."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..analysis.analysis import Analysis
from ..analysis.assemble import assemble
from ..analysis.cutoff import CutoffChoice
from ..analysis.memo import Memo
from ..analysis.overlay import Layer, overlay
from ..data.split import Bands
from ..results.centres import CentreValidation
from ..results.point import Point
from ..results.subgroups import Subgroups
from ..results.varoc import VAROC
from ..results.zones import Decision, Zones
from .comparing import scores_of
from .curve import ROC, Curve
from .stepwise import Stepwise


def _face(item: Any) -> Curve:
    return item if isinstance(item, Curve) else ROC(scores_of(item))


def analysis_of(
    curve: Any, point: Decision | None = None, pins: Sequence[Any] = (), *, bands: Bands = None, **options: Any
) -> Analysis:
    """Curves on the same rows, as the widget shows them. The options are those of `assemble`."""
    if not isinstance(pins, list | tuple):
        pins = [pins]
    pinned = [pin if isinstance(pin, Point | Zones) else scores_of(pin) for pin in pins]
    limits = tuple(bands) if isinstance(bands, list | np.ndarray) else bands
    return assemble(_face(curve).decision(point), pinned, bands=limits, **options)


@dataclass(frozen=True, eq=False, kw_only=True)
class _ByLevel(Analysis):
    """An analysis whose subgroups are already known, and need not be a column of its table."""

    levels: Subgroups

    def subgroups(self) -> Subgroups:
        return self.levels

    def centres(self) -> CentreValidation:
        return CentreValidation(self.levels)


def analysis_of_levels(result: Subgroups | CentreValidation) -> Analysis:
    levels = result if isinstance(result, Subgroups) else result.centres
    shared = next(filter(None, levels.decisions), None) if result is levels else None
    plain = assemble(shared.on(levels.scores) if shared else Point.best(levels.scores))
    return _ByLevel(
        plain.curves, plain.current, plain.everybody, by=levels.by, leave_out=result is not levels, levels=levels
    )


def named_items(curves: Any) -> list[tuple[str | None, Any]]:
    """One curve, several in a list or in a dict by name, or the two ends of a stepwise search."""
    if isinstance(curves, Stepwise):
        curves = [curves.initial, curves.final]
    if isinstance(curves, Mapping):
        named: list[tuple[str | None, Any]] = [(str(name), curve) for name, curve in curves.items()]
    else:
        named = [(None, curve) for curve in (curves if isinstance(curves, list | tuple) else [curves])]
    if not named:
        raise ValueError("There is no curve to draw.")
    return named


def loose_analysis(named: Sequence[tuple[str | None, Any]], points: Sequence[Decision] = ()) -> Analysis:
    """Curves that may differ in their rows or outcomes. Each has the point that is its own, or else its usual one."""
    faces = [_face(item) for _, item in named]
    layers = [Layer(face.scores, CutoffChoice(), color, named[color][0]) for color, face in enumerate(faces)]
    curves = []
    overlaid, _ = overlay(layers, {}, "probability", None, Memo())
    for curve, decision, (_, item) in zip(overlaid, _decisions(faces, points), named, strict=True):
        varoc = item if isinstance(item, VAROC) else curve.varoc
        curves.append(replace(curve, decision=decision.on(curve.scores), varoc=varoc))
    return Analysis(tuple(curves), curves[-1], faces[-1].scores.sample)


def _decisions(faces: Sequence[Curve], points: Sequence[Decision]) -> list[Decision]:
    if len(points) == len(faces):
        return [face.decision(point) for face, point in zip(faces, points, strict=True)]
    decisions = [face.decision(None) for face in faces]
    for point in points:
        refusals = []
        for place, face in enumerate(faces):
            try:
                decisions[place] = face.decision(point)
            except ValueError as refusal:
                refusals.append(refusal)
        if len(refusals) == len(faces):
            raise refusals[0]
    return decisions
