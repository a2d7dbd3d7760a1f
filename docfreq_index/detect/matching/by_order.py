"""Recognising parts by their links, which is how an analysis in format 1 knows its templates."""

from collections.abc import Sequence

import numpy as np

from docfreq_index.arrays import Ints, offsets, owners, ranges
from docfreq_index.detect.matching.part import ALONE, EDGE, Part
from docfreq_index.detect.matching.stream import NEAR, Hits, Stream, link_keys, within

COVERAGE = 0.6  # of a part's required links, which a carrier must show


class LinkTable:
    """The links of many parts, ready to be looked for at once."""

    def __init__(self, parts: Sequence[Part], n_terms: int) -> None:
        links = np.concatenate([np.empty((0, 4), np.int64), *(part.links for part in parts)])
        keys = link_keys(links[:, 0], links[:, 1])
        ascending = np.argsort(keys, kind="stable")
        self._keys, self._repeats = np.unique(keys, return_counts=True)
        self._starts = offsets(self._repeats)
        self._part = owners(np.array([len(part.links) for part in parts], np.int64))[ascending]
        _, second, self._size, self._required = links[ascending].T
        self._isolated = (second == ALONE) & (self._size == 1)
        self._needed = COVERAGE * np.bincount(self._part, self._required, len(parts))
        self._placed = np.array([part.placed for part in parts], bool)
        self._linked = np.zeros(n_terms - ALONE, bool)
        self._linked[links[:, :2]] = True

    def locate(self, stream: Stream) -> Ints:
        """For each position, the number of the first part that it belongs to, or else -1."""
        hits = self._carried(stream)
        part = self._part[hits.link]
        owner = np.full(len(stream.terms), len(self._placed), np.int32)
        edges = stream.terms == EDGE
        fences = edges.copy()

        ready = ~self._placed[part]
        waiting = hits[~ready]
        chains = waiting.chains(stream, part[~ready])
        settled = hits[ready]
        while True:
            for ends in (settled.first, settled.second):
                np.minimum.at(owner, ends, self._part[settled.link])
                fences[ends] = True
            near = within(fences, NEAR) if len(chains) else fences
            ready = np.isin(chains, chains[near[waiting.first] | near[waiting.second]])
            if not ready.any():
                break
            settled, waiting, chains = waiting[ready], waiting[~ready], chains[~ready]
        owner[edges | (owner == len(self._placed))] = -1
        return owner

    def _carried(self, stream: Stream) -> Hits:
        """The hits that are a part's wording rather than chance."""
        hits = self._hits(stream)
        chains = hits.chains(stream, self._part[hits.link])
        hits = hits[2 * np.bincount(chains)[chains] >= self._size[hits.link]]

        cells = stream.document[hits.first].astype(np.int64) * len(self._part) + hits.link
        cells, which, repeats = np.unique(cells, return_inverse=True, return_counts=True)
        document, link = np.divmod(cells, len(self._part))
        part = self._part[link]
        _, carrier = np.unique(document * len(self._placed) + part, return_inverse=True)
        carries = np.bincount(carrier, self._required[link])[carrier] >= self._needed[part]
        # When a label with no neighbours stands twice, nothing tells which is the real use.
        ambiguous = self._isolated[link] & (repeats > 1)
        return hits[(carries & ~ambiguous)[which]]

    def _hits(self, stream: Stream) -> Hits:
        seen = stream.links(self._linked)
        slots = self._keys.searchsorted(seen.link) % max(len(self._keys), 1)
        known = np.flatnonzero(self._keys[slots] == seen.link)
        starts, repeats = self._starts[slots[known]], self._repeats[slots[known]]
        known = np.repeat(known, repeats)
        return Hits(ranges(starts, repeats), seen.first[known], seen.second[known])
