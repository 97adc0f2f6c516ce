"""The user's choices, and the models that follow from them. Nothing here is a widget."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from itertools import count

from ..data import Outcome, Table
from ..export.history import History
from ..model.cohort import Cohort
from ..model.evaluation import Evaluation
from ..model.model import VAROC_SCALES, Model
from ..model.stepwise import step
from ..model.terms import Term, columns_of, in_model_order
from ..plot.analysis import Analysis
from ..stats.point import Point
from ..text import require_choice


@dataclass(frozen=True)
class Choice:
    """Ticked terms; if `stepwise`, the candidates of a backward search."""

    terms: tuple[Term, ...] = ()
    stepwise: bool = False

    @classmethod
    def of(cls, terms: Iterable[Term]) -> "Choice":
        return cls(in_model_order(terms))

    def without(self, column: Hashable) -> "Choice":
        return replace(self, terms=tuple(term for term in self.terms if column not in term.columns))


@dataclass(frozen=True)
class Settings:
    """`pins` hold each pinned choice with its colour. `cutoff` counts only under the rule "manual"."""

    outcome: Hashable
    positive: Hashable | None
    choice: Choice
    categorical: tuple[Hashable, ...] = ()
    pins: tuple[tuple[Choice, int], ...] = ()
    color: int = 0
    # The last stepwise search with the terms that it kept: ticking just those returns to it.
    selected: tuple[Choice, frozenset[Term]] | None = None
    cutoff_rule: str = "youden"
    cutoff_target: float | None = None
    cutoff: float = 0.5
    prevalence: float | None = None
    varoc_scale: str = "probability"

    @property
    def colors(self) -> dict[Choice, int]:
        """The pins, and the current choice in the colour that it had, unless a pin has taken that."""
        colors = dict(self.pins)
        colors.setdefault(self.choice, _free_color(colors) if self.color in colors.values() else self.color)
        return colors

    def pinned(self) -> "Settings":
        return self.with_pins([self.choice])

    def with_pins(self, choices: Iterable[Choice]) -> "Settings":
        """Every model that is already shown keeps its colour."""
        colors, pins = self.colors, dict(self.pins)
        for choice in choices:
            pins[choice] = colors.setdefault(choice, _free_color(colors))
        return replace(self, pins=tuple(pins.items()), color=colors[self.choice])

    def stepwise(self) -> "Settings":
        if self.choice.stepwise:
            return self
        return replace(self.pinned(), choice=Choice(self.choice.terms, stepwise=True))

    def with_outcome(self, outcome: Hashable) -> "Settings":
        """The models are refitted for the new outcome, which leaves their predictors."""
        pins = {choice.without(outcome): color for choice, color in self.pins}
        return replace(
            self,
            outcome=outcome,
            positive=None,
            selected=None,
            choice=self.choice.without(outcome),
            pins=tuple(pins.items()),
        )


def _free_color(colors: dict[Choice, int]) -> int:
    return next(color for color in count() if color not in colors.values())


class Selection:
    """`apply` either takes new settings whole or raises and changes nothing."""

    settings: Settings
    outcome: Outcome
    analysis: Analysis
    point: Point

    def __init__(self, table: Table, validation: Table | None, settings: Settings) -> None:
        self._table, self._validation = table, validation
        self._models: dict[Hashable, Model] = {}
        self._tried: dict[Hashable, set[int]] = defaultdict(set)
        self._searched: set[Hashable] = set()
        self._fitted_for: Settings | None = None
        self._validation_problem = ""
        self.apply(settings)

    @property
    def history(self) -> History:
        """How the user came to this model, among those of this outcome."""
        outcome = self.settings.outcome
        return History(len(self._tried[outcome]), outcome in self._searched, self._validation_problem)

    def needs_refit(self, settings: Settings) -> bool:
        return self._without_cutoff(settings) != self._fitted_for

    @staticmethod
    def _without_cutoff(settings: Settings) -> Settings:
        return replace(settings, cutoff_rule="youden", cutoff_target=None, cutoff=0.5)

    def apply(self, settings: Settings) -> None:
        if not self.needs_refit(settings):
            self.point, self.settings = _point(self.analysis.model, settings), settings
            return
        outcome = self._read_outcome(settings)
        if self._fitted_for and self.settings.choice not in settings.colors:
            # The old model must outlive a failed refit, but need not double the peak memory.
            self.analysis.model.release()
        models, kept = self._fit(settings, outcome)
        model = models[settings.choice]
        point = _point(model, settings)
        require_choice("varoc_scale", settings.varoc_scale, VAROC_SCALES)
        if settings.varoc_scale == "predictor" and not all(each.single_predictor for each in models.values()):
            if self._fitted_for is None or self._fitted_for.varoc_scale != "predictor":
                raise ValueError("The predictor's own scale needs one numeric predictor in every model shown.")
            settings = replace(settings, varoc_scale="probability")
        evaluation, self._validation_problem = self._evaluate(model)
        pins = tuple(models[choice] for choice, _ in settings.pins)
        colors = tuple(settings.colors.values())

        if settings.choice.stepwise:
            settings = replace(settings, selected=(settings.choice, frozenset(model.terms)))
            self._searched.add(settings.outcome)
        self.analysis = Analysis(model, pins, colors, evaluation, settings.varoc_scale, settings.prevalence)
        self.settings = replace(settings, positive=outcome.classes.positive, color=settings.colors[settings.choice])
        self.outcome, self.point, self._models = outcome, point, kept
        self._fitted_for = self._without_cutoff(self.settings)
        self._tried[settings.outcome] |= {hash(frozenset(choice.terms)) for choice in models if choice.terms}

    def _read_outcome(self, settings: Settings) -> Outcome:
        known = self._fitted_for
        if known and (known.outcome, known.positive) == (settings.outcome, settings.positive):
            return self.outcome
        return self._table.outcome(settings.outcome, settings.positive, else_rarer=True)

    def _fit(self, settings: Settings, outcome: Outcome) -> tuple[dict[Choice, Model], dict[Hashable, Model]]:
        """Every shown model on the rows complete for all, and the same under keys for the next refit."""
        choices = list(settings.colors)
        cohort = Cohort.of(self._table, outcome, columns_of(term for choice in choices for term in choice.terms))
        incomplete = frozenset(name for name in cohort.required if self._table.column(name).n_missing)
        kept: dict[Hashable, Model] = {}

        def fitted(choice: Choice) -> Model:
            key = outcome.classes, incomplete, choice
            if key not in kept:
                kept[key] = self._models.get(key) or (
                    step(fitted(Choice(choice.terms))).final if choice.stepwise else Model(cohort, choice.terms)
                )
            return kept[key]

        return {choice: fitted(choice) for choice in choices}, kept

    def _evaluate(self, model: Model) -> tuple[Evaluation | None, str]:
        if self._validation is None:
            return None, ""
        if self._fitted_for and model is self.analysis.model:
            return self.analysis.evaluation, self._validation_problem
        try:
            return model.evaluate(self._validation), ""
        except ValueError as error:
            # The new data may lack a column; that must not stop the user from fitting it.
            return None, str(error)


def _point(model: Model, settings: Settings) -> Point:
    if settings.cutoff_rule == "manual":
        return model.roc.at(settings.cutoff, prevalence=settings.prevalence)
    return model.roc.best(settings.cutoff_rule, settings.cutoff_target, prevalence=settings.prevalence)
