"""Every panel that an analysis can be drawn as, by name."""

from collections.abc import Callable

from ..analysis.analysis import Analysis
from ..checks import require_choice
from .curves import roc_panel, tradeoff_panel, varoc_panel
from .distribution import distribution_panel
from .follow_up import auc_over_time_panel, events_panel
from .forest import forest_panel
from .look import Look
from .panel import Panel
from .performance import calibration_panel, decision_panel
from .subgroups import subgroup_curves_panel, subgroup_forest_panel

# Each runs on every move of the slider, so what is slow in it goes through the analysis's findings.
PANELS: dict[str, Callable[[Analysis, Look], Panel]] = {
    "roc": roc_panel,
    "varoc": varoc_panel,
    "distribution": distribution_panel,
    "tradeoff": tradeoff_panel,
    "coefficients": forest_panel,
    "calibration": calibration_panel,
    "decision": decision_panel,
    "subgroups": subgroup_curves_panel,
    "subgroup_forest": subgroup_forest_panel,
    "auc_over_time": auc_over_time_panel,
    "events": events_panel,
}


def panel(analysis: Analysis, name: str, look: Look) -> Panel:
    require_choice("A panel", name, list(PANELS))
    return PANELS[name](analysis, look)
