"""The running analysis's two caches: what a run needs at once, and slow figures that can follow."""

from collections.abc import Callable, Collection, Hashable
from typing import Any, TypeVar

Value = TypeVar("Value")
# The first item is the object that the value belongs to.
Key = tuple[Hashable, ...]


class Memo:
    """Keeps what one run asked for, and takes over what it can from the run before."""

    def __init__(self, before: "Memo | None" = None) -> None:
        self._before = before._values if before else {}
        self._values: dict[Key, Any] = {}

    def call(self, function: Callable[..., Value], *arguments: Hashable) -> Value:
        """`function(*arguments)`, which must depend on nothing else."""
        key = function, *arguments
        if key not in self._values:
            self._values[key] = self._before[key] if key in self._before else function(*arguments)
        return self._values[key]

    def finish(self) -> None:
        """Let go of whatever only the run before needed."""
        self._before = {}


class NotReady(Exception):
    """A slow figure has been asked for, and is not known yet."""


class Failed(ValueError):
    """A slow figure could not be computed."""


class Abandoned(Failed):
    """The user cancelled the work on a slow figure."""


class Findings:
    """Computes each slow figure once. Any thread may ask."""

    def __init__(self, values: dict[Key, Any] | None = None) -> None:
        self._values = {} if values is None else values

    def get(self, key: Key, compute: Callable[[], Value]) -> Value:
        if key not in self._values or isinstance(self._values[key], Failed):
            self._values[key] = compute()
        return self._values[key]

    def fail(self, key: Key, error: Exception) -> None:
        """Remember that the work failed, so that those who do not wait stop asking for it."""
        self._values[key] = Failed(str(error))

    def abandon(self, key: Key) -> None:
        self._values[key] = Abandoned("Cancelled. Change anything to start it again.")

    def take_up_abandoned(self) -> None:
        for key, value in self._values.copy().items():
            if isinstance(value, Abandoned):
                del self._values[key]

    def keep(self, owners: Collection[object]) -> None:
        """Forget those that are about anything but these objects."""

        def is_kept(key: Key) -> bool:
            return all(item in owners for item in key if type(item) is type(key[0]))

        for key in [key for key in self._values.copy() if not is_kept(key)]:
            del self._values[key]

    def waiting(self) -> "Findings":
        return Findings(self._values)

    def deferred(self) -> "DeferredFindings":
        return DeferredFindings(self._values)


class DeferredFindings(Findings):
    """Never waits: it raises `NotReady`, and notes the work as `wanted`."""

    def __init__(self, values: dict[Key, Any]) -> None:
        super().__init__(values)
        self.wanted: dict[Key, Callable[[], object]] = {}

    def get(self, key: Key, compute: Callable[[], Value]) -> Value:
        if key not in self._values:
            self.wanted.setdefault(key, compute)
            raise NotReady
        if isinstance(self._values[key], Failed):
            raise Failed(*self._values[key].args)
        return self._values[key]
