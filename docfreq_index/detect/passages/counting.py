"""Adding up the copies of passages over a whole corpus, exactly and in bounded memory."""

from collections.abc import Iterable

import numpy as np

from docfreq_index.detect.corpus import Corpus, CountedBatch
from docfreq_index.detect.passages.table import Copies
from docfreq_index.detect.spool import Spool
from docfreq_index.parallel import map_in_threads

MOST_PASSAGES = 1_500_000  # each takes about 400 bytes while it is measured

_RANGES = 64  # of keys, which are added up one after another


def count_passages(corpus: Corpus, floor: int) -> Copies:
    return total(corpus.map(_count), floor)


def total(tables: Iterable[Copies], floor: int) -> Copies:
    """The keys in `floor` documents of all the batches. The floor rises if there are too many."""
    with Spool() as spool:
        parts = [
            [spool.keep(part, part.keys.nbytes + part.counts.nbytes) for part in split]
            for split in (table.split(_RANGES) for table in tables)
        ]
        ranges = ([fetch() for fetch in column] for column in zip(*parts, strict=True))
        sums = list(map_in_threads(lambda parts: Copies.sum(parts, floor), ranges))
    counts = np.concatenate([np.empty(0, np.int32), *(each.counts for each in sums)])
    if len(counts) > MOST_PASSAGES:
        floor = int(np.sort(counts)[-MOST_PASSAGES - 1]) + 1
    return Copies.sum(sums, floor)


def _count(batch: CountedBatch) -> Copies:
    return Copies.count(*batch.keys.evidence(batch.distinct))
