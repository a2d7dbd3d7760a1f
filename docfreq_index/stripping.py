"""Cutting the template text out of a stream of records."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from docfreq_index import workers
from docfreq_index.detect import Matcher, cut_out
from docfreq_index.sources import Batch


@dataclass
class Stripper:
    """Strips batches on all cores or on the cluster, and keeps the totals."""

    matcher: Matcher
    template_field: str | None = None  # where the cut text goes
    documents: int = 0
    characters: int = 0
    cut: int = 0

    def strip(self, batches: Iterable[Batch]) -> Iterator[Batch]:
        strip = partial(_strip, self.matcher, self.template_field)
        for batch, before, after in workers.spread(strip, batches, self.matcher.analyzer):
            self.documents += len(batch.rows)
            self.characters += before
            self.cut += before - after
            yield batch

    def summary(self) -> str:
        share = self.cut / max(self.characters, 1)
        return f"Cut {share:.1%} of the text of {self.documents:,} documents."


def _strip(matcher: Matcher, template_field: str | None, batch: Batch) -> tuple[Batch, int, int]:
    """The stripped batch, and its characters before and after."""
    before = after = 0
    cut: list[list[str]] = [[] for _ in batch.rows]

    def edit(texts: list[str]) -> list[str]:
        nonlocal before, after
        spans = matcher.spans_all(texts)
        stripped = list(map(cut_out, texts, spans, strict=True))
        if template_field:
            for pieces, text, places in zip(cut, texts, spans, strict=True):
                pieces += [text[start:end] for start, end in places]
        before += sum(map(len, texts))
        after += sum(map(len, stripped))
        return stripped

    batch = batch.edited(edit)
    if template_field:
        batch = batch.with_field(template_field, list(map("\n".join, cut)))
    return batch, before, after
