"""The search: try each seed, take out what it finds, and look again in what is left."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from docfreq_index import progress
from docfreq_index.arrays import Ints
from docfreq_index.detect.templates.remainder import Found, Remainder


@dataclass(frozen=True)
class Seed:
    """Cheap evidence that some documents share a template.

    Attributes:
        weight: Roughly how much text is at stake. Heavy seeds go first, so the general wording is
            out of the way when its optional parts are looked for.
        documents: Gives those in which earlier parts have not yet explained the evidence.
        placed: Whether the evidence is that a short phrase keeps to one place.
    """

    weight: float
    documents: Callable[[], Ints]
    placed: bool = False


class Search(ABC):
    """Two sweeps over a corpus: for the main parts, and then for what those lay bare."""

    def __init__(self, remainder: Remainder) -> None:
        self.remainder = remainder
        self.found: list[Found] = []

    @abstractmethod
    def first_seeds(self) -> list[Seed]: ...

    @abstractmethod
    def second_seeds(self) -> list[Seed]: ...

    @abstractmethod
    def claim(self, documents: Ints, seed: Seed) -> Found | None:
        """Take the part that these documents share, if there is one, out of all its carriers."""

    def sweep(self, seeds: Sequence[Seed]) -> None:
        tried = set()
        with progress.task("Finding templates", len(seeds)) as advance:
            for seed in sorted(seeds, key=lambda seed: -seed.weight):
                advance(1)
                documents = seed.documents().astype(int)
                if len(documents) < self.remainder.min_documents:
                    continue
                state = (documents.tobytes(), self.remainder.lengths[documents].sum(), seed.placed)
                if state not in tried:
                    tried.add(state)
                    if found := self.claim(documents, seed):
                        self.found.append(found)
