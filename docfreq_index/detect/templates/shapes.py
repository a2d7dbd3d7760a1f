"""The shapes that a template can have. Names, idioms and jargon recur too, but in none of these.

Each function gives the links that make up its shape, or None if they do not have it.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from docfreq_index.arrays import Bools
from docfreq_index.detect.stream import REACH
from docfreq_index.detect.templates.comparison import MOST, Pieces
from docfreq_index.detect.templates.layout import Layout
from docfreq_index.detect.templates.remainder import WIDE, Shape


def first_shape(layout: Layout, placed_seed: bool) -> tuple[Shape, Bools] | None:
    """The first shape that fits, and its links."""
    shapes: dict[Shape, Callable[[Layout], Bools | None]] = {
        "wide": _wide,
        "frame": _frame,
        "table": _table,
        "passage": _passage,
        "placed": partial(_placed, placed_seed=placed_seed),
        "notice": _notice,
    }
    for shape, links_of in shapes.items():
        if (links := links_of(layout)) is not None:
            return shape, links
    return None


def _wide(layout: Layout) -> Bools | None:
    """In a large part of the corpus, by an edge or as the labels of a form."""
    comparison = layout.comparison
    if comparison.share < WIDE:
        return None
    gaps = np.sum(np.diff(np.flatnonzero(comparison.at(layout.own))) > REACH)
    is_form = layout.own.sum() >= 3 and gaps >= (1 + MOST) * comparison.n
    return _everything(layout) if is_form or (layout.ending | layout.placed).any() else None


def _frame(layout: Layout) -> Bools | None:
    """A LONG piece stands by a document's edge, or by its frame."""
    return _everything(layout) if layout.long.any() and layout.placed[layout.long].any() else None


def _table(layout: Layout) -> Bools | None:
    """Labels repeat in rows."""
    fits = layout.table.any() and not layout.title[layout.table].any()
    return layout.table | layout.long if fits else None


def _passage(layout: Layout) -> Bools | None:
    """One LONG piece, or four labels of a form. Two will do if a known template has them too."""
    comparison, pieces = layout.comparison, layout.pieces
    if (layout.long & ~layout.title).any():
        return layout.long
    labels = pieces.usually(pieces.n_terms >= 2) | (layout.fixed & layout.own)
    labels &= comparison.steady & ~layout.title
    if Pieces(comparison, labels).n >= (3 + MOST) * comparison.n:
        return np.asarray(labels & ~layout.placed)
    labels &= comparison.familiar & ~comparison.alone
    return labels if Pieces(comparison, labels).n >= (1 + MOST) * comparison.n else None


def _placed(layout: Layout, placed_seed: bool) -> Bools | None:
    """Short, but it ends its documents, or the seed has shown that it keeps to the frame."""
    steady = layout.comparison.steady
    in_place = layout.placed & (layout.ending | (steady & layout.moored))
    if (in_place & layout.ending).any():
        return in_place
    if placed_seed and (in_place & layout.anchored & ~layout.opening).any():
        return in_place
    if placed_seed and layout.mirrored.any():
        return layout.mirrored
    # Where documents are too short for a place to tell, the per-term tests must speak.
    flagged = layout.flagged & steady & ~layout.opening & ~layout.title
    return flagged if flagged.any() else None


def _notice(layout: Layout) -> Bools | None:
    """One line that many documents have once, and half of whose words they alone use."""
    comparison, pieces = layout.comparison, layout.pieces
    own = pieces.tokens(comparison.at(layout.own))
    lines = pieces.solid & (pieces.n_terms >= 4) & (2 * own >= pieces.n_terms) & comparison.are_many
    links = pieces.usually(lines) & comparison.steady & ~comparison.twice
    return links if links.any() else None


def _everything(layout: Layout) -> Bools:
    """All the common wording, but for a title. What opens much other wording is a header."""
    other = layout.fixed & layout.comparison.sure & ~layout.title
    is_header = (layout.opening & layout.placed).any() and other.any()
    return (layout.fixed | layout.table) & (is_header | ~layout.title)
