"""What a method of detection returns."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from docfreq_index.counts import Counts
from docfreq_index.detect.rules import Rules
from docfreq_index.detect.topic_model import TopicModel
from docfreq_index.settings import Settings


@dataclass(frozen=True)
class Flag:
    """The evidence against one term.

    Attributes:
        evidence: The name of each kind that speaks against it.
        q_value: From the per-term tests, where they speak.
        unnatural: The part of its occurrences that this evidence points to.
        fills: The templates in which it stands as a value.
    """

    evidence: Sequence[str]
    q_value: float | None = None
    unnatural: float = 1.0
    fills: Sequence[str] = ()


@dataclass(frozen=True)
class Findings:
    """Which text to cut, and why.

    Attributes:
        rules: The text to cut.
        flags: The evidence against terms, whether they are cut or not.
        examples: The wording of each template, by its name.
        notes: Lines for the user on how the method fared.
        topics: A model of the text that is not template, for explanations.
    """

    rules: Rules
    flags: Mapping[str, Flag]
    examples: Mapping[str, str] = field(default_factory=dict)
    notes: Sequence[str] = ()
    topics: TopicModel | None = None

    @classmethod
    def of_terms(cls, terms: Sequence[str], evidence: str, notes: Sequence[str] = ()) -> Self:
        """The findings of a method that only lists terms, each to be cut everywhere."""
        flags = dict.fromkeys(terms, Flag([evidence]))
        return cls(Rules(phrases=[[term] for term in sorted(terms)]), flags, notes=notes)

    def to_json(self) -> dict[str, Any]:
        """All but the topics."""
        return {
            "rules": self.rules.to_json(),
            "flags": {term: vars(flag) for term, flag in self.flags.items()},
            "examples": self.examples,
            "notes": self.notes,
        }

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        flags = {term: Flag(**flag) for term, flag in stored["flags"].items()}
        return cls(Rules.from_json(stored["rules"]), flags, stored["examples"], stored["notes"])


type Method = Callable[[Counts, Settings], Findings]
