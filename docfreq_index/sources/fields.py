"""Which of a table's fields hold the id, the text and the title."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from docfreq_index.errors import InputError
from docfreq_index.settings import Settings

type Ranks = Sequence[Collection[str]]  # a name counts only where none of a higher rank is

ID_NAMES: Ranks = ({"id"}, {"docid", "docno", "documentid", "pid", "uuid"})
TITLE_NAMES: Ranks = ({"title"}, {"headline", "subject"})
TEXT_NAMES: Ranks = (
    {"text", "body", "content", "contents"},
    {"abstract", "article", "description", "document", "fulltext", "message", "passage"},
)


def plain(name: str) -> str:
    """A field's name without the case, width, spaces and punctuation in which people vary."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())


@dataclass(frozen=True)
class Fields:
    """Names as the table spells them."""

    id: str | None
    texts: tuple[str, ...]
    title: str | None

    @classmethod
    def find(cls, names: Collection[str], settings: Settings, place: str) -> Self:
        """The fields that the settings name, and for the rest those with the usual names."""
        given = {settings.id_field, settings.title_field, *settings.text_field}
        taken = {plain(name) for name in given if name}
        free = [name for name in names if plain(name) not in taken]

        def choose(role: str, wanted: str | None, usual: Ranks) -> str | None:
            if wanted:
                found = [wanted] if wanted in names else _best(names, [{plain(wanted)}])
            else:
                found = ["id"] if role == "id" and "id" in free else _best(free, usual)
            if len(found) > 1:
                problem = f"the {role} could be any of {_listed(found)}"
            elif not found and (wanted or role == "text"):
                missing = f"field {wanted!r}" if wanted else "text field"
                problem = f"no {missing} among {_listed(names)}"
            else:
                return found[0] if found else None
            raise InputError(f"{place}: {problem}; choose with --{role}-field")

        texts = [choose("text", name, TEXT_NAMES) for name in settings.text_field or [None]]
        title = choose("title", settings.title_field, TITLE_NAMES)
        if title in texts:
            raise InputError(f"{place}: {title!r} cannot be both the title and the text")
        id_field = choose("id", settings.id_field, ID_NAMES)
        return cls(id_field, tuple(dict.fromkeys(filter(None, texts))), title)

    @property
    def names(self) -> list[str]:
        return [name for name in (self.id, *self.texts, self.title) if name]


def _best(names: Collection[str], ranks: Ranks) -> list[str]:
    matches = ([name for name in names if plain(name) in rank] for rank in ranks)
    return next(filter(None, matches), [])


def _listed(names: Iterable[str]) -> str:
    shown = [repr(name[:40]) for name in names]
    return ", ".join(shown[:30]) + (", ..." if len(shown) > 30 else "") or "its 0 fields"
