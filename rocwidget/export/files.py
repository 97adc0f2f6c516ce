"""Writing files safely, and the optional packages that some formats need."""

import importlib
import os
import secrets
import shutil
from collections.abc import Callable, Sequence
from os import PathLike
from pathlib import Path
from types import ModuleType

from ..text import listing


def write(path: str | PathLike[str], formats: Sequence[str], render: Callable[[str], bytes]) -> None:
    """Write `render(format)`, for the path's ending. A failure leaves an existing file as it was."""
    given = Path(path).expanduser()
    ending = given.suffix.lower().removeprefix(".")
    if ending not in formats:
        endings = listing((f".{name}" for name in formats), most=len(formats), last="or")
        raise ValueError(f"Cannot write {str(path)!r}: the name must end in {endings}.")
    target = given.resolve()
    if not target.parent.is_dir():
        raise FileNotFoundError(f"Cannot write {str(path)!r}: the folder {str(given.parent)!r} does not exist.")
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(f"Cannot write {str(path)!r}: the file is read-only.")
    content = render(ending)
    draft = target.with_name(f".rocwidget-{secrets.token_hex(6)}")
    try:
        draft.write_bytes(content)
        if target.is_file():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise type(error)(f"Cannot write {str(path)!r}: {error.strerror}.") from error
    finally:
        if draft.exists():
            draft.unlink()


def require(module: str, package: str, purpose: str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise ImportError(
            f'{purpose} needs {package}. Install it with `pip install {package}`, or all of the "office" extra '
            'with `pip install ".[office]"` in rocwidget\'s folder.'
        ) from error
