"""Which words are safe to drop, where a word is what the engine will take for one."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import compress
from typing import NamedTuple

import numpy as np

from docfreq_index.analysis import Analysis
from docfreq_index.arrays import Bools, Ints, offsets
from docfreq_index.errors import InputError, NoTextError
from docfreq_index.export.hosts import HOSTS, Host
from docfreq_index.parallel import batched

_BATCH_CHARACTERS = 4_000_000

log = logging.getLogger(__name__)


class Use(NamedTuple):
    df: int
    share: float  # of its occurrences, that is template
    real_df: int


@dataclass
class Verdicts:
    """What is known of the words, the most suspect first.

    Attributes:
        uses: Of every word if `from_texts`, and otherwise of the analysis's suspects.
        held_back: Nearly all template, but with too many real uses.
        spellings: How each word is written in templates.
    """

    uses: dict[str, Use]
    safe: list[str]
    held_back: list[str]
    spellings: dict[str, set[str]] = field(default_factory=dict)
    from_texts: bool = False

    def entries(self, host: Host) -> list[str]:
        """The safe words, as the host's file needs them."""
        forms = (host.entries(word, self.spellings.get(word, ())) for word in self.safe)
        return [entry for entries in forms for entry in entries]


def judge(analysis: Analysis, format: str, texts: Iterable[str] | None) -> Verdicts:
    """The verdicts for one format. The texts are read only if its words differ from the terms."""
    host, analyzer = HOSTS[format], analysis.analyzer
    if format == "terms" or not analyzer or not (analyzer.stems or host.tokenizer):
        return _as_analysed(analysis)
    if texts is not None:
        with suppress(NoTextError):
            return _as_written(analysis, host, texts)
    if analyzer.stems:
        raise InputError(
            "the analysis holds stems, and the words behind them are in the documents: give "
            "those too (as SOURCE, with the analysis as --using), or ask for the format 'terms'"
        )
    log.info(
        "Without the documents, words that %s spells or splits its own way are missed.", format
    )
    return _as_analysed(analysis)


def protected(analysis: Analysis) -> set[str]:
    """The words that the user protects, which may include some that make no term."""
    return {word for words in analysis.settings.protect for word in words.lower().split()}


def _as_analysed(analysis: Analysis) -> Verdicts:
    return Verdicts(
        {each.term: Use(each.df, each.share, each.real_df) for each in analysis.suspects},
        analysis.stoplist(),
        [each.term for each in analysis.held_back()],
    )


def _as_written(analysis: Analysis, host: Host, texts: Iterable[str]) -> Verdicts:
    """Judge each of the host's words by its own occurrences."""
    cf, df, template_cf, real_df = (Counter[str]() for _ in range(4))
    in_templates: set[str] = set()
    n_documents = 0
    for text, terms, cut in _matched(analysis, texts):
        spans = list(host.tokenizer(text)) if host.tokenizer else terms.tolist()
        edges, kept = _array(spans), terms[~_touches(terms, cut)]
        is_template = _touches(edges, cut) & ~_touches(edges, kept)
        written = [text[start:end] for start, end in spans]
        words = list(map(host.fold, written))
        cf.update(words)
        df.update(set(words))
        template_cf.update(compress(words, is_template.tolist()))
        real_df.update(set(compress(words, (~is_template).tolist())))
        in_templates.update(compress(written, is_template.tolist()))
        n_documents += 1
    if not n_documents:
        raise InputError("there are no texts to find the words in")

    ranked = sorted(cf, key=lambda word: (-template_cf[word], word))
    uses = {word: Use(df[word], template_cf[word] / cf[word], real_df[word]) for word in ranked}
    settings, analyzer = analysis.settings, analysis.analyzer
    assert analyzer
    spared = protected(analysis) | analyzer.stop_words  # stop words are added only on request
    mostly = [
        word
        for word, use in uses.items()
        if use.share and use.share >= settings.min_share and word not in spared
    ]
    most_real = settings.max_real_use * n_documents
    safe = [word for word in mostly if real_df[word] <= most_real]
    held_back = [word for word in mostly if real_df[word] > most_real]
    if not analyzer.stems:
        safe_terms = analysis.stoplist()
        # A term that the default tokenizer never gives does no harm, and serves another tokenizer.
        safe += [term for term in safe_terms if term not in uses and host.splits(term)]
        # The host may also find a safe term inside other words, as "com" in "example.com".
        judged = set(mostly)
        held_back += [term for term in safe_terms if term in uses and term not in judged]
    spellings = defaultdict(set)
    for spelling in in_templates:
        spellings[host.fold(spelling)].add(spelling)
    return Verdicts(uses, safe, held_back, spellings, from_texts=True)


def _matched(analysis: Analysis, texts: Iterable[str]) -> Iterator[tuple[str, Ints, Ints]]:
    """Each text, the spans of its terms, and those of its template text."""
    assert analysis.analyzer
    if isinstance(texts, str):
        raise InputError("expected several texts, not one string; put it in a list")
    for batch in batched(texts, len, _BATCH_CHARACTERS):
        tokens = analysis.analyzer.tokenize(batch, spans=True)
        assert tokens.spans is not None
        terms = np.split(tokens.spans, offsets(tokens.lengths)[1:-1])
        yield from zip(batch, terms, map(_array, analysis.matcher.spans_all(batch)), strict=True)


def _array(spans: list[tuple[int, int]]) -> Ints:
    return np.array(spans, np.int64).reshape(-1, 2)


def _touches(spans: Ints, others: Ints) -> Bools:
    """Which spans share a character with one of the others."""
    begun = np.sort(others[:, 0]).searchsorted(spans[:, 1])
    over = np.sort(others[:, 1]).searchsorted(spans[:, 0], "right")
    return begun > over
