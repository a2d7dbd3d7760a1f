"""What a command may write over: an earlier result of its own kind, and never an input."""

import os
import stat
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from docfreq_index.errors import InputError


def spare(inputs: Iterable[Path | None], output: Path | None) -> None:
    """Refuse to write over an input, by whatever name or redirection it is reached."""
    try:
        target = output.stat() if output else os.fstat(sys.stdout.fileno())
    except OSError:
        return
    for source in inputs if stat.S_ISREG(target.st_mode) else ():
        with suppress(FileNotFoundError, NotADirectoryError):
            if os.path.samestat(target, source.stat() if source else os.fstat(0)):
                name = output or source or "standard output"
                raise InputError(f"{name}: is an input too; write to another file")


def replace_only(kind: str, is_one: Callable[[Path], bool], output: Path | None) -> None:
    """Refuse to write over a file that holds anything but this kind of result."""
    if output and output.is_file() and output.stat().st_size and not is_one(output):
        raise InputError(f"{output}: exists, and is not {kind}; delete it or write to another file")


def is_analysis(path: Path) -> bool:
    """A damaged saved file counts as one, so that it can be made again."""
    from docfreq_index.storage import is_saved_file, saved_kind

    return is_saved_file(path) and saved_kind(path) in ("analysis", None)


def is_report(path: Path) -> bool:
    with path.open("rb") as file:
        return b": template report</title>" in file.read(4096)


def names_folder(name: str) -> bool:
    return name.endswith(("/", os.sep)) or Path(name).is_dir()
