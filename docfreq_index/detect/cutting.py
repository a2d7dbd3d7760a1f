"""From a mask over tokens to text with stretches cut out."""

from collections.abc import Sequence

import numpy as np

from docfreq_index.arrays import Bools, Ints


def join_spans(places: Ints, mask: Bools) -> list[tuple[int, int]]:
    """The characters of each run of masked tokens, with the punctuation and stop words inside it.

    `places` has each token's start and end. Where tokens overlap, as bigrams do, those that stay
    keep all their characters.
    """
    changes = np.flatnonzero(np.diff(mask, prepend=False, append=False)).tolist()
    spans = []
    for first, stop in zip(changes[::2], changes[1::2], strict=True):
        start, end = places[first, 0], places[stop - 1, 1]
        if first > 0:
            start = max(start, places[first - 1, 1])
        if stop < len(places):
            end = min(end, places[stop, 0])
        if start < end:
            spans.append((int(start), int(end)))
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
