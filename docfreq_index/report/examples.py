"""For each template, an excerpt of a document with that template's text marked."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from docfreq_index.detect import Matcher, Template
from docfreq_index.sources import Document

_CANDIDATES = 5
_LONGEST, _CHARACTERS_IN_ALL = 1_600, 350_000
_CUT = " … "


class Piece(NamedTuple):
    text: str
    marked: bool


class Example(NamedTuple):
    id: str
    pieces: list[Piece]

    @property
    def wording(self) -> str:
        """The marked text alone."""
        return _CUT.join(" ".join(piece.text.split()) for piece in self.pieces if piece.marked)


def find_examples(
    templates: Sequence[Template], matcher: Matcher, documents: Iterable[Document]
) -> dict[str, Example]:
    """By template name. Of a few carriers, the one with the middle amount of it is shown."""
    if matcher.analyzer is None or not templates:
        return {}
    candidates = {
        each.name: each.documents[:: -(-len(each.documents) // _CANDIDATES)] for each in templates
    }
    wanted = set().union(*candidates.values())
    texts = {document.id: document.text for document in documents if document.id in wanted}
    if not texts:
        return {}
    marks = dict(zip(texts, matcher.marks(list(texts.values())), strict=True))
    numbers = {name: number for number, name in enumerate(matcher.rules.names)}
    room = min(_LONGEST, _CHARACTERS_IN_ALL // len(templates))

    examples = {}
    for name, ids in candidates.items():
        spans = {id: [m[:2] for m in marks.get(id, ()) if m[2] == numbers[name]] for id in ids}
        if ranked := sorted((len(own), id) for id, own in spans.items() if own):
            _, id = ranked[len(ranked) // 2]
            examples[name] = Example(id, excerpt(texts[id], spans[id], room))
    return examples


def excerpt(text: str, spans: Sequence[tuple[int, int]], room: int) -> list[Piece]:
    """The spans with some text round each, cut off at `room` characters."""
    context = room // 10
    bounds = [0, *(bound for span in spans for bound in span), len(text)]
    pieces = []
    for number in range(len(bounds) - 1):
        stretch, marked = text[bounds[number] : bounds[number + 1]], number % 2 == 1
        head = context if number > 0 else 0
        tail = context if number < 2 * len(spans) else 0
        if not marked and len(stretch) > head + tail + len(_CUT):
            stretch = stretch[:head] + _CUT + stretch[len(stretch) - tail :]
        pieces.append(Piece(stretch[:room], marked))
        room -= len(stretch)
        if room < 0:
            return [*pieces, Piece(_CUT, False)]
    return pieces
