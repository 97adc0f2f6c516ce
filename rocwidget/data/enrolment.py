"""From a table to a sample: every row that has an outcome and whatever the study's design needs."""

from collections.abc import Hashable

import numpy as np

from ..stats.arrays import Mask
from ..stats.censoring import Timeline
from ..text import listing
from .column import recode
from .rows import Classes
from .sample import Enrolled, Sample, renumbered
from .study import PLAIN_STUDY, Study, combined_codes, event_classes, read_amounts, value_codes
from .table import Table
from .words import NO_WORDS, Words


def enrol(
    table: Table,
    outcome: Hashable,
    positive: Hashable | None = None,
    *,
    censored: Hashable | None = None,
    study: Study = PLAIN_STUDY,
    words: Words = NO_WORDS,
    else_rarer: bool = False,
) -> Sample:
    """Without `positive`, take the obvious value; failing that ask, or with `else_rarer` take the rarer one."""
    study, outcome = study.resolved(table), table.resolve(outcome)
    if outcome in study.columns:
        raise ValueError(f"The outcome {outcome!r} cannot also be the weights, the groups or the time.")
    if censored is not None:
        if study.time is None:
            raise ValueError("censored= needs follow-up: give time= and horizon= too.")
        return enrol_like(
            table, event_classes(table.column(outcome, as_outcome=True), positive, censored), study, words
        )
    values = table.column(outcome, as_outcome=True).few_values(10) if study.time is not None else None
    if values and len(values) > 2:
        raise ValueError(
            f"The outcome {outcome!r} has the values {listing(map(repr, values), most=10)}. "
            "Say with censored= which one means that follow-up ended; the others then compete with the event."
        )
    read = table.outcome(outcome, positive, else_rarer=else_rarer)
    return _sample(table, read.classes, read.is_case, ~read.is_case, read.missing, study, words)


def enrol_like(table: Table, classes: Classes, study: Study, words: Words) -> Sample:
    """A table whose outcome has values that are already known, as that of new data has."""
    values = [classes.negative, classes.positive, *classes.competing]
    column = recode(table.series(classes.outcome), classes.outcome, values, as_outcome=True)
    return _sample(table, classes, column.values == 1, column.values == 0, column.missing, study, words)


def _sample(
    table: Table, classes: Classes, has_event: Mask, is_negative: Mask, missing: Mask | None, study: Study, words: Words
) -> Sample:
    gaps: dict[Hashable, Mask | None] = {classes.outcome: missing}
    weights = time = groups = None
    if study.weights is not None:
        weights = read_amounts(table, study.weights, "weights")
        gaps[study.weights] = ~(weights > 0)
    if study.time is not None:
        time = read_amounts(table, study.time, "times")
        gaps[study.time] = np.isnan(time)
    if study.groups:
        codes = {name: value_codes(table.series(name)) for name in study.groups}
        groups = combined_codes(list(codes.values()))
        gaps |= {name: of_column < 0 for name, of_column in codes.items()}
    rows = table.complete(gaps.values())
    return Sample(
        table,
        classes,
        rows,
        rows.pick(has_event),
        gaps,
        Enrolled(rows.n, int(np.count_nonzero(rows.pick(has_event)))),
        study,
        words,
        sampling_weights=None if weights is None else rows.pick(weights),
        groups=None if groups is None else renumbered(rows.pick(groups)),
        timeline=None if time is None else Timeline.of(rows.pick(time), rows.pick(is_negative)),
    )
