"""Tables: labels that repeat in rows, with values in between."""

from dataclasses import dataclass

import numpy as np

from docfreq_index.arrays import Bools
from docfreq_index.detect.stream import REACH, within
from docfreq_index.detect.templates.comparison import MOST, Comparison, Pieces

_FEWEST_ROWS = 3
_MOST_LABELS = 200  # to be compared pair by pair


@dataclass(frozen=True)
class Table:
    """Masks over a comparison's links, all empty if its documents have no table.

    Attributes:
        wording: The links and labels of the table.
        rows: Those of them that repeat.
        values: The links to words that only look like wording, since every table has them.
    """

    wording: Bools
    rows: Bools
    values: Bools


def table_in(comparison: Comparison) -> Table:
    # Rows show as a label that the Katz test flags and that stands mostly here, or as a sequence.
    many = (comparison.counts >= _FEWEST_ROWS).mean(axis=0) >= MOST
    sequence = many & comparison.links
    rows = many & comparison.repeating & (comparison.concentration >= 0.5)
    rows |= sequence & (sequence.sum() >= 3)
    nothing = Table(*np.zeros((3, len(rows)), bool))
    if not rows.any():
        return nothing

    fixed = comparison.links | (comparison.alone & comparison.sure)
    by_a_value = within(~comparison.at(fixed), 1)
    pieces = Pieces(comparison, fixed)
    gathered = pieces.gathered()
    rows &= gathered
    filled = pieces.tokens(comparison.at(rows) & by_a_value)
    tables = (
        (filled >= _FEWEST_ROWS)
        & (filled >= pieces.tokens(comparison.at(rows)) / 2)
        & (pieces.n_terms >= 2)
    )
    # A long name that comes back in another template's gaps is not a table of its own.
    touching = pieces.tokens(within(comparison.text.owner >= 0, 1))
    tables &= touching < 0.3 * np.bincount(pieces.piece, minlength=pieces.n)
    core = pieces.usually(tables, MOST) & gathered
    if core.sum() < 3:
        return nothing

    region = pieces.hits[core[pieces.hits.link] & tables[pieces.chains]].cover(comparison.stream)
    inside = within(region, REACH)
    labels = _labels(comparison, inside)
    values = comparison.touching(moving(comparison, inside) | _occasional(comparison, labels, rows))
    labels &= _beyond_links(comparison, inside, by_a_value)
    return Table(((core & comparison.links) | labels) & ~values, rows & core & ~values, values)


def _labels(comparison: Comparison, inside: Bools) -> Bools:
    """The words that most of the tables have, and that these documents use only there."""
    there = comparison.table(comparison.hits_at(inside))
    only_there = there.sum(axis=0) >= 0.7 * comparison.counts.sum(axis=0)
    return np.asarray(comparison.alone & ((there > 0).mean(axis=0) >= MOST) & only_there)


def _beyond_links(comparison: Comparison, inside: Bools, by_a_value: Bools) -> Bools:
    """The words of which links, which cut more precisely than labels, would miss too much."""
    there, between, missed = (
        comparison.table(comparison.hits_at(inside & where)).sum(axis=0)
        for where in (True, by_a_value, ~comparison.at(comparison.links))
    )
    never_real = comparison.repeating & (there >= 0.95 * comparison.counts.sum(axis=0))
    return np.asarray((between >= 0.7 * there) & (missed > np.where(never_real, 0, 0.2 * there)))


def _occasional(comparison: Comparison, labels: Bools, rows: Bools) -> Bools:
    """The labels that head one row of most tables but not of all, as a leading team does."""
    counts = comparison.counts
    once = (counts == 1).sum(axis=0) > 0.7 * (counts > 0).sum(axis=0)
    by_a_row = comparison.spread(comparison.hits_at(within(comparison.at(rows), 1))) >= MOST / 2
    return np.asarray(labels & ~comparison.sure & once & by_a_row)


def moving(comparison: Comparison, inside: Bools) -> Bools:
    """The terms that change places with others, as teams do in a league table that has them all."""
    hits = comparison.hits_at(inside)
    columns = np.flatnonzero(comparison.alone & (comparison.spread(hits) >= MOST))[:_MOST_LABELS]
    swaps = np.ones((len(columns), len(columns)), bool)
    for extreme in (np.fmin, np.fmax):  # where a term first stands, and where it last does
        places = np.full(comparison.counts.size, np.nan)
        extreme.at(places, comparison.cells(hits), hits.first.astype(float))
        places = places.reshape(comparison.counts.shape)[:, columns]
        before = (places[:, :, None] < places[:, None, :]).sum(axis=0)
        swaps &= np.minimum(before, before.T) > 0.2 * (before + before.T)
    moving = np.zeros(len(comparison.ends), bool)
    moving[columns] = swaps.sum(axis=0) >= 2
    return moving
