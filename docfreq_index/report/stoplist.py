"""What the page needs to work out `Analysis.stoplist` for any choice of templates.

A term's documents are grouped by the templates in which it stands there, so the size of this
follows the number of templates and terms, and not that of the documents.
"""

from collections.abc import Collection
from typing import Any

import numpy as np
import scipy.sparse as sp

from docfreq_index.analysis import Analysis
from docfreq_index.arrays import Ints, Sparse


def stoplist_data(analysis: Analysis, tickable: Collection[int]) -> dict[str, Any]:
    """The terms that some choice among the `tickable` templates makes nearly all template.

    Each has groups of documents: how many have the term only in templates, their cover, and its
    occurrences by template. A cover is the templates that make up all of a document. No document
    is ever emptied, so nothing is cut from one whose whole cover is ticked.
    """
    tally, settings = analysis._tally, analysis.settings
    fixed = len(analysis.matcher.statuses)  # stands for all that is cut whatever the ticks
    slots = [
        number if number in tickable else fixed if status == "filtered" else -1
        for number, status in enumerate([*analysis.matcher.statuses, "filtered"])
    ]
    slot = np.array(slots)[tally.found.template]
    found, held, slot = tally.found[slot >= 0], tally.held[slot >= 0], slot[slot >= 0]

    shape = (len(tally.ids), fixed + 1)
    carried = sp.csr_array((found.count, (found.document, slot)), shape)
    covers = sp.csr_array(carried * (carried.sum(axis=1) == tally.lengths)[:, None])
    covers.eliminate_zeros()
    cover_of, first_covered = _alike(covers)

    share = np.bincount(found.column, found.count, len(tally.terms)) / tally.cf.clip(1)
    chosen = share[found.column] >= settings.min_share
    found, held, slot = found[chosen], held[chosen], slot[chosen]
    keys = found.document.astype(np.int64) * len(tally.terms) + found.column
    _, first, cell = np.unique(keys, return_index=True, return_inverse=True)
    uses = sp.csr_array((found.count, (cell, slot)), (len(first), fixed + 1))
    column, cover = found.column[first], cover_of[found.document[first]]
    group, leaders = _alike(uses, column, cover)
    only_there = np.bincount(group, uses.sum(axis=1) == held[first]).astype(int)
    totals = sp.csr_array((found.count, (group[cell], slot)), (len(leaders), fixed + 1)).tolil()

    groups: dict[int, list[Any]] = {}
    for number, leader in enumerate(leaders):
        by_template = list(zip(totals.rows[number], totals.data[number], strict=True))
        entry = (int(only_there[number]), int(cover[leader]), by_template)
        groups.setdefault(column[leader], []).append(entry)
    return {
        "minShare": settings.min_share,
        "mostRealUses": settings.max_real_use * analysis.n_documents,
        "addable": sorted(analysis.matcher.added.intersection(tally.terms)),
        "covers": covers[first_covered].tolil().rows.tolist(),
        "terms": [
            (tally.terms[own], int(tally.cf[own]), int(tally.df[own]), entries)
            for own, entries in groups.items()
        ],
    }


def _alike(matrix: Sparse, *labels: Ints) -> tuple[Ints, Ints]:
    """Group the rows that fill the same columns and have the same labels.

    Returns each row's group, and each group's first row.
    """
    salts = np.random.default_rng(0).integers(2**63, size=matrix.shape[1] + len(labels))
    hashes = matrix.astype(bool).astype(np.int64) @ salts[len(labels) :]
    for label, salt in zip(labels, salts, strict=False):
        hashes += label.astype(np.int64) * salt
    _, first, group = np.unique(hashes, return_index=True, return_inverse=True)
    return group, first
