"""The Jupyter widget."""

import ipywidgets
import traitlets

# Colab starts with older versions already imported, and installing newer ones does not replace those.
for _module, _oldest in ((ipywidgets, (8, 1)), (traitlets, (5, 14))):
    if tuple(int(part) for part in _module.__version__.split(".")[:2]) < _oldest:
        raise ImportError(
            f"The widget needs {_module.__name__} {_oldest[0]}.{_oldest[1]} or later, but {_module.__version__} is "
            "loaded. If you have just installed rocwidget, restart the kernel (in Colab: Runtime, Restart session)."
        )
