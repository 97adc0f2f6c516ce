"""The results on whether the performance holds: in subgroups, over time, and in new data."""

import math

from ... import text
from ...plot.caption import heterogeneity
from ...plot.performance import with_risks
from ...plot.subgroups import subgroups_of
from ..comparing import auc_summary, cutoff_summaries
from ..datasets import Dataset, datasets
from ..summaries import calibration_summaries, tab_tables
from . import performance
from .draft import Draft, Part


def subgroups(draft: Draft) -> list[Part]:
    analysis = draft.analysis
    if analysis.by is None:
        return []
    levels = subgroups_of(analysis)
    aucs = [level.auc.value for level in levels.levels if not math.isnan(level.auc.value)]
    sentences = [analysis.centres().pooled_text if analysis.leave_out else "", heterogeneity(levels)]
    if aucs:
        spread = f"{text.fixed(min(aucs))} to {text.fixed(max(aucs))}"
        sentences.insert(0, f"Among the levels of {levels.by}, the AUC ranged from {spread}.")
    picture = draft.picture(f"Performance by {levels.by}", "subgroups", "subgroup_forest")
    title = "Leaving out each centre" if analysis.leave_out else "Subgroups"
    return [Part(title, sentences, [*tab_tables(analysis, "subgroups"), picture])]


def time(draft: Draft) -> list[Part]:
    if not draft.can_draw("events"):
        return []
    aucs, risks = tab_tables(draft.analysis, "time")
    figures = text.listing(f"{risk} ({result.lower()})" for result, risk in risks.rows)
    sentence = f"By result, the cumulative incidence at the horizon was {figures}."
    return [Part("Follow-up", [sentence], [aucs, draft.picture("Performance over time", "auc_over_time", "events")])]


def new_data(draft: Draft) -> list[Part]:
    return [_on_new_table(draft, data) for data in datasets(draft.whole)[1:]]


def _on_new_table(draft: Draft, data: Dataset) -> Part:
    analysis, curve, name = draft.whole, data.curves[0], data.names[0]
    name = draft.called(draft.curve) if curve is draft.curve.on_new_data.get(data.name) else name
    area = performance.with_ci(analysis.auc(curve.scores).as_decimal())
    sentences = [
        f"In {data.phrase}, the analysis used {data.subjects}.",
        *next(new.notes for new in analysis.new_data if new.name == data.name),
        f"The AUC of {name} was {area}.",
        *performance.accuracy_sentences(curve),
        performance.calibration_sentence(draft, curve, name) if with_risks([curve]) else "",
        *performance.comparison_sentences(draft, data),
    ]
    tables = [performance.discrimination_summary(draft, data), *performance.accuracy_tables(data)]
    tables += calibration_summaries(analysis, [data])
    if len(data.curves) > 1:
        tables += [auc_summary(analysis, data), *cutoff_summaries(data)]
    panels = ["roc", "calibration"] if with_risks(data.curves) else ["roc"]
    picture = draft.picture(data.titled("Performance"), *panels, new=data)
    return Part(f"Validation on {data.phrase}", sentences, [*tables, picture])
