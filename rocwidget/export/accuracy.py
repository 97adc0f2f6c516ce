"""Tables of how the curves classify at their cutoffs."""

from collections.abc import Iterator

from .. import text
from ..display import Summary
from ..results.estimate import in_one
from ..results.point import Point
from ..results.zones import Zones
from .datasets import Dataset


def named_points(data: Dataset) -> Iterator[tuple[str, Point]]:
    """Each curve's cutoff, or both of its zones'."""
    for name, curve in zip(data.names, data.curves, strict=True):
        if isinstance(curve.decision, Zones):
            yield f"{name}, ruling out", curve.decision.rule_out
            yield f"{name}, ruling in", curve.decision.rule_in
        else:
            yield name, curve.decision


def _weighting(data: Dataset) -> str:
    return " The counts are of rows, and the rates are weighted." if data.sample.is_weighted else ""


def _cutoff_cell(point: Point) -> str:
    """The condition without the marker's name, which stands beside it."""
    return text.typeset(point.condition.removeprefix(f"{point.scores.title} "))


def accuracy_summaries(data: Dataset) -> list[Summary]:
    """STARD's table, in two halves that each fit a column."""
    counts, predictions = [], []
    for name, point in named_points(data):
        cells = [f"{number:,}" for number in point.row_counts.values()]
        rates = [in_one(point.spelled(rate)) for rate in ("sensitivity", "specificity")]
        counts.append([name, _cutoff_cell(point), *cells, *rates])
        predictions.append(
            [name, *(in_one(point.spelled(rate)) for rate in ("ppv", "npv", "lr_positive", "lr_negative"))]
        )
    first = f"{data.subjects}. TP, FP, FN and TN: true and false positives and negatives.{_weighting(data)}"
    second = (
        f"Positive and negative predictive values (PPV, NPV) are {data.curves[0].point.prevalence_note}. "
        "LR, likelihood ratio."
    )
    header = "Test", "Positive when", "TP", "FP", "FN", "TN", "Sensitivity (95% CI)", "Specificity (95% CI)"
    second_header = "Test", "PPV (95% CI)", "NPV (95% CI)", "LR+ (95% CI)", "LR− (95% CI)"
    return [
        Summary(data.titled("Accuracy at the cutoffs"), header, counts, [first]),
        Summary(data.titled("Predictive values and likelihood ratios"), second_header, predictions, [second]),
    ]


def two_by_two(data: Dataset) -> Summary:
    """Of the curve in focus, which has one cutoff."""
    point, sample = data.curves[0].point, data.sample
    tp, fp, fn, tn = point.row_counts.values()
    lines = {"Positive": (tp, fp), "Negative": (fn, tn), "Total": (tp + fn, fp + tn)}
    rows = [(name, f"{cases:,}", f"{controls:,}", f"{cases + controls:,}") for name, (cases, controls) in lines.items()]
    notes = [f"Positive when {text.typeset(point.condition)}. Cases: {sample.event}.{_weighting(data)}"]
    if sample.n_censored:
        notes.append(f"{sample.counted(sample.n_censored)} censored before the horizon are in neither column.")
    return Summary(data.titled("Results against the outcome"), ("Result", "Cases", "Controls", "Total"), rows, notes)
