"""ROC and VAROC analysis of markers, risks and logistic models, as a Jupyter widget and a library."""

from importlib import import_module
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from .api.comparing import Comparison, compare
from .api.curve import ROC, Evaluation, RecalibratedRisk
from .api.fitting import fit, prepare
from .api.markers import risk, roc, screen, varoc
from .api.model import Model
from .api.overlays import plot_roc, plot_varoc
from .api.plots import plot_distribution, plot_effects, plot_nomogram, plot_panels, plot_screen, plot_tradeoff
from .api.stepwise import Stepwise, step
from .results.area import PartialAUC
from .results.calibration import Calibration
from .results.centres import CentreValidation
from .results.multiple import MultipleComparison
from .results.point import Point
from .results.reclassification import PointComparison
from .results.subgroups import Subgroups
from .results.validation import Validation
from .results.varoc import VAROC, PermutationTest
from .results.zones import Zones

if TYPE_CHECKING:
    from .widget.widget import ROCWidget

__version__ = version("rocwidget")
__all__ = [
    "ROC",
    "VAROC",
    "Calibration",
    "CentreValidation",
    "Comparison",
    "Evaluation",
    "Model",
    "MultipleComparison",
    "PartialAUC",
    "PermutationTest",
    "Point",
    "PointComparison",
    "ROCWidget",
    "RecalibratedRisk",
    "Stepwise",
    "Subgroups",
    "Validation",
    "Zones",
    "compare",
    "fit",
    "plot_distribution",
    "plot_effects",
    "plot_nomogram",
    "plot_panels",
    "plot_roc",
    "plot_screen",
    "plot_tradeoff",
    "plot_varoc",
    "prepare",
    "risk",
    "roc",
    "screen",
    "step",
    "varoc",
]


def __getattr__(name: str) -> Any:
    # Scripts and workers that show no widget need not wait for Jupyter's imports.
    if name == "ROCWidget":
        return import_module(".widget.widget", __name__).ROCWidget
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
