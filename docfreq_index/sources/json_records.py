"""JSON Lines, objects one after another, or an array of them, bare or inside a wrapper."""

import json
import re
import secrets
from collections.abc import Iterator
from decimal import Decimal
from itertools import chain, islice
from typing import Any

import msgspec

from docfreq_index.errors import InputError
from docfreq_index.settings import Settings
from docfreq_index.sources.batch import Batch, Entry, Framing, batched
from docfreq_index.sources.fields import Fields, NoTextFieldError, listed, plain
from docfreq_index.sources.file import CHUNK_BYTES, MAX_CHARACTERS, File, too_large
from docfreq_index.sources.nested import KeyPath, Row, dotted, members, replaced


class _Constant(float):
    """NaN or an infinity, which msgspec would write as null if it were a plain float."""


# Python's decoder takes all that Python's encoder writes: NaN, and half of a surrogate pair.
# Decimals pass through with every digit.
_DECODER = json.JSONDecoder(parse_float=Decimal, parse_constant=_Constant, strict=False)
_ENCODER = msgspec.json.Encoder(
    decimal_format="number", enc_hook=lambda value: msgspec.Raw(json.dumps(value))
)

_GAP = re.compile(r"[\s,]*")
_SPREAD_OBJECT = re.compile(r"\s*\{[ \t]*[\r\n]")


def read(file: File, chunks: Iterator[str], settings: Settings) -> Iterator[Batch]:
    start = next(chunks)
    chunks = chain([start], chunks)
    if start.lstrip().startswith("["):
        yield from batched(file, Framing("json"), values(file, chunks), settings)
        return
    entries = values(file, chunks) if _SPREAD_OBJECT.match(start) else _lines(file, chunks)
    first = list(islice(entries, 2))
    entries = chain(first, entries)
    if first and (settings.records or (len(first) == 1 and _wraps(first[0][1], file, settings))):
        for entry in entries:
            yield from _unwrapped(entry, file, settings)
    else:
        yield from batched(file, Framing("jsonl"), entries, settings)


def encode(row: Row) -> bytes:
    try:
        return _ENCODER.encode(row)
    except UnicodeEncodeError:  # half of a surrogate pair, which only an escape can spell
        return json.dumps(row, default=float).encode()


def _wraps(value: Row, file: File, settings: Settings) -> bool:
    """Whether a file's only object is not a record, but has records in an array."""
    try:
        Fields.find([value], settings, file.name)
    except InputError:
        return any(_has_text(rows, settings) for rows in _arrays(value, file).values())
    return False


def _unwrapped(entry: Entry, file: File, settings: Settings) -> Iterator[Batch]:
    line, wrapper, size = entry
    arrays = _arrays(wrapper, file)
    if wanted := settings.records:
        found = [path for path in arrays if plain(dotted(path)) == plain(wanted)]
    else:
        found = [path for path, rows in arrays.items() if _has_text(rows, settings)]
    if len(found) != 1:
        problem = "the records could be any of" if found else f"no array {wanted!r} among"
        names = listed(map(dotted, found or arrays))
        raise InputError(f"{file.name}, line {line}: {problem} {names}; choose with --records")
    name, rows = dotted(found[0]), arrays[found[0]]
    file.note(f"read the records in {name!r}")
    hole = secrets.token_hex()
    before, after = encode(replaced(wrapper, found[0], hole)).split(f'"{hole}"'.encode())
    entries = (
        (f"{file.name}, record {number} of {name!r}", row, size // len(rows))
        for number, row in enumerate(rows, 1)
    )
    return batched(file, Framing("json", wrapper=(before, after)), entries, settings)


def _arrays(wrapper: Row, file: File) -> dict[KeyPath, list[Row]]:
    try:
        return {
            path: value
            for path, value in members(wrapper, lists=False)
            if isinstance(value, list) and all(isinstance(item, dict) for item in value)
        }
    except RecursionError as error:
        raise InputError(f"{file.name}: nested too deeply") from error


def _has_text(rows: list[Row], settings: Settings) -> bool:
    try:
        Fields.find(rows, settings, "")
    except InputError as error:  # any other is for the reading of these rows to report
        return not isinstance(error, NoTextFieldError)
    return True


def _lines(file: File, chunks: Iterator[str]) -> Iterator[Entry]:
    for number, line in enumerate(file.lines(chunks), 1):
        try:
            value = _DECODER.decode(line)
        except (ValueError, RecursionError, ArithmeticError) as error:
            if line.isspace():
                continue
            raise _invalid(file, number, error) from error
        yield number, _as_row(value, file, number), len(line)


def values(file: File, chunks: Iterator[str]) -> Iterator[Entry]:
    """Each element of an array, or each object of a run, holding little more than one at once.

    Not ijson, which refuses NaN, turns half of a surrogate pair into "?", and names no line.
    """
    text, at, line, in_array = "", 0, 1, False

    def read_on() -> bool:
        nonlocal text, at
        if len(text) - at > MAX_CHARACTERS:
            raise too_large(f"{file.name}, line {line}")
        # A long value is parsed again after each read, so the reads grow with it.
        more = "".join(islice(chunks, 1 + min(2 * (len(text) - at) // CHUNK_BYTES, 4)))
        text, at = text[at:] + more, 0
        return bool(more)

    def move_to(end: int) -> None:
        nonlocal at, line
        at, line = end, line + text.count("\n", at, end)

    while at < len(text) or read_on():
        move_to(_GAP.match(text, at).end())  # type: ignore[union-attr]
        if text.startswith("]" if in_array else "[", at):
            at, in_array = at + 1, not in_array
        elif at < len(text):
            try:
                value, end = _DECODER.raw_decode(text, at)
            except json.JSONDecodeError as error:
                lines_in = text.count("\n", at, error.pos)
                cut_short = error.msg.startswith("Unterminated") or error.pos > len(text) - 16
                if cut_short and read_on():
                    continue
                raise _invalid(file, line + lines_in, error) from error
            except (ValueError, RecursionError, ArithmeticError) as error:
                raise _invalid(file, line, error) from error
            yield line, _as_row(value, file, line), end - at
            move_to(end)
    if in_array:
        raise InputError(f"{file.name}, line {line}: cut short: the array has no closing bracket")


def _as_row(value: Any, file: File, line: int) -> Row:
    if not isinstance(value, dict):
        raise InputError(f'{file.name}, line {line}: expected an object, such as {{"text": "..."}}')
    return value


def _invalid(file: File, line: int, error: Exception) -> InputError:
    if isinstance(error, json.JSONDecodeError):
        there = error.doc[error.pos : error.pos + 20].rstrip()
        cause = f"{error.msg.removesuffix(' at')} at {repr(there) if there else 'the end'}"
    else:
        cause = "nested too deeply" if isinstance(error, RecursionError) else "a number is too long"
    return InputError(f"{file.name}, line {line}: not valid JSON: {cause}")
