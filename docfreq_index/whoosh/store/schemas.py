"""Which analyzer a schema holds on disk, and which one its writers use.

An index opens without this package only if its schema holds no class of ours. So Whoosh's
`StandardAnalyzer` stands in for `unicode` there, until a text comes on which the two differ.
"""

import copy
from collections.abc import Iterable, Mapping
from typing import Any

from docfreq_index.text import as_analyzer

UNICODE = as_analyzer("unicode")

_MARK = "docfreq_stands_in"  # a plain attribute, which stock Whoosh keeps and ignores


def stand_in() -> Any:
    analyzer = as_analyzer("standard").whoosh
    setattr(analyzer, _MARK, True)
    return analyzer


def with_stand_ins(schema: Any) -> list[str]:
    """The fields that have one."""
    return [name for name, field in schema.items() if hasattr(field.analyzer, _MARK)]


def without_stand_ins(schema: Any) -> Any:
    return with_analyzers(schema, dict.fromkeys(with_stand_ins(schema), UNICODE.whoosh))


def outgrows_stand_in(values: Iterable[Any]) -> bool:
    return not UNICODE.equals_standard_on(value for value in values if isinstance(value, str))


def with_analyzers(schema: Any, analyzers: Mapping[str, Any]) -> Any:
    """The schema with other analyzers in some fields. The application may share the original."""
    if not analyzers:
        return schema
    schema = copy.copy(schema)
    schema._fields = schema._fields.copy()
    for name, analyzer in analyzers.items():
        schema._fields[name] = field = copy.copy(schema[name])
        field.analyzer = analyzer
    return schema
