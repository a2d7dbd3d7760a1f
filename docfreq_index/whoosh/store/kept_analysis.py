"""The analyses that are kept with an index, and their matches with its segments."""

import logging
import pickle
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from io import BytesIO
from pathlib import Path
from typing import IO, Any, Literal, get_args

import numpy as np
from whoosh.filedb.filestore import FileStorage

from docfreq_index.arrays import Ints
from docfreq_index.detect import Analysis, Matcher
from docfreq_index.errors import DocfreqError
from docfreq_index.storage import Format
from docfreq_index.whoosh.store.counting import cached_postings
from docfreq_index.whoosh.store.files import MISSING, Files, as_bytes, stamp_of
from docfreq_index.whoosh.store.postings import Postings, segments_of
from docfreq_index.whoosh.store.shared_segments import SharedSegments
from docfreq_index.whoosh.store.template_marks import Marks

log = logging.getLogger(__name__)

# A field can have both: what its writers leave out, and a fit of what they left in, which ranks.
Kind = Literal["removed", "fitted"]
_FORMAT = Format("index's analysis", 1, compress=False)


@dataclass(frozen=True)
class Kept:
    """The part of a kept analysis that commits and searches need."""

    field: str
    stamp: str
    matcher: Matcher
    terms: list[str]  # those of its templates, the commonest first
    seen: Ints | None  # sorted content hashes of the documents, if it was fitted on this index

    def what_is_gone(self) -> str:
        some = ", ".join(self.terms[:5])
        return (
            f"Template occurrences of {len(self.terms):,} terms (such as {some}) were left out of "
            f"{self.field!r}. Only a new index can bring them back."
        )


class Keeper:
    """Keeps analyses with an index, and holds in memory what its searchers have in common."""

    def __init__(self, storage: Any, indexname: str) -> None:
        self.files = Files(storage, indexname)
        self.segments = SharedSegments(storage, indexname)
        self._loaded: dict[str, tuple[tuple[str, bytes], Kept | None]] = {}
        self._marks: dict[str, dict[str, Marks]] = {}  # by field, then by file
        self._said: set[str] = set()

    def keep(
        self, reader: Any, field: str, kind: Kind, analysis: Analysis, seen: Ints | None = None
    ) -> None:
        """Put an analysis in force. Segments are matched first, so that no searcher has to."""
        content, kept = pack(reader.schema, field, analysis, seen)
        ranks = kind == "fitted" or field not in self.files.fields_with("fitted")
        if ranks:
            self.marks(reader, kept)
        self.files.publish(self.files.of_index(field, kind), content)
        if ranks:
            self.files.discard_marks(field, kept.stamp)

    def analysis(self, schema: Any, field: str, kind: Kind) -> Analysis | None:
        try:
            file = self.files.read(self.files.of_index(field, kind))
        except MISSING:
            return None
        return Analysis.load(
            BytesIO(_FORMAT.load(file)[1]["analysis"].data), schema[field].analyzer
        )

    def in_force(self, schema: Any, kind: Kind) -> dict[str, Kept]:
        """The usable analyses of one kind, by field."""
        fields = [field for field in self.files.fields_with(kind) if field in schema]
        return {field: kept for field in fields if (kept := self._load(schema, field, kind))}

    def ranking(self, schema: Any) -> dict[str, Kept]:
        """The analysis that each field is ranked by."""
        files = self.files.of_fields()  # listed once, since every request asks
        return {
            field: kept
            for kind in get_args(Kind)
            for field, found in files
            if found == kind and field in schema and (kept := self._load(schema, field, kind))
        }

    def marks(self, reader: Any, kept: Kept) -> dict[Any, Marks]:
        """The marks of each of a reader's segments. Those not yet matched are matched now."""
        known = self._marks.get(kept.field, {})
        names = {leaf: self._marks_file(leaf.segment(), kept) for leaf in segments_of(reader)}
        marks = {}
        for leaf, name in names.items():
            found = known.get(name) or Marks.load(self.files, name)
            if found is None:
                postings = cached_postings(self.files, leaf, kept.field, positions=True)
                found = self.mark(leaf.segment(), kept, postings)
            marks[leaf] = found
        self._marks[kept.field] = {name: marks[leaf] for leaf, name in names.items()}
        return marks

    def mark(self, segment: Any, kept: Kept, postings: Postings) -> Marks:
        """Match one segment, and save the result with it."""
        marks = Marks.find(postings, kept.matcher, kept.seen)
        self.save_marks(segment, kept, marks)
        return marks

    def save_marks(self, segment: Any, kept: Kept, marks: Marks) -> None:
        marks.save(self.files, self._marks_file(segment, kept))

    def say_once(self, message: str, occasion: str = "") -> None:
        """Warn, but not on every request."""
        if message + occasion not in self._said:
            self._said.add(message + occasion)
            log.warning(message)

    def _marks_file(self, segment: Any, kept: Kept) -> str:
        return self.files.of_segment(segment, kept.field, f"marks-{kept.stamp}")

    def _load(self, schema: Any, field: str, kind: Kind) -> Kept | None:
        name = self.files.of_index(field, kind)
        # Analyzers that differ can compare equal, so loading checks each new one's output.
        version = (self.files.stamp(name), pickle.dumps(schema[field].analyzer))
        if name not in self._loaded or self._loaded[name][0] != version:
            try:
                kept = _parse(self.files.read(name), field, schema)
            except DocfreqError as error:
                kept = None
                cure = "Refit the index" if kind == "fitted" else "Give it to attach() again"
                self.say_once(f"The analysis of {field!r} is not in use ({error}). {cure}.")
            self._loaded[name] = (version, kept)
        return self._loaded[name][1]


def pack(schema: Any, field: str, analysis: Analysis, seen: Ints | None) -> tuple[bytes, Kept]:
    """The file that keeps an analysis with an index, and what searchers will read from it."""
    cut = analysis.matrix.sum(axis=0)
    terms = [analysis.terms[i] for i in np.argsort(-cut, kind="stable")[: np.count_nonzero(cut)]]
    arrays = {"matcher": _saved(analysis.matcher.save), "analysis": _saved(analysis.save)}
    content = as_bytes(
        _FORMAT, {"terms": terms}, arrays if seen is None else arrays | {"seen": np.sort(seen)}
    )
    return content, _parse(BytesIO(content), field, schema)


def keeper_of(ix: Any) -> Keeper:
    """An index's keeper. A folder has one per process, since many applications open per request."""
    if type(ix.storage) is FileStorage:
        return shared_keeper(Path(ix.storage.folder).absolute(), ix.indexname, ix.storage.readonly)
    return Keeper(ix.storage, ix.indexname)


@lru_cache(maxsize=8)
def shared_keeper(folder: Path, indexname: str, readonly: bool) -> Keeper:
    return Keeper(FileStorage(str(folder), readonly=readonly), indexname)


def _parse(file: BytesIO, field: str, schema: Any) -> Kept:
    header, arrays = _FORMAT.load(file)
    matcher = Matcher.load(BytesIO(arrays["matcher"].data), schema[field].analyzer)
    stamp = stamp_of(file.getvalue())
    return Kept(field, stamp, matcher, header["terms"], arrays.get("seen"))


def _saved(save: Callable[[IO[bytes]], None]) -> Ints:
    file = BytesIO()
    save(file)
    return np.frombuffer(file.getbuffer(), np.uint8)
