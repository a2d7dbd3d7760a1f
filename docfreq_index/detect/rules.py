"""What a method of detection hands over: plain data that says which text to cut."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from numpy.typing import NDArray

from docfreq_index.detect.matching.known import KnownPassages
from docfreq_index.detect.matching.part import Part

_PASSAGES = "passages."  # what the names of their arrays start with


@dataclass(frozen=True)
class Rules:
    """Templates, and phrases that are cut wherever they stand.

    Attributes:
        phrases: Sequences of one or more terms.
        names: The name of each template.
        shared: Those that are content after all, to be reported and left whole, each with why.
        passages: How templates are recognised where word order is known.
        spoken: For each template of those, the terms of its wordings, as `spoken_of` gives them.
        parts: How they are recognised otherwise, and in format 1. The more general come first.
        terms, template_of: The parts' vocabulary, and the number of each part's template.
    """

    phrases: Sequence[Sequence[str]] = ()
    names: Sequence[str] = ()
    shared: Mapping[str, str] = field(default_factory=dict)
    passages: KnownPassages | None = None
    spoken: Sequence[str] = ()
    parts: Sequence[Part] = ()
    terms: Sequence[str] = ()
    template_of: Sequence[int] = ()

    @property
    def has_links(self) -> bool:
        return bool(self.parts) and len(self.parts[0].links) > 0

    def holding(self, entry: str, split: Callable[[str], list[str]]) -> list[int]:
        """The templates with this name or with these words in a row, or else with all of them."""
        terms = split(entry if " " in entry else entry.replace("-", " "))
        quotation = words(terms)
        found = {number for number, name in enumerate(self.names) if name == entry}
        if wanted := set(quotation.split()):
            found |= {number for number, own in enumerate(self.spoken) if quotation in own}
            found = found or {n for n, own in enumerate(self._vocabularies()) if wanted <= own}
        return sorted(found)

    def to_json(self) -> dict[str, Any]:
        """All but `to_arrays`."""
        return vars(self) | {"parts": [part.to_json() for part in self.parts], "passages": None}

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        arrays = self.passages.to_arrays() if self.passages else {}
        return {_PASSAGES + name: each for name, each in arrays.items()}

    @classmethod
    def from_stored(cls, stored: dict[str, Any], arrays: dict[str, NDArray[Any]]) -> Self:
        own = {n.removeprefix(_PASSAGES): a for n, a in arrays.items() if n.startswith(_PASSAGES)}
        return replace(
            cls(**stored),
            parts=[Part.from_json(part) for part in stored["parts"]],
            passages=KnownPassages.from_arrays(own) if own else None,
        )

    def _vocabularies(self) -> list[set[str]]:
        if self.spoken:
            return [set(own.split()) for own in self.spoken]
        vocabularies: list[set[str]] = [set() for _ in self.names]
        for part, template in zip(self.parts, self.template_of, strict=True):
            vocabularies[template].update(self.terms[term] for term in part.vocabulary())
        return vocabularies


def words(terms: Sequence[str]) -> str:
    """Terms as quotations are compared: between spaces, and without numbers unless that is all."""
    return _spaced([term for term in terms if not any(map(str.isdigit, term))] or terms)


def spoken_of(wordings: Iterable[Sequence[str]]) -> str:
    """Lines in which the `words` of any stretch of these sequences of terms can be found."""
    lines = (line for terms in wordings for line in (words(terms), _spaced(terms)))
    return "\n".join(dict.fromkeys(lines))


def _spaced(terms: Iterable[str]) -> str:
    return f" {' '.join(terms)} "
