"""How a system changes the first page of results, which takes no judgments to see."""

from dataclasses import dataclass

import numpy as np

from docfreq_index.analysis import Analysis
from docfreq_index.counts import Counts

PAGE = 10
_COMMON_WORDS, _TEMPLATE_WORDS = 500, 200


@dataclass(frozen=True)
class Change:
    """One search whose first ten documents differ from the baseline's.

    Attributes:
        query, text: The query's id and its words.
        template_words: Its terms that the system filters from at least half of their documents.
        hits: The documents that the baseline finds.
        real_hits: Those that the system finds outside template text.
        entered, left: The ids that are new among the first ten, and those that are gone.
    """

    query: str
    text: str
    template_words: list[str]
    hits: int
    real_hits: int
    entered: list[str]
    left: list[str]


def trial_words(counts: Counts, analysis: Analysis | None) -> list[str]:
    """One-word searches for a corpus with no queries: its commonest and most filtered terms."""
    filtered: list[int] = []
    if analysis:
        removed = counts.term_df - (counts.matrix > analysis.matrix).sum(axis=0)
        most = min(np.count_nonzero(removed), _TEMPLATE_WORDS)
        filtered = np.argsort(-removed, kind="stable")[:most].tolist()
    columns = dict.fromkeys([*filtered, *counts.commonest(_COMMON_WORDS).tolist()])
    return [counts.terms[column] for column in columns]
