"""The search: try each seed, take out what it finds, and look again in what is left."""

from typing import Protocol

from docfreq_index import progress
from docfreq_index.arrays import Ints
from docfreq_index.detect.templates.remainder import Found, Remainder
from docfreq_index.detect.templates.seeds import Seed


class Evidence(Protocol):
    """What the search can go by: counts alone, or word order."""

    def seeds(self) -> list[Seed]:
        """The leads in what is left."""

    def claim(self, documents: Ints, seed: Seed) -> Found | None:
        """Take out the part that these documents share, from all its carriers, if there is one."""


class Search:
    def __init__(self, remainder: Remainder, evidence: Evidence) -> None:
        self.found: list[Found] = []
        self._remainder = remainder
        self._evidence = evidence
        self._tried: set[tuple[bytes, int, bool]] = set()

    def sweep(self) -> None:
        """Follow every seed that the remainder now offers."""
        seeds = sorted(self._evidence.seeds(), key=lambda seed: -seed.weight)
        with progress.task("Finding templates", len(seeds)) as advance:
            for seed in seeds:
                self._follow(seed)
                advance(1)

    def _follow(self, seed: Seed) -> None:
        documents = seed.documents()
        if len(documents) < self._remainder.min_documents:
            return
        attempt = (
            documents.astype(int).tobytes(),
            int(self._remainder.lengths[documents].sum()),
            seed.placed,
            seed.flagged,
        )
        if attempt not in self._tried:
            self._tried.add(attempt)
            if found := self._evidence.claim(documents, seed):
                self.found.append(found)
