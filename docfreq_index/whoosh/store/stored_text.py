"""What a field's stored text adds to its postings: its lines, and which n-grams are template."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice
from typing import Any

import numpy as np
import scipy.sparse as sp

from docfreq_index.arrays import Sparse, offsets, owners, ranges, slices
from docfreq_index.counts import Counts
from docfreq_index.counts.layout import Units
from docfreq_index.detect import Matcher
from docfreq_index.errors import InputError
from docfreq_index.text import Analyzer

_BATCH_TOKENS = 200_000
_SAME_TEXT = 0.9  # of the template's n-grams are in an n-gram field that was made from that text


def as_text(value: Any) -> str:
    """Whoosh also takes a field's value as a list of words."""
    return " ".join(map(str, value)) if isinstance(value, list | tuple) else str(value or "")


def stored_texts(reader: Any, field: str, numbers: Iterable[int] | None = None) -> Iterator[str]:
    """Of these documents, or of all with the deleted ones."""
    numbers = range(reader.doc_count_all()) if numbers is None else numbers
    return (as_text(reader.stored_fields(number).get(field)) for number in numbers)


def lay_out(counts: Counts, texts: Iterable[str], analyzer: Analyzer, fast: bool) -> bool:
    """Give counts that came from postings the layout of their texts. Returns whether all had one.

    A document whose stored text gives other terms than were indexed is taken as one line.

    Args:
        fast: Whether the analyzer may compile, which a commit or a search must not wait for.
    """
    assert counts.order is not None
    tokenize = analyzer.tokenize if fast else analyzer.tokenize_plainly
    layout = np.zeros(len(counts.order), np.uint32)
    bounds, texts = offsets(counts.lengths), iter(texts)
    n_read = n_alike = 0
    for rows in slices(counts.lengths, _BATCH_TOKENS):
        batch = list(islice(texts, rows.stop - rows.start))
        try:
            tokens = tokenize(batch, spans=True)
        except InputError:  # a custom analyzer that gives no offsets
            return False
        sizes = np.where(tokens.lengths == counts.lengths[rows], tokens.lengths, 0)
        read = ranges(offsets(tokens.lengths)[:-1], sizes)
        indexed = ranges(bounds[:-1][rows], sizes)
        columns = np.array([counts.columns.get(term, -1) for term in tokens.terms], np.int32)
        differing = owners(sizes)[columns[tokens.order[read]] != counts.order[indexed]]
        alike = np.repeat(np.bincount(differing, minlength=len(batch)) == 0, sizes)
        layout[indexed[alike]] = Units(batch, tokens).layout()[read[alike]]
        n_read, n_alike = n_read + len(tokens.order), n_alike + int(alike.sum())
    counts.layout = layout if n_alike else None
    return n_alike == n_read == len(layout) > 0


def template_ngrams(ngrams: Counts, texts: Iterable[str], matcher: Matcher, field: Any) -> Sparse:
    """The part of an n-gram field's counts that comes from the templates of these texts."""

    @cache
    def ngrams_of(passage: str) -> Counter[int]:
        found = field.process_text(passage, mode="index")
        return Counter(ngrams.columns.get(ngram, -1) for ngram in found)

    matrix, left = ngrams.matrix, np.zeros(ngrams.matrix.nnz, np.int32)
    for row, text in enumerate(texts):
        template: Counter[int] = Counter()
        for start, end in matcher.spans(text):
            template.update(ngrams_of(text[start:end]))
        cells = slice(*matrix.indptr[row : row + 2])
        held = np.minimum(matrix.data[cells], [template[n] for n in matrix.indices[cells].tolist()])
        if held.sum() >= _SAME_TEXT * template.total():
            left[cells] = held
    found = sp.csr_array((left, matrix.indices, matrix.indptr), matrix.shape, copy=True)
    found.eliminate_zeros()
    return found
