"""Stands in for the browser: sends a part's messages, and records what comes back."""

import json
import threading
from contextlib import contextmanager

import ipywidgets


def descendants(widget):
    yield widget
    for child in getattr(widget, "children", ()):
        yield from descendants(child)


def part(widget, name):
    return next(each for each in descendants(widget) if type(each).__name__ == name)


def act(widget, action, value=None):
    content = {"action": action, "value": value}
    part(widget, "Toolbar").comm.handle_msg(
        {"content": {"data": {"method": "custom", "content": content}}, "buffers": []}
    )


def finish_background():
    for thread in threading.enumerate():
        if thread.name == "rocwidget":
            thread.join()


@contextmanager
def bytes_sent(monkeypatch):
    """The size of each message. Like the kernel, it refuses NaN and infinity."""
    sizes = []

    def record(_, msg_type, data=None, metadata=None, buffers=None, **keys):
        sizes.append(
            len(json.dumps(data, allow_nan=False)) + sum(memoryview(buffer).nbytes for buffer in buffers or ())
        )

    probe = ipywidgets.Layout()
    with monkeypatch.context() as patch:
        patch.setattr(type(probe.comm), "publish_msg", record)
        yield sizes
    probe.close()
