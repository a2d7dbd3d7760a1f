"""What some documents have in common by word order, and whether that is a template."""

from dataclasses import dataclass

import numpy as np

from docfreq_index.arrays import Ints
from docfreq_index.detect.templates.comparison import Comparison, Pieces
from docfreq_index.detect.templates.layout import OWN, Layout
from docfreq_index.detect.templates.remainder import Shape
from docfreq_index.detect.templates.shapes import first_shape

_ROW = 6  # links in a short row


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
    layout = Layout(comparison)
    if (fitting := first_shape(layout, placed_seed)) is None:
        return None
    shape, chosen = fitting
    if not (chosen & comparison.sure).any():
        return None
    copies = np.where(layout.table, comparison.usual, 1 + comparison.twice)
    sizes = Pieces(comparison, chosen).sizes(copies)
    # A label with no neighbours is told from a real use only by the word's being rare otherwise.
    chosen = chosen & ~(comparison.alone & (sizes <= 2) & (comparison.concentration < OWN))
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
