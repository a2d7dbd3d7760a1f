"""The steps of the default method, in order."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from docfreq_index.arrays import Floats
from docfreq_index.counts import Counts
from docfreq_index.detect.findings import Findings, Flag
from docfreq_index.detect.rules import Rules
from docfreq_index.detect.templates import joining
from docfreq_index.detect.templates.bags import BagSearch
from docfreq_index.detect.templates.order import OrderSearch
from docfreq_index.detect.templates.remainder import Found, Remainder
from docfreq_index.detect.templates.search import Search
from docfreq_index.detect.templates.shared import why_shared
from docfreq_index.detect.templates.text import Text
from docfreq_index.detect.templates.values import values
from docfreq_index.detect.topics import Topics
from docfreq_index.settings import Settings

LOG = []


def find(counts: Counts, settings: Settings) -> Findings:
    remainder = Remainder(counts, settings)
    text = None
    if counts.order is not None:
        text = Text.of(remainder.numbers[counts.order], counts.lengths, len(remainder.terms))
    search = Search(remainder, OrderSearch(remainder, text) if text else BagSearch(remainder))
    search.sweep()

    # Fitted to what is left, the mixture's components are topics rather than templates.
    left = remainder.matrix()
    topics = Topics.fit(left, remainder.df)
    topic_q = topics.beyond(left) if topics else np.ones(len(remainder.terms))
    remainder.suspect |= topic_q <= settings.false_discovery_rate
    search.sweep()

    found = search.found
    hosts = joining.hosts(found, len(counts))
    reasons = [
        why_shared(each, [found[host] for host in hosts[part]], counts, remainder, topics)
        for part, each in enumerate(found)
    ]
    leaders = joining.leaders(found, hosts, reasons, len(counts))
    import os

    if os.environ.get("NOJOIN"):
        leaders = list(range(len(found)))
    names = joining.names(found, leaders, remainder.terms)
    shared = {name: reason for leader, name in names.items() if (reason := reasons[leader])}
    LOG[:] = [(found[l].shape, reasons[l], leaders.count(l)) for l in names]
    LOG.append([remainder.terms[t] for t in np.flatnonzero(topic_q <= 0.01)])
    homes = [None if reasons[leader] else names[leader] for leader in leaders]
    fills = values(text, remainder, found, homes) if text else {}
    return Findings(
        _rules(found, remainder.terms, [names[leader] for leader in leaders], shared),
        _flags(found, homes, remainder, topic_q, fills, settings.false_discovery_rate),
        {name: example for leader, name in names.items() if (example := found[leader].example)},
        topics=topics and topics.portable(remainder.terms),
    )


def _rules(
    found: Sequence[Found], terms: Sequence[str], names: Sequence[str], shared: Mapping[str, str]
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
        shared=shared,
    )


def _flags(
    found: Sequence[Found],
    homes: Sequence[str | None],
    remainder: Remainder,
    topic_q: Floats,
    fills: Mapping[int, Mapping[str, float]],
    rate: float,
) -> dict[str, Flag]:
    """All the evidence against each term."""
    tests = remainder.tests
    evidence: defaultdict[int, dict[str, None]] = defaultdict(dict)
    for name, flagged in {
        "repeats": tests.flagged & ((tests.repeats_q <= rate) | (tests.repeats_p < tests.once_p)),
        "once-each": tests.flagged & ((tests.once_q <= rate) | (tests.once_p <= tests.repeats_p)),
        "beyond-topic": topic_q <= rate,
    }.items():
        for term in np.flatnonzero(flagged).tolist():
            evidence[term][name] = None
    for each, home in zip(found, homes, strict=True):
        for term in each.part.vocabulary() if home else ():
            evidence[term]["locked-together"] = None
            if each.example:
                evidence[term]["word-order"] = None
    for term in fills:
        evidence[term]["word-order"] = None

    q = np.where(tests.flagged, tests.q, topic_q)
    return {
        remainder.terms[term]: Flag(
            list(kinds),
            float(q[term]) if remainder.suspect[term] else None,
            sum(fills[term].values()) if term in fills else float(tests.share[term]),
            list(fills.get(term, ())),
        )
        for term, kinds in sorted(evidence.items())
    }
