"""Where the links that some documents have in common stand in those documents."""

from functools import cached_property

import numpy as np

from docfreq_index.arrays import Bools, Ints
from docfreq_index.detect.part import EDGE
from docfreq_index.detect.stream import NEAR, within
from docfreq_index.detect.templates.comparison import USUALLY, Comparison, Pieces
from docfreq_index.detect.templates.remainder import LONG
from docfreq_index.detect.templates.tables import moving, table_in

OWN = 0.7  # of a term's occurrences: with so many in a part's carriers, it is the part's own word


class Layout:
    """Each public attribute but `pieces` is a mask over a comparison's links.

    Attributes:
        table, rows: Part of a table, or of what repeats in it.
        fixed: Any link or label that stands a fixed number of times, or in a long piece.
        own: A steady label that is hardly used otherwise.
        pieces: What the surest of the fixed links form.
    """

    def __init__(self, comparison: Comparison) -> None:
        self.comparison, self._text = comparison, comparison.text
        self.own = comparison.steady & comparison.sure & (comparison.concentration >= OWN)
        table = table_in(comparison)
        self.table, self.rows = table.wording, table.rows
        values = table.values
        if self.own.sum() >= 3:
            values = values | comparison.touching(moving(comparison, comparison.at(self.own)))
        self.own &= ~values
        links = comparison.links & ~values
        loose = Pieces(comparison, links)
        links &= comparison.steady | loose.gathered() | loose.usually(loose.bits >= LONG)
        self.fixed = links | (self._labels(links) & ~values)
        self.pieces = Pieces(comparison, links & comparison.sure)

    @cached_property
    def long(self) -> Bools:
        """In a LONG piece."""
        return self.pieces.usually(self.pieces.bits >= LONG)

    @cached_property
    def placed(self) -> Bools:
        """In a piece with three words in a row, by a document's edge or by its frame."""
        # In short documents everything is near the frame, and only touching it means anything.
        is_short = self._near[self._text.open].mean() > 0.5
        by_frame = within(self._text.frame, 1) if is_short else self._near
        return self.pieces.usually(self.pieces.solid & self.pieces.any(by_frame))

    @cached_property
    def anchored(self) -> Bools:
        """In a piece by one of the text's `anchors`."""
        return self._in_piece_with(within(self._text.anchors(), NEAR))

    @cached_property
    def opening(self) -> Bools:
        """In the piece that has a document's first open token."""
        lengths = self.comparison.lengths[self._text.stream.document]
        return self._in_piece_with(self._to_come == lengths - 1)

    @cached_property
    def ending(self) -> Bools:
        """In the piece that has a document's very last token."""
        return self._in_piece_with(np.roll(self._text.stream.terms, -1) == EDGE)

    @cached_property
    def closing(self) -> Bools:
        """In a document's last line of open text."""
        in_last_line = self.pieces.solid & self.pieces.any(self._to_come <= NEAR)
        return self.ending | self.pieces.usually(in_last_line)

    @cached_property
    def title(self) -> Bools:
        """Has a word that opens a document and comes back in it."""
        return self.comparison.touching(self.opening & (self.comparison.usual > 1) & ~self.closing)

    @cached_property
    def moored(self) -> Bools:
        """In a piece that holds together by itself, and keeps its place by any template text."""
        pieces = self.pieces
        by_itself = pieces.with_hit(~self._tied & self.comparison.steady[pieces.hits.link])
        keeps_place = pieces.with_hit(self._tied) | ~pieces.any(within(self._text.owner >= 0, 1))
        return pieces.usually(by_itself & keeps_place)

    @cached_property
    def mirrored(self) -> Bools:
        """In two pieces that are tied to the frame, as what a header and a footer both say is."""
        pieces = self.pieces
        tied = pieces.usually(pieces.with_hit(self._tied) & pieces.any(self._near))
        return np.asarray(self.comparison.twice & tied & ~pieces.gathered())

    @cached_property
    def flagged(self) -> Bools:
        """In a line by the frame, two of whose terms the per-term tests flag."""
        comparison, pieces = self.comparison, self.pieces
        flags = pieces.tokens(comparison.at(comparison.suspect & comparison.steady))
        return pieces.usually((flags >= 2) & (pieces.n_terms >= 5) & pieces.any(self._near))

    @cached_property
    def _near(self) -> Bools:
        return within(self._text.frame, NEAR)

    @cached_property
    def _to_come(self) -> Ints:
        """At each position, the open tokens that follow in its document."""
        ends = np.cumsum(self.comparison.lengths)[self._text.stream.document]
        return np.asarray(ends - np.cumsum(self._text.open))

    @cached_property
    def _tied(self) -> Bools:
        """Which of the pieces' hits have one end in an earlier part."""
        hits, claimed = self.pieces.hits, self._text.owner >= 0
        return np.asarray(claimed[hits.first] | claimed[hits.second])

    def _in_piece_with(self, positions: Bools) -> Bools:
        return self.pieces.usually(self.pieces.any(positions))

    def _labels(self, links: Bools) -> Bools:
        """The steady terms of which the links leave some occurrences out."""
        comparison = self.comparison
        covered = comparison.hits_at(comparison.at(links))
        missed = comparison.table(covered).mean(axis=0) < USUALLY * comparison.usual
        return np.asarray(comparison.alone & comparison.steady & (comparison.floor > 0) & missed)
