"""What a SOURCE is: documents, an index's counts, a saved analysis, or a plugin's."""

import os
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import msgspec

from docfreq_index import parallel
from docfreq_index.analysis import Analysis, analyze
from docfreq_index.analysis.fitting import Fit, fit_stream
from docfreq_index.counts import Counts
from docfreq_index.errors import InputError, NoTextError, SettingsError
from docfreq_index.settings import FIELDS, FILTERING, LIMITS, WORD_LISTS, Settings
from docfreq_index.sources import Document
from docfreq_index.sources.batch import Batch
from docfreq_index.sources.file import File
from docfreq_index.sources.reading import (
    DOCUMENT_FIELDS,
    documents_in,
    find_files,
    read_batches,
    record_batches,
)
from docfreq_index.sources.writing import save_batches
from docfreq_index.storage import is_saved_file
from docfreq_index.stripping import Stripper
from docfreq_index.text import Analyzer, as_analyzer

__all__ = ["load_analysis", "save_stripped"]

type Sources = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]
type Plugin = Callable[[str, Settings], Iterable[Mapping[str, Any]] | Counts | None]


def load_counts(sources: Sources, settings: Settings, order: bool = True) -> Counts:
    """An index's own counts, or those of the documents."""
    return Inputs(sources, settings).counts(order)


def load_analysis(
    sources: Sources, settings: Settings | None = None, *, scheduler: parallel.Scheduler = None
) -> Analysis:
    """A saved analysis, an index's own if that will serve, or else a new one.

    The documents need not fit in memory. `scheduler` is a Dask client, or its scheduler's address.
    """
    with parallel.using(scheduler):
        return Inputs(sources, settings or Settings()).analysis()


def save_stripped(
    sources: Sources,
    output: str | os.PathLike[str],
    analysis: Analysis,
    settings: Settings | None = None,
    *,
    template_field: str | None = None,
    scheduler: parallel.Scheduler = None,
) -> None:
    """Write the same records with their template text cut out. `settings` say how to read them."""
    with parallel.using(scheduler):
        batches = Inputs(sources, settings or Settings()).batches()
        save_batches(Stripper(analysis.matcher, template_field).strip(batches), Path(output))


class Inputs:
    """Several sources as one. They are looked up once, and can then be read many times."""

    def __init__(self, sources: Sources, settings: Settings) -> None:
        several = [sources] if isinstance(sources, str | os.PathLike) else sources
        names = [os.fspath(source) for source in several]
        self.settings = settings
        self._files: list[File] = []
        self._parts = [self._open(name, among_others=len(names) > 1) for name in names]

    def batches(self) -> Iterator[Batch]:
        """The records, with every column, a few megabytes at a time."""
        for part in self._parts:
            yield from part.batches()

    def documents(self) -> Iterator[Document]:
        return documents_in(self.batches())

    def counts(self, order: bool = True) -> Counts:
        counts = self._own_counts(order)
        if counts is not None:
            return counts
        analyzer = as_analyzer(self.settings.analyzer, self.settings.parts_of_speech)
        return Counts.from_documents(self.documents(), analyzer=analyzer, order=order)

    def analysis(self, counts: Counts | None = None) -> Analysis:
        """A caller that has the `counts` already can give them, to save counting again."""
        if ready := self._without_reading(counts):
            return ready
        return analyze(self.documents(), self.settings)

    def fit(self) -> Analysis | Fit:
        """The quickest way to a `.matcher` and its `.min_documents`."""
        return self._without_reading() or fit_stream(self.documents(), self.settings)

    def files(self) -> list[File]:
        """The files that were named or found in folders, if those are all the sources."""
        for part in self._parts:
            if not isinstance(part, _Files) or part.name == "-":
                raise InputError(f"{part.name}: has no files to write a folder of; give -o FILE")
        return self._files

    def paths(self) -> list[Path | None]:
        """Every file that is read, with None for standard input."""
        return [path for part in self._parts for path in part.paths()]

    @contextmanager
    def rereadable(self) -> Iterator[Self]:
        """Inside the block, standard input and other pipes are read from private copies."""
        pipes = [file for file in self._files if not (file.path and file.path.is_file())]
        with TemporaryDirectory(prefix="docfreq-") if pipes else nullcontext("") as folder:
            for number, file in enumerate(pipes):
                copy = Path(folder, f"{number}-{file.path.name if file.path else 'stdin'}")
                pipe = file.path.open("rb") if file.path else nullcontext(sys.stdin.buffer)
                with pipe as stream, copy.open("wb") as target:
                    shutil.copyfileobj(stream, target)
                file.path = copy
            yield self

    def _own_counts(self, order: bool) -> Counts | None:
        return self._parts[0].counts(order) if len(self._parts) == 1 else None

    def _without_reading(self, counts: Counts | None = None) -> Analysis | None:
        if len(self._parts) == 1 and (kept := self._parts[0].analysis()):
            return kept
        counts = counts or self._own_counts(order=True)
        return None if counts is None else analyze(counts, self.settings)

    def _open(self, name: str, among_others: bool) -> _Source:
        path, settings = Path(name), self.settings
        if name != "-":
            if is_saved_file(path):
                return _Saved(name, settings)
            if path.is_dir():
                if any(path.glob("_*_*.toc")):  # as Whoosh names its table of contents
                    return _Index(name, settings)
            elif File.named(name).format is None:
                for plugin in _plugins():
                    if (found := plugin(name, settings)) is not None:
                        given = found if isinstance(found, Counts) else partial(plugin, name)
                        return _Plugged(name, settings, given)
        files = find_files(name, settings, among_others)
        self._files += files
        return _Files(name, settings, files)


