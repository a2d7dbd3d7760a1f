"""JSON Lines, a JSON array of objects, or objects one after another."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import chain
from typing import Any

import msgspec

from docfreq_index.errors import InputError
from docfreq_index.settings import Settings
from docfreq_index.sources.batch import Batch, Entry, Layout, Row, batched
from docfreq_index.sources.file import MAX_CHARACTERS, File, too_large


class _Constant(float):
    """NaN or an infinity, which msgspec would write as null if it were a plain float."""


# Decimals pass through with every digit. Python's own decoder also takes what Python's encoder
# writes beyond the standard: NaN, and half of a surrogate pair.
_FAST = msgspec.json.Decoder(float_hook=Decimal)
_LENIENT = json.JSONDecoder(parse_float=Decimal, parse_constant=_Constant, strict=False)
_ENCODER = msgspec.json.Encoder(
    decimal_format="number", enc_hook=lambda value: msgspec.Raw(json.dumps(value))
)

_GAP = re.compile(r"[\s,]*")
_SPREAD_OBJECT = re.compile(r"\s*\{[ \t]*[\r\n]")


def read(file: File, chunks: Iterator[str], settings: Settings) -> Iterator[Batch]:
    start = next(chunks)
    chunks = chain([start], chunks)
    if start.lstrip().startswith("["):
        return batched(file.name, Layout("json"), values(file, chunks), settings)
    entries = values if _SPREAD_OBJECT.match(start) else _lines
    return batched(file.name, Layout("jsonl"), entries(file, chunks), settings)


def encode(row: Row) -> bytes:
    try:
        return _ENCODER.encode(row)
    except UnicodeEncodeError:  # half of a surrogate pair, which only an escape can spell
        return json.dumps(row, default=float).encode()


def _lines(file: File, chunks: Iterator[str]) -> Iterator[Entry]:
    for number, line in enumerate(file.lines(chunks), 1):
        try:
            value = _FAST.decode(line)
        except msgspec.DecodeError, RecursionError, ArithmeticError:
            if line.isspace():
                continue
            try:
                value = _LENIENT.decode(line.rstrip())
            except (ValueError, RecursionError, ArithmeticError) as error:
                raise _invalid(file, number, error) from error
        yield number, _as_row(value, file, number), len(line)


def values(file: File, chunks: Iterator[str]) -> Iterator[Entry]:
    """Each element of an array, or each object of a run, holding little more than one at once."""
    text, at, line, in_array = "", 0, 1, False

    def read_on() -> bool:
        nonlocal text, at
        if len(text) - at > MAX_CHARACTERS:
            raise too_large(f"{file.name}, line {line}")
        chunk = next(chunks, None)
        text, at = text[at:] + (chunk or ""), 0
        return chunk is not None

    def move_to(end: int) -> None:
        nonlocal at, line
        at, line = end, line + text.count("\n", at, end)

    while at < len(text) or read_on():
        move_to(_GAP.match(text, at).end())  # type: ignore[union-attr]
        if text.startswith("]" if in_array else "[", at):
            at, in_array = at + 1, not in_array
        elif at < len(text):
            try:
                value, end = _LENIENT.raw_decode(text, at)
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
        there = error.doc[error.pos : error.pos + 20]
        cause = f"{error.msg.removesuffix(' at')} at {repr(there) if there else 'the end'}"
    else:
        cause = "nested too deeply" if isinstance(error, RecursionError) else "a number is too long"
    return InputError(f"{file.name}, line {line}: not valid JSON: {cause}")
