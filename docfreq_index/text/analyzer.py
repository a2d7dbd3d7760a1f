"""The one interface behind which every way of turning text into terms stands."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from operator import itemgetter
from typing import Any

import numpy as np

from docfreq_index.errors import InputError, SettingsError
from docfreq_index.parallel import batched, map_in_processes
from docfreq_index.text.spelling import folded
from docfreq_index.text.tokens import Counted, Tokens, Vocabulary, joined

type Span = tuple[str, int, int]


class Analyzer(ABC):
    """Turns text into terms. `as_analyzer` makes one.

    Attributes:
        name: A built-in analyzer's name, or "custom".
        stop_words: The words that it drops by name.
        stems: Whether its terms are stems rather than words as written.
        local_map: The lazy `map` that runs it on this machine's cores.
    """

    name: str
    stop_words: frozenset[str] = frozenset()
    stems = False
    local_map: Callable[..., Iterator[Any]] = staticmethod(map_in_processes)

    _batch_characters = 1 << 18

    @property
    @abstractmethod
    def whoosh(self) -> Any:
        """A Whoosh analyzer that gives the same terms, fit for a schema."""

    @abstractmethod
    def terms(self, text: str) -> list[str]:
        """The terms of one text. Never compiles."""

    @abstractmethod
    def spans(self, text: str) -> list[Span]:
        """Each term of one text, with its first and past-the-last character. Never compiles."""

    def spelling(self, text: str) -> str:
        """A prefix or a pattern, spelt as the terms are."""
        return folded(text)

    def equals_standard_on(self, texts: Iterable[str]) -> bool:
        """Whether stock `StandardAnalyzer` may stand in a schema that will index only these texts.

        True means that it gives each of them exactly this analyzer's terms.
        """
        return self.name == "standard"

    def is_interchangeable_with(self, other: Analyzer | None) -> bool:
        """Whether an analysis made with one can be used on the terms of the other."""
        return other is not None and interchangeable(self.describe(), other.describe())

    def tokenize(self, texts: Iterable[str], *, spans: bool = False) -> Tokens:
        """The terms of many texts, by the fastest route."""
        parts = list(self.stream(texts, spans=spans))
        places = [part.spans.ravel() for part in parts if part.spans is not None]
        return Tokens(
            parts[-1].terms if parts else [],
            joined([part.order for part in parts], np.int32),
            joined([part.lengths for part in parts], np.int64),
            joined(places, np.int64).reshape(-1, 2) if spans else None,
        )

    def tokenize_plainly(self, texts: Iterable[str], *, spans: bool = False) -> Tokens:
        """`tokenize` in this thread, more slowly. Never compiles."""
        return self._tokenize_batch(list(texts), spans)

    def stream(self, texts: Iterable[str], *, spans: bool = False) -> Iterator[Tokens]:
        """`tokenize` in batches of bounded size, which share one growing list of terms."""
        batches = batched(strings(texts), len, self._batch_characters)
        return self._tokenize_batches(batches, spans)

    def check_suits(self, corpus: Counted) -> None:  # noqa: B027
        """Raise `InputError` if this analyzer has garbled most of a corpus."""

    def describe(self) -> dict[str, Any]:
        """What a saved file records of this analyzer, as JSON."""
        return {"name": self.name}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Analyzer) and self.describe() == other.describe()

    def __hash__(self) -> int:
        return hash(self.name)

    def __repr__(self) -> str:
        return f"<Analyzer {', '.join(self.describe().values())}>"

    def _tokenize_batches(self, batches: Iterable[list[str]], spans: bool) -> Iterator[Tokens]:
        vocabulary = Vocabulary()
        for tokens in self.local_map(partial(self._tokenize_batch, spans=spans), batches):
            order = vocabulary.number(tokens.terms)[tokens.order]
            yield replace(tokens, terms=vocabulary.terms, order=order)

    def _tokenize_batch(self, texts: list[str], spans: bool) -> Tokens:
        if not spans:
            return self._tokens_of(texts)
        found = [self.spans(text) for text in texts]
        tokens = Tokens.of(map(itemgetter(0), text) for text in found)
        edges = chain.from_iterable(token[1:] for text in found for token in text)
        return replace(tokens, spans=np.fromiter(edges, np.int64).reshape(-1, 2))

    def _tokens_of(self, texts: list[str]) -> Tokens:
        return Tokens.of(map(self.terms, texts))


type AnalyzerLike = Analyzer | str | Callable[..., Iterable[Any]]

BUILT_IN: dict[str, type[Analyzer]] = {}


def built_in[A: Analyzer](cls: type[A]) -> type[A]:
    """Register a class under its name. The rest of its description holds its arguments."""
    BUILT_IN[cls.name] = cls
    return cls


def described(description: dict[str, Any]) -> Analyzer:
    """The built-in analyzer that has this description."""
    arguments = dict(description)
    if (name := arguments.pop("name")) not in BUILT_IN:
        raise SettingsError(f"unknown analyzer {name!r}; choose from {', '.join(sorted(BUILT_IN))}")
    return BUILT_IN[name](**arguments)


def interchangeable(first: dict[str, Any], second: dict[str, Any]) -> bool:
    """`standard` and `unicode` differ only on words that the first of them garbles."""
    return first == second or {first["name"], second["name"]} == {"standard", "unicode"}


def strings(texts: Iterable[object]) -> Iterator[str]:
    """The same texts, or a clear error at the first that is none."""
    if isinstance(texts, str | bytes):
        raise InputError("expected several texts, not one string; put it in a list")
    for number, text in enumerate(texts):
        if not isinstance(text, str):
            raise InputError(f"text {number} is {type(text).__name__}, not a string: {text!r:.40}")
        yield text
