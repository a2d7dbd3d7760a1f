"""What some documents have in common by word order, and whether that is a template."""

from dataclasses import dataclass

import numpy as np

from docfreq_index.arrays import Bools, Ints
from docfreq_index.detect.part import EDGE
from docfreq_index.detect.stream import NEAR, REACH, within
from docfreq_index.detect.templates.comparison import MOST, USUALLY, Comparison, Pieces
from docfreq_index.detect.templates.remainder import LONG, WIDE, Shape
from docfreq_index.detect.templates.tables import table_in

_ROW = 6  # links in a short row
_OWN = 0.7  # of a term's occurrences: with so many in a part's carriers, it is the part's own word


@dataclass(frozen=True)
class Wording:
    """A proposal for a part.

    Attributes:
        links: As in `Part`.
        shape, closes: As in `Found`.
        frames: Whether it is the kind of text that other template text tends to stand by.
        row_terms: The labels that its table repeats.
    """

    links: Ints
    shape: Shape
    closes: bool
    frames: bool
    row_terms: Ints


def common_wording(comparison: Comparison, *, placed_seed: bool) -> Wording | None:
    """The wording that the compared documents share, if it has the shape of a template."""
    if not comparison.sure.any():
        return None
    layout = _Layout(comparison)
    shape, chosen = layout.shape(placed_seed)
    if not (chosen & comparison.sure).any():
        return None
    sizes = Pieces(comparison, chosen).sizes()
    # A label with no neighbours is told from a real use only by the word's being rare otherwise.
    chosen = chosen & ~(comparison.alone & (sizes <= 2) & (comparison.concentration < _OWN))
    required = chosen & comparison.sure

    # Tables vary too much to be matched whole: a row will do, or else the labels of their own.
    loose = layout.rows
    own = comparison.concentration * (required & comparison.repeating)
    if shape == "table" and np.sort(own)[-3:].min() >= 0.5:
        required, loose = own >= np.sort(own)[-3], layout.table
    sizes[loose] = sizes[loose].clip(max=_ROW)

    if not required.any():
        return None

    closes = bool((chosen & layout.closing).any())
    borders = closes or (shape in ("wide", "frame") and bool((chosen & layout.placed).any()))
    return Wording(
        np.column_stack([comparison.ends, sizes, required])[chosen],
        shape,
        closes,
        frames=borders and shape != "table",
        row_terms=comparison.ends[chosen & layout.rows].ravel(),
    )


