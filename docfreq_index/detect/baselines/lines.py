"""Cut every line that recurs in enough documents."""

import numpy as np

from docfreq_index.counts import Counts
from docfreq_index.detect.corpus import Corpus, CountedBatch
from docfreq_index.detect.findings import Findings, Flag
from docfreq_index.detect.matching.known import KnownPassages
from docfreq_index.detect.passages.counting import total
from docfreq_index.detect.passages.table import Copies
from docfreq_index.detect.rules import Rules
from docfreq_index.errors import InputError
from docfreq_index.settings import Settings


def find(corpus: Corpus, sample: Counts, settings: Settings) -> Findings:
    if not corpus.has_layout:
        raise InputError("the lines method needs the text's lines, and these counts have none")
    assert settings.min_documents
    table = total(corpus.map(_count), settings.min_documents)
    zeros = np.zeros(len(table), np.int32)
    passages = KnownPassages(
        table, zeros, zeros + 1, zeros, zeros - 1, zeros > 0, -1, 0, has_layout=True, spares=False
    )
    batch = CountedBatch.of(corpus.take(corpus.sample(settings)))
    cut = batch.keys.order[batch.located(passages).template >= 0]
    flags = {batch.counts.terms[at]: Flag(["lines"], unnatural=0) for at in np.unique(cut)}
    return Findings(Rules(passages=passages), flags)


def _count(batch: CountedBatch) -> Copies:
    starts, _, keys = batch.keys.lines
    document = batch.keys.document[starts]
    return Copies.count(keys[batch.distinct[document]], document[batch.distinct[document]])
