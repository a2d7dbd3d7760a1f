"""Cutting the template text out of a stream of records."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial

from docfreq_index import parallel
from docfreq_index.detect import Matcher, cut_out
from docfreq_index.phrasing import counted, percent
from docfreq_index.sources.batch import Batch

_FEWEST_SAMPLED = 200  # texts; the sample has up to twice as many
_SAMPLED_ENDS = 1500  # characters at each end of a text


@dataclass
class Stripper:
    """Strips batches on all cores or on the cluster, and keeps the totals."""

    matcher: Matcher
    template_field: str | None = None  # where the cut text goes
    documents: int = 0
    tokens: int = 0
    cut: int = 0
    sample: list[str] = field(default_factory=list)  # evenly from the stripped texts
    _seen: int = 0
    _step: int = 1

    def strip(self, batches: Iterable[Batch]) -> Iterator[Batch]:
        strip = partial(_strip, self.matcher, self.template_field)
        for batch, tokens, cut, texts in parallel.spread(strip, batches, self.matcher.analyzer):
            self.documents += len(batch.rows)
            self.tokens += tokens
            self.cut += cut
            self._take_sample(texts)
            yield batch

    @property
    def share(self) -> float:
        return self.cut / max(self.tokens, 1)

    def summary(self) -> str:
        return f"Cut {percent(self.share)} of the tokens of {counted(self.documents, 'document')}."

    def _take_sample(self, texts: list[str]) -> None:
        self.sample += map(_ends, texts[-self._seen % self._step :: self._step])
        self._seen += len(texts)
        while len(self.sample) > 2 * _FEWEST_SAMPLED:
            self.sample, self._step = self.sample[::2], 2 * self._step


def _strip(
    matcher: Matcher, template_field: str | None, batch: Batch
) -> tuple[Batch, int, int, list[str]]:
    """The stripped batch, its tokens, those of them that were cut, and its texts after."""
    texts, rows = batch.pieces()
    spans, is_cut = matcher.cuts(texts)
    stripped = list(map(cut_out, texts, spans, strict=True))
    batch = batch.with_pieces(stripped)
    if batch.framing.pages:
        batch = replace(batch, cuts=spans)
    if template_field:
        cut = map(_cut_text, texts, spans, strict=True)
        batch = batch.with_field(template_field, batch.joined(cut, rows, "\n"))
    return batch, len(is_cut), int(is_cut.sum()), stripped


def _cut_text(text: str, spans: list[tuple[int, int]]) -> str:
    return "\n".join([text[start:end].strip() for start, end in spans])


def _ends(text: str) -> str:
    if len(text) <= 2 * _SAMPLED_ENDS:
        return text
    return f"{text[:_SAMPLED_ENDS]}\n{text[-_SAMPLED_ENDS:]}"
