"""What matching a whole corpus leaves behind: far smaller than its counts, and mergeable."""

from array import array
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import Any, Self

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray

from docfreq_index.arrays import Ints
from docfreq_index.detect.corpus import CountedBatch
from docfreq_index.detect.matching.matcher import Matcher, Occurrences
from docfreq_index.text.tokens import Vocabulary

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
        sampled: The part of the documents that the rules were fitted on.
    """

    ids: list[str]
    terms: list[str]
    lengths: Ints
    cf: Ints
    spectrum: Ints
    found: Occurrences
    held: Ints
    sampled: float = 1.0

    @cached_property
    def df(self) -> Ints:
        return np.asarray(self.spectrum.sum(axis=1))

    @classmethod
    def of(cls, matcher: Matcher, batch: CountedBatch) -> Self:
        counts, passages = batch.counts, matcher.rules.passages
        has_layout = counts.layout is not None
        if passages and counts.order is not None and passages.has_layout == has_layout:
            found = Occurrences.of_tokens(counts, batch.located(passages).template)
        else:
            found = matcher.find(counts)
        found = found[found.template >= 0]
        width = len(matcher.rules.names) + 1
        cells = (found.document, found.column.astype(np.int64) * width + found.template)
        sums = sp.csr_array((found.count, cells), (len(counts), len(counts.terms) * width)).tocoo()
        column, template = (each.astype(np.int32) for each in np.divmod(sums.col, width))
        found = Occurrences(sums.row.astype(np.int32), column, sums.data, template)
        held = counts.matrix[found.document, column] if sums.nnz else sums.data
        matrix = counts.matrix
        cells = matrix.indices * np.int64(LAST_K) + np.minimum(matrix.data, LAST_K) - 1
        spectrum = np.bincount(cells, minlength=len(counts.terms) * LAST_K).astype(np.int32)
        totals = (counts.lengths, counts.term_cf, spectrum.reshape(-1, LAST_K))
        return cls(counts.ids, counts.terms, *totals, found, held)

    @classmethod
    def merge(cls, tallies: Iterable[Tally], terms: Iterable[str] = ()) -> Self:
        """The tally of several batches, taken one at a time. Its terms start with `terms`."""
        ids: list[str] = []
        vocabulary = Vocabulary()
        vocabulary.number(terms)
        totals = np.zeros((len(vocabulary), 1 + LAST_K), np.int64)
        # These grow in place, where joining pieces at the end would take twice the memory.
        lengths, entries = array("q"), [array("i") for _ in range(5)]
        for each in tallies:
            columns = vocabulary.number(each.terms)
            if len(vocabulary) > len(totals):
                totals = np.pad(totals, ((0, len(vocabulary)), (0, 0)))
            totals[columns] += np.column_stack([each.cf, each.spectrum])
            found = each.found
            pieces = (found.document + len(ids), columns[found.column], found.count, found.template)
            for whole, piece in zip(entries, (*pieces, each.held), strict=True):
                whole.frombytes(piece.astype(np.int32).tobytes())
            lengths.extend(each.lengths.tolist())
            ids += each.ids
        *arrays, held = map(np.asarray, entries)
        totals = totals[: len(vocabulary)]
        by_term = (totals[:, 0].copy(), totals[:, 1:].astype(np.int32))
        return cls(ids, vocabulary.terms, np.asarray(lengths), *by_term, Occurrences(*arrays), held)

    def anonymous(self, floor: int) -> Self:
        """With numbers for ids, and without the terms that under `floor` documents have."""
        common = self.df >= floor
        kept = common[self.found.column]
        found = self.found[kept]
        return replace(
            self,
            ids=list(map(str, range(len(self.ids)))),
            terms=list(compress(self.terms, common.tolist())),
            cf=self.cf[common],
            spectrum=self.spectrum[common],
            found=replace(found, column=(np.cumsum(common, dtype=np.int32) - 1)[found.column]),
            held=self.held[kept],
        )

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        """All but the ids and the terms."""
        totals = {
            "lengths": self.lengths,
            "cf": self.cf,
            "spectrum": self.spectrum,
            "held": self.held,
            "sampled": np.array([self.sampled]),
        }
        return totals | vars(self.found)

    @classmethod
    def from_arrays(cls, ids: list[str], terms: list[str], arrays: dict[str, NDArray[Any]]) -> Self:
        found = Occurrences(*(arrays[name] for name in Occurrences.__annotations__))
        totals = (arrays["lengths"], arrays["cf"], arrays["spectrum"])
        return cls(ids, terms, *totals, found, arrays["held"], arrays["sampled"].item())
