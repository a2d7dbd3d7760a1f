"""The templates and the suspects of an analysis, as users see them."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import scipy.sparse as sp

from docfreq_index.analysis.tally import Tally
from docfreq_index.arrays import Bools, Floats, Sparse
from docfreq_index.detect.findings import Description, Findings, Flag, Measurement
from docfreq_index.detect.matching.matcher import Matcher, Status

Kind = Literal["wording", "value", "odd"]

_DOUBTFUL = 0.2
_REASONS = {
    "copies": "its documents are near copies, with little else to say",
    "values": "it is one of several values that fill the same place",
    "topic": "its documents keep to one topic",
    "quoted": "its documents quote one another",
    "titles": "it is a title that its documents have in common",
    "weak": "the signs of a template are too weak",
}
_UNFLAGGED = Flag([], unnatural=0)


@dataclass(frozen=True)
class Template:
    """Text that many documents have for a reason other than what they are about.

    Attributes:
        name: The first words of its quotation.
        status: "filtered", "disabled" by the settings, or "shared" content that is left whole.
        reason: Why it is shared content, if it is: its documents are near "copies", it is one of
            several "values", it keeps to a "topic", or the signs of a template are too "weak".
        tokens: Its size over the whole corpus.
        terms: Each term's usual count in a document that has it there, the commonest term first.
        documents: The ids of the documents that carry it.
        example: Its terms as they stand in one carrier, where word order is known.
        wordings: Excerpts from a few carriers, the commonest first. Terms, if no text was seen.
        quotation: Words of its own, to stand for it in `disable` and `enable`.
        confidence: That it is template, from 0 to 1, where the rule judged it. Over 0.5 is cut.
        measurements: What the confidence comes from, the weightiest first.
    """

    name: str
    status: Status
    reason: str | None
    tokens: int
    terms: dict[str, int] = field(repr=False)
    documents: list[str] = field(repr=False)
    example: str | None
    wordings: list[str] = field(repr=False)
    quotation: str = field(repr=False)
    confidence: float | None
    measurements: list[Measurement] = field(repr=False)

    @property
    def wording(self) -> str:
        """The commonest."""
        return self.wordings[0]

    @property
    def doubt(self) -> float:
        """The chance that the verdict is wrong, or 0 if that is too small to need a review."""
        wrong = 0 if self.confidence is None else min(self.confidence, 1 - self.confidence)
        return wrong if wrong > _DOUBTFUL else 0

    @property
    def verdict(self) -> str:
        """What it was judged to be and why, in a sentence, whatever the settings do with it."""
        if self.reason:
            return f"Shared content: {_REASONS.get(self.reason, self.reason)}."
        signs = [each.meaning for each in self.measurements if each.part > 0]
        return f"A template: {'; '.join(signs[:2]) or 'many documents have these terms'}."


@dataclass(frozen=True)
class Suspect:
    """A term with evidence against it.

    Attributes:
        share: The part of its occurrences that is template, and so is filtered.
        df, cf: The documents that hold it, and its occurrences in all.
        real_df: The documents with an occurrence that is not template.
        kind: Fixed "wording", a "value" that fills a template, or only statistically "odd".
        evidence: The name of each kind that speaks against it.
        q_value: From the per-term tests; None where only a template's structure speaks.
        templates: The names of those in which it stands.
    """

    term: str
    share: float
    df: int
    cf: int
    real_df: int
    kind: Kind
    evidence: tuple[str, ...]
    q_value: float | None
    templates: tuple[str, ...]


def list_templates(findings: Findings, matcher: Matcher, tally: Tally) -> list[Template]:
    """The templates that some document carries, the largest first."""
    names, found = findings.rules.names, tally.found
    shape = (len(names) + 1, len(tally.terms))
    tokens = sp.csr_array((found.count, (found.template, found.column)), shape)
    spread = sp.csr_array((np.ones(len(found.count)), (found.template, found.column)), shape)
    carriers = found.by_template(len(tally.ids), len(names)).tocsc()
    templates = []
    for number, name in enumerate(names):
        own = slice(*tokens.indptr[number : number + 2])
        terms = (tally.terms[column] for column in tokens.indices[own])
        sizes = sorted(zip(-tokens.data[own], terms, spread.data[own], strict=True))
        rows = carriers.indices[slice(*carriers.indptr[number : number + 2])]
        if len(rows):
            usual = {term: round(-size / documents) for size, term, documents in sizes}
            example = findings.examples.get(name)
            plain = Description([example or " ".join(usual)], name)
            templates.append(
                Template(
                    name,
                    matcher.statuses[number],
                    findings.rules.shared.get(name),
                    int(tokens.data[own].sum()),
                    usual,
                    [tally.ids[row] for row in rows],
                    example,
                    **vars(findings.descriptions.get(name, plain)),
                )
            )
    return sorted(templates, key=lambda template: (-template.tokens, template.name))


def list_suspects(
    findings: Findings, matcher: Matcher, tally: Tally, cut: Bools, matrix: Sparse
) -> list[Suspect]:
    """Terms that stand mostly in templates come first, by how many occurrences more."""
    found, n_terms = tally.found[cut], len(tally.terms)
    template_cf = np.bincount(found.column, found.count, n_terms)
    # A term's count in a document may be split between templates, so add up fractions.
    whole = matrix[found.document, found.column] == tally.held[cut] if cut.any() else cut[cut]
    gone = np.bincount(found.column, whole * found.count / tally.held[cut], n_terms)
    real_df = tally.df - gone.round().astype(int)

    names = findings.rules.names
    homes = defaultdict(list)
    for key in np.unique(found.template.astype(np.int64) * n_terms + found.column).tolist():
        if key // n_terms < len(names):
            homes[key % n_terms].append(names[key // n_terms])

    doubted = _in_doubtful_content(findings, tally)
    ranked = []
    for column, term in enumerate(tally.terms):
        in_passage = column in homes or doubted[column]
        if not (in_passage or term in findings.flags or term in matcher.added):
            continue
        cf, flag = int(tally.cf[column]), findings.flags.get(term, _UNFLAGGED)
        share, real, evidence = template_cf[column] / cf, real_df[column], flag.evidence
        if in_passage and not {"word-order", "locked-together"}.intersection(evidence):
            evidence = [*evidence, "word-order" if findings.examples else "locked-together"]
        if term in matcher.added and term not in matcher.protected:
            share, real, evidence = 1, 0, [*evidence, "added"]
        filling = flag.unnatural if flag.fills else 0
        kind: Kind = "value" if filling > share else "wording" if share else "odd"
        templates = dict.fromkeys([*flag.fills, *homes[column]])
        suspect = Suspect(
            term,
            float(share),
            int(tally.df[column]),
            cf,
            int(real),
            kind,
            tuple(evidence),
            flag.q_value,
            tuple(templates),
        )
        inside = share + filling
        weaker = max(inside + doubted[column], flag.unnatural / 2)
        at_stake = cf * (2 * inside - 1) if inside >= 0.5 else weaker
        ranked.append(((inside < 0.5, -round(at_stake, 9), term), suspect))
    return [suspect for _, suspect in sorted(ranked, key=lambda pair: pair[0])]


def _in_doubtful_content(findings: Findings, tally: Tally) -> Floats:
    """Each term's share in shared content that was nearly cut, where that is a third or more."""
    rules, found = findings.rules, tally.found
    doubtful = [
        number
        for number, name in enumerate(rules.names)
        if name in rules.shared and name in findings.descriptions
        if (findings.descriptions[name].confidence or 0) > _DOUBTFUL
    ]
    there = np.isin(found.template, doubtful)
    share = np.bincount(found.column, found.count * there, len(tally.terms)) / tally.cf.clip(1)
    return np.asarray(share * (3 * share >= 1))
