"""The Polya mixture that an analysis keeps, to say what a term's counts would naturally be."""

from dataclasses import dataclass
from io import BytesIO
from typing import Self

import numpy as np

from docfreq_index.arrays import Floats, Ints
from docfreq_index.models import PolyaMixture


@dataclass(frozen=True)
class TopicModel:
    """A mixture fitted to the text that is not template, and the term of each of its columns."""

    mixture: PolyaMixture
    terms: list[str]

    def pmf(self, term: str, max_k: int) -> Floats | None:
        """P(a document has the term k times), for k = 0..max_k. None for a term left out."""
        if term not in self.terms:
            return None
        df = self.mixture.df_exactly({self.terms.index(term): np.arange(max_k + 1)})
        return np.asarray(df / self.mixture.documents_.sum())

    def to_bytes(self) -> Ints:
        buffer = BytesIO()
        self.mixture.save(buffer)
        return np.frombuffer(buffer.getvalue(), np.uint8)

    @classmethod
    def from_bytes(cls, stored: Ints, terms: list[str]) -> Self:
        return cls(PolyaMixture.load(BytesIO(stored.tobytes())), terms)
