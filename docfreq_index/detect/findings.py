"""What a method of detection returns."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import msgspec
from numpy.typing import NDArray

from docfreq_index.counts import Counts
from docfreq_index.detect.judge import RULE
from docfreq_index.detect.rules import Rules
from docfreq_index.settings import Settings
from docfreq_index.term_tests import TermEvidence, TopicModel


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

    @classmethod
    def of_verdicts(cls, terms: TermEvidence) -> dict[str, Self]:
        return {term: cls(list(v.tests), v.q, v.share) for term, v in terms.verdicts.items()}


class Measurement(NamedTuple):
    """One sign of the rule: its value from 0 to 1, and its part in the log odds of template."""

    name: str
    value: float
    part: float

    @property
    def meaning(self) -> str:
        return RULE[self.name].meaning if self.name in RULE else self.name


@dataclass(frozen=True)
class Description:
    """A template's wordings and its verdict, as in `Template`."""

    wordings: list[str]
    quotation: str
    confidence: float | None = None
    measurements: list[Measurement] = field(default_factory=list)


@dataclass(frozen=True)
class Findings:
    """Which text to cut, and why.

    Attributes:
        rules: The text to cut.
        flags: The evidence against terms, whether they are cut or not.
        examples, descriptions: By each template's name, its terms in one carrier, and the rest.
        notes: Lines for the user on how the method fared.
        topics: A model of the text that is not template, for explanations.
    """

    rules: Rules
    flags: Mapping[str, Flag]
    examples: Mapping[str, str] = field(default_factory=dict)
    descriptions: Mapping[str, Description] = field(default_factory=dict)
    notes: Sequence[str] = ()
    topics: TopicModel | None = None

    @classmethod
    def of_terms(cls, terms: Sequence[str], evidence: str, notes: Sequence[str] = ()) -> Self:
        """The findings of a method that only lists terms, each to be cut everywhere."""
        flags = dict.fromkeys(terms, Flag([evidence]))
        return cls(Rules(phrases=[[term] for term in sorted(terms)]), flags, notes=notes)

    def to_json(self) -> dict[str, Any]:
        """All but the topics, and the arrays of the rules."""
        return {
            "rules": self.rules.to_json(),
            "flags": {term: vars(flag) for term, flag in self.flags.items()},
            "examples": self.examples,
            "descriptions": msgspec.to_builtins(self.descriptions),
            "notes": self.notes,
        }

    @classmethod
    def from_stored(cls, stored: dict[str, Any], arrays: dict[str, NDArray[Any]]) -> Self:
        flags = {term: Flag(**flag) for term, flag in stored["flags"].items()}
        descriptions = msgspec.convert(stored.get("descriptions", {}), dict[str, Description])
        rules = Rules.from_stored(stored["rules"], arrays)
        return cls(rules, flags, stored["examples"], descriptions, stored["notes"])


type Method = Callable[[Counts, Settings], Findings]
