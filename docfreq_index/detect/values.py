"""The words that fill a template's gaps, such as the teams in a score table. They are not cut."""

from collections import defaultdict

import numpy as np

from docfreq_index.arrays import ranges
from docfreq_index.detect.passages.pieces import Pieces
from docfreq_index.detect.rules import Rules

_WIDEST = 4  # tokens in a gap: a longer one is an answer in the document's own words
_LIKELIER = 5  # than chance, a value is in the gaps


def values(pieces: Pieces, rules: Rules) -> dict[str, dict[str, float]]:
    """For each term far commoner in a template's gaps than elsewhere, its share in them."""
    assert rules.passages
    keys, template = pieces.keys, rules.passages.locate(pieces).template
    is_cut = np.array([*(name not in rules.shared for name in rules.names), False])
    cut = np.flatnonzero(is_cut[template])
    widths = np.diff(cut) - 1
    gaps = np.flatnonzero((widths <= _WIDEST) & (np.diff(keys.document[cut]) == 0))
    terms = keys.order[ranges(cut[gaps] + 1, widths[gaps])]
    homes = np.repeat(template[cut[gaps]], widths[gaps])

    counts = keys.counts
    needed = np.clip(_LIKELIER * len(terms) / max(len(keys), 1), 0.1, 0.8) * counts.term_cf
    is_value = np.bincount(terms, minlength=len(needed)) >= needed.clip(pieces.table.floor)
    is_value &= counts.term_df >= pieces.table.floor
    pairs, sizes = np.unique(
        [terms[is_value[terms]], homes[is_value[terms]]], False, False, True, 1
    )
    fills: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for (term, home), size in zip(pairs.T.tolist(), sizes.tolist(), strict=True):
        fills[counts.terms[term]][rules.names[home]] = size / int(counts.term_cf[term])
    return dict(fills)
