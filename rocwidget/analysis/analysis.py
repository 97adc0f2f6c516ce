"""A model with its pins: what the widget shows, and what its figures and reports hold."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from .. import text
from ..model.comparison import Comparison, compare
from ..model.evaluation import Evaluation
from ..model.model import Model
from ..model.validation import Validation
from ..stats.point import Point
from ..stats.varoc import VAROC
from . import legend
from .curves import point_cursor, roc_line, roc_panel, tmd_axis, tradeoff_panel, varoc_line, visible_tmd_range
from .distribution import levels_panel, numbers_panel, scores_panel, with_cutoff
from .palette import Style, series_style
from .panel import Cursor, Key, Panel
from .performance import calibration_panel, decision_panel, forest_panel

PANELS = ("roc", "varoc", "distribution", "tradeoff", "coefficients", "calibration", "decision")


def counterpart(model: Model, point: Point) -> Point:
    """Another model's point by the same rule, or at the same probability."""
    if point.rule is None:
        return model.roc.like(point)
    return model.roc.best(point.rule.name, point.rule.target, prevalence=point.stated_prevalence)


@dataclass(frozen=True, eq=False)
class Analysis:
    """`model` may be one of the `pins`. `colors` number the palette's entries for `models`."""

    model: Model
    pins: tuple[Model, ...] = ()
    colors: tuple[int, ...] = ()
    evaluation: Evaluation | None = None
    varoc_scale: str = "probability"
    prevalence: float | None = None

    @classmethod
    def of(cls, model: Model, point: Point, validation: Any, **options: Any) -> "Analysis":
        """A model at one of its points, evaluated on the `validation` table if there is one."""
        evaluation = None if validation is None else model.evaluate(validation, point)
        return cls(model, evaluation=evaluation, prevalence=point.stated_prevalence, **options)

    def __post_init__(self) -> None:
        for pin in self.pins:
            same_rows = np.array_equal(pin.cohort.rows.used, self.model.cohort.rows.used)
            if not same_rows or not np.array_equal(pin.is_case, self.model.is_case):
                raise ValueError(
                    f"Models shown together need one outcome and the same rows, but {pin.name} ({pin.n:,} rows) and "
                    f"{self.model.name} ({self.model.n:,} rows) differ. "
                    "Fit each with complete= naming the others' columns."
                )
        if self.colors and len(self.colors) != len(self.models):
            raise ValueError(f"colors needs a number for each of the {len(self.models)} models.")

    @property
    def models(self) -> tuple[Model, ...]:
        return self.pins if self.model in self.pins else (*self.pins, self.model)

    @property
    def others(self) -> list[Model]:
        return [pin for pin in self.pins if pin is not self.model]

    def style(self, model: Model) -> Style:
        """A model keeps its colour, but on paper the solid line is always the current model's."""
        position = self.models.index(model)
        dashes = series_style([self.model, *self.others].index(model)).print_dash
        return replace(series_style(self.colors[position] if self.colors else position), print_dash=dashes)

    def varoc(self, model: Model) -> VAROC:
        return model.varoc_on(self.varoc_scale)

    @cached_property
    def comparisons(self) -> list[Comparison]:
        return [compare(self.model, pin) for pin in self.others]

    def evaluation_at(self, point: Point) -> Evaluation | None:
        if self.evaluation is None:
            return None
        return replace(self.evaluation, point=self.evaluation.roc.like(point))

    def is_cross_validated(self, point: Point) -> bool:
        return self.model.is_cross_validated(point) and all(pin.is_cross_validated() for pin in self.others)

    def cross_validate(self, point: Point) -> None:
        self.model.cross_validate(point)
        for pin in self.others:
            pin.cross_validate()

    def validation(self, point: Point) -> Validation | None:
        """The model's cross-validation. No resample can repeat a cutoff that was set by eye."""
        validation = self.model.cross_validate(point)
        return validation if validation is None or point.rule else validation.without_cutoff()

    def panel(self, name: str, resolution: int, variable: Hashable | None = None, kind: str = "density") -> Panel:
        text.require_choice("A panel", name, PANELS)
        model, style = self.model, self.style(self.model)
        drawn = [(each, self.style(each)) for each in (*self.others, model)]
        curves: list[tuple[Model | Evaluation, Style]] = [*drawn]
        if self.evaluation:
            curves.append((self.evaluation, style.on_new_data))
        if name == "roc":
            lines = [roc_line(each.roc.ranking, look, resolution) for each, look in curves]
            return replace(roc_panel("ROC", lines), cursors=lambda point: self._cursors(point, with_new_data=True))
        if name == "varoc":
            thin = 2.5 if len(drawn) > 1 else 4
            lines = [
                varoc_line(self.varoc(each), look, resolution, 4 if each is model else thin) for each, look in drawn
            ]
            varocs = [self.varoc(each) for each in self.models]
            color = tmd_axis(varocs, visible_tmd_range(varocs)).rounded()
            return replace(roc_panel("VAROC", lines), cursors=self._cursors, color=color)
        if name == "distribution":
            return self._distribution(variable, kind, resolution)
        if name == "tradeoff":
            return tradeoff_panel(model.roc, style, resolution)
        if name == "coefficients":
            return forest_panel(model, style)
        if name == "calibration":
            return calibration_panel([(each.calibration, look) for each, look in curves])
        return decision_panel([(each.roc.scores, look) for each, look in curves], self.prevalence)

    def _cursors(self, point: Point, with_new_data: bool = False) -> list[Cursor]:
        style = self.style(self.model)
        cursors = [point_cursor(counterpart(pin, point), self.style(pin)) for pin in self.others]
        if with_new_data and (evaluation := self.evaluation_at(point)):
            cursors.append(point_cursor(evaluation.point, style.on_new_data))
        return [*cursors, point_cursor(point, style)]

    def _distribution(self, variable: Hashable | None, kind: str, resolution: int) -> Panel:
        model, style, classes = self.model, self.style(self.model), self.model.cohort.classes
        if variable is None:
            return scores_panel(model.scores, style, kind, resolution)
        columns = model.design.columns_by_name
        if variable not in columns:
            raise ValueError(f"{variable!r} is not a predictor of {model.name}.{text.suggestion(variable, columns)}")
        column, single = columns[variable], model.single_predictor
        values = model.cohort.rows.pick(column.values)
        if column.levels is not None:
            return levels_panel(str(variable), values, column.levels, model.is_case, classes, style)
        panel = numbers_panel(str(variable), values, model.is_case, classes, style, kind, resolution)
        if single is None:
            return panel
        return with_cutoff(panel, single.observed, model.varoc_on("predictor") if kind == "dots" else None)

    def keys(self, point: Point, panels: Sequence[str]) -> list[Key]:
        """The legend of an exported figure. It gives the cross-validated figures that are known."""
        if set(panels) == {"coefficients"}:
            return [Key(" ".join([f"{legend.census(self.model.scores)}.", *self.model.notes]))]
        overlaid = bool({"roc", "varoc", "calibration", "decision"} & set(panels))
        keys = []
        for model in self.models if overlaid else [self.model]:
            itmd = f"ITMD {text.significant(self.varoc(model).itmd)}" if "varoc" in panels else ""
            corrected = legend.cv_phrase(model) if model.is_cross_validated() else ""
            figures = legend.phrases(legend.auc_phrase(model.roc), corrected, itmd)
            keys.append(Key(f"{legend.model_name(model)}: {figures}", self.style(model), "both"))
        if overlaid and (new := self.evaluation_at(point)):
            figures = legend.phrases(legend.auc_phrase(new.roc), *legend.rate_phrases(new.point)[:2], f"n = {new.n:,}")
            keys.append(Key(f"{new.roc.name}: {figures}", self.style(self.model).on_new_data, "both"))
        whose = f" of {self.model.name}" if overlaid and self.others else ""
        validation = self.model.cross_validate(point) if point.rule and self.model.is_cross_validated(point) else None
        corrected = ""
        if validation:
            corrected = (
                f" (cross-validated {text.percent(validation.sensitivity)} and {text.percent(validation.specificity)})"
            )
        rates = legend.phrases(*legend.rate_phrases(point)[:2])
        cutoff = f"Cutoff{whose}: {legend.cutoff_phrase(self.model, point)}, {rates}{corrected}."
        return [*keys, Key(f"{cutoff} {legend.census(self.model.scores)}.")]
