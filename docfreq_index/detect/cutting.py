"""From a mask over tokens to text with stretches cut out."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from docfreq_index.arrays import Bools, Ints, offsets

Spans = list[tuple[int, int]]


def join_spans(places: Ints, mask: Bools, lengths: Ints | None = None) -> defaultdict[int, Spans]:
    """By text, the characters of each run of masked tokens, with the punctuation inside it.

    `places` has each token's start and end, and `lengths` the tokens of each text, if there are
    several. Where tokens overlap, as bigrams do, those that stay keep all their characters.
    """
    bounds = offsets(np.array([len(mask)]) if lengths is None else lengths)
    opens = np.zeros(len(mask) + 1, bool)
    opens[bounds] = True
    firsts = np.flatnonzero(mask & (opens[:-1] | ~np.roll(mask, 1)))
    lasts = np.flatnonzero(mask & (opens[1:] | ~np.roll(mask, -1)))
    starts = np.maximum(places[firsts, 0], places[firsts - 1, 1] * ~opens[firsts])
    ends, followed = places[lasts, 1], ~opens[lasts + 1]
    ends[followed] = np.minimum(ends[followed], places[lasts[followed] + 1, 0])
    texts = bounds.searchsorted(firsts, "right") - 1
    spans: defaultdict[int, Spans] = defaultdict(list)
    for text, start, end in np.column_stack([texts, starts, ends])[starts < ends].tolist():
        spans[text].append((start, end))
    return spans


def cut_out(text: str, spans: Sequence[tuple[int, int]]) -> str:
    """The text without the spans. A space is left where two words would otherwise fuse."""
    bounds = [0, *(bound for span in spans for bound in span), len(text)]
    kept: list[str] = []
    for start, end in zip(bounds[::2], bounds[1::2], strict=True):
        if start < end:
            if kept and not (kept[-1][-1].isspace() or text[start].isspace()):
                kept.append(" ")
            kept.append(text[start:end])
    return "".join(kept)
