"""Making the document-term matrix, from tokens or from a user's own."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import scipy.sparse as sp

from docfreq_index.arrays import Ints, Sparse, offsets
from docfreq_index.errors import InputError
from docfreq_index.text.tokens import Tokens, joined

_LARGEST = np.iinfo(np.int32).max


def tally(tokens: Tokens) -> Sparse:
    """The matrix of some tokens."""
    order, lengths, n_terms = tokens.order, tokens.lengths, len(tokens.terms)
    shift = n_terms.bit_length()
    kind: Any = np.int32 if len(lengths) << shift <= _LARGEST else np.int64  # sorts twice as fast
    cells = (np.arange(len(lengths), dtype=kind) << shift).repeat(lengths) | order
    cells.sort()
    is_edge = np.ones(len(cells) + 1, bool)
    np.not_equal(cells[1:], cells[:-1], out=is_edge[1:-1])
    edges = np.flatnonzero(is_edge)
    columns = cells[edges[:-1]] & (1 << shift) - 1
    return _csr(np.diff(edges), columns, np.searchsorted(edges, offsets(lengths)), n_terms)


def stack(blocks: Iterable[Sparse], n_terms: int) -> Sparse:
    """Matrices one below another. Any of them may be narrower than the whole."""
    blocks = list(blocks)
    return _csr(
        joined([block.data for block in blocks], np.int32),
        joined([block.indices for block in blocks], np.int32),
        offsets(joined([np.diff(block.indptr) for block in blocks], np.int64)),
        n_terms,
    )


def with_columns(matrix: Sparse, columns: Ints, n_terms: int) -> Sparse:
    """A copy in which column i has moved to `columns[i]`."""
    moved = _csr(matrix.data.copy(), columns.take(matrix.indices), matrix.indptr, n_terms)
    moved.sort_indices()
    return moved


def checked(values: Any) -> Sparse:
    """Any matrix of counts, in the form that `Counts` holds. The original is left as it is."""
    try:
        matrix = sp.csr_array(values, copy=True)
    except (TypeError, ValueError) as error:
        raise InputError(
            f"expected a matrix of counts ({error}); to count text, use Counts.from_texts"
        ) from error
    if matrix.ndim != 2:
        raise InputError(f"expected a matrix of documents × terms, not the shape {matrix.shape}")
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    wrong = ~((matrix.data > 0) & (matrix.data < _LARGEST))
    if matrix.dtype.kind == "f":
        wrong |= matrix.data != np.floor(matrix.data)
    if wrong.any():
        cell = wrong.argmax()
        row = np.searchsorted(matrix.indptr, cell, "right") - 1
        raise InputError(
            f"row {row}, column {matrix.indices[cell]} holds {matrix.data[cell]}, and a count is "
            "a whole number from 0 to 2 billion; give raw counts, not weights such as tf-idf"
        )
    return _csr(matrix.data, matrix.indices, matrix.indptr, matrix.shape[1])


def _csr(counts: Ints, columns: Ints, bounds: Ints, n_terms: int) -> Sparse:
    index = np.int32 if len(counts) <= _LARGEST else np.int64
    return sp.csr_array(
        (np.asarray(counts, np.int32), np.asarray(columns, index), np.asarray(bounds, index)),
        shape=(len(bounds) - 1, n_terms),
    )
