"""The sections of a report, in their order."""

from collections.abc import Sequence

from ...analysis.analysis import Analysis
from ..document import Report
from ..summaries import TABS, tab_tables

SECTIONS = {
    "methods": "Methods",
    "flow": "Flow diagram",
    "baseline": "Table 1",
    "model": "The model",
    "effects": "Effect plots",
    "nomogram": "Nomogram",
    "roc": "ROC curves",
    "varoc": "VAROC",
    "accuracy": "Accuracy at the cutoff",
    "distribution": "Distribution",
    "validation": "Internal validation",
    "calibration": "Calibration",
    "decision": "Decision curve",
    "compare": "Comparisons",
    "subgroups": "Subgroups",
    "time": "Follow-up",
    "new_data": "New data",
    "references": "References",
}


def build(analysis: Analysis, title: str | None, sections: Sequence[str] | None, internal: str) -> Report:
    tables = [table for tab in TABS for table in tab_tables(analysis.waiting(), tab)]
    return Report(title or analysis.current.name, "", tables)
