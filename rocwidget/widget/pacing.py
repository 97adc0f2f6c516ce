"""Keeps a loop of assignments under the server's limit on messages, past which it drops them."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from threading import RLock, Timer

import ipywidgets

from . import threads

_INTERVAL = 0.1
# The server counts messages over three seconds, and lets them through again once that has passed.
_QUIET = 3.5
_BURST = 10


class Pacer:
    """The traits are always current. Only their sending waits, and the last state always goes out."""

    def __init__(self, lock: RLock, widgets: Callable[[], Sequence[ipywidgets.Widget]]) -> None:
        self._lock, self._widgets = lock, widgets
        self._holding: ExitStack | None = None
        self._last_sent = 0.0
        self._n_held = 0
        self._resend: Timer | None = None

    @contextmanager
    def paced(self) -> Iterator[None]:
        wait = self._last_sent + _INTERVAL - time.monotonic()
        if self._holding is None and wait > 0 and threads.start(self.release, wait):
            self._holding = ExitStack()
            for widget in self._widgets():
                self._holding.enter_context(widget.hold_sync())
        yield
        if self._holding is None:
            self._last_sent = time.monotonic()
        else:
            self._n_held += 1

    def release(self) -> None:
        with self._lock:
            if self._holding is None:
                return
            holding, self._holding, self._last_sent = self._holding, None, time.monotonic()
            holding.close()
            if self._n_held >= _BURST:
                # The loop's own output may have passed the limit, so everything is sent again afterwards.
                self.stop()
                self._resend = threads.start(self._send_everything, _QUIET)

    def _send_everything(self) -> None:
        with self._lock:
            self._n_held = 0
            for widget in self._widgets():
                widget.send_state([key for key in widget.keys if not key.startswith("_")])

    def stop(self) -> None:
        if self._resend:
            self._resend.cancel()
