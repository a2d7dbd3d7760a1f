"""Cutting the template text out of a stream of records."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from docfreq_index import workers
from docfreq_index.detect import Matcher
from docfreq_index.sources import Batch


@dataclass
class Stripper:
    """Strips batches on all cores or on the cluster, and keeps the totals."""

    matcher: Matcher
    documents: int = 0
    characters: int = 0
    cut: int = 0

    def strip(self, batches: Iterable[Batch]) -> Iterator[Batch]:
        strip = partial(_strip, self.matcher)
        for batch, before, after in workers.spread(strip, batches, self.matcher.analyzer):
            self.documents += len(batch.rows)
            self.characters += before
            self.cut += before - after
            yield batch

    def summary(self) -> str:
        share = self.cut / max(self.characters, 1)
        return f"Cut {share:.1%} of the text of {self.documents:,} documents."


def _strip(matcher: Matcher, batch: Batch) -> tuple[Batch, int, int]:
    """The stripped batch, and its characters before and after."""
    before = after = 0

    def edit(texts: list[str]) -> list[str]:
        nonlocal before, after
        stripped = matcher.strip_all(texts)
        before += sum(map(len, texts))
        after += sum(map(len, stripped))
        return stripped

    return batch.edited(edit), before, after
