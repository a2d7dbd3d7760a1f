"""Which of a folder's files are its documents."""

import logging
import mimetypes
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from docfreq_index.errors import InputError
from docfreq_index.settings import Settings
from docfreq_index.sources.file import TABLES, File, format_of, suffix_of

_JUDGMENTS = {"queries", "qrels", "topics"}
_FEWEST_PAGES = 20  # fewer cannot be a corpus, and may be the README and licence of one
_MEDIA = ("image/", "audio/", "video/", "font/", "text/css", "text/javascript")
_OTHER_ASSETS = {".map", ".eot", ".wasm", ".webmanifest"}
# Of files that differ only in their suffix, one of these formats gives way to those beside it.
_SECOND_TO = {"text": {"html"}, "pdf": {"html", "text"}, "workbook": {"json", "csv", "parquet"}}

log = logging.getLogger(__name__)


def files_in(folder: Path, settings: Settings, among_others: bool = False) -> list[File]:
    """A folder's pages, or else its tables. The rest is reported, but for a site's assets."""
    depth = len(folder.parts)
    names = {path: Path(*path.parts[depth:]) for path in walk(folder)}
    paths = [path for path, name in names.items() if _is_wanted(name, settings)]
    by_suffix = {Path(pattern).suffix.lower() for pattern in settings.include} - {""}
    visible = [path for path in paths if not path.name.startswith(".") and path.info.is_file()]
    formats = {path: _format(path) for path in visible}
    twins = set(_twins(formats, by_suffix))
    single = [path for path in visible if path not in twins]
    tables = [path for path in single if formats[path] in TABLES and not _judges(names[path])]
    pages = [path for path in single if _is_page(path, formats[path], by_suffix)]
    texts = [path for path in pages if formats[path] != "pdf"]  # whose size is not their text's
    as_pages = len(pages) >= _FEWEST_PAGES or (pages and _size(texts) >= _size(tables))
    chosen = pages if as_pages else tables
    skipped = [_name(names[p]) for p in sorted({*paths} - {*chosen} - twins) if not _is_asset(p)]
    if not chosen:
        found = f", only {_some(skipped)}" if skipped else ""
        asked = " that --include and --exclude leave" * (len(paths) < len(names))
        raise InputError(f"{folder}: holds no text, HTML, PDF, mail or tables{asked}{found}")
    if skipped:
        log.info(
            "%s: read %d and skipped %d: %s", folder, len(chosen), len(skipped), _some(skipped)
        )
    if twins:
        some = _some([_name(names[path]) for path in sorted(twins)], 3)
        log.info("%s: skipped %d sources or copies of other files: %s", folder, len(twins), some)
    prefix, inside = (f"{folder.as_posix()}/", folder.resolve().name) if among_others else ("", "")
    noted: set[str] = set()
    return [
        File(
            str(path),
            path,
            settings.encoding,
            id=prefix + _name(names[path]) if as_pages else None,
            noted=noted,
            among_others=among_others or len(chosen) > 1,
            relative=inside / names[path],
            format=formats[path],
        )
        for path in chosen
    ]


def walk(folder: Path) -> Iterator[Path]:
    """Every file below a folder, in order. Hidden and linked folders are given, not entered."""
    for path in sorted(folder.iterdir(), key=lambda path: path.name):
        if not path.info.is_dir(follow_symlinks=False):
            yield path
        elif path.name == "tmp" and _is_maildir(folder):  # mail that is still being delivered
            continue
        elif path.name.startswith(".") and not _is_maildir(path):
            yield path
        else:
            yield from walk(path)


def _is_wanted(name: Path, settings: Settings) -> bool:
    included = not settings.include or _matches(name, settings.include)
    return included and not (settings.exclude and _matches(name, settings.exclude))


def _matches(name: Path, patterns: Sequence[str]) -> bool:
    """A pattern with no slash inside applies at any depth, and a folder stands for all in it."""
    whole = [p if "/" in p.rstrip("/") else f"**/{p}" for p in patterns]
    return any(name.full_match(p.lstrip("/") + rest) for p in whole for rest in ("", "/**"))


def _is_maildir(folder: Path) -> bool:
    return (folder / "cur").is_dir() and (folder / "new").is_dir()


def _format(path: Path) -> str | None:
    in_maildir = path.parts[-2:-1] in (("cur",), ("new",)) and _is_maildir(path.parent.parent)
    return "message" if in_maildir else format_of(path)


def _twins(formats: dict[Path, str | None], asked_for: set[str]) -> Iterator[Path]:
    """The files that say what another does: a link to it, its source, or its printed form."""
    mixed = len(set(formats.values())) > 1
    beside = {(_stem(path), format) for path, format in formats.items()} if mixed else set()
    links = {path for path in formats if path.info.is_symlink()}
    targets = {path.resolve() for path in formats.keys() - links} if links else set()
    for path, format in formats.items():
        is_second = any(
            (_stem(path), first) in beside for first in _SECOND_TO.get(format or "", ())
        )
        if (is_second and suffix_of(path) not in asked_for) or (
            path in links and path.resolve() in targets
        ):
            yield path


def _stem(path: Path) -> tuple[str, ...]:
    *folders, _ = path.parts
    if suffix_of(path) != path.suffix.lower():  # it is compressed
        path = path.with_suffix("")
    if "_sources" in folders:  # Sphinx keeps page.rst.txt there
        return *(name for name in folders if name != "_sources"), Path(path.stem).stem
    return *folders, path.stem


def _is_page(path: Path, format: str | None, asked_for: set[str]) -> bool:
    if format:
        return format not in TABLES
    # Mail folders and news spools name their files with numbers, or with no suffix at all.
    if not suffix_of(path).strip(".0123456789"):
        return not _is_maildir(path.parent)  # where they are the server's own
    return suffix_of(path) in asked_for


def _is_asset(path: Path) -> bool:
    kind = mimetypes.guess_file_type(path)[0] or ""
    return kind.startswith(_MEDIA) or suffix_of(path) in _OTHER_ASSETS


def _judges(name: Path) -> bool:
    """Whether a table holds a test collection's queries or judgments, as in BEIR's folders."""
    return any(part.lower().split(".")[0] in _JUDGMENTS for part in name.parts)


def _name(path: Path) -> str:
    return os.fsencode(path.as_posix()).decode(errors="backslashreplace")


def _size(paths: list[Path]) -> int:
    return sum(path.stat().st_size for path in paths)


def _some(names: list[str], most: int = 10) -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more
