"""The default method for counts with no word order: find terms that are locked together."""

from collections.abc import Mapping, Sequence

import numpy as np

from docfreq_index.counts import Counts
from docfreq_index.detect.bags import joining, shared
from docfreq_index.detect.bags.remainder import Found, Remainder
from docfreq_index.detect.bags.search import BagSearch
from docfreq_index.detect.bags.seeds import term_seed
from docfreq_index.detect.findings import Findings, Flag
from docfreq_index.detect.rules import Rules
from docfreq_index.settings import Settings
from docfreq_index.term_tests import TermEvidence
from docfreq_index.term_tests.topics import MOST_DOCUMENTS


def find(counts: Counts, settings: Settings) -> Findings:
    assert settings.min_documents
    floor, rate = settings.min_documents, settings.false_discovery_rate
    evidence = TermEvidence.of(counts, floor, rate)
    remainder = Remainder(counts, floor, evidence.verdicts)
    search = BagSearch(remainder)
    search.sweep(search.seeds())

    # Fitted to what is left, the mixture's components are topics rather than templates.
    left, columns = remainder.matrix(), {term: at for at, term in enumerate(remainder.terms)}
    evidence = evidence.with_topics(left[:MOST_DOCUMENTS], columns, floor, rate)
    seeds = search.seeds()
    flagged = [columns[term] for term in evidence.verdicts]
    remainder.suspect[flagged] = True
    search.sweep([*seeds, *(term_seed(remainder, term) for term in sorted(flagged))])

    found = search.found
    hosts = joining.hosts(found, len(counts))
    reasons = shared.reasons(found, hosts, remainder, evidence.topics_of(left, columns))
    leaders = joining.leaders(found, hosts, reasons, len(counts))
    names = joining.names(found, leaders, remainder.terms)
    spared = {name: reason for leader, name in names.items() if (reason := reasons[leader])}
    rules = _rules(found, remainder.terms, [names[leader] for leader in leaders], spared)
    return Findings(rules, Flag.of_verdicts(evidence), topics=evidence.topics)


def _rules(
    found: Sequence[Found], terms: Sequence[str], names: Sequence[str], spared: Mapping[str, str]
) -> Rules:
    """The parts, each in the template of the given name, over no more terms than they use."""
    used = sorted({term for each in found for term in each.part.vocabulary()})
    numbers = np.zeros(len(terms), np.int64)
    numbers[used] = np.arange(len(used))
    templates = {name: number for number, name in enumerate(dict.fromkeys(names))}
    return Rules(
        terms=[terms[term] for term in used],
        parts=[each.part.renumbered(numbers) for each in found],
        template_of=[templates[name] for name in names],
        names=list(templates),
        shared=spared,
    )
