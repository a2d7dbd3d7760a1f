"""Reading a YAML file that a user wrote."""

import os
import re
from pathlib import Path
from typing import Any

import yaml

from docfreq_index.errors import SettingsError

MAX_BYTES = 1_000_000
MAX_DEPTH = 20
MAX_VALUES = 100_000  # with every alias spelt out

_TAG = "tag:yaml.org,2002:"


def read_yaml(path: str | os.PathLike[str]) -> Any:
    """The file's one document, as lists, dicts, strings and None.

    A scalar stays the text that was typed, since YAML would take the words `no` and `1.10` for a
    boolean and another number; whoever knows its type converts it. In a list, so does `null`.
    """
    with Path(path).open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise SettingsError(f"{path}: over the limit of {MAX_BYTES:,} bytes")
    try:
        documents = [each for each in yaml.load_all(data, _Loader) if each is not None]
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        cause = " ".join(filter(None, (error.context, error.problem)))
        prefix = "" if isinstance(error, _RefusedError) else "not valid YAML: "
        raise SettingsError(f"{path}, line {line}: {prefix}{cause}") from error
    except yaml.reader.ReaderError as error:
        line = data.count(b"\n", 0, error.position) + 1
        cause = f"{error.reason}; save it as UTF-8 text"
        raise SettingsError(f"{path}, line {line}: not valid YAML: {cause}") from error
    if len(documents) > 1:
        raise SettingsError(f"{path}: a second document follows the first")
    return documents[0] if documents else None


class _RefusedError(yaml.MarkedYAMLError):
    """Valid YAML that is not taken."""

    def __init__(self, cause: str, mark: Any) -> None:
        super().__init__(problem=cause, problem_mark=mark)


class _Loader(yaml.composer.Composer, yaml.CSafeLoader):
    """The C parser under Python's composer, in which a limit can stop it as it is met."""

    yaml_implicit_resolvers: Any = {}  # noqa: RUF012

    def __init__(self, data: bytes) -> None:
        yaml.CSafeLoader.__init__(self, data)
        yaml.composer.Composer.__init__(self)
        self._depth = self._values = 0
        self._sizes: dict[Any, int] = {}  # how many values each finished node is made of
        self._keys: set[tuple[Any, str]] = set()

    def compose_node(self, parent: Any, index: Any) -> Any:
        event: Any = self.peek_event()
        before = self._values
        if self._depth > MAX_DEPTH:
            raise _RefusedError(
                f"over the limit of {MAX_DEPTH} levels of nesting", event.start_mark
            )
        if getattr(event, "tag", None):
            raise _RefusedError(
                "tags are not read; put a word that starts with ! in quotes", event.start_mark
            )
        self._depth += 1
        node: Any = super().compose_node(parent, index)
        self._depth -= 1
        if isinstance(event, yaml.AliasEvent) and node not in self._sizes:
            raise _RefusedError(
                f"*{event.anchor} refers to nothing that ends before it", event.start_mark
            )
        self._values = before + self._sizes.setdefault(node, self._values - before + 1)
        if self._values > MAX_VALUES:
            raise _RefusedError(f"over the limit of {MAX_VALUES:,} values", event.start_mark)
        if node.tag == f"{_TAG}null" and parent and not isinstance(index, yaml.Node):
            node.tag = f"{_TAG}str"  # a key, or an item of a list
        if parent and index is None:  # a key
            if (parent, str(node.value)) in self._keys:
                raise _RefusedError(f"{node.value!r} is given twice", event.start_mark)
            self._keys.add((parent, str(node.value)))
        return node


_Loader.add_implicit_resolver(f"{_TAG}null", re.compile("(~|null|Null|NULL|)$"), None)
_Loader.add_implicit_resolver(f"{_TAG}merge", re.compile("<<$"), None)
