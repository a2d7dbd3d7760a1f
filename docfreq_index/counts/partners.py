"""Each term's strongest partners by MI_df, with no matrix of terms by terms.

In a's list, MI_df(a, b) ranks as df(a, b)/df(b), which is called b's strength here.
"""

from typing import Any

import numpy as np

from docfreq_index.arrays import Floats, Ints, Sparse
from docfreq_index.compiled import kernel
from docfreq_index.parallel import cores, map_in_threads

_BLOCK = 32
_SLACK = np.float32(0.9999)  # so that rounding to float32 never hides a tie


def strongest_partners(matrix: Sparse, limit: int) -> tuple[Ints, Ints]:
    """Columns × limit: each column's partners, strongest first, and its pair df with each.

    Of equally strong partners the earlier column comes first. A pair df of 0 pads a short list.
    Columns in order of falling df are the quickest.
    """
    by_term = matrix.tocsc()
    by_document = matrix if matrix.has_sorted_indices else by_term.tocsr()
    df = np.diff(by_term.indptr)
    # Unsigned, which spares the compiled loops a check for negative indices.
    postings = (
        by_term.indptr.astype(np.uint64),
        by_term.indices.astype(np.uint32),
        by_document.indptr.astype(np.uint64),
        by_document.indices.astype(np.uint32),
    )
    step, sizes = cores(), np.pad(df.astype(np.float32), (0, _BLOCK), constant_values=1)

    def search(first: int) -> tuple[Ints, Floats]:
        partners, strengths = np.zeros((len(df), limit), np.int32), np.zeros((len(df), limit))
        _search(*postings, sizes, len(df) - 1 - first, step, partners, strengths)
        return partners, strengths

    partners, strengths = map(np.hstack, zip(*map_in_threads(search, range(step)), strict=True))
    best = np.arange(len(df))[:, None], np.lexsort((partners, -strengths))[:, :limit]
    return partners[best], np.rint(strengths[best] * df[partners[best]]).astype(np.int64)


@kernel
def _search(
    term_starts: Ints,
    documents: Ints,
    document_starts: Ints,
    terms: Ints,
    df: Floats,
    last: int,
    step: int,
    partners: Ints,
    strengths: Floats,
) -> None:
    """Count each pair once, at its later column, and offer it to the lists of both its terms."""
    together = np.zeros(len(df), np.int32)
    weakest = np.zeros(len(df), np.float32)  # a little under the last strength in each list
    ends = document_starts[1:].copy()  # where each document's terms before a end
    blocks = np.zeros(len(df) // _BLOCK, np.uint32)
    for a in range(last, -1, -step):
        n_blocks, n_met = a // _BLOCK + 1, 0
        for posting in range(term_starts[a], term_starts[a + 1]):
            start, end = document_starts[documents[posting]], ends[documents[posting]]
            while end > start and terms[end - np.uint64(1)] >= a:
                end -= np.uint64(1)
            ends[documents[posting]] = end
            for place in range(start, end):
                together[terms[place]] += 1
            for place in range(start, end if n_met < n_blocks else start):
                blocks[min(n_met, n_blocks - 1)] = terms[place] // _BLOCK
                n_met += 1
        # A rare term visits only the blocks of the terms that it met, and a common one all of them.
        # Rare partners are the strong ones, so going backwards fills a list with fewer changes.
        for index in range(min(n_met, n_blocks) - 1, -1, -1):
            first = np.int64(blocks[index] if n_met < n_blocks else index) * _BLOCK
            if _any_strong(together, df, weakest, a, first):
                for b in range(first, first + _BLOCK):
                    both = np.float64(together[b])
                    if both > weakest[a] * df[b]:
                        weakest[a] = _offer(partners, strengths, a, b, both / df[b])
                    if both > weakest[b] * df[a]:
                        weakest[b] = _offer(partners, strengths, b, a, both / df[a])
            for offset in range(_BLOCK):
                together[np.uint64(first + offset)] = 0


@kernel
def _any_strong(together: Ints, df: Floats, weakest: Floats, a: Any, first: Any) -> bool:
    """Whether a block has a pair worth offering. It has no branch, so it compiles to SIMD."""
    found = False
    for offset in range(_BLOCK):
        b = np.uint64(first + offset)
        found |= np.float32(together[b]) > min(weakest[a] * df[b], weakest[b] * df[a])
    return found


@kernel
def _offer(partners: Ints, strengths: Floats, a: Any, b: Any, strength: float) -> Any:
    """Insert b into a's sorted list if it belongs there. Returns the list's last strength."""
    limit = partners.shape[1]
    for place in range(limit - 1, -1, -1):
        held = strengths[a, place]
        if held > strength or (held == strength and partners[a, place] < b):
            break
        if place + 1 < limit:
            partners[a, place + 1], strengths[a, place + 1] = partners[a, place], held
        partners[a, place], strengths[a, place] = b, strength
    return strengths[a, limit - 1] * _SLACK
