"""The anywidget parts. Each shows a `state` of ready-made text, and sends back what the user did."""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import anywidget
import traitlets

_HERE = Path(__file__).parent
# A wheel carries the front end inside the package; a checkout has it at the top.
_SOURCES = _HERE / "js" if (_HERE / "js").is_dir() else _HERE.parents[1] / "js" / "src"
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./([\w-]+)\.js";\n', re.MULTILINE)

# Takes an action's name and value, and may return a reply with the bytes of a file.
Handler = Callable[[str, Any], tuple[dict[str, Any], list[bytes]] | None]


@cache
def _bundle(name: str) -> str:
    """A module after those that it imports, since anywidget cannot resolve a relative import."""
    sources: dict[str, str] = {}

    def add(module: str) -> None:
        source = (_SOURCES / f"{module}.js").read_text(encoding="utf-8")
        for imported in _IMPORT.findall(source):
            add(imported)
        sources[module] = _IMPORT.sub("", source)

    add(name)
    return "\n".join(sources.values())


class Part(anywidget.AnyWidget):
    state = traitlets.Dict().tag(sync=True)

    def __init__(self, handle: Handler | None = None) -> None:
        super().__init__()
        self.add_class(f"rw-{type(self).__name__.lower()}")
        self._handle = handle
        self.on_msg(self._receive)

    def _receive(self, _: object, message: dict[str, Any], buffers: object) -> None:
        reply = self._handle(message["action"], message.get("value")) if self._handle else None
        if "ticket" in message:
            content, files = reply or ({}, [])
            self.send({"ticket": message["ticket"], **content}, files)

    def close(self) -> None:
        self._handle = None
        super().close()


class Toolbar(Part):
    _esm = _bundle("toolbar")
    _css = "".join(path.read_text(encoding="utf-8") for path in sorted(_SOURCES.glob("css/*.css")))
    outcomes: Any = traitlets.List().tag(sync=True)


class Status(Part):
    _esm = _bundle("status")


class Predictors(Part):
    _esm = _bundle("predictors")
    # Apart from `state`, so that a tick does not send every column again.
    columns: Any = traitlets.List().tag(sync=True)
    aucs: Any = traitlets.List().tag(sync=True)


class Frame(Part):
    _esm = _bundle("frame")
    cursors: Any = traitlets.List().tag(sync=True)


class Legend(Part):
    _esm = _bundle("legend")


class Cutoff(Part):
    _esm = _bundle("cutoff")
    # A synced trait coalesces a fast drag, where messages would queue: [move's number, place].
    drag = traitlets.List([0, 0]).tag(sync=True, echo_update=False)


class Notes(Part):
    _esm = _bundle("notes")


class Tabs(Part):
    _esm = _bundle("tabs")


class Details(Part):
    _esm = _bundle("details")
