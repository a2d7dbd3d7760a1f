"""The word order of a corpus under search, and which of its tokens are spoken for."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from docfreq_index.arrays import Bools, Floats, Ints
from docfreq_index.detect.part import EDGE
from docfreq_index.detect.stream import Stream
from docfreq_index.detect.templates.surprise import surprise


@dataclass(frozen=True)
class Text:
    """A stream, and what is known of each position.

    Attributes:
        surprise: In bits.
        open: A token that a part may still claim.
        frame: An edge, or template text that other template text tends to stand by.
        owner: The number of the part that has claimed it, or -1.
    """

    stream: Stream
    surprise: Floats
    open: Bools
    frame: Bools
    owner: Ints

    @classmethod
    def of(cls, order: Ints, lengths: Ints, n_terms: int) -> Self:
        stream = Stream(order, lengths)
        is_token = np.zeros(len(stream.terms), bool)
        is_token[stream.tokens] = True
        nobody = np.full(len(is_token), -1, np.int32)
        return cls(stream, surprise(stream.terms, n_terms), is_token, stream.terms == EDGE, nobody)

    def select(self, documents: Ints) -> tuple[Self, Ints]:
        """Some of the documents, and where each of their positions is in this text."""
        stream, origins = self.stream.select(documents)
        arrays = (self.surprise, self.open, self.frame, self.owner)
        return type(self)(stream, *(array[origins] for array in arrays)), origins

    def open_positions(self) -> Ints:
        """Where the open tokens of frequent terms are."""
        return np.flatnonzero(self.open & (self.stream.terms >= 0))
