"""Stepwise selection of a model's terms."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from .. import text
from ..display import Displayed, Summary
from ..keywords import checks_keywords
from ..stats.logistic import Likelihood
from .comparison import likelihood_ratio
from .model import Model
from .search import Recipe, Search, Stop
from .terms import title


@dataclass(frozen=True, eq=False, repr=False)
class Stepwise(Displayed):
    """The result of `step`. `plot_roc` draws its initial against its final curve.

    Attributes:
        initial: The model that the search started from: for a forward search, the intercept alone.
        final: The selected model, which repeats the search when it is validated.
        path: A row per step: `change`, `predictors`, `df`, `deviance`, and `aic` or `bic`.
    """

    initial: Model
    final: Model
    path: pd.DataFrame

    @property
    def anova(self) -> pd.DataFrame:
        """The analysis of deviance of the initial and final models, not adjusted for selection."""
        models = self.initial, self.final
        statistic, df, p = likelihood_ratio(*models) or (0.0, 0, 1.0)
        columns = {
            "predictors": [title(model.terms) for model in models],
            "residual_df": [model.n - model.fit.rank for model in models],
            "deviance": [model.deviance for model in models],
            "df": [np.nan, df],
            "statistic": [np.nan, statistic],
            "p_value": [np.nan, p],
        }
        return pd.DataFrame(columns, index=pd.Index(["initial", "final"], name="model"))

    def summary(self) -> Summary:
        criterion, test = self.path.columns[-1], self.anova.loc["final"]
        steps = self.path[["change", "df", "deviance", criterion]].itertuples(index=False)
        rows = [
            (change, str(df), text.fixed(deviance, 2), text.fixed(value, 2)) for change, df, deviance, value in steps
        ]
        notes = [
            f"Kept: {title(self.final.terms)}. {self.final.scores.census}.",
            f"Initial against final: likelihood ratio {text.fixed(test.statistic)} on {test.df:.0f} df, "
            f"{text.p_phrase(test.p_value)}, not adjusted for selection.",
        ]
        return Summary(f"Steps of {self.final.search}", ("Step", "df", "Deviance", criterion.upper()), rows, notes)


@checks_keywords
def step(model: Model, direction: str = "backward", criterion: str = "aic") -> Stepwise:
    """Select among a model's terms, whole terms at a time, on the model's own rows.

    A main effect stays as long as one of its interactions does.

    Args:
        model: Holds all the candidate terms.
        direction: `"backward"`, `"forward"` (from the intercept alone) or `"both"` (from `model`).
        criterion: `"aic"` or `"bic"`.

    Examples:
        >>> full = rw.fit(penguins, "sex ~ body_mass_g + bill_depth_mm + year", positive="male")
        >>> rw.step(full).final.predictors
        ['body_mass_g', 'bill_depth_mm']
    """
    if not isinstance(model, Model):
        raise ValueError(f"step() takes a model from rw.fit, not {type(model).__name__}.")
    text.require_choice("direction", direction, ("backward", "forward", "both"))
    text.require_choice("criterion", criterion, ("aic", "bic"))
    # Selecting again starts from all the first search's candidates, which validation must repeat.
    scope = model.with_terms(model.recipe.design.terms) if model.search else model
    search = Search(direction, criterion)
    start = None if scope.fit.separated else scope.fit.coefficients
    stops = search.path(scope.design, Likelihood(scope.design.matrix, scope.is_case), start)
    path = pd.DataFrame(
        [(_change(stop), title(stop.terms), stop.fit.rank, stop.fit.deviance, stop.criterion) for stop in stops],
        columns=["change", "predictors", "df", "deviance", criterion],
    )
    initial = scope.with_terms(()) if direction == "forward" else scope
    return Stepwise(initial, scope.with_terms(stops[-1].terms, Recipe(scope.design, search)), path.rename_axis("step"))


def _change(stop: Stop) -> str:
    if stop.changed is None:
        return "start"
    return f"{'add' if stop.changed in stop.terms else 'drop'} {stop.changed.name}"
