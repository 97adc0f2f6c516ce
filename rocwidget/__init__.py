"""ROC and VAROC analysis of logistic models, as a Jupyter widget and a library."""

from importlib import import_module
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from .model.comparison import compare
from .model.fitting import fit
from .model.markers import roc, varoc
from .model.stepwise import step
from .plot.figures import plot_distribution, plot_panels, plot_roc, plot_tradeoff, plot_varoc

if TYPE_CHECKING:
    from .widget.widget import ROCWidget

__version__ = version("rocwidget")
__all__ = [
    "ROCWidget",
    "compare",
    "fit",
    "plot_distribution",
    "plot_panels",
    "plot_roc",
    "plot_tradeoff",
    "plot_varoc",
    "roc",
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