class _Source:
    """One source. What it has no shorter way to, the corpus works out from its batches."""

    def __init__(self, name: str, settings: Settings) -> None:
        self.name = name
        self.settings = settings

    def batches(self) -> Iterator[Batch]:
        raise NotImplementedError

    def paths(self) -> Iterable[Path | None]:
        # What follows a # may name a part of a plugin's file.
        return [Path(self.name), Path(self.name.rpartition("#")[0]), *Path(self.name).glob("*")]

    def counts(self, order: bool) -> Counts | None:
        return None

    def analysis(self) -> Analysis | None:
        return None


class _Files(_Source):
    def __init__(self, name: str, settings: Settings, files: list[File]) -> None:
        super().__init__(name, settings)
        self._files = files

    def batches(self) -> Iterator[Batch]:
        return read_batches(self._files, self.settings)

    def paths(self) -> Iterable[Path | None]:
        return (file.path for file in self._files)


class _Plugged(_Source):
    def __init__(self, name: str, settings: Settings, given: Counts | Callable[..., Any]) -> None:
        super().__init__(name, settings)
        self._given = given
        self._file = File(name, None)

    def batches(self) -> Iterator[Batch]:
        if isinstance(self._given, Counts):
            raise NoTextError(f"{self.name}: holds counts, but not the documents' text")
        return record_batches(self._file, self._given(self.settings), self.settings)

    def counts(self, order: bool) -> Counts | None:
        return self._given if isinstance(self._given, Counts) else None


class _Saved(_Source):
    def batches(self) -> Iterator[Batch]:
        raise NoTextError(f"{self.name}: a saved analysis does not hold the documents; give those")

    def analysis(self) -> Analysis:
        analysis = Analysis.load(self.name)
        for name in _needing_a_fit(analysis, self.settings):
            raise SettingsError(
                f"{self.name}: made with {name} {getattr(analysis.settings, name)!r}; "
                "to change that, analyse the documents again"
            )
        return _adjusted(analysis, self.settings)


class _Index(_Source):
    def __init__(self, name: str, settings: Settings) -> None:
        from docfreq_index.whoosh import open_index

        super().__init__(name, settings)
        if len(settings.text_field) > 1:
            raise SettingsError(f"{name}: an index is analysed one field at a time")
        self._index = open_index(name, settings)
        self._field = next(iter(settings.text_field), None)

    def batches(self) -> Iterator[Batch]:
        records = map(msgspec.structs.asdict, self._index.documents(self._field))
        return record_batches(File(self.name, None), records, DOCUMENT_FIELDS)

    def counts(self, order: bool) -> Counts:
        counts: Counts = self._index.counts(self._field, order=order)
        asked = self.settings.asked().get("analyzer")
        if asked and not _will_serve(counts.analyzer, asked):
            raise SettingsError(f"{self.name}: not indexed with the {asked} analyzer")
        return counts

    def analysis(self) -> Analysis | None:
        kept = self._index.kept_analysis(self._field)
        if kept is None:
            return None
        if _needing_a_fit(kept, self.settings) or self._index.refit_due():
            lists = _word_lists(kept.settings, self.settings)
            return analyze(self.counts(order=True), self.settings, **lists)
        return _adjusted(self._index.analysis(self._field) or kept, self.settings)


def _plugins() -> Iterator[Plugin]:
    from importlib.metadata import entry_points

    return (entry.load() for entry in entry_points(group="docfreq_index.sources"))


def _needing_a_fit(analysis: Analysis, settings: Settings) -> list[str]:
    """The settings that were asked for, and that an analysis cannot take on once it is made."""
    asked = settings.asked()
    if "analyzer" in asked and _will_serve(analysis.analyzer, asked["analyzer"]):
        del asked["analyzer"]
    return [
        name
        for name, value in asked.items()
        if name not in (*FIELDS, *FILTERING) and value != getattr(analysis.settings, name)
    ]


def _will_serve(used: Analyzer | None, asked: str) -> bool:
    return used is not None and (
        used.name == asked or used.is_interchangeable_with(as_analyzer(asked))
    )


def _adjusted(analysis: Analysis, settings: Settings) -> Analysis:
    saved = analysis.settings
    limits = {name: value for name, value in settings.asked().items() if name in LIMITS}
    wanted = saved.replace(**limits, **_word_lists(saved, settings))
    return analysis if wanted == saved else analysis.with_settings(wanted)


def _word_lists(saved: Settings, asked: Settings) -> dict[str, list[str]]:
    """What is asked for now comes on top of what was saved, so no protected word is forgotten."""
    lists = {name: getattr(saved, name) + getattr(asked, name) for name in WORD_LISTS}
    lists["disable"] = [name for name in lists["disable"] if name not in asked.enable]
    return {name: list(dict.fromkeys(words)) for name, words in lists.items()}
