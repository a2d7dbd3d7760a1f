"""The words that fill a template's gaps, such as the teams in a score table. They are not cut."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from docfreq_index.arrays import Bools, Ints, ranges
from docfreq_index.detect.part import EDGE
from docfreq_index.detect.stream import NEAR, REACH
from docfreq_index.detect.templates.remainder import Found, Remainder
from docfreq_index.detect.templates.text import Text


def values(
    text: Text, remainder: Remainder, found: Sequence[Found], homes: Sequence[str | None]
) -> dict[int, dict[str, float]]:
    """For each term far commoner in a template's gaps than chance has it, its share in them.

    `homes` has the name of each part's template, or None for shared content.
    """
    names = [home for home in dict.fromkeys(homes) if home]
    template_of = np.array([names.index(home) if home else -1 for home in homes], np.int64)
    positions, parts = _gaps(text, np.array([each.shape == "table" for each in found], bool))
    terms, templates = text.stream.terms[positions], template_of[parts]
    known = (terms >= 0) & (templates >= 0)
    keys = templates[known] * len(remainder.terms) + terms[known]
    keys, sizes = np.unique(keys, return_counts=True)
    template, term = np.divmod(keys, len(remainder.terms))

    chance = np.bincount(templates[known])[template] / remainder.lengths.sum()
    chosen = sizes >= np.clip(5 * chance, 0.1, 0.8) * remainder.cf[term]
    chosen &= sizes >= remainder.min_documents
    fills: defaultdict[int, dict[str, float]] = defaultdict(dict)
    for row in np.flatnonzero(chosen):
        fills[int(term[row])][names[template[row]]] = sizes[row] / remainder.whole_cf[term[row]]
    return dict(fills)


def commonest_values(text: Text, positions: Ints) -> Ints:
    """The terms, at the positions of one part, that are like the "open" of "Status: open".

    Such a word fills a gap of one by itself, and the carriers that lack it have another there.
    """
    terms, column = np.unique(text.stream.terms[positions], return_inverse=True)
    row = np.cumsum(np.diff(text.stream.document[positions], prepend=-1) > 0) - 1
    holds = np.zeros((row[-1] + 1, len(terms)), bool)
    holds[row, column] = True
    lacking = (~holds).sum(axis=0)[column]
    fixed = lacking <= 0.1 * len(holds)
    step = np.diff(positions, append=-1)

    def label_after(distance: int) -> Bools:
        is_end = text.stream.terms[positions + distance] == EDGE
        return np.asarray(((step == distance) & np.roll(fixed, -1)) | is_end)

    gaps = np.bincount(column, label_after(2))[column]
    follows_label = np.roll(fixed & (step == 1), 1) & (np.roll(gaps, 1) >= 0.5 * lacking)
    fits = ~fixed & follows_label & label_after(1)
    return terms[np.bincount(column, fits) >= 0.75 * np.bincount(column)]


def _gaps(text: Text, is_table: Bools) -> tuple[Ints, Ints]:
    """The positions in a short gap within one part, or just outside a table; and that part."""
    claimed = np.flatnonzero(text.owner >= 0)
    part, document = text.owner[claimed], text.stream.document[claimed]
    widths = np.diff(claimed) - 1
    inner = np.flatnonzero((widths < NEAR) & (np.diff(part) == 0) & (np.diff(document) == 0))
    gap_of = np.full(len(text.owner), -1, np.int32)
    for step in range(-REACH, REACH + 1):
        gap_of[(claimed + step)[is_table[part]].clip(0)] = part[is_table[part]]
    gap_of[ranges(claimed[inner] + 1, widths[inner])] = np.repeat(part[inner], widths[inner])
    gap_of[claimed] = -1
    positions = np.flatnonzero(gap_of >= 0)
    return positions, gap_of[positions]
