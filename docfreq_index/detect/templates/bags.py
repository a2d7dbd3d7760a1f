"""The search from counts alone: terms that are locked together, each with a floor."""

import numpy as np

from docfreq_index.arrays import Ints
from docfreq_index.detect.part import Part
from docfreq_index.detect.templates.floors import floors
from docfreq_index.detect.templates.remainder import LONG, WIDE, Found, Shape
from docfreq_index.detect.templates.search import Search, Seed
from docfreq_index.detect.templates.term_seeds import locked_terms, pair_seeds, term_seed

_SAMPLE = 100


class BagSearch(Search):
    def first_seeds(self) -> list[Seed]:
        # A term with more partners is purer, and is likelier to find its template whole.
        locked = locked_terms(self.remainder).items()
        seeds = [term_seed(self.remainder, term, np.clip(bits, 12, LONG)) for term, bits in locked]
        return [*seeds, *pair_seeds(self.remainder)]

    second_seeds = first_seeds

    def claim(self, documents: Ints, seed: Seed) -> Found | None:
        remainder = self.remainder
        documents = self._purified(documents)
        for _ in range(3):
            part = self._describe(documents)
            if part is None:
                return None
            candidates = remainder.candidates(part.terms)
            cut = remainder.bags.explained(part, candidates)
            carries = cut.any(axis=1)
            settled = abs(carries.sum() - len(documents)) <= 0.1 * len(documents)
            documents, cut = candidates[carries], cut[carries]
            if len(documents) < remainder.min_documents:
                return None
            if settled:
                break
        assert part is not None
        shape = self._shape(part, documents)
        if shape is None:
            return None
        room = remainder.lengths[documents]
        remainder.subtract(documents, part.terms, cut)
        return Found(part, shape, documents, cut.sum(axis=1), room)

    def _purified(self, documents: Ints) -> Ints:
        """Without the documents that have the seed as a real word, and so lack its partners."""
        terms, counts = self._common(documents[:_SAMPLE], 0.6)
        steady = terms[counts.var(axis=0) <= 0.45 * counts.mean(axis=0)]
        if len(steady) < 3:
            return documents
        carriers = documents[(self.remainder.bags.held(documents, steady) > 0).mean(axis=1) >= 0.75]
        return carriers if len(carriers) >= self.remainder.min_documents else documents

    def _describe(self, documents: Ints) -> Part | None:
        remainder, sample = self.remainder, documents[:_SAMPLE]
        terms, counts = self._common(sample, 0.9)
        floor = floors(counts, remainder.lengths[sample])
        terms, counts, floor = terms[floor > 0], counts[:, floor > 0], floor[floor > 0]
        if not len(terms):
            return None
        copies = np.sort(counts // floor, axis=1)[:, len(terms) // 4].clip(1)
        explained = np.minimum(counts, np.outer(copies, floor)).mean(axis=0) * len(documents)
        return Part(
            terms, floor, (remainder.cf[terms] - explained).clip(1) / remainder.lengths.sum()
        )

    def _common(self, documents: Ints, share: float) -> tuple[Ints, Ints]:
        terms = self.remainder.common(documents, share)
        return terms, self.remainder.bags.held(documents, terms)

    def _shape(self, part: Part, documents: Ints) -> Shape | None:
        remainder = self.remainder
        flagged = remainder.suspect[part.terms].sum()
        share = len(documents) / len(remainder)
        if flagged and share >= (WIDE if len(part.terms) >= 3 else 1 - WIDE):
            return "wide"
        # A few long documents share some terms by chance, and those are no evidence.
        rates = remainder.cf[part.terms] / remainder.lengths.sum()
        nats = -np.log(-np.expm1(-np.outer(remainder.lengths[documents], rates))).sum(axis=0)
        bits = -np.log2(rates[nats > np.log(len(remainder.terms))]).sum()
        return "passage" if bits >= LONG or flagged >= 3 else None
