"""The search where word order is known: links that are locked together."""

import numpy as np

from docfreq_index.arrays import Ints, offsets, ranges
from docfreq_index.detect.by_order import LinkTable
from docfreq_index.detect.part import Part
from docfreq_index.detect.stream import NEAR
from docfreq_index.detect.templates.comparison import comparisons
from docfreq_index.detect.templates.phrase_seeds import mirror_seeds, place_seeds, run_seeds
from docfreq_index.detect.templates.remainder import Found, Remainder
from docfreq_index.detect.templates.search import Search, Seed
from docfreq_index.detect.templates.term_seeds import locked_terms, term_seed
from docfreq_index.detect.templates.text import Text
from docfreq_index.detect.templates.values import commonest_values
from docfreq_index.detect.templates.wording import Wording, common_wording
from docfreq_index.parallel import at_once


class OrderSearch(Search):
    def __init__(self, remainder: Remainder, text: Text) -> None:
        super().__init__(remainder)
        self.text = text

    def first_seeds(self) -> list[Seed]:
        # Runs find what is made of common words, so terms need only point to forms and tables.
        terms, runs = at_once(
            lambda: locked_terms(self.remainder, commoner=3.0),
            lambda: run_seeds(self.text, self.remainder.min_documents),
        )
        return [*(term_seed(self.remainder, term) for term in terms), *runs]

    def second_seeds(self) -> list[Seed]:
        fewest = self.remainder.min_documents
        return [*place_seeds(self.text, fewest), *mirror_seeds(self.text, fewest)]

    def claim(self, documents: Ints, seed: Seed) -> Found | None:
        for _ in range(4):
            compared = comparisons(self.text, self.remainder, documents)
            proposals = (common_wording(each, placed_seed=seed.placed) for each in compared)
            if (wording := next(filter(None, proposals), None)) is None:
                return None
            positions = self._locate(wording)
            carriers = np.unique(self.text.stream.document[positions])
            if len(carriers) < self.remainder.min_documents:
                return None
            if wording.shape == "table":
                return self._take(wording, positions, carriers)
            values = positions[commonest_values(self.text, positions)]
            self.text.open[values] = False
            # Wording that has lost words, or is far commoner than its seed, is judged again.
            if not len(values) and len(carriers) <= 1.5 * len(documents):
                return self._take(wording, positions, carriers)
            documents = carriers
        return None

    def _locate(self, wording: Wording) -> Ints:
        """The open positions at which the matcher will recognise the wording."""
        required = np.unique(wording.links[wording.links[:, 3] > 0, :2])
        required = required[required >= 0]
        text, origins = self.text.select(self.remainder.candidates(required))
        draft = Part(required, required, np.empty(0), wording.links, wording.shape == "placed")
        table = LinkTable([draft], len(self.remainder.terms))
        return origins[(table.locate(text.stream, np.flatnonzero(text.frame)) >= 0) & text.open]

    def _take(self, wording: Wording, positions: Ints, carriers: Ints) -> Found:
        text = self.text
        row = carriers.searchsorted(text.stream.document[positions])
        by_others = (text.owner[positions - 1] >= 0) | (text.owner[positions + 1] >= 0)
        self._mark(wording, positions)
        room, sizes = self.remainder.lengths[carriers], np.bincount(row)
        before = positions[offsets(sizes)[:-1]] - text.stream.starts[carriers]
        typical = positions[row == np.argsort(sizes, kind="stable")[len(sizes) // 2]]
        gaps = np.diff(typical, prepend=typical[0])
        words = (self.remainder.terms[term] for term in text.stream.terms[typical])
        return Found(
            self._subtract(wording, text.stream.terms[positions], carriers, row),
            wording.shape,
            carriers,
            sizes,
            room,
            closes=wording.closes,
            # A headline that a few pages link to at their end also opens a page of its own.
            late=bool(np.mean(3 * before >= 2 * text.stream.lengths[carriers]) >= 0.95),
            attached=wording.shape == "placed" or 2 * len(set(row[by_others])) > len(carriers),
            pieces=1 + int((gaps > NEAR).sum()),
            example=" ".join("… " * int(gap > 1) + w for gap, w in zip(gaps, words, strict=True)),
        )

    def _mark(self, wording: Wording, positions: Ints) -> None:
        text = self.text
        text.open[positions], text.owner[positions] = False, len(self.found)
        in_rows = np.isin(text.stream.terms[positions], wording.row_terms)
        if wording.frames:
            text.frame[positions[~in_rows]] = True
        # What stands between a table's labels is its values, and no later part's.
        labels = positions[in_rows]
        gaps = np.diff(labels)
        text.open[ranges(labels[:-1], gaps * (gaps <= NEAR))] = False

    def _subtract(self, wording: Wording, tokens: Ints, carriers: Ints, row: Ints) -> Part:
        """Take the tokens out of the counts. The part keeps the bag that most carriers have."""
        remainder = self.remainder
        terms, column = np.unique(tokens, return_inverse=True)
        cells = np.bincount(row * len(terms) + column, minlength=len(carriers) * len(terms))
        block = cells.reshape(len(carriers), len(terms))
        remainder.subtract(carriers, terms, block)
        usual = np.sort(block, axis=0)[len(carriers) // 4]
        if not usual.any():
            usual = block.max(axis=0)
        terms, usual = terms[usual > 0], usual[usual > 0]
        rates = (remainder.cf[terms] + 1) / (remainder.lengths.sum() + 1)
        return Part(terms, usual, rates, wording.links, wording.shape == "placed")
