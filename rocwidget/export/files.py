"""Writing files safely, and what the optional Office formats share."""

import importlib
import os
import secrets
import shutil
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from os import PathLike
from pathlib import Path
from types import ModuleType
from typing import Any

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
        # A draft that replaces a file is private until it takes that file's mode. A new file follows the umask.
        is_replacing = target.is_file()
        draft.touch(mode=0o600 if is_replacing else 0o666, exist_ok=False)
        draft.write_bytes(content)
        if is_replacing:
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


def stamp(office_file: Any, title: str) -> None:
    """Replace what a Word or PowerPoint file inherits from its library's template: dates, author and preview."""
    properties = office_file.core_properties
    properties.title = title[:255]
    properties.author = properties.last_modified_by = properties.comments = ""
    properties.created = properties.modified = datetime.now(UTC)
    # python-docx has a public name for these, and python-pptx has none.
    package = office_file.part.package
    relationships = package.rels if hasattr(package, "rels") else package._rels
    for key, relationship in list(relationships.items()):
        if relationship.reltype.endswith(("/thumbnail", "/extended-properties")):
            relationships.pop(key)