class _Layout:
    """Where the common wording stands in its documents. Each attribute is a mask over the links.

    Attributes:
        table, rows: Part of a table, or of what repeats in it.
        fixed: Any link or label that stands a fixed number of times, or in a long piece.
        long: In a LONG piece.
        placed: In a piece with three words in a row, by a document's edge or by its frame.
        opening, closing: In a document's first open text, or in its last line.
        ending: In the piece that has its very last token.
        title: Has a word that opens the document and comes back in it.
    """

    def __init__(self, comparison: Comparison) -> None:
        self._comparison = comparison
        table = table_in(comparison)
        self.table, self.rows = table.wording, table.rows
        links = comparison.links & ~table.values
        loose = Pieces(comparison, links)
        links &= comparison.steady | loose.gathered() | loose.usually(loose.bits >= LONG)
        self.fixed = links | (self._labels(links) & ~table.values)

        self._own = comparison.steady & comparison.sure & (comparison.concentration >= _OWN)

        text, stream = comparison.text, comparison.stream
        self._near = within(text.frame, NEAR)
        # In short documents everything is near the frame, and only touching it means anything.
        by_frame = within(text.frame, 1) if self._near[text.open].mean() > 0.5 else self._near
        to_come = np.cumsum(comparison.lengths)[stream.document] - np.cumsum(text.open)

        pieces = self._pieces = Pieces(comparison, links & comparison.sure)
        self.long = pieces.usually(pieces.bits >= LONG)
        self.placed = pieces.usually(pieces.solid & pieces.any(by_frame))
        self.opening = pieces.usually(
            pieces.any(to_come == comparison.lengths[stream.document] - 1)
        )
        self.ending = pieces.usually(pieces.any(np.roll(stream.terms, -1) == EDGE))
        self.closing = self.ending | pieces.usually(pieces.solid & pieces.any(to_come <= NEAR))
        claimed = text.owner >= 0
        tied = claimed[pieces.hits.first] | claimed[pieces.hits.second]
        by_itself = pieces.with_hit(~tied & comparison.steady[pieces.hits.link])
        moored = pieces.with_hit(tied) | ~pieces.any(within(claimed, 1))
        self._adrift = ~pieces.usually(by_itself & moored)
        self._mirrored = (
            comparison.twice
            & pieces.usually(pieces.with_hit(tied) & pieces.any(self._near))
            & ~pieces.gathered()
        )
        self.title = comparison.touching(self.opening & (comparison.usual > 1) & ~self.closing)

    def shape(self, placed_seed: bool) -> tuple[Shape, Bools]:
        """The first shape that fits, and the links that make it up; none of them if none fits.

        Names, idioms and the jargon of a topic also recur, but not in any of these shapes:

        - wide: it stands a fixed number of times in a large part of the corpus;
        - frame: a LONG piece of it stands by a document's edge, or by its frame;
        - table: its labels repeat in rows;
        - passage: it is LONG, in one piece or as the labels of a form;
        - placed: it is short, but keeps to an edge or to the frame.
        """
        comparison, pieces = self._comparison, self._pieces
        everything = self.fixed | self.table
        if not (
            (self.opening & self.placed).any()
            and (self.fixed & comparison.sure & ~self.title).any()
        ):  # else what opens the documents is a header
            everything &= ~self.title
        if comparison.share >= WIDE and ((self.ending | self.placed).any() or self._is_form()):
            return "wide", everything
        if (self.placed & self.long).any():
            return "frame", everything
        if self.table.any() and not (self.table & self.title).any():
            return "table", self.table | self.long
        if (self.long & ~self.title).any():
            return "passage", self.long
        fields = (pieces.usually(pieces.n_terms >= 2) | (self.fixed & self._own)) & ~self.title
        if Pieces(comparison, fields & comparison.steady).n >= (3 + MOST) * comparison.n:
            return "passage", fields & comparison.steady & ~self.placed
        familiar = fields & comparison.steady & comparison.familiar & ~comparison.alone
        if Pieces(comparison, familiar).n >= (1 + MOST) * comparison.n:
            return "passage", familiar
        in_place = self.placed & (self.ending | (comparison.steady & ~self._adrift))
        anchored = pieces.usually(pieces.any(within(comparison.text.anchors(), NEAR)))
        if (in_place & (self.ending | (placed_seed & anchored & ~self.opening))).any():
            return "placed", in_place
        if placed_seed and self._mirrored.any():
            return "placed", self._mirrored
        # Where documents are too short for a place to tell, the per-term tests must speak.
        flagged = comparison.at(comparison.suspect & comparison.steady)
        notices = (pieces.tokens(flagged) >= 2) & (pieces.n_terms >= 5) & pieces.any(self._near)
        return "placed", pieces.usually(notices) & comparison.steady & ~self.opening & ~self.title

    def _labels(self, links: Bools) -> Bools:
        """The steady terms of which the links leave some occurrences out."""
        comparison = self._comparison
        covered = comparison.hits_at(comparison.at(links))
        missed = comparison.table(covered).mean(axis=0) < USUALLY * comparison.usual
        return np.asarray(comparison.alone & comparison.steady & (comparison.floor > 0) & missed)

    def _is_form(self) -> bool:
        """Whether labels that are hardly used otherwise stand in several places."""
        comparison = self._comparison
        places = np.sum(np.diff(np.flatnonzero(comparison.at(self._own))) > REACH)
        return bool(self._own.sum() >= 3 and places >= (1 + MOST) * comparison.n)
