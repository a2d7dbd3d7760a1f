"""The one interface behind which every way of turning text into terms stands."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from docfreq_index.arrays import Ints


@dataclass(frozen=True)
class Tokens:
    """The terms of several texts, in order, one text after another."""

    terms: list[str]
    order: Ints  # each token, as an index into `terms`
    lengths: Ints  # tokens in each text
    spans: Ints | None = None  # tokens × 2: each token's first and past-the-last character


class Analyzer:
    """Turns text into terms, as the Whoosh analyzer `.whoosh` does."""

    def __init__(self, name: str, whoosh: Any) -> None:
        self.name = name
        self.whoosh = whoosh

    def terms(self, text: str) -> list[str]:
        """The terms of one text. Never compiles."""
        return [token.text for token in self.whoosh(text, mode="index")]

    def spans(self, text: str) -> list[tuple[str, int, int]]:
        """Each term of one text, with its first and past-the-last character. Never compiles."""
        tokens = self.whoosh(text, chars=True, mode="index")
        return [(token.text, token.startchar, token.endchar) for token in tokens]

    def tokenize(self, texts: Iterable[str], *, spans: bool = False) -> Tokens:
        """The terms of many texts, by the fastest route."""
        columns: dict[str, int] = {}
        found: Sequence[list[tuple[str, int, int]]] = [self.spans(text) for text in texts]
        order = [columns.setdefault(term, len(columns)) for text in found for term, _, _ in text]
        return Tokens(
            list(columns),
            np.array(order, np.int32),
            np.array([len(text) for text in found], np.int64),
            np.array([token[1:] for text in found for token in text]).reshape(-1, 2)
            if spans
            else None,
        )

    def describe(self) -> dict[str, Any]:
        """What a saved file records of this analyzer, as JSON."""
        return {"name": self.name}

    @staticmethod
    def restore(description: dict[str, Any], given: "AnalyzerLike | None" = None) -> "Analyzer":
        """The analyzer that `describe` recorded."""
        return as_analyzer(given or description["name"])


AnalyzerLike: TypeAlias = Analyzer | str | Callable[..., Iterable[Any]]


def as_analyzer(analyzer: AnalyzerLike, parts_of_speech: str = "all") -> Analyzer:
    """A built-in analyzer by name, or any Whoosh analyzer or function from text to terms."""
    from whoosh.analysis import StandardAnalyzer

    if isinstance(analyzer, Analyzer):
        return analyzer
    if isinstance(analyzer, str):
        return Analyzer(analyzer, {"standard": StandardAnalyzer}[analyzer]())
    return Analyzer("custom", analyzer)
