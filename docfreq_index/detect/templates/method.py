"""The steps of the default method, in order."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from docfreq_index.arrays import Floats, offsets, ranges
from docfreq_index.counts import Counts
from docfreq_index.detect.findings import Findings, Flag
from docfreq_index.detect.rules import Rules
from docfreq_index.detect.templates import joining, shared
from docfreq_index.detect.templates.bags import BagSearch
from docfreq_index.detect.templates.order import OrderSearch
from docfreq_index.detect.templates.remainder import Found, Remainder, frequent_terms
from docfreq_index.detect.templates.term_seeds import term_seed
from docfreq_index.detect.templates.text import Text
from docfreq_index.detect.templates.topics import Topics
from docfreq_index.detect.templates.values import values
from docfreq_index.parallel import at_once
from docfreq_index.settings import Settings
from docfreq_index.text import Tokens

END = 3_000  # tokens at each end of a document in which templates are looked for


def find(counts: Counts, settings: Settings) -> Findings:
    assert settings.min_documents
    counts = _ends(counts)
    vocabulary = frequent_terms(counts, settings.min_documents)
    remainder, text = at_once(
        lambda: Remainder(counts, vocabulary, settings), lambda: Text.of(counts, vocabulary)
    )
    search = OrderSearch(remainder, text) if text else BagSearch(remainder)
    search.sweep(search.first_seeds())

    # Fitted to what is left, the mixture's components are topics rather than templates.
    topics, seeds = at_once(lambda: Topics(remainder.matrix(), remainder.df), search.second_seeds)
    beyond = np.flatnonzero(topics.q <= settings.false_discovery_rate)
    remainder.suspect[beyond] = True
    search.sweep([*seeds, *(term_seed(remainder, term) for term in beyond.tolist())])

    found = search.found
    hosts = joining.hosts(found, len(counts))
    reasons = shared.reasons(found, hosts, counts, remainder, topics)
    leaders = joining.leaders(found, hosts, reasons, len(counts))
    names = joining.names(found, leaders, remainder.terms)
    spared = {name: reason for leader, name in names.items() if (reason := reasons[leader])}
    homes = [None if reasons[leader] else names[leader] for leader in leaders]
    fills = values(text, remainder, found, homes) if text else {}
    return Findings(
        _rules(found, remainder.terms, [names[leader] for leader in leaders], spared),
        _flags(found, homes, remainder, topics.q, fills, settings.false_discovery_rate),
        {name: example for leader, name in names.items() if (example := found[leader].example)},
        topics=topics.portable(remainder.terms),
    )


def _ends(counts: Counts) -> Counts:
    """Without the middle of very long documents, which every comparison would have to read."""
    if counts.order is None or counts.lengths.max() <= 2 * END:
        return counts
    lengths = np.minimum(counts.lengths, 2 * END)
    bounds = offsets(counts.lengths)
    heads, tails = lengths // 2, lengths - lengths // 2
    kept = ranges(np.ravel([bounds[:-1], bounds[1:] - tails], "F"), np.ravel([heads, tails], "F"))
    ends = Counts.from_tokens(Tokens(counts.terms, counts.order[kept], lengths))
    ends.titles = counts.titles
    return ends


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
