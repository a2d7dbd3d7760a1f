"""Cut every run of n terms that recurs in enough documents."""

import numpy as np

from docfreq_index.arrays import offsets, owners
from docfreq_index.counts import Counts
from docfreq_index.detect.findings import Findings, Flag
from docfreq_index.detect.matching.phrases import Runs, recurring, run_starts
from docfreq_index.detect.rules import Rules
from docfreq_index.errors import InputError
from docfreq_index.settings import Settings


def find(counts: Counts, settings: Settings) -> Findings:
    if counts.order is None:
        raise InputError("the shingles method needs word order, and these counts have none")
    assert settings.min_documents
    size = settings.shingle_length
    starts = run_starts(counts.lengths, size)
    hashes = Runs(counts.order).hashes(starts, starts + size)
    indices, sizes = recurring(hashes, owners(counts.lengths)[starts], settings.min_documents)
    runs = counts.order[starts[indices[offsets(sizes)[:-1]], None] + np.arange(size)]
    phrases = sorted([counts.terms[column] for column in run] for run in runs.tolist())
    flags = {term: Flag(["shingles"], unnatural=0) for phrase in phrases for term in phrase}
    return Findings(Rules(phrases=phrases), flags)
