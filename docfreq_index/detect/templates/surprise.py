"""How surprising each token would be if no text were repeated."""

import numpy as np

from docfreq_index.arrays import Floats, Ints
from docfreq_index.detect.part import ALONE
from docfreq_index.detect.runs import grouped


def surprise(terms: Ints, n_terms: int) -> Floats:
    """−log2 P(term given the one before) at each position, by Kneser and Ney's continuation counts.

    A pair counts once for each different term before it. So a stock phrase, which fits in many
    sentences, is cheap, and a template is as surprising in a thousand copies as in one.
    """
    base = n_terms - ALONE
    numbers = terms.astype(np.int64) - ALONE
    pairs = numbers[:-1] * base + numbers[1:]
    ascending, sizes = grouped(pairs)
    triples = np.sort(pairs[1:] * base + numbers[:-2])
    contexts = triples[np.diff(triples, prepend=-1) > 0] // base
    keys = pairs[ascending[np.cumsum(sizes) - 1]]
    counts = np.maximum(np.diff(contexts.searchsorted(keys, "right"), prepend=0), 1)

    before, term = np.divmod(keys, base)
    alone = np.bincount(term)[term] / len(keys)
    after = (counts - 1 + np.bincount(before)[before] * alone) / np.bincount(before, counts)[before]
    bits = np.zeros(len(terms), np.float32)
    bits[ascending + 1] = np.repeat(-np.log2(np.where(before < -ALONE, alone, after)), sizes)
    return bits
