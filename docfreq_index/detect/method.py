"""The default method: count the passages, measure them, judge them, and name the templates."""

from dataclasses import replace
from functools import partial

import numpy as np

from docfreq_index import progress
from docfreq_index.arrays import offsets
from docfreq_index.counts import Counts
from docfreq_index.detect import judge
from docfreq_index.detect.corpus import Corpus
from docfreq_index.detect.describing import describe
from docfreq_index.detect.findings import Findings, Flag
from docfreq_index.detect.grouping import Groups
from docfreq_index.detect.passages.counting import count_passages
from docfreq_index.detect.passages.keys import Keys
from docfreq_index.detect.passages.pieces import Pieces
from docfreq_index.detect.passages.survey import Survey
from docfreq_index.detect.passages.table import Copies
from docfreq_index.detect.values import values
from docfreq_index.parallel import at_once
from docfreq_index.settings import Settings
from docfreq_index.term_tests import TermEvidence
from docfreq_index.term_tests.topics import MOST_DOCUMENTS, MOST_TOKENS


def find(corpus: Corpus, sample: Counts, settings: Settings) -> Findings:
    """Passages are counted in the whole corpus, and single terms are tested in the sample."""
    with progress.task("Finding templates", 3) as advance:
        table, glance, terms = prepare(corpus, sample, settings)
        advance(1)
        survey = Survey(corpus, table, terms)
        advance(1)
        groups = Groups(corpus, table, survey, judge.log_odds(survey.measurements))
        findings = describe(corpus, groups, sample)
        advance(1)
    flags = Flag.of_verdicts(terms)
    for term, fills in values(glance, findings.rules).items():
        flag = flags.get(term, Flag([]))
        evidence = [*flag.evidence, "word-order"]
        flags[term] = Flag(evidence, flag.q_value, sum(fills.values()), list(fills))
    return replace(findings, flags=dict(sorted(flags.items())), topics=terms.topics)


def prepare(
    corpus: Corpus, sample: Counts, settings: Settings
) -> tuple[Copies, Pieces, TermEvidence]:
    """The shared passages, the pieces of the sample's first documents, and the tests of terms."""
    assert settings.min_documents
    floor, rate = settings.min_documents, settings.false_discovery_rate
    table, terms = at_once(
        partial(count_passages, corpus, floor), partial(TermEvidence.of, sample, floor, rate)
    )
    size = np.clip(offsets(sample.lengths).searchsorted(MOST_TOKENS), 1, MOST_DOCUMENTS)
    first = corpus.take(corpus.sample(settings)[:size])
    glance = Pieces(Keys(first), table)
    return table, glance, terms.with_topics(glance.own_text(), first.terms, floor, rate)
