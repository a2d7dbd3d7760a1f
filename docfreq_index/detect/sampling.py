"""The documents that templates are fitted on: those with the lowest content hashes.

The choice depends only on the content, so it is the same for any order and any batches.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from docfreq_index.arrays import Ints, offsets
from docfreq_index.counts import Counts
from docfreq_index.settings import Settings

FEWEST_DOCUMENTS = 20


def sample_rows(counts: Counts, settings: Settings) -> Ints:
    """Rows with terms, by rising hash, until `sample` or `sample_tokens` is reached."""
    rows = np.flatnonzero(counts.lengths)
    rows = rows[np.argsort(counts.content_hashes[rows], kind="stable")[: settings.sample]]
    enough = int(offsets(counts.lengths[rows]).searchsorted(settings.sample_tokens))
    return rows[: max(enough, FEWEST_DOCUMENTS)]


@dataclass(frozen=True)
class Shortlist:
    """Enough of a corpus to draw its sample from.

    Attributes:
        counts: Documents among which `sample_rows` picks what it would pick among all.
        population: The documents with any terms in the whole corpus.
        whole: Whether `counts` is the whole corpus, in its own order.
    """

    counts: Counts
    population: int
    whole: bool

    @classmethod
    def of(cls, counts: Counts) -> Shortlist:
        return cls(counts, int(np.count_nonzero(counts.lengths)), whole=True)

    @classmethod
    def gather(cls, batches: Iterable[tuple[Counts, Ints]], settings: Settings) -> Shortlist:
        """From batches and their content hashes, holding about two samples at most."""
        held: list[Counts] = []
        population = documents = tokens = 0
        ceiling = None  # no document with a higher hash can still be chosen
        for batch, hashes in batches:
            population += int(np.count_nonzero(batch.lengths))
            if documents > 2 * settings.sample or tokens > 2 * settings.sample_tokens:
                merged = Counts.merge(held)
                rows = sample_rows(merged, settings)
                if len(rows) < np.count_nonzero(merged.lengths):
                    ceiling = merged.content_hashes[rows[-1]]
                    merged = merged.take(rows).compact()
                held, documents, tokens = [merged], len(rows), int(merged.lengths.sum())
                del merged
            if ceiling is not None:
                batch = batch.take(np.flatnonzero((hashes <= ceiling) & (batch.lengths > 0)))
                batch = batch.compact()
            held.append(batch)
            documents += int(np.count_nonzero(batch.lengths))
            tokens += int(batch.lengths.sum())
        return cls(held[0] if len(held) == 1 else Counts.merge(held), population, ceiling is None)
