"""A frozen model or marker on another table."""

from collections.abc import Hashable, Iterator
from dataclasses import replace

import numpy as np

from .. import text
from ..data.column import Column
from ..data.enrolment import enrol_like
from ..data.problems import ColumnError
from ..data.rows import Classes
from ..data.sample import Sample
from ..data.study import Study
from ..data.table import Table
from ..data.words import Words
from ..learn.regression import design_of
from ..stats.arrays import Floats
from .scores import Scores

# With fewer subjects than this in a class, even the AUC's interval is little to go by.
_FEW = 10


def enrol_new(table: Table, classes: Classes, study: Study, words: Words) -> Sample:
    """The table's rows with an outcome, read as those of the fitted table were."""
    return enrol_like(table, classes, study.resolved(table), words)


def require_applicable(scores: Scores, table: Table) -> None:
    """Refuses what would be scored without complaint, and wrongly."""
    has_formula = scores.is_model and scores.model.encoding.formula is not None
    if has_formula and (term := design_of(scores.model, scores.sample).unfrozen_term()):
        raise ValueError(
            f"The term {term.name} depends on a statistic of its whole column, "
            "which new data would change. Use center() or scale(), or write the number into the formula."
        )
    for name, before, after in _numeric_columns(scores, table):
        known = Column(name, before).few_values(2)
        if not known or len(known) < 2:
            continue
        if len(others := after[(after != known[0]) & (after != known[1])]):
            found = text.listing(f"{value:g}" for value in np.unique(others))
            raise ValueError(
                f"Column {name!r} had only the values {known[0]} and {known[1]}, but the new data hold {found}. "
                "Code it the same way in both tables."
            )


def _numeric_columns(scores: Scores, table: Table) -> Iterator[tuple[Hashable, Floats, Floats]]:
    """Each one's known values, in the sample and in the new table."""
    sample = scores.sample
    for name in scores.predictor.gaps(table):
        try:
            before, after = sample.table.column(name), table.column(name)
        except ColumnError:
            continue  # A marker with levels or limits, which its own reader has checked.
        if before.levels is None and after.levels is None:
            used = sample.rows.pick(before.values)
            yield name, used if before.missing is None else used[~np.isnan(used)], after.present


def apply(scores: Scores, new: Sample) -> Scores:
    """On those of the new sample's rows that can be scored."""
    require_applicable(scores, new.table)
    return replace(scores, sample=new.requiring(scores.predictor.gaps(new.table)), origin="applied", known_values=None)


def predict(scores: Scores, table: Table) -> Floats:
    """Each row's risk, or NaN where it cannot be scored."""
    require_applicable(scores, table)
    rows, risks = table.complete(scores.predictor.gaps(table).values()), np.full(len(table), np.nan)
    if rows.n:
        risks[rows.used] = scores.scale.shown(scores.predictor.score(table, rows))
    return risks


def new_data_notes(scores: Scores, applied: Scores) -> list[str]:
    """What a reader must know of the new data."""
    sample = applied.sample
    notes = []
    if min(sample.n_cases, sample.n_controls) < _FEW:
        notes.append(f"A class has fewer than {_FEW} members, too few to judge a model.")
    for name, before, after in _numeric_columns(scores, sample.table):
        # Evenly spaced rows show a move as well as all would.
        before, after = (values[:: len(values) // 5000 + 1] for values in (before, after))
        low, high = np.quantile(before, [0.025, 0.975], method="nearest")
        if len(after) >= _FEW and low < high and np.mean((after < low) | (after > high)) > 0.5:
            medians = text.significant(np.median(before)), text.significant(np.median(after))
            notes.append(
                f"{sample.words.label(name)} has moved, from a median of {medians[0]} to {medians[1]}: check its units."
            )
    return notes
