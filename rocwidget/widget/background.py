"""Slow figures are computed beside the widget, and dropped once they are stale."""

from collections.abc import Callable, Iterator
from threading import Event, RLock, Thread

from ..stats.cancellation import Cancelled, cancellable

# Long enough for a redraw to leave the kernel first, and for a burst of clicks to start nothing.
_HEAD_START = 0.04


class Background:
    """Runs one job at a time. A job yields functions, which run under the lock unless it was cancelled."""

    def __init__(self, lock: RLock, on_error: Callable[[Exception], None]) -> None:
        self._lock, self._on_error = lock, on_error
        self._cancelled = Event()

    def start(self, job: Iterator[Callable[[], None]]) -> None:
        self.cancel()
        self._cancelled = Event()
        Thread(target=self._run, args=(job, self._cancelled), name="rocwidget", daemon=True).start()

    def cancel(self) -> None:
        self._cancelled.set()

    def _run(self, job: Iterator[Callable[[], None]], cancelled: Event) -> None:
        if cancelled.wait(_HEAD_START):
            return
        try:
            with cancellable(cancelled):
                for publish in job:
                    with self._lock:
                        if cancelled.is_set():
                            return
                        publish()
        except Cancelled:
            pass
        except Exception as error:
            # Nobody would ever see an exception that ended a thread.
            with self._lock:
                if not cancelled.is_set():
                    self._on_error(error)
