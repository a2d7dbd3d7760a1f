"""Whether the text that was stripped is still like the text that was analysed."""

from collections import Counter
from collections.abc import Sequence

from docfreq_index.analysis import Analysis
from docfreq_index.errors import InputError

_RUN = 6  # terms
_FEWEST_TEXTS = 10
_LEAST_SHARE = 0.1  # of the texts, for repeated wording to matter
_RISE = 3  # times its earlier share of the documents, for a term to be new
_MOST_TERMS_ASKED = 100
_LEAST_EXPECTED_CUT = 0.05


def drift(analysis: Analysis, stripped: Sequence[str], cut_share: float) -> str | None:
    """A sentence on what has changed, given a sample of the stripped texts, or else None."""
    expected = analysis.n_template_tokens / max(analysis.n_tokens, 1)
    if found := _new_wording(analysis, stripped):
        sign = f'{found[1]:.0%} of the texts repeat wording that is new to it, "{found[0]}"'
    elif len(stripped) >= _FEWEST_TEXTS and expected > max(_LEAST_EXPECTED_CUT, 3 * cut_share):
        sign = f"{expected:.0%} of its own text was template"
    else:
        return None
    return f"The text has drifted from the analysis: {sign}. Analyse the documents again."


def _new_wording(analysis: Analysis, texts: Sequence[str]) -> tuple[str, float] | None:
    """The commonest run left with terms that used to be rare, and its share of the texts.

    Repetition alone is no sign, since an analysis leaves shared content on purpose.
    """
    assert analysis.analyzer
    runs: Counter[tuple[str, ...]] = Counter()
    for terms in map(analysis.analyzer.terms, texts):
        runs.update(dict.fromkeys(zip(*(terms[n:] for n in range(_RUN)), strict=False), 1).keys())
    least = max(_FEWEST_TEXTS, _LEAST_SHARE * len(texts))
    earlier: dict[str, float] = {}
    for run, count in sorted(((r, n) for r, n in runs.items() if n >= least), key=lambda x: -x[1]):
        if len(earlier) > _MOST_TERMS_ASKED:
            break
        earlier |= {term: _share(analysis, term) for term in run if term not in earlier}
        if _RISE * min(map(earlier.__getitem__, run)) < count / len(texts):
            return " ".join(run), count / len(texts)
    return None


def _share(analysis: Analysis, term: str) -> float:
    try:
        return analysis.explain(term).df / analysis.n_documents
    except InputError:  # in none of its documents
        return 0
