"""An index's counts, from each segment's postings by way of a cache."""

from dataclasses import replace
from itertools import compress, islice
from typing import Any

import numpy as np
from whoosh.fields import ID

from docfreq_index.arrays import Ints, owners
from docfreq_index.counts import Counts
from docfreq_index.errors import InputError
from docfreq_index.storage import Format
from docfreq_index.text import as_analyzer
from docfreq_index.whoosh.store.files import Files
from docfreq_index.whoosh.store.postings import Postings, deleted_in, read_postings, segments_of
from docfreq_index.whoosh.store.stored_text import lay_out, stored_texts

_COUNTS = Format("segment's counts", 1, compress=False)
_POSITIONS = Format("segment's positions", 1, compress=False)
FEW_POSTINGS = 1000  # fewer are read from their segment as quickly as from a cache


def cached_postings(files: Files, reader: Any, field: str, positions: bool = False) -> Postings:
    """A segment's postings, from its cache, which is made or mended as needed."""
    segment = reader.segment()
    positions = positions and reader.schema[field].supports("positions")
    if saved := files.cached(files.of_segment(segment, field, "counts"), _COUNTS):
        postings = Postings(reader.doc_count_all(), saved[0]["terms"], **saved[1])
        if not positions:
            return postings
        if saved := files.cached(files.of_segment(segment, field, "positions"), _POSITIONS):
            return replace(postings, positions=saved[1]["positions"])
    postings = read_postings(reader, field, positions)
    cache_postings(files, segment, field, postings)
    return postings


def cache_postings(files: Files, segment: Any, field: str, postings: Postings) -> None:
    if len(postings.documents) < FEW_POSTINGS:
        return
    arrays = {name: getattr(postings, name) for name in ("df", "documents", "counts")}
    name = files.of_segment(segment, field, "counts")
    files.cache(name, _COUNTS, {"terms": postings.terms}, arrays)
    if postings.positions is not None:
        name = files.of_segment(segment, field, "positions")
        files.cache(name, _POSITIONS, {}, {"positions": postings.positions})


def read_counts(files: Files, reader: Any, field: str, ids: list[str], order: bool) -> Counts:
    """The counts of the live documents, whose `ids` these are. With order comes any layout."""
    parts, unused = [], iter(ids)
    for leaf in segments_of(reader):
        live = _live(cached_postings(files, leaf, field, order), deleted_in(leaf))
        parts.append(live.in_order(islice(unused, live.n_documents))[0])
    counts = parts[0] if len(parts) == 1 else Counts.merge(parts)
    counts.analyzer = as_analyzer(reader.schema[field].analyzer)
    if counts.order is not None and reader.schema[field].stored and len(counts):
        texts = list(stored_texts(reader, field, reader.all_doc_ids()))
        if lay_out(counts, texts, counts.analyzer, fast=True):
            counts.texts = texts
    return counts


def read_ids(files: Files, reader: Any, field: str | None) -> dict[int, str]:
    """The id of each live document, by its number. Numbers stand in if the field has no ids."""
    values: list[str | None] = []
    live: list[bool] = []
    for leaf in segments_of(reader):
        numbers = np.arange(leaf.doc_count_all())
        live += np.isin(numbers, deleted_in(leaf), invert=True).tolist()
        if field and isinstance(reader.schema[field], ID):  # whether it is stored or not
            postings = cached_postings(files, leaf, field)
            found = np.full(len(numbers), None, object)
            found[postings.documents] = np.array(postings.terms, object)[owners(postings.df)]
            values += found.tolist()
        else:
            stored = (leaf.stored_fields(n).get(field) if field else None for n in numbers.tolist())
            values += [None if value is None else str(value) for value in stored]
    numbered = compress(enumerate(values), live)
    ids = {number: f"#{number}" if id_ is None else id_ for number, id_ in numbered}
    return ids if len(set(ids.values())) == len(ids) else {number: f"#{number}" for number in ids}


def number_of(id: str, ids: dict[int, str]) -> int:
    for number, known in ids.items():
        if known == id:
            return number
    raise InputError(f"the index has no document {id!r}")


def _live(postings: Postings, deleted: Ints) -> Postings:
    """The postings as if the deleted documents had never been added."""
    if not len(deleted):
        return postings
    alive = np.isin(np.arange(postings.n_documents), deleted, invert=True)
    kept = alive[postings.documents]
    df = np.bincount(owners(postings.df)[kept], minlength=len(postings.terms))
    positions = postings.positions
    return Postings(
        int(alive.sum()),
        list(compress(postings.terms, df)),
        df[df > 0],
        (np.cumsum(alive, dtype=np.int32) - 1)[postings.documents[kept]],
        postings.counts[kept],
        None if positions is None else positions[np.repeat(kept, postings.counts)],
    )
