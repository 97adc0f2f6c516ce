"""The wording of legends."""

from .. import text
from ..model.comparison import Comparison
from ..model.model import Model
from ..stats.curve import ROC
from ..stats.point import Point
from ..stats.scores import Scores

# Keeps a figure on one line with its name when a legend is wrapped.
_GLUE = "\u00a0"


def phrases(*parts: str) -> str:
    return ", ".join(part.replace(" ", _GLUE) for part in parts if part)


def census(scores: Scores) -> str:
    return phrases(*scores.class_counts)


def model_name(model: Model) -> str:
    return model.name + (" (Firth)" if model.method == "firth" else "")


def auc_phrase(curve: ROC, interval: bool = True, digits: int = 3) -> str:
    value = curve.auc_text(digits) if interval else text.fixed(curve.auc, digits)
    return f"{'apparent ' if curve.is_apparent else ''}AUC {value}"


def cv_phrase(model: Model, digits: int = 3) -> str:
    return f"cross-validated {text.fixed(model.cv_auc, digits)}"


def rate_phrases(point: Point) -> list[str]:
    names = {"sensitivity": "sensitivity", "specificity": "specificity", "ppv": "PPV", "npv": "NPV"}
    return [f"{label} {text.percent(getattr(point, name))}" for name, label in names.items()]


def cutoff_phrase(item: Model | ROC, point: Point) -> str:
    return (item.simple_rule(point) if isinstance(item, Model) else None) or point.condition


def comparison_note(result: Comparison) -> str:
    parts = [f"Difference in AUC {result.difference_text()}"]
    if result.favours_larger and result.paired:
        parts.append(f"cross-validated {text.fixed(result.cv_difference)}")
    if not result.selected:
        if result.likelihood_ratio:
            parts.append(f"likelihood ratio {text.p_phrase(result.p_value)}")
        parts.append(f"{'' if result.paired else 'unpaired '}DeLong {text.p_phrase(result.delong_p_value)}")
        parts.append("which favours the larger model" if result.favours_larger else "")
    return phrases(*parts, f"on {result.n:,} shared rows" if result.narrowed else "")
