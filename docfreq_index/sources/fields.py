"""Which of a table's fields hold the id, the text and the title."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Self

from docfreq_index.errors import InputError
from docfreq_index.settings import Settings
from docfreq_index.sources.markup import Markup, markup_of
from docfreq_index.sources.nested import (
    SAMPLE,
    TEXT_MEMBERS,
    KeyPath,
    Row,
    dotted,
    members,
    texts_at,
)

type Ranks = Sequence[Collection[str]]  # a name counts only where none of a higher rank is

ID_NAMES: Ranks = ({"id"}, {"docid", "docno", "documentid", "pid", "uuid"})
TITLE_NAMES: Ranks = ({"title"}, {"headline", "subject"})
_FALLBACKS = {"abstract", "article", "description", "document", "fulltext", "message", "passage"}
TEXT_NAMES: Ranks = (
    {"text", "body", "content", "contents"},
    {"markdown", "pagecontent", "cooked"},  # of crawlers, LangChain and Discourse
    _FALLBACKS,
)
REPEAT = "\u2063"  # ends the key of a column whose name an earlier one has too; it is invisible

_MUCH_LONGER = 3  # times the words
_FEWEST_RIVAL_WORDS = 20  # in a row, on average: less is a name or an address


class NoTextFieldError(InputError):
    """Records in which nothing could be the text."""


def plain(name: str) -> str:
    """A field's name without the case, width, spaces and punctuation in which people vary."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())


def listed(names: Iterable[str]) -> str:
    shown = [repr(name[:60]) for name in dict.fromkeys(names)]
    return ", ".join(shown[:30]) + (", ..." if len(shown) > 30 else "") or "its 0 fields"


@dataclass(frozen=True)
class Fields:
    """Paths as the table spells them. Each text field comes with how much of it is HTML."""

    id: KeyPath | None
    texts: Mapping[KeyPath, Markup]
    title: KeyPath | None

    @classmethod
    def find(
        cls, rows: Sequence[Row], settings: Settings, place: str, earlier: Self | None = None
    ) -> Self:
        """The fields that the settings name, and for the rest those with the usual names.

        Rows that follow `earlier` ones keep their fields, and may bring an id or a title.
        """
        try:
            outline = _Outline(rows, settings, place, earlier.paths if earlier else [])
            texts = earlier.texts if earlier else outline.texts()
        except RecursionError as error:
            raise InputError(f"{place}: nested too deeply") from error
        title = (earlier and earlier.title) or outline.one(
            "title", settings.title_field, TITLE_NAMES
        )
        if title and title in texts:
            raise InputError(f"{place}: {dotted(title)!r} cannot be both the title and the text")
        id_path = (earlier and earlier.id) or outline.one("id", settings.id_field, ID_NAMES)
        return cls(id_path, texts, title)

    @property
    def paths(self) -> list[KeyPath]:
        return [path for path in (self.id, *self.texts, self.title) if path]

    def describe(self) -> str:
        columns = Counter(dotted(path).rstrip(REPEAT) for path in self.texts)
        texts = ", ".join(repr(name) + f" ({n} columns)" * (n > 1) for name, n in columns.items())
        as_html = " as HTML" * any(each >= Markup.MOSTLY for each in self.texts.values())
        others = {"title": self.title, "id": self.id}
        named = [f", the {role} from {dotted(path)!r}" for role, path in others.items() if path]
        return f"read the text from {texts}{as_html}{''.join(named)}"


