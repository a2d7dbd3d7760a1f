"""Tokenized text, as arrays."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import count, islice
from typing import Any, Protocol, Self

import numpy as np

from docfreq_index.arrays import Ints, offsets


class Counted(Protocol):
    """A corpus's terms, and how often each occurs."""

    terms: list[str]

    @property
    def term_cf(self) -> Ints: ...


class Vocabulary:
    """Numbers terms in the order in which they first come."""

    def __init__(self) -> None:
        self._numbers: defaultdict[str, int] = defaultdict(count().__next__)
        self._terms: list[str] = []

    def __len__(self) -> int:
        return len(self._numbers)

    @property
    def terms(self) -> list[str]:
        """Always the same list, brought up to date."""
        new = islice(reversed(self._numbers), len(self._numbers) - len(self._terms))
        self._terms += reversed(list(new))
        return self._terms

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
    def of(cls, texts: Iterable[Iterable[str]]) -> Self:
        """From each text's terms."""
        vocabulary = Vocabulary()
        orders = [vocabulary.number(terms) for terms in texts]
        return cls(vocabulary.terms, joined(orders, np.int32), np.fromiter(map(len, orders), int))

    @classmethod
    def blank(cls, n_texts: int) -> Self:
        """Texts with no terms."""
        return cls([], np.empty(0, np.int32), np.zeros(n_texts, np.int64))

    def renamed(self, name: Callable[[str], str]) -> Self:
        """With each distinct term renamed, or dropped where its name is empty."""
        vocabulary = Vocabulary()
        numbers = vocabulary.number(["", *map(name, self.terms)])[1:] - 1
        kept = np.flatnonzero(numbers[self.order] >= 0)
        lengths = np.diff(kept.searchsorted(offsets(self.lengths)))
        spans = None if self.spans is None else self.spans[kept]
        return type(self)(vocabulary.terms[1:], numbers[self.order[kept]], lengths, spans)


def joined(pieces: list[Ints], dtype: type[np.integer[Any]]) -> Ints:
    """`np.concatenate`, also of no pieces."""
    return np.concatenate(pieces or [np.empty(0, dtype)], dtype=dtype)


def code_points(text: str) -> Ints:
    """One number for each character, lone surrogates included."""
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


def characters(codes: Ints) -> str:
    """The text that has these `code_points`."""
    return str(codes.astype("<u4", copy=False).data, "utf-32-le", "surrogatepass")
