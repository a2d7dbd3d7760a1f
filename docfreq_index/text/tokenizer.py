"""The one class of this package that a Whoosh schema can hold.

Indexes pickle it, so its import path and its attribute are a stored format.
"""

from collections.abc import Iterator
from typing import Any

from whoosh.analysis import Token, Tokenizer

from docfreq_index.text.analyzer import described


class BuiltInTokenizer(Tokenizer):
    """A built-in analyzer that no chain of stock classes can imitate, by its description."""

    def __init__(self, description: dict[str, Any]) -> None:
        self.description = description

    def __eq__(self, other: object) -> bool:
        return isinstance(other, BuiltInTokenizer) and self.description == other.description

    def __call__(
        self,
        value: str,
        *,
        tokenize: bool = True,
        keeporiginal: bool = False,
        start_pos: int = 0,
        start_char: int = 0,
        **options: Any,
    ) -> Iterator[Token]:
        # The query parser turns `tokenize` off for prefixes, wildcards and ranges.
        analyzer = described(self.description)
        spans = analyzer.spans(value) if tokenize else [(analyzer.spelling(value), 0, len(value))]
        token = Token(**options)
        for position, (term, start, end) in enumerate(spans, start_pos):
            token.text, token.pos, token.boost, token.stopped = term, position, 1.0, False
            token.startchar, token.endchar = start_char + start, start_char + end
            if keeporiginal:
                token.original = value[start:end]
            yield token