class _Outline:
    """The paths that some records have, and the words at each."""

    def __init__(
        self, rows: Sequence[Row], settings: Settings, place: str, known: list[KeyPath]
    ) -> None:
        self._settings, self._place = settings, place
        self._sample = rows[:: len(rows) // SAMPLE + 1]
        self._top: list[KeyPath] = [(name,) for name in dict.fromkeys(chain(*rows))]
        inner = (path for row in self._sample for path, _ in members(row))
        self._paths = list(dict.fromkeys(chain(known, self._top, inner)))
        given = settings.id_field, settings.title_field, *settings.text_field
        self._taken = {plain(name) for name in given if name}

    def texts(self) -> dict[KeyPath, Markup]:
        chosen = [self._named("text", name) for name in self._settings.text_field]
        chosen = chosen or [self._usual_text()]
        paths = [p for first in chosen for p in self._paths if _first_of(p) == first]
        return {path: markup_of(self._strings(path), self._settings.html) for path in paths}

    def one(self, role: str, wanted: str | None, usual: Ranks) -> KeyPath | None:
        if wanted:
            return self._named(role, wanted)
        if role == "id" and ("id",) in self._top and "id" not in self._taken:
            return ("id",)
        return self._only(role, self._usual(self._top, usual))

    def _named(self, role: str, wanted: str) -> KeyPath:
        found = [path for path in self._paths if dotted(path) == wanted]
        found = found or [path for path in self._paths if plain(dotted(path)) == plain(wanted)]
        return self._only(role, found) or self._none(role, f"field {wanted!r}")

    def _usual_text(self) -> KeyPath:
        inner = {path for row in self._sample for path, _ in members(row, lists=False)}
        found = self._usual(self._top, TEXT_NAMES) or self._usual(sorted(inner), TEXT_NAMES)
        path = self._only("text", found) or self._none("text", "text field")
        if plain(path[-1]) in _FALLBACKS and (rival := self._much_longer_than(path)):
            raise InputError(
                f"{self._place}: the text could be {dotted(path)!r}, but {dotted(rival)!r} is "
                "much longer; choose one or both with --text-field"
            )
        return path

    def _much_longer_than(self, path: KeyPath) -> KeyPath | None:
        words: Counter[KeyPath] = Counter()
        for found, value in chain.from_iterable(map(members, self._sample)):
            if isinstance(value, str) and plain(dotted(found)) not in self._taken:
                words[path if found[: len(path)] == path else _first_of(found)] += _words(value)
        least = max(_MUCH_LONGER * words[path], _FEWEST_RIVAL_WORDS * len(self._sample))
        return next((rival for rival, count in words.most_common(1) if count > least), None)

    def _strings(self, path: KeyPath) -> list[str]:
        """The sample's texts at a path, which must not stop short at objects that have none."""
        values = [value for row in self._sample for value in texts_at(row, path)]
        inside = [inner for inner in self._paths if inner[:-1] == path]
        if inside and not values and TEXT_MEMBERS.isdisjoint(inner[-1] for inner in inside):
            raise InputError(
                f"{self._place}: {dotted(path)!r} holds objects; "
                f"choose among {listed(map(dotted, inside))} with --text-field"
            )
        return [value for value in values if isinstance(value, str)]

    def _usual(self, paths: Sequence[KeyPath], ranks: Ranks) -> list[KeyPath]:
        """Those of the highest rank, and of them the nearest to the top."""
        free = [path for path in paths if plain(dotted(path)) not in self._taken]
        matches = ([path for path in free if plain(path[-1]) in rank] for rank in ranks)
        best: list[KeyPath] = next(filter(None, matches), [])
        return [path for path in best if len(path) == min(map(len, best))]

    def _only(self, role: str, found: list[KeyPath]) -> KeyPath | None:
        found = list(dict.fromkeys(map(_first_of, found)))
        if len(found) > 1:
            raise InputError(
                f"{self._place}: the {role} could be any of {listed(map(dotted, found))}; "
                f"choose with --{role}-field"
            )
        return found[0] if found else None

    def _none(self, role: str, missing: str) -> KeyPath:
        names = listed(dotted(_first_of(path)) for path in self._paths)
        error = NoTextFieldError if role == "text" else InputError
        raise error(f"{self._place}: no {missing} among {names}; choose with --{role}-field")


def _first_of(path: KeyPath) -> KeyPath:
    """The first of the columns that share this one's name."""
    return (path[0].rstrip(REPEAT), *path[1:])


def _words(text: str) -> int:
    """Scripts with no spaces have about a word for each six bytes outside ASCII."""
    return text.count(" ") + (len(text.encode(errors="replace")) - len(text)) // 6
