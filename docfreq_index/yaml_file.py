"""Reading a YAML file that a user wrote."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from docfreq_index.errors import SettingsError

MAX_BYTES = 1_000_000
MAX_DEPTH = 20
MAX_VALUES = 100_000  # with every alias spelt out

_NULLS = ("", "~", "null", "Null", "NULL")


def read_yaml(path: str | os.PathLike[str]) -> Any:
    """The file's one document, as lists, dicts, strings and None.

    A scalar stays the text that was typed, since YAML would take the words `no` and `1.10` for a
    boolean and another number; whoever knows its type converts it. In a list, so does `null`.
    """
    import yaml

    with Path(path).open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise SettingsError(f"{path}: over the limit of {MAX_BYTES:,} bytes")
    try:
        events = yaml.parse(data, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        return _Builder(events, os.fspath(path)).document()
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        cause = " ".join(filter(None, (error.context, error.problem)))
        raise SettingsError(f"{path}, line {line}: not valid YAML: {cause}") from error
    except yaml.reader.ReaderError as error:
        line = data.count(b"\n", 0, error.position) + 1
        cause = f"{error.reason}; save it as UTF-8 text"
        raise SettingsError(f"{path}, line {line}: not valid YAML: {cause}") from error


class _Builder:
    """Builds values from the parser's events, so that a limit stops the parser as it is met."""

    def __init__(self, events: Iterator[Any], name: str) -> None:
        self._events = events
        self._name = name
        self._anchors: dict[str, tuple[Any, int]] = {}  # a value, and how many it is made of
        self._values = 0

    def document(self) -> Any:
        found = None
        for event in self._events:
            if _kind(event) == "DocumentStart":
                value = self._value(next(self._events), 0)
                if found is not None and value is not None:
                    raise self._error(event, "a second document starts here")
                found = found if value is None else value
        return found

    def _value(self, event: Any, depth: int, literal: bool = False) -> Any:
        before, kind = self._values, _kind(event)
        value: Any
        if kind == "Alias" and event.anchor not in self._anchors:
            raise self._error(event, f"*{event.anchor} refers to nothing that ends before it")
        value, size = self._anchors[event.anchor] if kind == "Alias" else (None, 1)
        self._values += size
        if depth > MAX_DEPTH:
            raise self._error(event, f"over the limit of {MAX_DEPTH} levels of nesting")
        if self._values > MAX_VALUES:
            raise self._error(event, f"over the limit of {MAX_VALUES:,} values")
        if getattr(event, "tag", None):
            raise self._error(event, "tags are not read; put a word that starts with ! in quotes")
        if kind == "Scalar":
            value = event.value if literal or event.style or event.value not in _NULLS else None
        elif kind == "SequenceStart":
            value = [self._value(item, depth + 1, True) for item in self._until("SequenceEnd")]
        elif kind == "MappingStart":
            value = self._mapping(depth + 1)
        if event.anchor:
            self._anchors[event.anchor] = value, self._values - before
        return value

    def _mapping(self, depth: int) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        for event in self._until("MappingEnd"):
            key = self._value(event, depth, True)
            if not isinstance(key, str):
                raise self._error(event, "a key must be a word")
            if key in mapping:
                raise self._error(event, f"{key!r} is given twice")
            mapping[key] = self._value(next(self._events), depth)
        merged = mapping.pop("<<") if isinstance(mapping.get("<<"), dict) else {}
        return merged | mapping

    def _until(self, end: str) -> Iterator[Any]:
        while _kind(event := next(self._events)) != end:
            yield event

    def _error(self, event: Any, cause: str) -> SettingsError:
        return SettingsError(f"{self._name}, line {event.start_mark.line + 1}: {cause}")


def _kind(event: Any) -> str:
    return type(event).__name__.removesuffix("Event")
