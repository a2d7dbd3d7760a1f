"""Turning batches of documents into segments: tokenized once, and sorted as arrays."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from whoosh import analysis, fields, formats
from whoosh.codec.whoosh3 import W3Codec

from docfreq_index.arrays import Bools, Ints, owners, ranges
from docfreq_index.counts import Counts
from docfreq_index.detect import Matcher
from docfreq_index.errors import InputError
from docfreq_index.parallel import batched
from docfreq_index.sources import Document
from docfreq_index.text import Analyzer, Tokens, as_analyzer
from docfreq_index.text.custom import WhooshAnalyzer, steps_of
from docfreq_index.whoosh.store.analysed_fields import Weighed
from docfreq_index.whoosh.store.counting import cache_postings
from docfreq_index.whoosh.store.files import Files, harmless
from docfreq_index.whoosh.store.postings import Postings, place
from docfreq_index.whoosh.store.segment_writing import Record, pack_stored, write_segment
from docfreq_index.whoosh.store.template_marks import Marks

SEGMENT_BYTES = 32_000_000  # of text, which bounds the memory that a build takes
_BYTES_PER_VALUE = 50


def in_batches(records: Iterable[Record]) -> Iterator[list[Record]]:
    """As many documents at a time as make one segment."""

    def size(record: Record) -> int:
        if not isinstance(record, Mapping):
            raise InputError(f"expected each document as a dict of its fields, not {record!r:.60}")
        texts = (value for value in record.values() if isinstance(value, str))
        return _BYTES_PER_VALUE * len(record) + sum(len(t.encode(errors="replace")) for t in texts)

    return batched(records, size, SEGMENT_BYTES)


def suits_arrays(schema: Any, records: list[Record]) -> bool:
    """Whether a `NewSegment` of these would hold just what Whoosh's writer would write."""
    kinds = {
        name: (str, type(None)) if field.indexed else object
        for name, field in schema.items()
        if _is_plain(field)
    }
    return all(
        name in kinds and isinstance(value, kinds[name])
        for record in records
        for name, value in record.items()
    )


class NewSegment:
    """The documents of one new segment."""

    def __init__(self, schema: Any, records: list[Record]) -> None:
        self._schema, self._records = schema, records
        self._counts: dict[str, Counts] = {}

    def counts(self, name: str) -> Counts:
        """A text field's counts, made from its text."""
        if name not in self._counts:
            texts, field = self._texts(name), self._schema[name]
            documents = map(Document, map(str, range(len(texts))), texts, strict=True)
            counts = Counts.from_batch(documents, _tokenizer(field, texts))
            counts.analyzer = as_analyzer(field.analyzer)
            self._counts[name] = counts
        return self._counts[name]

    @cached_property
    def stored(self) -> list[bytes]:
        return pack_stored(self._schema, self._records)

    def write(
        self,
        storage: Any,
        files: Files,
        segment: Any,
        removing: Mapping[str, Matcher],
        ranking: Mapping[str, Weighed],
    ) -> dict[str, Marks]:
        """Write the segment and its caches, and return the marks of each field in `ranking`.

        Args:
            removing: By field, what recognises the templates to leave out.
            ranking: By field, how to weigh what is left.
        """
        names = sorted({name for record in self._records for name in record})
        postings, marks = {}, {}
        for name in (name for name in names if self._schema[name].indexed):
            if type(self._schema[name]) is fields.ID:
                postings[name] = self._ids(name)
                continue
            counts, firsts = self.counts(name), self._first_positions(name)
            assert counts.order is not None
            removed = removing[name].match(counts).mask if name in removing else None
            tokens = Tokens(counts.terms, counts.order, counts.lengths)
            postings[name] = Postings.invert(tokens, firsts, None if removed is None else ~removed)
            if not (weighed := ranking.get(name)):
                continue
            with harmless("The next searcher will match these documents"):
                # A later merge will know no more than the segment holds, so nor must this.
                if not (self._schema[name].stored and self._has_positions(name)):
                    written = self._as_written(name, postings[name])
                    marks[name] = weighed.mark_postings(self._schema, written, self._texts, True)
                    continue
                places = place(owners(counts.lengths), ranges(firsts, counts.lengths))
                if removed is not None:
                    counts, places = _left(counts, removed), places[~removed]
                marks[name] = weighed.mark(counts, places)
        write_segment(storage, segment, self._schema, self.stored, postings.items())
        for name, each in postings.items():
            cache_postings(files, segment, name, self._as_written(name, each))
        return marks

    def _has_positions(self, name: str) -> bool:
        return bool(self._schema[name].supports("positions"))

    def _as_written(self, name: str, postings: Postings) -> Postings:
        return postings if self._has_positions(name) else replace(postings, positions=None)

    def _texts(self, name: str) -> list[str]:
        return [record.get(name) or "" for record in self._records]

    def _ids(self, name: str) -> Postings:
        values = [record.get(name) for record in self._records]
        lengths = np.array([value is not None for value in values], np.int64)
        tokens = Tokens.of([(value for value in values if value is not None)])
        return Postings.invert(replace(tokens, lengths=lengths), np.zeros_like(lengths))

    def _first_positions(self, name: str) -> Ints:
        """Whoosh closes the gaps that stop words leave, except before a text's first term."""
        analyzer, texts = self._schema[name].analyzer, self._texts(name)
        if not any(isinstance(step, analysis.StopFilter) for step in steps_of(analyzer)):
            return np.zeros(len(texts), np.int64)
        streams = (analyzer(text, positions=True, mode="index") if text else () for text in texts)
        return np.array([next((token.pos for token in stream), 0) for stream in streams])


def new_segment(storage: Any, indexname: str) -> Any:
    return W3Codec().new_segment(storage, indexname)


def _left(counts: Counts, removed: Bools) -> Counts:
    """Without some tokens. As in `lay_out`, a document that lost any is taken as one line."""
    assert counts.order is not None
    assert counts.layout is not None
    documents, kept = owners(counts.lengths), ~removed
    lost = np.bincount(documents[removed], minlength=len(counts))
    intact = (lost == 0)[documents[kept]]
    tokens = Tokens(counts.terms, counts.order[kept], counts.lengths - lost)
    return Counts.from_tokens(tokens, layout=counts.layout[kept] * intact if intact.any() else None)


def _tokenizer(field: Any, texts: list[str]) -> Analyzer:
    """The built-in twin of the field's analyzer, unless a fork of Whoosh makes the two differ."""
    twin, own = as_analyzer(field.analyzer), WhooshAnalyzer(field.analyzer)
    differs = twin.terms("aa*bb") != own.terms("aa*bb") and any("*" in text for text in texts)
    return own if differs else twin


def _is_plain(field: Any) -> bool:
    if field.column_type or field.vector:
        return False
    if type(field) is fields.ID:
        whole = [type(step) for step in steps_of(field.analyzer)] == [analysis.IDTokenizer]
        return whole and type(field.format) is formats.Existence
    if type(field) is fields.TEXT:
        known = type(field.format) in (formats.Positions, formats.Frequency)
        return (
            known and not field.separate_spelling() and as_analyzer(field.analyzer).name != "custom"
        )
    return type(field) is fields.STORED
