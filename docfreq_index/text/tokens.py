"""Tokenized text, as arrays."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import count
from typing import Any, Self

import numpy as np

from docfreq_index.arrays import Ints


class Vocabulary:
    """Numbers terms in the order in which they first come."""

    def __init__(self) -> None:
        self._numbers: defaultdict[str, int] = defaultdict(count().__next__)

    def __len__(self) -> int:
        return len(self._numbers)

    @property
    def terms(self) -> list[str]:
        return list(self._numbers)

    def number(self, terms: Iterable[str]) -> Ints:
        """The number of each of these terms, new or not."""
        return np.fromiter(map(self._numbers.__getitem__, terms), np.int32)


@dataclass(frozen=True)
class Tokens:
    """The terms of several texts, in order, one text after another."""

    terms: list[str]
    order: Ints  # each token, as an index into `terms`
    lengths: Ints  # tokens in each text
    spans: Ints | None = None  # tokens × 2: each token's first and past-the-last character

    @classmethod
    def blank(cls, n_texts: int) -> Self:
        """Texts with no terms."""
        return cls([], np.empty(0, np.int32), np.zeros(n_texts, np.int64))

    @classmethod
    def join(cls, parts: Iterable[Self], *, spans: bool) -> Self:
        """The parts one after another, over one vocabulary."""
        vocabulary = Vocabulary()
        orders, lengths, places = [], [], []
        for part in parts:
            orders.append(vocabulary.number(part.terms)[part.order])
            lengths.append(part.lengths)
            if part.spans is not None:
                places.append(part.spans.ravel())
        return cls(
            vocabulary.terms,
            joined(orders, np.int32),
            joined(lengths, np.int64),
            joined(places, np.int64).reshape(-1, 2) if spans else None,
        )

    def renamed(self, names: Iterable[str]) -> Self:
        """With a new name for each term. Terms that get the same name become one."""
        vocabulary = Vocabulary()
        order = vocabulary.number(names)[self.order]
        return replace(self, terms=vocabulary.terms, order=order)


def joined(pieces: list[Ints], dtype: type[np.integer[Any]]) -> Ints:
    """`np.concatenate`, also of no pieces."""
    return np.concatenate(pieces or [np.empty(0, dtype)], dtype=dtype)


def code_points(text: str) -> Ints:
    """One number for each character, lone surrogates included."""
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


def characters(codes: Ints) -> str:
    """The text that has these `code_points`."""
    return str(codes.astype("<u4", copy=False).data, "utf-32-le", "surrogatepass")
