"""Each term's strongest partners by MI_df, with no matrix of terms by terms."""

from typing import Any

import numpy as np

from docfreq_index.arrays import Floats, Ints, Sparse
from docfreq_index.compiled import cores, in_threads, kernel


def strongest_partners(matrix: Sparse, limit: int) -> tuple[Ints, Ints]:
    """Columns × limit: each column's partners, strongest first, and its pair df with each.

    Of equally strong partners the earlier column comes first. A pair df of 0 pads a short list.
    """
    by_term = matrix.tocsc()
    by_document = by_term.tocsr()  # sorts each row
    df = np.diff(by_term.indptr).astype(np.float64)
    postings = [
        array
        for side in (by_term, by_document)
        for array in (side.indptr.astype(np.int64), side.indices.astype(np.uint32))
    ]
    step = cores()

    def search(first: int) -> tuple[Ints, Floats]:
        partners, strengths = np.zeros((len(df), limit), np.int32), np.zeros((len(df), limit))
        _search(*postings, df, first, step, partners, strengths)  # type: ignore[call-arg]
        return partners, strengths

    partners, strengths = map(np.hstack, zip(*in_threads(search, range(step)), strict=True))
    best = np.arange(len(df))[:, None], np.lexsort((partners, -strengths))[:, :limit]
    return partners[best], np.rint(strengths[best] * df[partners[best]]).astype(np.int64)


@kernel
def _search(
    term_starts: Ints,
    documents: Ints,
    document_starts: Ints,
    terms: Ints,
    df: Floats,
    first: int,
    step: int,
    partners: Ints,
    strengths: Floats,
) -> None:
    """Count each pair once, at its later column, and offer it to the lists of both its terms.

    In a's list, MI_df(a, b) ranks as df(a, b)/df(b), which is the strength kept here.
    """
    together = np.zeros(len(df), np.int32)
    met = np.zeros(len(df), np.uint32)
    weakest = np.zeros(len(df))  # the end of each list, packed so that it stays in the cache
    for a in range(first, len(df), step):
        n_met = 0
        for posting in range(term_starts[a], term_starts[a + 1]):
            place = document_starts[documents[posting]]
            while terms[place] < a:
                b = terms[place]
                met[n_met] = b
                n_met += together[b] == 0
                together[b] += 1
                place += 1
        for index in range(n_met):
            b = met[index]
            if together[b] / df[b] >= weakest[a]:
                weakest[a] = _offer(partners, strengths, a, np.int64(b), together[b] / df[b])
            if together[b] / df[a] > weakest[b]:  # a is later than all in b's list: it loses ties
                weakest[b] = _offer(partners, strengths, np.int64(b), a, together[b] / df[a])
            together[b] = 0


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
    return strengths[a, limit - 1]
