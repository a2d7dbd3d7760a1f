"""The analyses that are kept with an index, and their matches with its segments."""

import dataclasses
import logging
import pickle
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from io import BytesIO
from pathlib import Path
from typing import IO, Any, Literal, get_args

import numpy as np
from whoosh.filedb.filestore import FileStorage

from docfreq_index.analysis import Analysis
from docfreq_index.analysis.titles import Affixes
from docfreq_index.arrays import Ints
from docfreq_index.detect import Matcher
from docfreq_index.errors import DocfreqError
from docfreq_index.storage import Format
from docfreq_index.whoosh.store.analysed_fields import Ngrams, Prose, Seen, Title, Weighed
from docfreq_index.whoosh.store.counting import cached_postings
from docfreq_index.whoosh.store.files import MISSING, Files, as_bytes, stamp_of
from docfreq_index.whoosh.store.postings import Postings, segments_of
from docfreq_index.whoosh.store.shared_segments import SharedSegments
from docfreq_index.whoosh.store.stored_text import stored_texts
from docfreq_index.whoosh.store.template_marks import Marks

log = logging.getLogger(__name__)

# A field can have both: what its writers leave out, and a fit of what they left in, which ranks.
Kind = Literal["removed", "fitted"]
_FORMAT = Format("index's analysis", 2, compress=False)


@dataclass(frozen=True)
class Fitted:
    """What is to be kept with an index about one prose field."""

    field: str
    analysis: Analysis
    content_hashes: Ints | None = None  # of the documents, if they are this index's
    titles: Mapping[str, Affixes] = dataclasses.field(default_factory=dict)  # by field
    ngrams: Sequence[str] = ()  # fields that may be made from the same text

    def pack(self, schema: Any) -> tuple[bytes, Prose]:
        """The file, which holds nothing of any one document, and what searchers read from it."""
        analysis, cut = self.analysis, self.analysis.matrix.sum(axis=0)
        commonest = np.argsort(-cut, kind="stable")
        shared = (analysis.matrix > 0).sum(axis=0) > 1
        header: dict[str, Any] = {
            "terms": [analysis.terms[column] for column in commonest[shared[commonest]]],
            "titles": {name: each.keys.tolist() for name, each in self.titles.items() if each},
            "ngrams": list(self.ngrams),
        }
        analysis = analysis.anonymous()
        arrays = {"matcher": _saved(analysis.matcher.save), "analysis": _saved(analysis.save)}
        if self.content_hashes is not None:
            seen = Seen.of(self.content_hashes)
            header["seen_bits"], arrays["seen"] = seen.bits, seen.hashes
        content = as_bytes(_FORMAT, header, arrays)
        return content, _parse(BytesIO(content), self.field, schema)


