"""What each occurrence of a word is worth to ranking, by how many documents share its passage.

Ten words that always come together are one piece of evidence, not ten. Of N documents, an
occurrence in a passage that c of them share counts as

    (ln((N + 1) / c) / ln(N + 1)) ** POWER

which is 1 for text that is the document's alone, and never quite 0. A passage of few words may well
be a name, which says what its documents are about. So in one of s words, up to `LONGEST_NAME`, each
counts at least (NAME / s) ** 2, and at most 1. Both formulas were chosen on the collections of
docs/results.md.
"""

from functools import partial
from typing import NamedTuple, Self

import numpy as np
import scipy.sparse as sp

from docfreq_index.arrays import Bools, Floats, Ints, Sparse, firsts, owners
from docfreq_index.counts import Counts
from docfreq_index.detect.matching.matcher import Match, Matcher
from docfreq_index.parallel import map_in_threads

POWER = 3
NAME, LONGEST_NAME = 3, 7  # words
FLOOR = 1e-6  # what an occurrence that is cut outright is worth, so that its hits stay in order

_CONTENT = -2
_NEARLY_WHOLE = 0.99  # since a discount, however small, is what marks a posting as template


class Weights(NamedTuple):
    """The worth of the occurrences in some documents. Matrices have the shape of their counts.

    Attributes:
        template: The occurrences that are template, as in `Match.matrix`.
        discounts: What is taken off each count. It has an entry wherever `template` has.
        graded: Whether copies were known. If not, template is worth nothing and all else 1.
        mask, tokens, shared: For each token, whether it is template, what it is worth, and whether
            it is in a template or other shared passage. None without word order.
    """

    template: Sparse
    discounts: Sparse
    graded: bool = False
    mask: Bools | None = None
    tokens: Floats | None = None
    shared: Bools | None = None

    @classmethod
    def of(cls, matcher: Matcher, counts: Counts, *, graded: bool = True) -> Self:
        """Weigh any documents, seen or not, a batch at a time."""
        batches = list(map_in_threads(partial(cls._of, matcher, graded), counts.batches()))
        if len(batches) == 1:
            return batches[0]
        template, discounts, is_graded, *of_tokens = zip(*batches, strict=True)
        joined = (None if each[0] is None else np.concatenate(each) for each in of_tokens)
        return cls(sp.vstack(template), sp.vstack(discounts), is_graded[0], *joined)

    @classmethod
    def cut(cls, template: Sparse, mask: Bools | None = None) -> Self:
        """The hard cut: these occurrences are worth nothing, and all others 1."""
        tokens = None if mask is None else (~mask).astype(np.float32)
        return cls(template, template.astype(float), False, mask, tokens, mask)

    @classmethod
    def even(cls, counts: Counts) -> Self:
        """Every occurrence is worth 1."""
        return cls.cut(sp.csr_array(counts.matrix.shape, dtype=np.int32))

    @classmethod
    def _of(cls, matcher: Matcher, graded: bool, counts: Counts) -> Self:
        match = matcher.match(counts)
        if not graded or match.mask is None or match.copies is None:
            return cls.cut(match.matrix, match.mask)
        tokens, shared = _graded(match, matcher, counts), match.mask | (match.copies > 0)
        discounts = matrix_of(counts, np.flatnonzero(tokens < 1), 1 - tokens)
        return cls(match.matrix, discounts, True, match.mask, tokens.astype(np.float32), shared)


def matrix_of(counts: Counts, chosen: Ints, values: Floats | Ints) -> Sparse:
    """Documents × terms: the sum of the values of some of the tokens."""
    assert counts.order is not None
    cells = owners(counts.lengths)[chosen], counts.order[chosen]
    return sp.csr_array((values[chosen], cells), counts.matrix.shape)


def _graded(match: Match, matcher: Matcher, counts: Counts) -> Floats:
    assert match.mask is not None
    assert match.copies is not None
    assert match.templates is not None
    assert counts.order is not None
    at = np.flatnonzero((match.copies > 0) | match.mask)
    cut, copies, columns = match.mask[at], match.copies[at], counts.order[at]
    documents = owners(counts.lengths)[at]
    n = matcher.n_documents + 1
    rarity = (np.log(n / np.clip(copies, 1, n - 1)) / np.log(n)) ** POWER
    templates = match.templates[at]
    sizes = _sizes(at, documents, np.where(cut, templates, _CONTENT))
    as_a_name = np.where(sizes <= LONGEST_NAME, (NAME / sizes) ** 2, 0)
    worth = np.clip(as_a_name, rarity, np.where(cut, _NEARLY_WHOLE, 1))

    # A document with no text of its own, such as one of many copies, is still about something.
    best = np.where(np.bincount(documents, minlength=len(counts)) < counts.lengths, 1.0, FLOOR)
    np.maximum.at(best, documents[~cut], worth[~cut])
    # Passages are matched whatever their numbers, so those may well be the document's own.
    exempt = counts.is_number[columns] | _vouched_for(templates, columns, matcher, counts)

    weights = np.ones(len(match.mask))
    content = np.where(exempt, 1, worth / best[documents])
    weights[at] = np.where(cut, np.where(copies > 1, worth, 0), content)
    return weights


def _sizes(at: Ints, documents: Ints, templates: Ints) -> Ints:
    """For each of some tokens, the size of its passage. `templates` is `_CONTENT` for one not cut.

    All that a document has of one template is one passage, though values may stand between.
    """
    apart = (np.diff(at, prepend=-2) > 1) | firsts(documents) | firsts(templates)
    passages = np.where(templates == _CONTENT, _CONTENT - np.cumsum(apart), templates)
    keys = (documents.astype(np.int64) << 32) + passages
    _, which, sizes = np.unique(keys, return_inverse=True, return_counts=True)
    return np.asarray(sizes[which])


def _vouched_for(templates: Ints, columns: Ints, matcher: Matcher, counts: Counts) -> Bools:
    """Which tokens the settings call content, by `disable` or `protect`."""
    disabled = np.array([*(status == "disabled" for status in matcher.statuses), False])
    protected = [counts.columns[term] for term in matcher.protected if term in counts.columns]
    return np.asarray(disabled[templates] | np.isin(columns, protected))
