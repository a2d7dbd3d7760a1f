"""The product's own files: a ZIP of a JSON header and numpy arrays, versioned, with no pickle."""

import errno
import json
import os
import secrets
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

import numpy as np
from numpy.typing import NDArray

from docfreq_index.errors import StoredFileError

type File = str | os.PathLike[str] | IO[bytes]

_HEADER = "docfreq.json"
# What zipfile, zlib, json and numpy raise for bytes that are cut short or altered.
_DAMAGE = (BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError, OSError)


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[IO[bytes]]:
    """Write a file that appears whole or not at all, and replaces the old one only then."""
    target = Path(path)
    if os.fspath(path).endswith(("/", os.sep)):  # which `Path` drops
        raise IsADirectoryError(errno.EISDIR, "names a folder, not a file", path)
    if target.exists() and not target.is_file():  # a pipe or a device is not ours to replace
        with target.open("wb") as file:
            yield file
        return
    target = target.resolve()
    draft = target.with_name(f".{target.name}.{secrets.token_hex(4)}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        if error.filename in (None, str(draft)):
            error.filename = os.fspath(path)
        raise
    finally:
        draft.unlink(missing_ok=True)


@dataclass(frozen=True)
class Format:
    """One kind of saved file, at the version that this release writes."""

    kind: str
    version: int
    compress: bool = True

    def save(
        self, file: File, header: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]
    ) -> None:
        """Write to an open binary file, or atomically to a path."""
        opened = replacing(file) if isinstance(file, str | os.PathLike) else nullcontext(file)
        method = ZIP_DEFLATED if self.compress else ZIP_STORED
        with opened as stream, ZipFile(stream, "w", method, compresslevel=1) as archive:
            stamp = {"kind": self.kind, "version": self.version}
            archive.writestr(ZipInfo(_HEADER), json.dumps(stamp | dict(header)), method, 1)
            for name, array in arrays.items():
                with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                    np.save(member, array, allow_pickle=False)

    def load(self, file: File) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
        """The header and the arrays that `save` was given."""
        opened = Path(file).open("rb") if isinstance(file, str | os.PathLike) else nullcontext(file)  # noqa: SIM115
        with opened as stream:
            name = getattr(stream, "name", "the file")
            try:
                with ZipFile(stream) as archive:
                    header = json.loads(archive.read(_HEADER))
                    self._check(name, header.pop("kind"), header.pop("version"))
                    return header, {
                        member.removesuffix(".npy"): np.lib.format.read_array(archive.open(member))
                        for member in archive.namelist()
                        if member != _HEADER
                    }
            except StoredFileError:
                raise
            except _DAMAGE as error:
                raise StoredFileError(
                    f"{name}: damaged, or not a saved {self.kind} ({error})"
                ) from error

    def _check(self, name: str, kind: str, version: int) -> None:
        if kind != self.kind:
            raise StoredFileError(f"{name}: holds a saved {kind}, not a saved {self.kind}")
        if version > self.version:
            raise StoredFileError(
                f"{name}: saved in format {version}, and this release reads up to {self.version}; "
                "upgrade docfreq-index"
            )


def is_saved_file(path: Path) -> bool:
    """Whether a file starts as `Format.save` starts one, even if it is damaged further on."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(30 + len(_HEADER))  # a ZIP member's name follows 30 fixed bytes
    return start.startswith(b"PK") and start.endswith(_HEADER.encode())


def saved_kind(path: Path) -> str | None:
    """The kind of a saved file, or None for any other file and for a damaged one."""
    try:
        with ZipFile(path) as archive:
            return str(json.loads(archive.read(_HEADER))["kind"])
    except _DAMAGE:
        return None
