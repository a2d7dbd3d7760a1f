"""The words behind stems. Most engines apply a stoplist before they stem."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from docfreq_index.arrays import owners
from docfreq_index.counts import Counts
from docfreq_index.detect import Analysis
from docfreq_index.streams import batched

_BATCH_CHARACTERS = 4_000_000


class Verdicts(NamedTuple):
    """The words that have template occurrences, the most suspect first."""

    shares: dict[str, float]
    safe: list[str]
    held_back: dict[str, int]  # with the documents in which each has a real use


def as_analysed(analysis: Analysis) -> Verdicts:
    """The verdicts on the analyzer's own terms."""
    return Verdicts(
        {suspect.term: suspect.share for suspect in analysis.suspects if suspect.share},
        analysis.stoplist(),
        {suspect.term: suspect.real_df for suspect in analysis.held_back()},
    )


def as_written(analysis: Analysis, texts: Iterable[str]) -> Verdicts:
    """The verdict on each spelling, apart from the others of its stem."""
    assert analysis.analyzer
    stems = as_analysed(analysis).shares
    total: Counter[str] = Counter()
    template: Counter[str] = Counter()
    real_df: Counter[str] = Counter()
    n_documents = 0
    for batch in batched(texts, len, _BATCH_CHARACTERS):
        tokens = analysis.analyzer.tokenize(batch, spans=True)
        mask = analysis.match(Counts.from_tokens(tokens)).mask
        assert mask is not None
        assert tokens.spans is not None
        chosen = np.array([term in stems for term in tokens.terms], bool)[tokens.order]
        columns = (owners(tokens.lengths), *tokens.spans.T, mask)
        found = [
            (row, batch[row][start:end].lower(), is_template)
            for row, start, end, is_template in zip(
                *(column[chosen].tolist() for column in columns), strict=True
            )
        ]
        total.update(word for _, word, _ in found)
        template.update(word for _, word, is_template in found if is_template)
        real_df.update(word for _, word, is_template in set(found) if not is_template)
        n_documents += len(batch)

    ranked = sorted(template, key=lambda word: (-template[word], word))
    shares = {word: template[word] / total[word] for word in ranked}
    mostly = [word for word in ranked if shares[word] >= analysis.settings.min_share]
    most_real = analysis.settings.max_real_use * n_documents
    held_back = {word: real_df[word] for word in mostly if real_df[word] > most_real}
    return Verdicts(shares, [word for word in mostly if word not in held_back], held_back)
