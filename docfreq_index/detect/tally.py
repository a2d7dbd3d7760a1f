"""What matching a whole corpus leaves behind: far smaller than its counts, and mergeable."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray

from docfreq_index.arrays import Ints
from docfreq_index.counts import Counts
from docfreq_index.detect.matcher import Matcher, Occurrences

LAST_K = 8


@dataclass(frozen=True)
class Tally:
    """The totals of a corpus, and the template occurrences in it.

    Attributes:
        ids, lengths: Of each document.
        terms, cf: Of each term.
        spectrum: Terms × k: the documents with exactly k occurrences, from 1 to `LAST_K` or more.
        found: The occurrences that the rules recognise, summed by document, term and template.
        held: For each entry of `found`, how often that document has that term in all.
    """

    ids: list[str]
    terms: list[str]
    lengths: Ints
    cf: Ints
    spectrum: Ints
    found: Occurrences
    held: Ints

    @cached_property
    def df(self) -> Ints:
        return np.asarray(self.spectrum.sum(axis=1))

    @classmethod
    def of(cls, matcher: Matcher, counts: Counts) -> Self:
        found = matcher.find(counts)
        found = found[found.template >= 0]
        width = len(matcher.rules.names) + 1
        cells = (found.document, found.column.astype(np.int64) * width + found.template)
        sums = sp.csr_array((found.count, cells), (len(counts), len(counts.terms) * width)).tocoo()
        column, template = (array.astype(np.int32) for array in np.divmod(sums.col, width))
        found = Occurrences(sums.row.astype(np.int32), column, sums.data, template)
        held = counts.matrix[found.document, column] if sums.nnz else sums.data
        matrix = counts.matrix
        cells = matrix.indices * np.int64(LAST_K) + np.minimum(matrix.data, LAST_K) - 1
        spectrum = np.bincount(cells, minlength=len(counts.terms) * LAST_K).astype(np.int32)
        totals = (counts.lengths, counts.term_cf, spectrum.reshape(-1, LAST_K))
        return cls(counts.ids, counts.terms, *totals, found, held)

    @classmethod
    def merge(cls, tallies: Iterable["Tally"]) -> Self:
        """The tally of several batches of documents, taken one at a time."""
        ids: list[str] = []
        columns: dict[str, int] = {}
        totals = np.zeros((0, 1 + LAST_K), np.int64)
        pieces = []
        for each in tallies:
            new = np.array([columns.setdefault(t, len(columns)) for t in each.terms], np.int32)
            if len(columns) > len(totals):
                totals = np.pad(totals, ((0, len(columns)), (0, 0)))
            totals[new] += np.column_stack([each.cf, each.spectrum])
            found = each.found
            entries = (found.document + len(ids), new[found.column], found.count, found.template)
            pieces.append((each.lengths, each.held, *entries))
            ids += each.ids
        lengths, held, *arrays = map(np.concatenate, zip(*pieces, strict=True))
        cf, spectrum = totals[: len(columns), 0], totals[: len(columns), 1:].astype(np.int32)
        return cls(ids, list(columns), lengths, cf, spectrum, Occurrences(*arrays), held)

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        """All but the ids and the terms."""
        totals = {
            "lengths": self.lengths,
            "cf": self.cf,
            "spectrum": self.spectrum,
            "held": self.held,
        }
        return totals | vars(self.found)

    @classmethod
    def from_arrays(cls, ids: list[str], terms: list[str], arrays: dict[str, NDArray[Any]]) -> Self:
        found = Occurrences(*(arrays[name] for name in Occurrences.__annotations__))
        return cls(
            ids, terms, arrays["lengths"], arrays["cf"], arrays["spectrum"], found, arrays["held"]
        )
