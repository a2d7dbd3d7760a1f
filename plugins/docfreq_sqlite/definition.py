"""What an FTS5 table's CREATE statement says, which SQLite offers no other way to ask."""

import re
from dataclasses import dataclass
from itertools import groupby
from typing import Self

_TOKEN = re.compile(
    r"""--[^\n]*|/\*.*?(?:\*/|\Z)
    |((?:'[^']*')+|(?:"[^"]*")+|(?:`[^`]*`)+|\[[^]]*]|[\w$\x80-\U0010ffff]+|\S)""",
    re.VERBOSE | re.DOTALL,
)
# FTS5 takes any beginning of an option's name, and tries them in this order.
_OPTIONS = ("prefix", "tokenize", "content", "columnsize", "detail")


@dataclass(frozen=True)
class Table:
    """An FTS5 table. `options` are under their full names."""

    name: str
    indexed: list[str]
    unindexed: list[str]
    options: dict[str, str]

    @classmethod
    def parse(cls, name: str, sql: str) -> Self | None:
        """From its row of `sqlite_master`. None for any other kind of table."""
        tokens = _tokens(sql)
        match [_unquoted(token).lower() for token in tokens[:7]]:
            case ["create", "virtual", "table", _, "using", "fts5", "("]:
                table = cls(name, [], [], {})
            case _:
                return None
        for _, argument in groupby(tokens[7:-1], ",".__eq__):
            match list(argument):
                case [",", *_]:
                    pass
                case [key, "=", *value]:
                    key = next((each for each in _OPTIONS if each.startswith(key.lower())), key)
                    table.options[key] = "".join(map(_unquoted, value))
                case [column, *marked]:
                    (table.unindexed if marked else table.indexed).append(_unquoted(column))
        return table

    @property
    def has_text(self) -> bool:
        return self.options.get("content") != ""

    @property
    def has_positions(self) -> bool:
        return "full".startswith(self.options.get("detail", "full").lower())

    @property
    def tokenizers(self) -> list[str]:
        """The tokenizer's name and, after `porter`, that of the one whose words it stems."""
        words = [_unquoted(word).lower() for word in _tokens(self.options.get("tokenize", ""))]
        return words[: 1 + (words[:1] == ["porter"])]


def quoted(identifier: str) -> str:
    return '"' + identifier.replace('"', '""') + '"'


def _tokens(sql: str) -> list[str]:
    return list(filter(None, _TOKEN.findall(sql)))


def _unquoted(token: str) -> str:
    return token[1:-1].replace(token[-1] * 2, token[-1]) if token[0] in "'\"`[" else token
