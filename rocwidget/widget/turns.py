"""The browser's messages and the user's code take turns, in the order in which they came."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Condition, RLock, get_ident

from ..stats.cancellation import Job, running
from . import threads

# Most work is done by then. Longer work goes on in its thread, so that the kernel can hear "cancel".
_PATIENCE = 0.3


class Turns:
    def __init__(self, on_progress: Callable[[float], None]) -> None:
        self.lock = RLock()
        self._on_progress = on_progress
        self._queue: deque[tuple[Callable[[], None], Job]] = deque()
        self._changed = Condition()
        self._holder: int | None = None

    def submit(self, work: Callable[[], None]) -> None:
        """`work` must handle its own errors, and `Cancelled`."""
        with self._changed:
            self._queue.append((work, Job(self._on_progress)))
            is_first = len(self._queue) == 1
        if is_first and threads.start(self._serve) is None:
            self._serve()
        elif is_first:
            with self._changed:
                self._changed.wait_for(lambda: not self._queue, _PATIENCE)

    def cancel(self) -> bool:
        """Abandon the work in hand, and whatever waits behind it. Returns whether there was any."""
        with self._changed:
            for _, job in self._queue:
                job.is_cancelled = True
            return bool(self._queue)

    def _serve(self) -> None:
        while True:
            work, job = self._queue[0]
            with self._holding(), running(job):
                work()
            with self._changed:
                self._queue.popleft()
                self._changed.notify_all()
                if not self._queue:
                    return

    @contextmanager
    def turn(self) -> Iterator[None]:
        """For the user's code, which sees every click that came before it."""
        if self._holder != get_ident():
            with self._changed:
                self._changed.wait_for(lambda: not self._queue)
        with self._holding():
            yield

    @contextmanager
    def _holding(self) -> Iterator[None]:
        with self.lock:
            before, self._holder = self._holder, get_ident()
            try:
                yield
            finally:
                self._holder = before
