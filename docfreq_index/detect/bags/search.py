"""The search from counts alone: terms that are locked together, each with a floor."""

from collections.abc import Sequence

import numpy as np
from scipy.special import gammaincc

from docfreq_index import progress
from docfreq_index.arrays import Ints
from docfreq_index.detect.bags.remainder import LONG, WIDE, Found, Remainder, Shape
from docfreq_index.detect.bags.seeds import Seed, locked_terms, pair_seeds, term_seed
from docfreq_index.detect.matching.part import Part

_SAMPLE = 100


class BagSearch:
    """Try each seed, take out what it finds, and look again in what is left."""

    def __init__(self, remainder: Remainder) -> None:
        self.remainder = remainder
        self.found: list[Found] = []

    def seeds(self) -> list[Seed]:
        # A term with more partners is purer, and is likelier to find its template whole.
        locked = locked_terms(self.remainder).items()
        seeds = [term_seed(self.remainder, term, np.clip(bits, 12, LONG)) for term, bits in locked]
        return [*seeds, *pair_seeds(self.remainder)]

    def sweep(self, seeds: Sequence[Seed]) -> None:
        tried = set()
        with progress.task("Finding templates", len(seeds)) as advance:
            for seed in sorted(seeds, key=lambda seed: -seed.weight):
                advance(1)
                documents = seed.documents().astype(int)
                if len(documents) < self.remainder.min_documents:
                    continue
                state = (documents.tobytes(), self.remainder.lengths[documents].sum())
                if state not in tried:
                    tried.add(state)
                    if found := self._claim(documents):
                        self.found.append(found)

    def _claim(self, documents: Ints) -> Found | None:
        """Take the part that these documents share, if there is one, out of all its carriers."""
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


def floors(counts: Ints, lengths: Ints) -> Ints:
    """For each column of documents × terms, the count that a template guarantees, or 0.

    The floor is what nine documents in ten reach. It stands if far fewer fall below it than would
    if the same total were scattered by length. The rate is these documents' own, so their topic
    is allowed for, and bursts would only put more below the floor.
    """
    n = len(counts)
    floor = np.partition(counts, n // 10, axis=0)[n // 10]
    held = np.flatnonzero(floor)
    means = np.outer((lengths + 1) / (lengths + 1).sum(), counts[:, held].sum(axis=0))
    expected = gammaincc(floor[held], means).sum(axis=0)
    observed = (counts[:, held] < floor[held]).sum(axis=0)
    margin = min(max(2, 0.1 * n), 0.3 * n)
    floor[held] *= (observed <= 0.3 * expected) & (expected - observed >= margin)
    return np.asarray(floor)
