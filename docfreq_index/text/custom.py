"""The user's own analyzers: any of Whoosh's, or a plain function."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from whoosh.analysis import StopFilter
from whoosh.analysis.analyzers import CompositeAnalyzer

from docfreq_index.errors import InputError
from docfreq_index.text.analyzer import Analyzer, Span

# Saved files hold a digest of an analyzer's output on this text, so it must never change.
_PROBE = (
    "The Runners were running quickly to a well-known café, and it's not O'Brien's: "
    "U.S.A. 3.14 1,000 x_y WiFi500 C++ <b>me@example.com</b> https://example.com/a/b?c=1\n"
    "I generalizations\tof internationalization; die Häuser der Straße, les chevaux mangeaient, "
    "los niños; ΟΔΟΣ İstanbul и книгами 東京の銀行で猫がＡＢＣ１２３を見た。ｶﾀｶﾅ 中文分词 한국어"
)


class _Custom(Analyzer):
    name = "custom"
    local_map = staticmethod(map)  # the user's code may be neither picklable nor safe in threads

    def describe(self) -> dict[str, Any]:
        behaviour = json.dumps([self.terms(_PROBE), sorted(self.stop_words)])
        digest = hashlib.sha256(behaviour.encode()).hexdigest()
        return {"name": self.name, "fingerprint": digest[:16]}


class WhooshAnalyzer(_Custom):
    """The terms that a Whoosh analyzer gives to the indexer."""

    def __init__(self, analyzer: Any) -> None:
        self._analyzer = analyzer
        steps = steps_of(analyzer)
        stops = (step.stops for step in steps if isinstance(step, StopFilter))
        self.stop_words = frozenset().union(*stops)
        self.stems = any(step.is_morph for step in steps)

    @property
    def whoosh(self) -> Any:
        return self._analyzer

    def terms(self, text: str) -> list[str]:
        return [token.text for token in self._tokens(text, chars=False)]

    def spans(self, text: str) -> list[Span]:
        return [(token.text, *_offsets(token)) for token in self._tokens(text, chars=True)]

    def _tokens(self, text: str, chars: bool) -> Iterator[Any]:
        tokens = self._analyzer(text, positions=True, chars=chars, mode="index")
        return (token for token in tokens if not token.stopped)


class FunctionAnalyzer(_Custom):
    """A function from a text to its terms, or to `(term, start, end)` for each."""

    def __init__(self, function: Callable[[str], Iterable[Any]]) -> None:
        self._function = function

    @property
    def whoosh(self) -> Any:
        raise InputError("a Whoosh schema needs a Whoosh analyzer, and this is a plain function")

    def terms(self, text: str) -> list[str]:
        return [token if isinstance(token, str) else token[0] for token in self._tokens(text)]

    def spans(self, text: str) -> list[Span]:
        return [
            (token[0], *(token[1:] if isinstance(token, tuple) else _offsets(token)))
            for token in self._tokens(text)
        ]

    def _tokens(self, text: str) -> Iterator[Any]:
        tokens = self._function(text)
        if isinstance(tokens, str) or not isinstance(tokens, Iterable):
            raise InputError(f"the analyzer must return a list of terms, not {tokens!r:.40}")
        for token in tokens:
            match token:
                case str() | tuple((str(), int(), int())):
                    yield token
                case _:
                    raise InputError(
                        f"the analyzer must give strings or (term, start, end), not {token!r:.40}"
                    )


def steps_of(analyzer: Any) -> list[Any]:
    """A Whoosh analyzer's tokenizer and filters."""
    return list(analyzer.items) if isinstance(analyzer, CompositeAnalyzer) else [analyzer]


def _offsets(token: Any) -> tuple[int, int]:
    if not hasattr(token, "startchar"):
        raise InputError(
            "the analyzer gives no character offsets, so its terms cannot be found in the text; "
            "use a built-in one, or a function that gives (term, start, end) for each term"
        )
    return token.startchar, token.endchar
