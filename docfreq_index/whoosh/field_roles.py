"""Which fields of a schema hold the prose, the title and the id."""

from dataclasses import dataclass
from typing import Any, Self

from whoosh.analysis import NgramFilter, NgramTokenizer
from whoosh.fields import BOOLEAN, ID, NUMERIC, TEXT, SpellField

from docfreq_index.errors import InputError, did_you_mean
from docfreq_index.settings import Settings

_TITLES = ("title", "subject", "headline", "heading", "name")
_PROSE_LENGTH = 10  # mean terms in a document; an author or a label has fewer


@dataclass(frozen=True)
class FieldRoles:
    """The fields that the settings name, or else those that look the part."""

    schema: Any
    prose: list[str]  # the longest first
    title: str | None
    id: str | None

    @classmethod
    def of(cls, reader: Any, settings: Settings) -> Self:
        schema = reader.schema
        for name in filter(None, [*settings.text_field, settings.title_field, settings.id_field]):
            _check(schema, name)
        names = schema.names(reader.indexed_field_names())  # with those that match a glob
        words = [name for name in names if holds_words(schema[name])]
        titles = [name for title in _TITLES for name in words if name.lower() == title]
        titles = [settings.title_field] if settings.title_field else titles
        prose = [name for name in words if name not in titles]
        prose.sort(key=reader.field_length, reverse=True)
        enough = _PROSE_LENGTH * reader.doc_count_all()
        prose = [name for name in prose if reader.field_length(name) >= enough] or prose[:1]
        return cls(
            schema,
            list(settings.text_field) or prose,
            next(iter(titles), None),
            settings.id_field or id_field(schema),
        )

    @property
    def searched(self) -> list[str]:
        return [*self.prose, *filter(None, [self.title])]

    def one(self, name: str | None) -> str:
        """The named field, checked, or else the only prose field."""
        if name is None and len(self.prose) != 1:
            known = ", ".join(self.prose or self.schema.names())
            amount = "several prose fields" if self.prose else "no prose field"
            raise InputError(f"the index has {amount}; name one of these: {known}")
        name = name or self.prose[0]
        _check(self.schema, name)
        field = self.schema[name]
        if not field.indexed or isinstance(field, NUMERIC | BOOLEAN):
            raise InputError(f"the index's field {name!r} is not indexed text")
        if isinstance(field, SpellField):
            raise InputError(f"the index's field {name!r} holds spellings, not documents")
        return name


def id_field(schema: Any) -> str | None:
    """A unique field, or else an ID field; of several, the one named id."""
    names = [name for name, field in schema.items() if field.unique or isinstance(field, ID)]
    return min(names, key=lambda name: (not schema[name].unique, name != "id"), default=None)


def is_text(field: Any) -> bool:
    return isinstance(field, TEXT) and not isinstance(field, SpellField)


def holds_ngrams(field: Any) -> bool:
    steps = getattr(field.analyzer, "items", [field.analyzer])
    return any(isinstance(step, NgramFilter | NgramTokenizer) for step in steps)


def holds_words(field: Any) -> bool:
    return is_text(field) and not holds_ngrams(field)


def ngrams_beside(reader: Any, prose: str) -> list[str]:
    """The n-gram fields that are large enough to have been made from a field's stored text."""
    return [
        name
        for name, field in reader.schema.items()
        if reader.schema[prose].stored and name != prose and holds_ngrams(field)
        if reader.field_length(name) >= reader.field_length(prose)
    ]


def _check(schema: Any, name: str) -> None:
    if name not in schema:
        hint = did_you_mean(name, schema.names()) or f"; it has {', '.join(schema.names())}"
        raise InputError(f"the index has no field {name!r}{hint}")
