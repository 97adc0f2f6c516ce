"""The public widget: its traits, and its methods."""

from base64 import b64encode
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from os import PathLike
from threading import RLock
from typing import TYPE_CHECKING, Any, NamedTuple

import ipywidgets
import pandas as pd

from ..data import Table
from ..export import files, tables
from ..export.code import analysis_code
from ..export.images import FIGURE_FORMATS, JOURNAL_DPI, figure_bytes
from ..export.report import REPORT_FORMATS, report_bytes
from ..keywords import checks_keywords, refuse_unknown
from ..model.fitting import read_terms
from ..model.model import Model
from ..model.terms import columns_of
from ..plot.figures import draw_analysis
from ..stats.point import Point
from .actions import Actions
from .catalog import Catalog
from .changes import TRAITS, Setting, changed_settings, trait_values
from .selection import Choice, Selection, Settings
from .view import View

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class _Parts(NamedTuple):
    catalog: Catalog
    selection: Selection
    view: View
    actions: Actions


class ROCWidget(ipywidgets.Box):
    """Tick predictors, watch the ROC and VAROC curves, and drag the cutoff.

    Each attribute below is a two-way trait, and can also be given as a keyword. When an assignment
    returns, `model` and `point` are current, with or without a browser. One that cannot be
    met raises a `ValueError`, shows it in the widget, and changes nothing.

    Args:
        data: A pandas, polars or pyarrow table. It stays in the kernel.
        formula: Instead of `outcome` and `predictors`. Its terms get checkboxes.
        validation: A table of new data, on which each model is evaluated.

    Attributes:
        outcome: A column with two values.
        positive: Its positive value: by default the obvious one, else the rarer.
        predictors: The ticked columns and terms.
        categorical: Numeric columns that are treated as categories.
        cutoff: A probability. Setting it makes `cutoff_rule` `"manual"`.
        cutoff_rule: A rule of `ROC.best`, which the cutoff follows through refits, or `"manual"`.
        cutoff_target: The rule's required rate, or its cost of a false negative.
        prevalence: For PPV, NPV, the expected cost and net benefit; None for the sample's.
        varoc_scale: `"probability"`, `"log-odds"` or `"predictor"`.
        tab: `"distribution"`, `"tradeoff"`, `"coefficients"`, `"compare"`, `"calibration"`,
            `"decision"` or None.

    Examples:
        >>> w = rw.ROCWidget(penguins, outcome="sex", positive="male", predictors=["body_mass_g"])
        >>> w.pin()
        >>> w.predictors = ["body_mass_g", "bill_depth_mm"]
        >>> [round(model.roc.auc, 2) for model in (*w.pinned, w.model)]
        [0.75, 0.96]
    """

    outcome = Setting()
    positive = Setting()
    predictors = Setting()
    categorical = Setting()
    cutoff = Setting()
    cutoff_rule = Setting()
    cutoff_target = Setting()
    prevalence = Setting()
    varoc_scale = Setting()
    tab = Setting()

    def __init__(
        self,
        data: Any,
        formula: str | None = None,
        *,
        outcome: Hashable | None = None,
        predictors: Iterable[Hashable] | None = None,
        positive: Hashable | None = None,
        validation: Any = None,
        **options: Any,
    ) -> None:
        self.lock = RLock()
        self._parts: _Parts | None = None
        refuse_unknown("ROCWidget", options, (*TRAITS, "validation", "tab", "layout"))
        table = Table(data)
        outcome, terms = read_terms(table, formula, outcome, predictors)
        catalog = Catalog(table, terms)
        outcome = catalog.likely_outcome(columns_of(terms)) if outcome is None else table.resolve(outcome)
        settings = Settings(outcome, positive, Choice.of(terms))
        settings = changed_settings(settings, {k: v for k, v in options.items() if k in TRAITS}, catalog, terms)
        selection = Selection(table, None if validation is None else Table(validation), settings)

        view = View(selection, catalog, self.lock, self._handle)
        super().__init__(view.children, **{name: options[name] for name in options.keys() & {"layout"}})
        self.add_class("rw")
        self._parts = _Parts(catalog, selection, view, Actions(self, selection, catalog, view))
        self._change(lambda now: now)
        self.observe(self._on_trait, TRAITS)
        self.observe(self._on_tab, "tab")
        self.tab = options.get("tab")

    @property
    def _open_parts(self) -> "_Parts":
        if self._parts is None:
            raise ValueError("The widget is closed.")
        return self._parts

    @property
    def _selection(self) -> Selection:
        return self._open_parts.selection

    @property
    def _view(self) -> View:
        return self._open_parts.view

    @property
    def model(self) -> Model:
        """The current model, on the rows that it shares with the pins."""
        return self._selection.analysis.model

    @property
    def point(self) -> Point:
        """The current cutoff, with its 2×2 table and rates."""
        return self._selection.point

    @property
    def pinned(self) -> list[Model]:
        """The models that are kept as overlays."""
        return list(self._selection.analysis.pins)

    @property
    def error(self) -> str:
        """Why the last change failed, or nothing if it did not."""
        return self._view.error

    def pin(self) -> None:
        """Keep the current model as an overlay."""
        self._change(Settings.pinned)

    def pin_each(self) -> None:
        """Overlay a model for each ticked predictor on its own."""
        self._change(lambda now: now.with_pins(Choice((term,)) for term in self.model.terms))

    def unpin(self, which: Model | int | None = None) -> None:
        """Remove an overlay, given as a model or its place in `pinned`; by default all of them."""

        def without(now: Settings) -> Settings:
            places = range(len(now.pins))
            gone = [i for i in places if which in (None, i, i - len(places), self.pinned[i])]
            if which is not None and not gone:
                raise ValueError(f"That is not one of the {len(places)} models in .pinned.")
            return replace(now, pins=tuple(now.pins[i] for i in places if i not in gone))

        self._change(without)

    def stepwise(self) -> None:
        """Pin the current model, and replace it with its backward selection until a tick changes."""
        self._change(Settings.stepwise)

    @checks_keywords
    def figure(self, panels: str | Sequence[str] = ("roc", "varoc"), *, width: float | None = None) -> "Figure":
        """A matplotlib figure of the current state, with the pins, the cutoff and cross-validated AUCs.

        Args:
            panels: Any of those of `plot_panels`.
            width: In millimetres: by default 89 for one panel, and 183 for more.
        """
        with self.lock:
            analysis, point, tabs = self._selection.analysis, self.point, self._view.tabs
            analysis.cross_validate(point)
            return draw_analysis(analysis, point, panels, variable=tabs.variable, kind=tabs.kind, width=width)

    def table(self, name: str = "thresholds") -> pd.DataFrame:
        """The `"thresholds"`, the `"rates"` at the cutoff, the `"coefficients"` or the `"comparisons"`."""
        with self.lock:
            return tables.table(self._selection.analysis, self.point, name)

    @checks_keywords
    def save(
        self,
        path: str | PathLike[str],
        *,
        panels: str | Sequence[str] = ("roc", "varoc"),
        width: float | None = None,
        dpi: float = JOURNAL_DPI,
        table: str = "thresholds",
    ) -> None:
        """Write the figure as .pdf, .svg, .png or .tiff, or a `table` as .csv or .xlsx.

        `panels` and `width`, in millimetres, are those of `figure`.
        """

        def render(ending: str) -> bytes:
            if ending in tables.TABLE_FORMATS:
                return tables.table_bytes(self.table(table), table, ending)
            return figure_bytes(self.figure(panels, width=width), ending, dpi)

        files.write(path, FIGURE_FORMATS + tables.TABLE_FORMATS, render)

    def report(self, path: str | PathLike[str]) -> None:
        """Write a report of the current state as .html, .docx or .pptx."""
        with self.lock:
            now = self._selection
            files.write(path, REPORT_FORMATS, lambda ending: report_bytes(now.analysis, now.point, now.history, ending))

    def code(self) -> str:
        """Python that reads `data` and rebuilds `model`, `point`, `pins` and `figure`."""
        with self.lock:
            return analysis_code(self._selection.analysis, self.point)

    def close(self) -> None:
        """Remove the widget, and free its parts, its models and its hold on the table."""
        with self.lock:
            if self._parts:
                self._view.close()
                self.layout.close()
                self._parts = None
                super().close()

    def _on_trait(self, _: object) -> None:
        with self.lock:
            selection = self._selection
            # Reading every trait lets several that were set together take effect together.
            known = trait_values(selection)
            changes = {name: getattr(self, name) for name in TRAITS if _differs(getattr(self, name), known[name])}
            if changes:
                ticked, cutoff, catalog = self.model.terms, self.point.cutoff, self._open_parts.catalog
                self._change(lambda now: changed_settings(replace(now, cutoff=cutoff), changes, catalog, ticked))

    def _on_tab(self, change: dict[str, Any]) -> None:
        with self.lock:
            tabs = self._view.tabs
            try:
                tabs.open(change["new"])
            except ValueError:
                self.tab = change["old"]
                raise
            self._view.show_busy(True)
            self._change(lambda now: now)

    def _change(self, revise: Callable[[Settings], Settings]) -> None:
        """The one way that the state changes. A failure is shown, raised, and changes nothing."""
        with self.lock:
            selection, view = self._selection, self._view
            try:
                settings = revise(selection.settings)
                if selection.needs_refit(settings):
                    view.pause_background()
                    view.show_busy(True)
                selection.apply(settings)
                view.refresh()
            except BaseException as error:
                view.show_error(error)
                view.start_background()
                raise
            finally:
                self._mirror()

    def _mirror(self) -> None:
        """Set the traits to what is in force. Observers hear of them once all agree."""
        with self.hold_trait_notifications():
            for name, value in trait_values(self._selection).items():
                if _differs(getattr(self, name), value):
                    setattr(self, name, value)

    def _handle(self, action: str, value: Any) -> tuple[dict[str, Any], list[bytes]] | None:
        with self.lock:
            if self._parts is None:
                return None
            try:
                return getattr(self._parts.actions, action)(value)
            except Exception as error:
                # Raised, it would reach only the log console.
                self._view.show_error(error)
                return None

    def __repr__(self) -> str:
        if self._parts is None:
            return "ROCWidget (closed)"
        model = self.model
        return f"ROCWidget: {model.cohort.classes} by {model.name}, apparent AUC {model.roc.auc_text()}"

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        """Adds a picture of this moment, for viewers that have no kernel."""
        with self.lock:
            if self._parts is None:
                return {"text/plain": repr(self)}
            picture = figure_bytes(draw_analysis(self._selection.analysis, self.point), "png", 110)
            return super()._repr_mimebundle_(**options) | {"image/png": b64encode(picture).decode()}


def _differs(given: Any, known: Any) -> bool:
    return type(given) is not type(known) or given != known
