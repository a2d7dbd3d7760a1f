"""What a method of detection hands over: plain data that says which text to cut."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

from docfreq_index.detect.part import Part
from docfreq_index.errors import did_you_mean
from docfreq_index.settings import Settings

Status = Literal["filtered", "disabled", "shared"]


@dataclass(frozen=True)
class Rules:
    """Templates made of parts, and phrases that are cut wherever they stand.

    Attributes:
        phrases: Sequences of one or more terms.
        terms: The vocabulary in which the parts are numbered.
        parts: The parts of all templates, the more general first.
        template_of: The number of each part's template.
        names: The name of each template.
        shared: Those that are content after all, to be reported and left whole, each with why.
    """

    phrases: Sequence[Sequence[str]] = ()
    terms: Sequence[str] = ()
    parts: Sequence[Part] = ()
    template_of: Sequence[int] = ()
    names: Sequence[str] = ()
    shared: Mapping[str, str] = field(default_factory=dict)

    @property
    def has_order(self) -> bool:
        """Whether the parts were found with word order, and so have links."""
        return not self.parts or len(self.parts[0].links) > 0

    def status(self, name: str, settings: Settings) -> Status:
        if name in self.shared and name not in settings.enable:
            return "shared"
        return "disabled" if name in settings.disable else "filtered"

    def unknown_names(self, settings: Settings) -> list[str]:
        """A complaint for each name in the settings that is no template's."""
        return [
            f"{setting}: no template named {name!r}{did_you_mean(name, self.names)}"
            for setting in ("disable", "enable")
            for name in getattr(settings, setting)
            if name not in self.names
        ]

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"parts": [part.to_json() for part in self.parts]}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        return replace(cls(**stored), parts=[Part.from_json(part) for part in stored["parts"]])
