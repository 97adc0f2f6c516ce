"""What each control in the browser does, said through the widget's public interface."""

from typing import TYPE_CHECKING, Any

import numpy as np

from ..export.images import FIGURE_FORMATS, figure_bytes
from ..export.report import REPORT_FORMATS, report_bytes
from ..export.tables import table_bytes
from ..plot.panel import SCREEN
from ..plot.scales import ScoreScale
from ..stats.curve import ROC
from ..text import require_choice
from .catalog import Catalog
from .presenter import target_unit
from .selection import Selection
from .view import View

if TYPE_CHECKING:
    from .widget import ROCWidget


def _number(typed: str, what: str) -> float:
    try:
        number = float(typed.strip().removesuffix("%") if what.endswith("percent") else typed)
    except ValueError:
        number = np.nan
    if not np.isfinite(number):
        raise ValueError(f"Type {what} as a number with a decimal point, not {typed!r}.")
    return number


class Actions:
    """A public method for each action, which takes the value that the browser sent."""

    def __init__(self, widget: "ROCWidget", selection: Selection, catalog: Catalog, view: View) -> None:
        self._widget, self._selection, self._catalog, self._view = widget, selection, catalog, view

    def watch(self, value: list[Any]) -> None:
        self._view.watch(*value)

    def outcome(self, position: int) -> None:
        self._widget.outcome = list(self._catalog.outcomes)[position]

    def positive(self, position: int) -> None:
        self._widget.positive = self._catalog.outcomes[self._widget.outcome][position]

    def tick(self, value: list[Any]) -> None:
        names = self._toggled(self._widget.predictors, *value)
        # Ticking a pinned model's predictors in another order returns to that model.
        pinned = (pin.predictors for pin in self._widget.pinned if set(pin.predictors) == set(names))
        self._widget.predictors = next(pinned, names)

    def categorical(self, value: list[Any]) -> None:
        self._widget.categorical = self._toggled(self._widget.categorical, *value)

    def _toggled(self, names: list[Any], position: int, is_on: bool) -> list[Any]:
        name = self._catalog.offers[position].term.name
        return list(dict.fromkeys([*names, name])) if is_on else [other for other in names if other != name]

    def pin(self, _: None) -> None:
        self._widget.pin()

    def split(self, _: None) -> None:
        self._widget.pin_each()

    def stepwise(self, _: None) -> None:
        self._widget.stepwise()

    def unpin(self, color: int) -> None:
        # A pin is known by its colour, which stays when a second click finds the rows moved.
        colors = [pinned for _, pinned in self._selection.settings.pins]
        if color in colors:
            self._widget.unpin(colors.index(color))

    @property
    def _roc(self) -> ROC:
        return self._widget.model.roc

    def _set_cutoff(self, cutoff: float) -> None:
        with self._widget.hold_trait_notifications():
            self._widget.cutoff, self._widget.cutoff_rule = cutoff, "manual"

    def drag(self, place: float) -> None:
        # The browser rounds the slider's ends, which must stay the lowest and the highest score.
        scores, before = self._roc.scores, self._widget.point
        self._snap(float(np.clip(ScoreScale.of(scores).score(place), *scores.ladder[[0, -1]])))
        if self._widget.point is before:
            # The browser waits to hear of each move, also of one that changed nothing.
            self._view.show_cutoff()

    def _snap(self, probability: float) -> None:
        """The cutoff becomes the number that is printed for it, which selects the same subjects."""
        self._set_cutoff(float(self._roc.at(probability).cutoff_text))

    def step(self, direction: int) -> None:
        ladder, position = self._roc.scores.ladder, self._widget.point.position
        if direction > 0 and position < len(ladder):
            position = int(ladder.searchsorted(ladder[position], side="right"))
        elif direction < 0:
            position -= 1
        self._snap(ladder[min(max(position, 0), len(ladder) - 1)])

    def click(self, fractions: list[float]) -> None:
        ranking, panel = self._roc.ranking, self._view.roc.panel
        assert panel
        shown = ranking.outline(SCREEN)[:-1]
        across = panel.x.fraction(ranking.fp[shown] / ranking.n_controls) - fractions[0]
        up = panel.y.fraction(ranking.tp[shown] / ranking.n_cases) - fractions[1]
        self._snap(self._roc.scores.ladder[shown[np.hypot(across, up).argmin()]])

    def cutoff(self, typed: str) -> None:
        self._set_cutoff(_number(typed, "the cutoff"))

    def units(self, typed: str) -> None:
        if single := self._widget.model.single_predictor:
            self._snap(single.probability(_number(typed, single.name)))

    def rule(self, name: str) -> None:
        self._widget.cutoff_rule = name

    def target(self, typed: str) -> None:
        unit = target_unit(self._widget.cutoff_rule)
        number = _number(typed, "the cost" if unit == 1 else "the required percent")
        if unit == 100 and not 0 <= number <= 100:
            raise ValueError(f"A required {self._widget.cutoff_rule} lies between 0 and 100%, not {number:g}%.")
        self._widget.cutoff_target = round(number / unit, 12)

    def prevalence(self, typed: str) -> None:
        number = _number(typed, "the prevalence in percent") if typed.strip() else None
        if number is not None and not 0 < number < 100:
            raise ValueError(f"The prevalence lies between 0 and 100%, not {number:g}%.")
        self._widget.prevalence = None if number is None else round(number / 100, 12)

    def scale(self, name: str) -> None:
        self._widget.varoc_scale = name

    def tab(self, name: str | None) -> None:
        self._widget.tab = name

    def distribution(self, value: list[Any]) -> None:
        self._view.tabs.choose(*value)
        self._view.refresh()

    def code(self, _: None) -> tuple[dict[str, Any], list[bytes]]:
        return {"code": self._widget.code()}, []

    def download(self, value: list[str]) -> tuple[dict[str, Any], list[bytes]]:
        (what, ending), widget, selection = value, self._widget, self._selection
        if what == "report":
            require_choice("The format", ending, REPORT_FORMATS)
            content = report_bytes(selection.analysis, selection.point, selection.history, ending)
        elif what in ("figure", "roc", "tab"):
            require_choice("The format", ending, FIGURE_FORMATS)
            what = widget.tab if what == "tab" else what
            content = figure_bytes(widget.figure() if what == "figure" else widget.figure(what), ending)
        else:
            content = table_bytes(widget.table(what), what, ending)
        self._view.refresh()
        return {"filename": f"rocwidget-{what}.{ending}"}, [content]
