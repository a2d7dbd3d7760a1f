"""The unit that the search finds and the matcher recognises."""

from dataclasses import dataclass, field, fields
from typing import Any, Self

import numpy as np

from docfreq_index.arrays import Floats, Ints

# Stand-ins for a term at one end of a link. Real terms are numbered from zero.
UNKNOWN = -1  # a term that no part holds
EDGE = -2  # the start or the end of the document
ALONE = -3  # no second term: the first is a label that needs no neighbour


@dataclass(frozen=True)
class Part:
    """Text that a document has whole or not at all: a footer, a table's row, an optional box.

    Attributes:
        terms: Its terms, as numbers in the matcher's vocabulary.
        counts: How often one copy holds each term.
        rates: Each term's natural occurrences per token, outside any template.
        links: Where word order is known, a row for each link: a term, the term soon after it,
            how many links usually hang together with it, and 1 if nearly all carriers have it.
        placed: Whether it is too short to trust unless it stands by other template text.
    """

    terms: Ints
    counts: Ints
    rates: Floats
    links: Ints = field(default_factory=lambda: np.empty((0, 4), np.int64))
    placed: bool = False

    def vocabulary(self) -> list[int]:
        """Every term that it has, in its bag or in a link."""
        terms = np.union1d(self.terms, self.links[:, :2])
        return terms[terms >= 0].tolist()  # type: ignore[no-any-return]

    def renumbered(self, numbers: Ints) -> Part:
        """The same part in a vocabulary where term `t` is `numbers[t]`."""
        links = self.links.copy()
        ends = links[:, :2]
        ends[ends >= 0] = numbers[ends[ends >= 0]]
        return Part(numbers[self.terms], self.counts, self.rates, links, self.placed)

    def to_json(self) -> dict[str, Any]:
        return {each.name: np.asarray(getattr(self, each.name)).tolist() for each in fields(self)}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        return cls(
            np.array(stored["terms"], np.int64),
            np.array(stored["counts"], np.int64),
            np.array(stored["rates"], np.float64),
            np.array(stored["links"], np.int64).reshape(-1, 4),
            stored["placed"],
        )
