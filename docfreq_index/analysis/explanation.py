"""Why one term is, or is not, suspect."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from docfreq_index.analysis.listing import Suspect
from docfreq_index.analysis.tally import LAST_K, Tally
from docfreq_index.arrays import Floats, Ints
from docfreq_index.detect.findings import Findings
from docfreq_index.detect.matching.matcher import Matcher
from docfreq_index.models import Katz
from docfreq_index.phrasing import percent

_MEANINGS = {
    "repeats": "its chance of coming again falls after some count, where a natural word's rises",
    "once-each": "it is in more documents than chance could spread it over",
    "beyond-topic": "within one topic, more documents have it than the Polya mixture explains",
    "locked-together": "it comes locked together with the template's other terms",
    "word-order": "it stands in a passage that many documents share, word for word",
    "added": "the settings add it",
}


@dataclass(frozen=True)
class Explanation:
    """A term's counts beside the models', and the verdict.

    Attributes:
        observed: The documents with k occurrences, for k from 0; the last is for that k or more.
        katz: The same by the Katz model of this term.
        polya: The same by the Polya mixture of the text that is not template, if it has the term.
        sentence: The verdict in plain words.
    """

    term: str
    df: int
    cf: int
    suspect: Suspect | None
    observed: list[int]
    katz: list[float]
    polya: list[float] | None
    sentence: str

    @classmethod
    def of(
        cls, term: str, suspect: Suspect | None, findings: Findings, tally: Tally, matcher: Matcher
    ) -> Self:
        column, n = tally.terms.index(term), len(tally.ids)
        df, cf = int(tally.df[column]), int(tally.cf[column])
        katz = Katz(np.array([df / n]), np.array([(cf - df) / max(df, 1)])).pmf(LAST_K - 1)[0]
        polya = findings.topics.pmf(term, LAST_K - 1) if findings.topics else None

        def documents(pmf: Floats) -> list[float]:
            return [*(n * pmf).tolist(), max(n * (1 - float(pmf.sum())), 0)]

        spared = _spared(term, tally.found.template[tally.found.column == column], matcher)
        return cls(
            term,
            df,
            cf,
            suspect,
            [n - df, *tally.spectrum[column].tolist()],
            documents(katz),
            None if polya is None else documents(polya),
            _against(suspect, spared) if suspect else _acquittal(term, df, spared, matcher),
        )


def _against(suspect: Suspect, spared: str | None) -> str:
    reasons = "; ".join(_MEANINGS.get(kind, f"{kind} flags it") for kind in suspect.evidence)
    homes = f" ({', '.join(suspect.templates[:3])})" if suspect.templates else ""
    verdict, outcome = {
        "odd": (
            "statistically odd",
            f"It is not filtered, since {spared or 'no template has it'}.",
        ),
        "value": (f"a value that fills a template{homes}", "Values are not filtered."),
        "wording": (
            f"template wording{homes} in {percent(suspect.share)} of its occurrences",
            f"It has a real use in {suspect.real_df:,} of its {suspect.df:,} documents.",
        ),
    }[suspect.kind]
    return f"{suspect.term!r} is {verdict}: {reasons}. {outcome}"


def _spared(term: str, templates: Ints, matcher: Matcher) -> str | None:
    """Why a term is left in the text, though it may stand in these templates."""
    if term in matcher.protected:
        return "the settings protect it"
    names = matcher.rules.names
    for number in np.unique(templates[templates < len(names)]):
        if (status := matcher.statuses[number]) != "filtered":
            kind = "shared content" if status == "shared" else "a disabled template"
            return f"it stands in {kind} ({names[number]})"
    return None


def _acquittal(term: str, df: int, spared: str | None, matcher: Matcher) -> str:
    if spared:
        reason = spared
    elif matcher.settings.method != "templates":
        reason = f"{matcher.settings.method} does not flag it"
    elif df < (matcher.settings.min_documents or 0):
        reason = f"it takes {matcher.settings.min_documents} documents to tell, and it is in {df}"
    else:
        reason = "it repeats as natural words do, and no template has it"
    return f"{term!r} is not suspect: {reason}."
