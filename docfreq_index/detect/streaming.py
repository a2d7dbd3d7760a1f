"""Analysing documents that may not fit in memory: one pass to sample, and one to match."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain

from docfreq_index import parallel, progress
from docfreq_index.arrays import Ints
from docfreq_index.counts import Counts
from docfreq_index.counts.headings import DocumentLike
from docfreq_index.detect.analysis import Analysis
from docfreq_index.detect.fitting import Fit, analyze
from docfreq_index.detect.matcher import Matcher
from docfreq_index.detect.sampling import Shortlist
from docfreq_index.detect.tally import Tally
from docfreq_index.parallel import batched
from docfreq_index.settings import Settings
from docfreq_index.text import Analyzer, as_analyzer

HEAD_CHARACTERS = 40_000_000  # counted as one stream, so that most corpora need no merging
BATCH_CHARACTERS = 3_000_000


def analyze_stream(read: Callable[[], Iterable[DocumentLike]], settings: Settings) -> Analysis:
    """What `analyze` gives for all the documents. A large corpus is `read` twice."""
    shortlist = _shortlist(read(), settings)
    if shortlist.whole:
        return analyze(shortlist.counts, settings)
    fit = Fit.of(shortlist, settings)
    del shortlist
    with progress.task("Matching") as advance:
        batches = _batches(_ticking(read(), advance))
        tallies = parallel.spread(partial(_tally, fit.matcher), batches, fit.matcher.analyzer)
        return fit.analysis(Tally.merge(tallies))


def fit_stream(documents: Iterable[DocumentLike], settings: Settings) -> Fit:
    """The first pass alone, for when only the matcher is wanted."""
    return Fit.of(_shortlist(documents, settings), settings)


def _shortlist(documents: Iterable[DocumentLike], settings: Settings) -> Shortlist:
    analyzer = as_analyzer(settings.analyzer, settings.parts_of_speech)
    count = partial(_count, analyzer)
    with progress.task("Counting") as advance:
        stream = _ticking(documents, advance)
        head = count(() if parallel.on_cluster() else _head(stream))
        rest = parallel.spread(count, _batches(stream), analyzer)
        shortlist = Shortlist.gather(chain([head], rest), settings)
    analyzer.check_suits(shortlist.counts)
    return shortlist


def _count(analyzer: Analyzer, documents: Iterable[DocumentLike]) -> tuple[Counts, Ints]:
    counts = Counts.from_batch(documents, analyzer)
    return counts, counts.content_hashes


def _tally(matcher: Matcher, documents: list[DocumentLike]) -> Tally:
    assert matcher.analyzer
    return Tally.of(matcher, Counts.from_batch(documents, matcher.analyzer))


def _batches(documents: Iterable[DocumentLike]) -> Iterator[list[DocumentLike]]:
    return batched(documents, _size, BATCH_CHARACTERS)


def _head(documents: Iterator[DocumentLike]) -> Iterator[DocumentLike]:
    size = 0
    for document in documents:
        yield document
        size += _size(document)
        if size >= HEAD_CHARACTERS:
            return


def _size(document: DocumentLike) -> int:
    return len(document.text) + len(document.title) + len(document.id)


def _ticking(
    documents: Iterable[DocumentLike], advance: Callable[[int], None]
) -> Iterator[DocumentLike]:
    for number, document in enumerate(documents, 1):
        yield document
        if number % 100 == 0:
            advance(100)
