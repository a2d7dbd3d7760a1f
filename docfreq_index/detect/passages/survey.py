"""The pass over a corpus that adds up how each of its shared passages stands."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import scipy.sparse as sp

from docfreq_index.arrays import Floats, Ints, firsts
from docfreq_index.detect.corpus import Corpus, CountedBatch
from docfreq_index.detect.passages import carriers
from docfreq_index.detect.passages.counting import total
from docfreq_index.detect.passages.keys import SPELLING_BITS
from docfreq_index.detect.passages.measurements import measure
from docfreq_index.detect.passages.pieces import CONSTANT, Pieces
from docfreq_index.detect.passages.table import KEY_BITS, Copies
from docfreq_index.term_tests import TermEvidence
from docfreq_index.term_tests.topics import MOST_COMPONENTS, coincidence

_UNIT = 255  # measurements are summed as integers, so that no order of documents changes a sum
_ENTRY_BITS = KEY_BITS - SPELLING_BITS
_SAME_CARRIERS = 0.66  # as a Jaccard index


class Survey:
    """What a corpus shows of each passage that stands somewhere as a piece, or in one.

    Attributes:
        entries: Those passages, as entries of the table.
        measurements: Of each: the means of `measure`, and what only all its copies together show.
        copies, tokens, chain, signatures: Of each: its documents, the tokens that follow its
            verdict, its usual `Pieces.chain`, and the MinHash of its documents.
        spelling: For every entry of the table, how nearly all its copies are written, or else -1.
    """

    def __init__(self, corpus: Corpus, table: Copies, terms: TermEvidence) -> None:
        n = len(table)
        sums: defaultdict[str, Ints] = defaultdict(lambda: np.zeros(n, np.int64))
        topics, usual = np.zeros((n, MOST_COMPONENTS), np.int32), np.zeros(MOST_COMPONENTS, int)
        signatures = np.full((n, carriers.HASHES), np.iinfo(np.uint32).max, np.uint32)

        def added() -> Iterator[Copies]:
            for each in corpus.map(partial(_look, table, terms)):
                for name, values in each.sums.items():
                    np.add.at(sums[name], each.entries, values)
                topics[each.entries] = topics.take(each.entries, axis=0) + each.topics
                usual[:] += each.usual
                so_far = signatures.take(each.entries, axis=0)
                signatures[each.entries] = np.minimum(so_far, each.signatures)
                yield each.spellings

        self.spelling = _usual_spellings(total(added(), int(CONSTANT * table.floor)), table)
        self.entries = at = np.flatnonzero(sums["seen"])
        self.copies, self.tokens = table.counts[at], sums.pop("tokens")[at]
        self.signatures, seen = signatures[at], _UNIT * sums.pop("seen")[at]
        means = {name: (sums.pop(name)[at] / seen).astype(np.float32) for name in list(sums)}
        self.chain = np.exp(means.pop("ln chain"))
        group = carriers.leaders(self.signatures, self.tokens, _SAME_CARRIERS)
        chance = coincidence(usual[None])
        self.measurements: dict[str, Floats] = means | {
            "again": 1 - (_UNIT * self.copies / seen).clip(max=1),
            "spread": np.sqrt(self.copies / corpus.distinct.sum()),
            "floors": self.copies / table.floor,
            "company": np.bincount(group, self.tokens / self.copies)[group],
            "drift": 2 * np.sqrt((means["place²"] - means["place"] ** 2).clip(0)),
            "topic": ((coincidence(topics[at]) - chance) / (1 - chance).clip(1e-9)).clip(0),
        }


@dataclass(frozen=True)
class _Sums:
    """One batch's part in a survey. `usual` is all its documents, by topic."""

    entries: Ints
    sums: dict[str, Ints]
    topics: Ints
    usual: Ints
    signatures: Ints
    spellings: Copies


def _look(table: Copies, terms: TermEvidence, batch: CountedBatch) -> _Sums:
    pieces = batch.pieces(table)
    values = measure(pieces, *terms.shares(batch.counts.terms))
    values |= {"place²": values["place"] ** 2, "ln chain": np.log(pieces.chain)}
    document = pieces.keys.witnesses(batch.distinct)
    counted = document[pieces.tokens] >= 0

    # The runs in a line are measured with it, for texts in which it is no longer a line.
    cells = np.stack([pieces.entry, pieces.run]).astype(np.int64) << 32 | pieces.owner
    cells = np.sort(cells[counted & (cells >= 0)])
    entry, piece = np.divmod(cells[firsts(cells)], 1 << 32)
    bounds = np.append(np.flatnonzero(firsts(entry)), len(entry))
    entries = entry[bounds[:-1]]
    holds = sp.csr_array((np.ones_like(piece), piece, bounds), (len(entries), len(pieces)))
    sums = {name: holds @ np.rint(_UNIT * each).astype(np.int64) for name, each in values.items()}
    sums["seen"] = np.diff(bounds)
    sums["tokens"] = np.bincount(pieces.entry[counted], minlength=len(table))[entries]

    carrier = pieces.keys.document[pieces.starts][piece]
    once = firsts(entry) | firsts(carrier)
    carrier, passage = carrier[once], np.cumsum(firsts(entry)[once]) - 1
    topic = terms.topics_of(pieces.own_text(), batch.counts.terms)
    by_topic = passage * MOST_COMPONENTS + topic[carrier]
    return _Sums(
        entries,
        sums,
        np.bincount(by_topic, None, len(entries) * MOST_COMPONENTS).reshape(-1, MOST_COMPONENTS),
        np.bincount(topic[batch.distinct], minlength=MOST_COMPONENTS),
        carriers.least(carriers.signatures(batch.hashes), carrier, passage),
        _spellings(pieces, pieces.keys.of_runs(document)),
    )


def _spellings(pieces: Pieces, document: Ints) -> Copies:
    """The documents that write each shared run in each way, given the document of every run."""
    runs = np.flatnonzero((pieces.found >= 0) & (document >= 0))
    keys = pieces.keys.spellings(runs) << _ENTRY_BITS | pieces.found[runs].astype(np.uint64)
    return Copies.count(keys, document[runs])


def _usual_spellings(spellings: Copies, table: Copies) -> Ints:
    spelling, entry = np.divmod(spellings.keys.view(np.int64), 1 << _ENTRY_BITS)
    constant = spellings.counts >= CONSTANT * table.counts[entry]
    usual = np.full(len(table), -1, np.int32)
    usual[entry[constant]] = spelling[constant]
    return usual
