"""The search where word order is known: links that are locked together."""

from itertools import chain

import numpy as np

from docfreq_index.arrays import Ints, ranges
from docfreq_index.compiled import in_threads
from docfreq_index.detect.by_order import LinkTable
from docfreq_index.detect.part import Part
from docfreq_index.detect.stream import NEAR
from docfreq_index.detect.templates.comparison import comparisons
from docfreq_index.detect.templates.remainder import Found, Remainder
from docfreq_index.detect.templates.seeds import (
    Seed,
    mirror_seeds,
    place_seeds,
    run_seeds,
    term_seeds,
)
from docfreq_index.detect.templates.text import Text
from docfreq_index.detect.templates.wording import Wording, common_wording


class OrderSearch:
    def __init__(self, remainder: Remainder, text: Text) -> None:
        self._remainder = remainder
        self._text = text
        self._n_parts = 0

    def seeds(self) -> list[Seed]:
        fewest = self._remainder.min_documents
        found = in_threads(
            lambda seeds: seeds(self._text, fewest), (run_seeds, place_seeds, mirror_seeds)
        )
        return [*term_seeds(self._remainder, 12), *chain(*found)]

    def claim(self, documents: Ints, seed: Seed) -> Found | None:
        for _ in range(3):
            compared = comparisons(self._text, self._remainder, documents)
            proposals = (common_wording(each, placed_seed=seed.placed) for each in compared)
            if (wording := next(filter(None, proposals), None)) is None:
                return None
            positions = self._locate(wording)
            carriers = np.unique(self._text.stream.document[positions])
            if len(carriers) < self._remainder.min_documents:
                return None
            # Wording that turns out to be far commoner than its seed must prove itself again.
            if len(carriers) <= 1.5 * len(documents) or wording.shape == "table":
                return self._take(wording, positions)
            documents = carriers
        return None

    def _locate(self, wording: Wording) -> Ints:
        """The open positions at which the matcher will recognise the wording."""
        required = np.unique(wording.links[wording.links[:, 3] > 0, :2])
        text, origins = self._text.select(self._remainder.candidates(required[required >= 0]))
        draft = Part(required, required, np.empty(0), wording.links, wording.shape == "placed")
        table = LinkTable([draft], len(self._remainder.terms))
        return origins[(table.locate(text.stream, np.flatnonzero(text.frame)) >= 0) & text.open]

    def _take(self, wording: Wording, positions: Ints) -> Found:
        remainder, text, stream = self._remainder, self._text, self._text.stream
        by_others = (text.owner[positions - 1] >= 0) | (text.owner[positions + 1] >= 0)
        text.open[positions], text.owner[positions] = False, self._n_parts
        self._n_parts += 1
        documents, row = np.unique(stream.document[positions], return_inverse=True)
        terms, column = np.unique(stream.terms[positions], return_inverse=True)
        block = np.bincount(row * len(terms) + column, minlength=len(documents) * len(terms))
        block = block.reshape(len(documents), len(terms))
        in_rows = np.isin(terms, wording.row_terms)[column]
        if wording.frames:
            text.frame[positions[~in_rows]] = True
        # What stands between a table's labels is its values, and no later part's.
        labels = positions[in_rows]
        gaps = np.diff(labels)
        text.open[ranges(labels[:-1], gaps * (gaps <= NEAR))] = False
        room, sizes = remainder.lengths[documents], block.sum(axis=1)
        remainder.subtract(documents, terms, block)

        usual = np.sort(block, axis=0)[len(documents) // 4]
        if not usual.any():
            usual = block.max(axis=0)
        terms, usual = terms[usual > 0], usual[usual > 0]
        rates = (remainder.cf[terms] + 1) / (remainder.lengths.sum() + 1)
        part = Part(terms, usual, rates, wording.links, wording.shape == "placed")

        typical = positions[row == np.argsort(sizes, kind="stable")[len(sizes) // 2]]
        gaps = np.diff(typical, prepend=typical[0])
        words = (
            ("… " if gap > 1 else "") + remainder.terms[term]
            for gap, term in zip(gaps, stream.terms[typical], strict=True)
        )
        attached = wording.shape == "placed" or 2 * len(np.unique(row[by_others])) > len(documents)
        pieces = 1 + int((gaps > NEAR).sum())
        return Found(
            part,
            wording.shape,
            documents,
            sizes,
            room,
            wording.closes,
            attached,
            pieces,
            " ".join(words),
        )
