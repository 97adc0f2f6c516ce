"""From a user's arguments to a fitted model."""

from collections.abc import Hashable, Iterable
from typing import Any

from ..data import Table
from ..keywords import checks_keywords
from .cohort import Cohort
from .formula import parse
from .model import Model
from .terms import Term, column_names, columns_of


def read_terms(
    table: Table, formula: str | None, outcome: Hashable | None, predictors: Iterable[Hashable] | None
) -> tuple[Hashable | None, list[Term]]:
    if formula is None:
        return outcome, [Term.of_column(name) for name in column_names(table, predictors)]
    if outcome is not None or predictors is not None:
        raise ValueError("Give either a formula, or outcome= and predictors=, not both.")
    return parse(table, formula)


@checks_keywords
def fit(
    data: Any,
    formula: str | None = None,
    *,
    outcome: Hashable | None = None,
    predictors: Iterable[Hashable] | None = None,
    positive: Hashable | None = None,
    categorical: Iterable[Hashable] = (),
    complete: Iterable[Hashable] = (),
) -> Model:
    """Fit a logistic regression on the rows that are complete for its columns.

    Where the predictors separate the classes, the fit is Firth's, and the model says so.

    Args:
        data: A pandas, polars or pyarrow table. It is never changed.
        formula: Such as `"y ~ age * sex + log(crp)"`, instead of `outcome` and `predictors`.
        outcome: A column with two values.
        predictors: Columns. Text, boolean and category columns are coded against their first level.
        positive: The outcome's positive value, if it is not an obvious one.
        categorical: Numeric columns to treat as categories.
        complete: More columns that a row must have, so that several models share their rows.

    Examples:
        >>> model = rw.fit(penguins, outcome="sex", predictors=["body_mass_g"], positive="male")
        >>> model.n, round(model.roc.auc, 3), model.rule()
        (333, 0.752, 'body_mass_g ≥ 3725')
    """
    table = Table(data)
    outcome, terms = read_terms(table, formula, outcome, predictors)
    if outcome is None:
        raise ValueError("Name the outcome, with outcome= or in a formula such as 'y ~ a + b'.")
    categories = column_names(table, categorical)
    response = table.outcome(outcome, positive)
    extra = [name for name in column_names(table, complete) if name != response.classes.outcome]
    cohort = Cohort.of(table, response, [*columns_of(terms), *extra])
    return Model(cohort, [term.with_categories(categories) for term in terms])
