"""The documents that the page shows, each in pieces: what is cut, what recurs, and what stays."""

import base64
import gzip
import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise, zip_longest
from typing import NamedTuple

import numpy as np

from docfreq_index.analysis import Template
from docfreq_index.detect import Matcher
from docfreq_index.parallel import batched
from docfreq_index.sources import Document

MOST_DOCUMENTS = 25_000
_OWN_CHARACTERS = 6_000_000  # of all the documents together, outside their passages
_LEAST_CONTEXT = 100  # characters on each side of a passage
_BATCH_CHARACTERS = 2_000_000


class Passage(NamedTuple):
    """Text that is cut, or a template's, or both. `template` is -1 for a dropped word."""

    text: str
    template: int
    cut: bool


type Piece = Passage | str | int  # a number stands for so many characters that are not shown


class Shown(NamedTuple):
    """A document, the numbers of its templates, and its pieces if its text is at hand."""

    id: str
    templates: list[int]
    pieces: list[Piece] | None


def shown_documents(
    templates: dict[int, Template], matcher: Matcher, documents: Iterable[Document]
) -> list[Shown]:
    """The documents that carry these templates, in such an order that any start serves them all."""
    turns = zip_longest(*(_spread(each.documents) for each in templates.values()))
    ids = dict.fromkeys(id for turn in islice(turns, MOST_DOCUMENTS) for id in turn if id)
    carried: dict[str, list[int]] = {id: [] for id in islice(ids, MOST_DOCUMENTS)}
    for number, template in templates.items():
        for id in carried.keys() & template.documents:
            carried[id].append(number)

    pieces = {}
    if carried and matcher.analyzer:
        wanted = (document for document in documents if document.id in carried)
        for batch in batched(wanted, lambda document: len(document.text), _BATCH_CHARACTERS):
            texts = [document.text for document in batch]
            found = zip(batch, matcher.spans_all(texts), matcher.marks(texts), strict=True)
            for document, cuts, marks in found:
                whole = in_pieces(document.text, cuts, marks)
                pieces[document.id] = abridged(whole, _OWN_CHARACTERS // len(carried))
    return [Shown(id, numbers, pieces.get(id)) for id, numbers in carried.items()]


def in_pieces(
    text: str, cuts: Sequence[tuple[int, int]], marks: Sequence[tuple[int, int, int]]
) -> list[Passage | str]:
    """The text, divided wherever a cut or a template starts or ends."""
    bounds = sorted({0, len(text), *(bound for span in (*cuts, *marks) for bound in span[:2])})
    place = {bound: number for number, bound in enumerate(bounds)}
    cut, template = np.zeros(len(bounds), bool), np.full(len(bounds), -1)
    for start, end in cuts:
        cut[place[start] : place[end]] = True
    for start, end, number in marks:
        template[place[start] : place[end]] = number
    stretches = (text[start:end] for start, end in pairwise(bounds))
    passages = map(Passage, stretches, template.tolist(), cut.tolist(), strict=False)
    return [each if each.cut or each.template >= 0 else each.text for each in passages]


def abridged(pieces: Sequence[Passage | str], room: int) -> list[Piece]:
    """Every passage whole, and about `room` characters of the text around them."""
    own = [piece for piece in pieces if isinstance(piece, str)]
    if sum(map(len, own)) <= room:
        return list(pieces)
    context = max(_LEAST_CONTEXT, room // (2 * len(own)))
    result: list[Piece] = []
    for piece in pieces:
        if isinstance(piece, str) and len(piece) > 3 * context:
            result += [piece[:context], len(piece) - 2 * context, piece[-context:]]
        else:
            result.append(piece)
    return result


def packed(documents: Sequence[Shown], most_bytes: int) -> str:
    """As many of the first documents as fit, as gzipped JSON in base 64."""
    while len(text := _packed(documents)) > most_bytes and documents:
        documents = documents[: int(len(documents) * 0.95 * max(most_bytes, 0) / len(text))]
    return text


def _packed(documents: Sequence[Shown]) -> str:
    """Each distinct passage is stored once, and a piece refers to it by number."""
    passages: dict[Passage, int] = {}

    def stored(piece: Piece) -> object:
        if isinstance(piece, Passage):
            return passages.setdefault(piece, len(passages))
        return piece if isinstance(piece, str) else {"omitted": piece}

    rows: list[dict[str, object]] = [
        {"id": id, "templates": templates, "pieces": pieces and list(map(stored, pieces))}
        for id, templates, pieces in documents
    ]
    content = {"documents": rows, "passages": [passage._asdict() for passage in passages]}
    encoded = json.dumps(content, ensure_ascii=False).encode(errors="replace")
    return base64.b64encode(gzip.compress(encoded, 6, mtime=0)).decode()


def _spread(ids: Sequence[str]) -> Iterator[str]:
    """In an order whose every start is a fair sample."""
    return map(ids.__getitem__, np.random.default_rng(0).permutation(len(ids))[:MOST_DOCUMENTS])
