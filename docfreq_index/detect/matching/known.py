"""Recognising the passages of a fitted corpus in any document."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from docfreq_index.arrays import Bools, Ints, ranges
from docfreq_index.counts.layout import RUNNING
from docfreq_index.detect.passages.keys import RUN
from docfreq_index.detect.passages.pieces import CONSTANT, MENU, Pieces, Shape
from docfreq_index.detect.passages.sparing import spared
from docfreq_index.detect.passages.table import Copies

SCORE_UNIT = 8  # scores are log odds in these steps

_APART = 8  # a piece with this many times less shared text around it than usual is a page's own


class Located(NamedTuple):
    """What is known of each token.

    Attributes:
        template: The number of its template, or -1.
        copies: How many documents of the corpus share its passage, or 0, where that is known.
        written: Whether the characters that lead up to it are its passage's, where that is known.
    """

    template: Ints
    copies: Ints | None = None
    written: Bools | None = None


@dataclass(frozen=True)
class KnownPassages:
    """A table of passages, and what was decided about each entry.

    Attributes:
        template, score: Its template's number, or -1; and how sure it is to be template.
        chain, spelling: As in `Survey`.
        once: Whether the documents that have it seldom have it twice.
        running: The number of the template that running headers belong to, or -1.
        n_documents: The distinct documents of the corpus.
        has_layout: Whether its lines were known. If not, those of other texts are ignored.
        spares: Whether values and a page's own lines stay. In a baseline they do not.
    """

    table: Copies
    template: Ints
    score: Ints
    chain: Ints
    spelling: Ints
    once: Bools
    running: int
    n_documents: int
    has_layout: bool
    spares: bool = True

    def locate(self, pieces: Pieces) -> Located:
        keys, tokens, owner = pieces.keys, pieces.tokens, pieces.owner
        shared = np.flatnonzero(pieces.found >= 0)
        as_usual = np.zeros(len(pieces.found), bool)
        as_usual[shared] = self.spelling[pieces.found[shared]] == keys.spellings(shared)
        whole = (pieces.shape == Shape.WHOLE)[owner]
        written = keys.of_tokens(as_usual, 1)
        written[tokens[whole]] = written[pieces.ends_a_pair] = True

        varying = keys.is_number[tokens] & ~whole & ~keys.of_tokens(as_usual)[tokens]
        usual_chain = pieces.each(np.minimum, self.chain[pieces.entry])
        differs = pieces.each(np.add, ~written[tokens]) > ~written[pieces.starts]
        stays = (_APART * pieces.chain <= usual_chain) | self._is_listed_again(pieces)
        stays |= differs & (pieces.shape == Shape.REWRAPPED)
        own = (spared(pieces, varying) | stays[owner]) & self.spares

        template, copies = np.full(len(keys), -1, np.int32), pieces.run_copies.copy()
        template[tokens] = np.where(own, -1, self._vote(pieces)[owner])
        stock_phrase = (pieces.shape == Shape.PAIR)[owner] & (template[tokens] < 0)
        most = np.maximum(copies[tokens], self.table.counts[pieces.entry])
        copies[tokens] = np.where(own | stock_phrase, 0, most)
        if self.running >= 0:
            running = keys.flags & RUNNING > 0
            template[running] = self.running
            copies[running] = copies[running].clip(self.n_documents // 2)
        return Located(template, copies, written)

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        return {name: np.asarray(each) for name, each in self._stored().items()}

    @classmethod
    def from_arrays(cls, arrays: dict[str, NDArray[Any]]) -> Self:
        stored: dict[str, Any] = {name: a if a.ndim else a.item() for name, a in arrays.items()}
        return cls(Copies(*map(stored.pop, ("keys", "counts", "floor"))), **stored)

    def _stored(self) -> dict[str, Any]:
        own = vars(self).copy()
        table = own.pop("table")
        return own | {"keys": table.keys, "counts": table.counts, "floor": table.floor}

    def _is_listed_again(self, pieces: Pieces) -> Bools:
        """The lines of a page's own table of contents, which its menu has too."""
        entry = pieces.each(np.minimum, pieces.entry)
        page = pieces.keys.pages.searchsorted(pieces.starts, "right")
        _, line = np.unique(page << 32 | entry, return_inverse=True)
        longest = np.zeros_like(pieces.chain)
        np.maximum.at(longest, line, pieces.chain)
        in_menu = (pieces.shape == Shape.WHOLE) & self.once[entry] & (longest[line] > MENU)
        return np.asarray(in_menu & (pieces.chain < CONSTANT * longest[line]))

    def _vote(self, pieces: Pieces) -> Ints:
        """The template of each piece: that of its surest entry on the side where most of it is."""
        score = self.score[pieces.entry].astype(np.int64)
        is_cut = pieces.each(np.add, score) > 0
        side = np.where(is_cut, 1, -1)[pieces.owner]
        surest = pieces.each(np.maximum, side * score << 32 | self.template[pieces.entry] + 1)
        template = surest.astype(np.int32) - 1
        # A menu goes whole, though a line or two in it would pass for content elsewhere.
        cut = np.flatnonzero(is_cut)
        gaps = np.flatnonzero(pieces.starts[cut[1:]] - pieces.stops[cut[:-1]] <= RUN)
        inside = ranges(cut[gaps] + 1, np.diff(cut)[gaps] - 1)
        inside = inside[
            (pieces.chain[inside] > MENU) & ~pieces.keys.unbroken[pieces.starts[inside]]
        ]
        template[inside] = template[cut[cut.searchsorted(inside) - 1]]
        return template
