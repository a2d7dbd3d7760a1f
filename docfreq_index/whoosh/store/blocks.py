"""Whoosh's stored postings, a block at a time. Only this and `block_writing` know the layout."""

import pickle
import zlib
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from io import BytesIO
from itertools import accumulate
from struct import Struct
from typing import Any, NamedTuple

from whoosh.codec.whoosh3 import WHOOSH3_HEADER_MAGIC, W3TermsReader

from docfreq_index.errors import InputError

Lists = tuple[list[int], list[float], list[bytes]]  # documents, weights, values

_LENGTH = Struct("!i")
_ENTRY = Struct("!5xI6xI4xqi")
# Protocol 2 rebuilds each value with `codecs.encode`. `bytes` does the same, but faster.
_ENCODE, _BYTES = b"c_codecs\nencode\n", b"cbuiltins\nbytes\n"


class TermEntry(NamedTuple):
    df: int
    first_document: int
    start: int  # of the term's blocks, and their size in bytes
    size: int


class BlockReader:
    """Reads one field of a segment, with its deleted documents."""

    def __init__(self, reader: Any, name: str) -> None:
        self._reader, self._name = reader, name
        self._value_size = reader.schema[name].format.fixed_value_size()
        if not isinstance(self._terms, W3TermsReader):
            raise InputError(f"cannot read an index written by {type(reader.codec()).__name__}")

    @property
    def _terms(self) -> Any:
        """Not held here, since closing the reader must let go of the segment."""
        return self._reader._terms

    def all_terms(self) -> Iterator[tuple[bytes, list[int], list[bytes]]]:
        """Each term, with its documents and their values."""
        prefix = self._terms._keycoder(self._name, b"")
        for key, info in self._terms._tindex.items_from(prefix):
            if not key.startswith(prefix):
                break
            df, first, start, size = _ENTRY.unpack_from(info)
            if df == 1 and self._value_size == 0:  # an id, whose entry says it all
                yield key[len(prefix) :], [first], []
                continue
            documents: list[int] = []
            values: list[bytes] = []
            for gaps, _, block_values in self._blocks(start, size, None):
                documents += accumulate(gaps)
                values += block_values
            yield key[len(prefix) :], documents, values

    def entry(self, term: bytes) -> TermEntry | None:
        """What the segment's dictionary has on a term."""
        found = self._terms._tindex.get(self._terms._keycoder(self._name, term))
        return found and TermEntry._make(_ENTRY.unpack_from(found))

    def one_term(self, entry: TermEntry, within: Sequence[int] | None = None) -> Lists:
        """A term's postings, but for blocks that hold none of the ascending documents `within`."""
        documents: list[int] = []
        weights: list[float] = []
        values: list[bytes] = []
        for gaps, weight, block_values in self._blocks(entry.start, entry.size, within):
            documents += accumulate(gaps)
            alike = not isinstance(weight, tuple)  # then one number stands for all, or None for 1
            weights += [1.0 if weight is None else weight] * len(gaps) if alike else weight
            values += block_values
        return documents, weights, values

    def _blocks(
        self, start: int, n_bytes: int, within: Sequence[int] | None
    ) -> Iterator[tuple[Any, Any, Any]]:
        file, size = BytesIO(self._terms._postfile.get(start, n_bytes)), self._value_size
        end, length, wanted = len(WHOOSH3_HEADER_MAGIC), 0, 0
        while length >= 0 and (within is None or wanted < len(within)):
            # A block is its length (negative for the last), a summary, and the postings.
            file.seek(end)
            [length] = _LENGTH.unpack(file.read(_LENGTH.size))
            end += _LENGTH.size + abs(length)
            _, last, _, compressed, _, _ = pickle.load(file)
            if within is not None:
                if within[wanted] > last:
                    continue
                wanted = bisect_right(within, last, wanted)
            body = file.read(end - file.tell())
            body = zlib.decompress(body) if compressed else body
            gaps, weights, values = pickle.loads(body.replace(_ENCODE, _BYTES, 1))
            if size:
                values = [values[at : at + size] for at in range(0, len(values), size)]
            yield gaps, weights, values or ()
