"""Drawing documents from Polya distributions, in time that follows their tokens."""

import numpy as np
import scipy.sparse as sp

from docfreq_index.arrays import Floats, Ints, Sparse, offsets, owners


def draw_documents(alpha: Floats, labels: Ints, lengths: Ints, rng: np.random.Generator) -> Sparse:
    """The counts of documents of given components and lengths, drawn from Polya's urn.

    Token j is drawn afresh with probability A/(A + j), and else repeats an earlier token.
    """
    document = owners(lengths)
    component, start = labels[document], offsets(lengths)[document]
    place, total = np.arange(len(document)) - start, alpha.sum(axis=1)
    ball = rng.random(len(document)) * (total[component] + place)
    source = start + np.minimum(ball, place).astype(np.int64)
    fresh = np.flatnonzero(ball >= place)
    while not np.array_equal(source, further := source[source]):
        source = further
    terms = np.zeros(len(document), np.int32)
    for index, row in enumerate(alpha):
        tokens = fresh[component[fresh] == index]
        terms[tokens] = rng.choice(len(row), len(tokens), p=row / row.sum())
    ones = np.ones(len(document), np.int32)
    return sp.csr_array((ones, (document, terms[source])), (len(lengths), alpha.shape[1]))
