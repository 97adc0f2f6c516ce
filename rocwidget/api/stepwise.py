"""Stepwise selection of a model's terms."""

import math
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from .. import text
from ..checks import checks_keywords, require_name
from ..data.terms import title
from ..display import Displayed, Summary
from ..learn import stepwise
from ..learn.inference import Test
from ..learn.methods import MaximumLikelihood
from ..results.coefficients import nested_test
from ..results.scores import Scores
from .model import Model

_HEADINGS = {"deviance": "Deviance", "aic": "AIC", "bic": "BIC", "wald": "Wald"}


@dataclass(frozen=True, eq=False, repr=False)
class Stepwise(Displayed):
    """The result of `step`. `plot_roc` draws its initial against its final curve.

    Attributes:
        initial: The model that the search started from: for a forward search, the intercept alone.
        final: The selected model, which repeats the search when it is validated.
        path: A row per step: `change`, `predictors`, `df`, `deviance`, and `aic` or `bic`. A search by
            Wald tests has each dropped term's `wald` statistic in place of the last two.
    """

    initial: Model
    final: Model
    path: pd.DataFrame

    @property
    def _test(self) -> tuple[str, Test]:
        return nested_test(self.initial.scores, self.final.scores, None) or ("test", Test(0.0, 0, 1.0))

    @property
    def anova(self) -> pd.DataFrame:
        """The analysis of deviance of the initial and final models, not adjusted for selection."""
        models, test = (self.initial, self.final), self._test[1]
        columns = {
            "predictors": [model.scores.title for model in models],
            "residual_df": [model.n - model.scores.model.rank for model in models],
            "deviance": [model.deviance for model in models],
            **{name: [math.nan, getattr(test, name)] for name in ("df", "statistic", "p_value")},
        }
        return pd.DataFrame(columns, index=pd.Index(["initial", "final"], name="model"))

    def summary(self) -> Summary:
        scores, (name, test), figures = self.final.scores, self._test, list(self.path.columns[3:])
        steps = self.path[["change", "df", *figures]].itertuples(index=False)
        rows = [(change, str(df), *(text.fixed(value, 2) for value in values)) for change, df, *values in steps]
        notes = [
            f"Kept: {scores.title}. {scores.sample.class_counts}.",
            f"Initial against final: {name} {text.fixed(test.statistic)} on {test.df} df, "
            f"{text.p_phrase(test.p_value)}, not adjusted for selection.",
        ]
        if "wald" in figures:
            notes.append("There is no likelihood here, so each term's Wald statistic stands in for its deviance.")
        header = ("Step", "df", *(_HEADINGS[figure] for figure in figures))
        return Summary(f"Steps of {scores.regression.method}", header, rows, notes)


@checks_keywords
def step(model: Model, direction: str = "backward", criterion: str = "aic", *, name: str | None = None) -> Stepwise:
    """Select among a model's terms, whole terms at a time, on the model's own rows. Returns a `Stepwise`.

    A main effect stays as long as one of its interactions does. With weights, groups, follow-up or
    imputation there is no AIC: the search goes backward, and drops a term while its Wald statistic
    is under the criterion's penalty.

    Args:
        model: Holds all the candidate terms.
        direction: `"backward"`, `"forward"` (from the intercept alone) or `"both"` (from `model`).
        criterion: `"aic"` or `"bic"`.
        name: Of the selected model.

    Examples:
        >>> full = rw.fit(penguins, "sex ~ body_mass_g + bill_depth_mm + year", positive="male")
        >>> rw.step(full).final.predictors
        ['body_mass_g', 'bill_depth_mm']
    """
    if not isinstance(model, Model):
        raise ValueError(f"step() takes a model from rw.fit, not {type(model).__name__}.")
    scores, search = model.scores, stepwise.Stepwise(direction, criterion)
    sample, learner = scores.sample, scores.regression
    if not isinstance(learner.method, MaximumLikelihood | stepwise.Stepwise):
        raise ValueError(
            f"Stepwise selection and {learner.method.tag} cannot be combined. Fit without penalty= or top=."
        )
    # Selecting again starts from all the first search's candidates, which validation must repeat.
    searching = replace(learner, method=search)
    training = searching.training_set(sample)
    if scores.model.estimator == "ml" and scores.model.terms == learner.terms:
        training = replace(training, start=scores.model.coefficients)
    stops, selected = search.select(training)
    selected = replace(selected, n_offered=training.design.encoding.size - 1)
    plain = replace(learner, method=MaximumLikelihood(), terms=() if direction == "forward" else learner.terms)
    initial = model if plain == learner else Model(Scores.learn(plain, sample))

    path: dict[str, list[Any]] = {
        "change": [_change(stop) for stop in stops],
        "predictors": [title(stop.terms, sample.words) for stop in stops],
        "df": [stop.rank for stop in stops],
    }
    if training.has_likelihood:
        path |= {"deviance": [stop.deviance for stop in stops], criterion: [stop.criterion for stop in stops]}
    else:
        path["wald"] = [stop.wald for stop in stops]
    require_name(name)
    name = name or (scores.own_name and f"{scores.own_name} (stepwise)")
    final = Model(Scores(sample, searching, selected, "fitted", name))
    return Stepwise(initial, final, pd.DataFrame(path, index=pd.RangeIndex(len(stops), name="step")))


def _change(stop: stepwise.Stop) -> str:
    if stop.changed is None:
        return "start"
    return f"{'add' if stop.changed in stop.terms else 'drop'} {stop.changed.name}"
