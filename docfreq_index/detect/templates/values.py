"""The words that fill a template's gaps, such as the teams in a score table. They are not cut."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from docfreq_index.arrays import Bools, Ints, ranges
from docfreq_index.detect.stream import NEAR, REACH
from docfreq_index.detect.templates.remainder import Found, Remainder
from docfreq_index.detect.templates.text import Text

_VALUE = 2  # words at most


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


def commonest_values(text: Text, positions: Ints) -> Bools:
    """Which of one part's positions hold something like the "open" of "Status: open".

    That is a word or two between labels, where the carriers that lack them have something else.
    """
    terms, column = np.unique(text.stream.terms[positions], return_inverse=True)
    row = np.cumsum(np.diff(text.stream.document[positions], prepend=-1) > 0) - 1
    holds = np.zeros((row[-1] + 1, len(terms)), bool)
    holds[row, column] = True
    lacking = (~holds).sum(axis=0)[column]
    is_label = lacking <= 0.05 * len(holds)
    if not is_label.any():
        return np.zeros(len(positions), bool)

    labels = np.flatnonzero(is_label)
    stops = (text.stream.starts + text.stream.lengths)[text.stream.document[positions[labels]]]
    room = np.minimum(np.append(positions[labels[1:]], stops[-1]), stops) - positions[labels] - 1
    filled = np.diff(labels, append=len(positions)) - 1
    short = (room >= 1) & (room <= _VALUE)
    replaced = np.bincount(column[labels], short & (filled == 0), len(terms))[column[labels]]
    label = np.cumsum(is_label) - 1  # the last one before each position
    fits = ~is_label & (short & (filled == room))[label] & (replaced[label] >= 0.5 * lacking)
    return np.asarray((np.bincount(column, fits) >= 0.75 * np.bincount(column))[column])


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
