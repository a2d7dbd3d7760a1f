"""The word order of a corpus under search, and which of its tokens are spoken for."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from docfreq_index.arrays import Bools, Floats, Ints
from docfreq_index.counts import Counts
from docfreq_index.detect.part import EDGE, UNKNOWN
from docfreq_index.detect.stream import Stream
from docfreq_index.detect.templates.surprise import surprise

_FOOTER = 4  # tokens: more than a sign-off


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
    def of(cls, counts: Counts, columns: Ints) -> Self | None:
        """The text with some columns numbered in the given order, or None without word order."""
        if counts.order is None:
            return None
        numbers = np.full(len(counts.terms), UNKNOWN, np.int32)
        numbers[columns] = np.arange(len(columns))
        stream = Stream(numbers[counts.order], counts.lengths)
        is_token = np.zeros(len(stream.terms), bool)
        is_token[stream.tokens] = True
        nobody = np.full(len(is_token), -1, np.int32)
        bits = surprise(stream.terms, len(columns))
        return cls(stream, bits, is_token, stream.terms == EDGE, nobody)

    def anchors(self) -> Bools:
        """The frame by which a short phrase counts as being in place.

        A page with a footer has a header too. Any other first line has a title, author and town.
        """
        anchors, starts = self.frame.copy(), self.stream.starts - 1
        anchors[starts] = np.add.reduceat(self.frame & (self.owner >= 0), starts) >= _FOOTER
        return anchors

    def select(self, documents: Ints) -> tuple[Text, Ints]:
        """Some of the documents, and where each of their positions is in this text."""
        stream, at = self.stream.select(documents)
        return Text(stream, self.surprise[at], self.open[at], self.frame[at], self.owner[at]), at
