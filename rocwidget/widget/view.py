"""The widget's parts in their places, kept in step with a selection."""

from collections.abc import Callable, Iterator
from functools import partial
from threading import RLock

import ipywidgets

from ..data import Outcome
from ..plot.analysis import Analysis
from ..plot.panel import SCREEN
from ..stats.point import Point
from ..text import fixed
from . import parts, presenter
from .background import Background
from .canvas import Canvas
from .catalog import Catalog
from .selection import Selection
from .tabs import TabArea


def _box(name: str, *children: ipywidgets.Widget) -> ipywidgets.Box:
    return ipywidgets.Box(children).add_class(f"rw-{name}")


class View:
    def __init__(self, selection: Selection, catalog: Catalog, lock: RLock, handle: parts.Handler) -> None:
        self._selection, self._catalog = selection, catalog
        self.toolbar, self._status, self._notes = parts.Toolbar(handle), parts.Status(), parts.Notes()
        self._predictors, self._legend = parts.Predictors(handle), parts.Legend(handle)
        self.cutoff = parts.Cutoff(handle)
        self.roc, self._varoc = Canvas("roc", handle), Canvas("varoc", handle)
        self.tabs = TabArea(handle)
        main = _box("main", _box("panels", self.roc.box, self._varoc.box), self._legend)
        body = _box("body", self._predictors, main)
        self.children = [self.toolbar, self._status, body, self.cutoff, self._notes, self.tabs.bar, self.tabs.body]

        self.toolbar.outcomes = list(map(str, catalog.outcomes))
        self._predictors.columns = list(map(presenter.column, catalog.offers))
        self.cutoff.observe(lambda change: handle("drag", change["new"][1]), "drag")
        self._validating, self._ranking = Background(lock, self.show_error), Background(lock, self.show_error)
        self._viewers: set[str] = set()
        self._drawn: Analysis | None = None
        self._ranked_for: Outcome | None = None
        self._shows_pending = False
        self.error = ""

    def refresh(self) -> None:
        """Send what changed. After a move of the cutoff alone, that is a few numbers."""
        selection, analysis = self._selection, self._selection.analysis
        self.error = ""
        self._shows_pending |= not analysis.is_cross_validated(selection.point)
        with self.roc.frame.hold_sync(), self._varoc.frame.hold_sync():
            if analysis is not self._drawn:
                can_use_units = all(model.single_predictor for model in analysis.models)
                self.roc.draw(analysis.panel("roc", SCREEN), clickable=True)
                scale = {"value": analysis.varoc_scale, "canUseUnits": can_use_units}
                self._varoc.draw(analysis.panel("varoc", SCREEN), clickable=True, scale=scale)
            self.roc.move(selection.point)
            self._varoc.move(selection.point)
        self.show_cutoff()
        if analysis is not self._drawn:
            self._legend.state = presenter.legend(selection)
            self._predictors.state = presenter.predictors(selection, self._catalog)
            self._drawn = analysis
        self.toolbar.state = presenter.toolbar(selection, self._catalog, self.tabs.name)
        self._show_notes()
        self.tabs.show(analysis, selection.point)
        self.show_busy(False)
        self.start_background()

    def show_cutoff(self) -> None:
        self.cutoff.state = presenter.cutoff(self._selection) | {"dragged": self.cutoff.drag[0]}

    def _show_notes(self) -> None:
        self._notes.state = {"notes": presenter.notes(self._selection), "error": self.error}

    def show_error(self, error: BaseException) -> None:
        expected = isinstance(error, ValueError | OSError | ImportError)
        self.error = str(error) if expected else f"{type(error).__name__}: {error}".removesuffix(": ")
        self._show_notes()
        self.show_busy(False)

    def show_busy(self, busy: bool) -> None:
        self._status.state = {"items": presenter.status(self._selection), "busy": busy}

    def pause_background(self) -> None:
        self._validating.cancel()

    def watch(self, viewer: str, is_watching: bool) -> None:
        """Background work runs only while some browser shows the widget."""
        self._viewers = self._viewers | {viewer} if is_watching else self._viewers - {viewer}
        if not self._viewers:
            self._stop_background()
        self.start_background()

    def start_background(self) -> None:
        if not self._viewers:
            return
        selection = self._selection
        if self._ranked_for is not selection.outcome:
            self._ranked_for, self._predictors.aucs = selection.outcome, []
            self._ranking.start(self._own_aucs(selection.outcome))
        # What is known may not be shown yet: an export, or a job cancelled at its very end, can have found it.
        if self._shows_pending:
            self._validating.start(self._cross_validations(selection.analysis, selection.point))

    def _stop_background(self) -> None:
        self._validating.cancel()
        self._ranking.cancel()
        self._ranked_for = None

    def _own_aucs(self, outcome: Outcome) -> Iterator[Callable[[], None]]:
        aucs = [self._catalog.own_auc(offer, outcome) for offer in self._catalog.offers]
        yield partial(setattr, self._predictors, "aucs", ["" if auc is None else fixed(auc, 2) for auc in aucs])

    def _cross_validations(self, analysis: Analysis, point: Point) -> Iterator[Callable[[], None]]:
        for model in (analysis.model, *analysis.others):
            model.cross_validate(point if model is analysis.model else None)
            yield self._show_validations

    def _show_validations(self) -> None:
        self._shows_pending = not self._selection.analysis.is_cross_validated(self._selection.point)
        self._legend.state = presenter.legend(self._selection)
        self.show_cutoff()
        self.tabs.show(self._selection.analysis, self._selection.point)

    def close(self) -> None:
        self._stop_background()
        for widget in (*self.children, *([self.tabs.canvas.box] if self.tabs.canvas else [])):
            close_tree(widget)


def close_tree(widget: ipywidgets.Widget) -> None:
    """Closing a box leaves its descendants open, so follow every trait that holds widgets."""
    if widget.comm is None:
        return
    widget.close()
    for name in widget.keys:
        value = getattr(widget, name)
        items = value.values() if isinstance(value, dict) else value if isinstance(value, list | tuple) else [value]
        for item in items:
            if isinstance(item, ipywidgets.Widget):
                close_tree(item)
