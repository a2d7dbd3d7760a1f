"""The texts inside a record that has objects and lists in it."""

from collections.abc import Callable, Iterator
from typing import Any

type Row = dict[str, Any]
type KeyPath = tuple[str, ...]  # from a record down to a value, through any lists on the way

SAMPLE = 100  # rows or items that are looked at to learn their shape

# An object stands for these members: WordPress's {"rendered": ...}, a comment's {"body": ...}.
TEXT_MEMBERS = frozenset({"text", "body", "content", "contents", "rendered"})


def map_texts(value: Any, path: KeyPath, change: Callable[[Any], Any]) -> Any:
    """A copy of the value in which `change` has gone over each text at the path, in order."""
    if isinstance(value, list):
        return [map_texts(item, path, change) for item in value]
    if isinstance(value, dict):
        keys = [key for key in value if (key == path[0] if path else key in TEXT_MEMBERS)]
        return value | {key: map_texts(value[key], path[1:], change) for key in keys}
    return value if path or is_null(value) else change(value)


def texts_at(value: Any, path: KeyPath) -> list[Any]:
    """The values that `map_texts` would change."""
    found: list[Any] = []
    map_texts(value, path, found.append)
    return found


def column(rows: list[Row], path: KeyPath) -> list[Any]:
    """Each row's value at a path, or None where anything but objects is on the way."""
    values = [row.get(path[0]) for row in rows]
    for key in path[1:]:
        values = [value.get(key) if type(value) is dict else None for value in values]
    return values


def unwrapped(values: list[Any]) -> list[Any]:
    """If all are objects that stand for the same single member, that member of each."""
    if set(map(type, values)) != {dict}:
        return values
    keys = TEXT_MEMBERS & set().union(*values)
    return column(values, tuple(keys)) if len(keys) == 1 else values


def members(value: Any, path: KeyPath = (), *, lists: bool = True) -> Iterator[tuple[KeyPath, Any]]:
    """The values inside this one, with their paths. A list gives its first items, at its path."""
    if isinstance(value, dict):
        for key, member in value.items():
            yield (*path, key), member
            yield from members(member, (*path, key), lists=lists)
    elif isinstance(value, list) and lists:
        for item in value[:SAMPLE]:
            yield path, item
            yield from members(item, path)


def replaced(value: Any, path: KeyPath, new: Any) -> Any:
    """A copy of the object with a new value at a path that passes through no list."""
    return value | {path[0]: replaced(value[path[0]], path[1:], new)} if path else new


def dotted(path: KeyPath) -> str:
    return ".".join(path)


def is_null(value: Any) -> bool:
    return value is None or value != value  # data frames write a missing value as NaN
