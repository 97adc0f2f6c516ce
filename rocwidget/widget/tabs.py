"""The tabs under the panels. Only the open one is computed."""

from collections.abc import Hashable
from dataclasses import asdict, replace
from typing import Any

import ipywidgets

from ..display import Summary
from ..export import summaries
from ..model.description import coefficient_summary
from ..plot.analysis import Analysis
from ..plot.distribution import KINDS
from ..plot.panel import SCREEN
from ..stats.point import Point
from ..text import require_choice
from .canvas import Canvas
from .parts import Details, Handler, Tabs

TABS = {
    "distribution": "Distribution",
    "tradeoff": "Trade-off",
    "coefficients": "Coefficients",
    "compare": "Compare",
    "calibration": "Calibration",
    "decision": "Decision curve",
}


class TabArea:
    def __init__(self, handle: Handler) -> None:
        self._handle = handle
        self.bar, self._details = Tabs(handle), Details(handle)
        self.body = ipywidgets.Box([self._details]).add_class("rw-tab-body")
        self.canvas: Canvas | None = None
        self.name: str | None = None
        self.variable: Hashable | None = None
        self.kind = "density"
        self._variables: list[Hashable | None] = [None]
        self._drawn_for: tuple[object, ...] = ()

    def open(self, name: str | None) -> None:
        if name is not None:
            require_choice("tab", name, list(TABS))
        self.name = name

    def choose(self, variable: int, kind: str) -> None:
        require_choice("kind", kind, KINDS)
        self.variable, self.kind = self._variables[variable], kind

    def show(self, analysis: Analysis, point: Point) -> None:
        columns = analysis.model.design.columns_by_name
        self._variables = [None, *columns]
        if self.variable not in columns:
            self.variable = None
        self.bar.state = {"tabs": TABS, "open": self.name}
        if self.name in (None, "compare"):
            self.body.children, self._drawn_for = [self._details], ()
            if self.canvas:
                self.canvas.panel = None
        elif self.name is not None:
            self.canvas = self.canvas or Canvas("tab", self._handle)
            wanted = analysis, self.name, self.variable, self.kind
            if wanted != self._drawn_for:
                self.canvas.draw(replace(analysis.panel(self.name, SCREEN, self.variable, self.kind), title=""))
                self._drawn_for = wanted
            self.canvas.move(point)
            self.body.children = [self.canvas.box, self._details]

        state: dict[str, Any] = {"tab": TABS.get(self.name or "")}
        if self.name == "distribution":
            is_category = self.variable is not None and columns[self.variable].levels is not None
            state["variables"] = ["Predicted probability", *map(str, columns)]
            state |= {"variable": self._variables.index(self.variable), "kind": None if is_category else self.kind}
        elif self.name:
            state["summary"] = asdict(_summary(self.name, analysis, point))
        self._details.state = state


def _summary(name: str, analysis: Analysis, point: Point) -> Summary:
    if name == "tradeoff":
        return point.summary()
    if name == "coefficients":
        table = coefficient_summary(analysis.model)
        references = [note for note in table.notes if note not in analysis.model.notes]
        return replace(table, notes=[*references, analysis.model.equation(point)])
    if name == "calibration":
        return summaries.calibration(analysis)
    if name == "decision":
        return summaries.decision(analysis, point)
    if not analysis.others:
        return Summary("Comparisons", (), (), ["Pin a model, then change the predictors, to compare the two."])
    return summaries.comparisons(analysis)
