"""Threads, on hosts that have them."""

from collections.abc import Callable
from threading import Timer

NAME = "rocwidget"


def start(work: Callable[[], None], after: float = 0.0) -> Timer | None:
    """Runs `work` beside the caller, after so many seconds. None where no thread can start, as in Pyodide."""
    timer = Timer(after, work)
    timer.name, timer.daemon = NAME, True
    try:
        timer.start()
    except RuntimeError:
        return None
    return timer
