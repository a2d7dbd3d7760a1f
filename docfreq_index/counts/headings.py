"""The parts of a document other than its text."""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import Protocol

from docfreq_index.errors import InputError


class DocumentLike(Protocol):
    @property
    def id(self) -> str: ...
    @property
    def text(self) -> str: ...
    @property
    def title(self) -> str: ...


class Headings:
    """Holds the ids and titles of documents while their texts are being counted."""

    def __init__(self) -> None:
        self._ids: deque[str] = deque()
        self._titles: deque[str] = deque()

    def texts(self, documents: Iterable[DocumentLike]) -> Iterator[str]:
        for document in documents:
            if not isinstance(getattr(document, "text", None), str):
                raise InputError(f"expected a document with id, text and title: {document!r:.80}")
            self._ids.append(document.id)
            self._titles.append(document.title or "")
            yield document.text

    def take(self, n: int) -> tuple[list[str], list[str]]:
        """The ids and titles of the next n documents."""
        return [self._ids.popleft() for _ in range(n)], [self._titles.popleft() for _ in range(n)]