class Keeper:
    """Keeps analyses with an index, and holds in memory what its searchers have in common."""

    def __init__(self, storage: Any, indexname: str) -> None:
        self.files = Files(storage, indexname)
        self.segments = SharedSegments(storage, indexname)
        self._loaded: dict[str, tuple[tuple[str, bytes], Prose | None]] = {}
        self._marks: dict[str, dict[str, Marks]] = {}  # by field, then by file
        self._said: set[str] = set()

    def keep(self, reader: Any, kind: Kind, fitted: Fitted) -> None:
        """Put an analysis in force. Segments are matched first, so that no searcher has to."""
        content, prose = fitted.pack(reader.schema)
        ranks = kind == "fitted" or prose.field not in self.files.fields_with("fitted")
        weighed = (prose, *prose.followers) if ranks else ()
        for each in weighed:
            self.marks(reader, each, fast=True)
        self.files.publish(self.files.of_index(prose.field, kind), content)
        for each in weighed:
            self.files.discard_marks(each.field, each.stamp)

    def analysis(self, schema: Any, field: str, kind: Kind) -> Analysis | None:
        try:
            file = self.files.read(self.files.of_index(field, kind))
        except MISSING:
            return None
        return Analysis.load(
            BytesIO(_FORMAT.load(file)[1]["analysis"].data), schema[field].analyzer
        )

    def in_force(self, schema: Any, kind: Kind) -> dict[str, Prose]:
        """The usable analyses of one kind, by field."""
        fields = [field for field in self.files.fields_with(kind) if field in schema]
        return {field: kept for field in fields if (kept := self._load(schema, field, kind))}

    def ranking(self, schema: Any) -> dict[str, Weighed]:
        """How each field is weighed, of those that are."""
        files = self.files.of_fields()  # listed once, since every request asks
        analysed = {
            field: kept
            for kind in get_args(Kind)
            for field, found in files
            if found == kind and field in schema and (kept := self._load(schema, field, kind))
        }
        followers = (each for prose in analysed.values() for each in prose.followers)
        return {each.field: each for each in followers if each.field in schema} | analysed

    def marks(self, reader: Any, kept: Weighed, fast: bool = False) -> dict[Any, Marks]:
        """The marks of each of a reader's segments. Those not yet matched are matched now."""
        known = self._marks.get(kept.field, {})
        names = {leaf: self._marks_file(leaf.segment(), kept) for leaf in segments_of(reader)}
        marks = {}
        for leaf, name in names.items():
            found = known.get(name) or Marks.load(self.files, name)
            if found is None:
                postings = cached_postings(self.files, leaf, kept.field, positions=True)
                found = self.mark(leaf, kept, postings, fast)
            marks[leaf] = found
        self._marks[kept.field] = {name: marks[leaf] for leaf, name in names.items()}
        return marks

    def mark(self, leaf: Any, kept: Weighed, postings: Postings, fast: bool = False) -> Marks:
        """Match the one segment that a reader has, and save the result with it."""
        marks = kept.mark_postings(leaf.schema, postings, partial(stored_texts, leaf), fast)
        self.save_marks(leaf.segment(), kept, marks)
        return marks

    def save_marks(self, segment: Any, kept: Weighed, marks: Marks) -> None:
        marks.save(self.files, self._marks_file(segment, kept))

    def say_once(self, message: str, occasion: str = "") -> None:
        """Warn, but not on every request."""
        if message + occasion not in self._said:
            self._said.add(message + occasion)
            log.warning(message)

    def _marks_file(self, segment: Any, kept: Weighed) -> str:
        return self.files.of_segment(segment, kept.field, f"marks-{kept.stamp}")

    def _load(self, schema: Any, field: str, kind: Kind) -> Prose | None:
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


def keeper_of(ix: Any) -> Keeper:
    """An index's keeper. A folder has one per process, since many applications open per request."""
    if type(ix.storage) is FileStorage:
        return shared_keeper(Path(ix.storage.folder).absolute(), ix.indexname, ix.storage.readonly)
    return Keeper(ix.storage, ix.indexname)


@lru_cache(maxsize=8)
def shared_keeper(folder: Path, indexname: str, readonly: bool) -> Keeper:
    return Keeper(FileStorage(str(folder), readonly=readonly), indexname)


def _parse(file: BytesIO, field: str, schema: Any) -> Prose:
    header, arrays = _FORMAT.load(file)
    matcher = Matcher.load(BytesIO(arrays["matcher"].data), schema[field].analyzer)
    stamp = stamp_of(file.getvalue())
    seen = Seen(arrays["seen"], header.get("seen_bits", 64)) if "seen" in arrays else None
    followers = (
        *(
            Title(name, stamp, Affixes(np.array(keys, np.uint64)))
            for name, keys in header.get("titles", {}).items()
        ),
        *(Ngrams(name, stamp, field, matcher) for name in header.get("ngrams", ())),
    )
    return Prose(field, stamp, matcher, header["terms"], seen, followers, "titles" not in header)


def _saved(save: Callable[[IO[bytes]], None]) -> Ints:
    file = BytesIO()
    save(file)
    return np.frombuffer(file.getbuffer(), np.uint8)
