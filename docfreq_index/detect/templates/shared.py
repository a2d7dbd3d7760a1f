"""Telling shared content from a template. People search for it, so it is left whole."""

from collections.abc import Mapping, Sequence

import numpy as np

from docfreq_index.arrays import Ints, owners
from docfreq_index.counts import Counts
from docfreq_index.detect.runs import Runs, recurring, run_starts
from docfreq_index.detect.stream import NEAR
from docfreq_index.detect.templates.comparison import MOST
from docfreq_index.detect.templates.remainder import WIDE, Found, Remainder
from docfreq_index.detect.templates.topics import Topics


def reasons(
    found: Sequence[Found],
    hosts: Mapping[int, Sequence[int]],
    counts: Counts,
    remainder: Remainder,
    topics: Topics,
) -> list[str | None]:
    """For each part, why it is content after all, or None. Hosts come before their guests."""
    result: list[str | None] = [None] * len(found)
    for part, own in hosts.items():
        # Copies share far more than was found at first, and by no template's doing.
        inherited = (
            result[host]
            for host in own
            if result[host] in ("copies", "quoted")
            and len(found[part].documents) >= MOST * len(found[host].documents)
        )
        result[part] = next(inherited, None) or _reason(
            found[part], [found[host] for host in own], counts, remainder, topics
        )
    return result


def _reason(
    found: Found, hosts: Sequence[Found], counts: Counts, remainder: Remainder, topics: Topics
) -> str | None:
    # Text in many documents swamps any search for it, so it gets less benefit of the doubt.
    fewest = remainder.min_documents
    few = len(found.documents) < 10 * fewest
    if np.median(found.sizes / found.room) >= (0.8 if few else 0.9):
        return "copies"
    if _leaves_little(found, remainder, few):
        return "copies"
    if _in_titles(found, counts, remainder):
        return "titles"
    if found.shape == "notice":  # too short to be told from a name in any other way
        return "topic" if not found.late and topics.is_topical(found.documents) else None
    if not few or found.shape in ("wide", "table", "placed"):
        return None
    if _is_quoted(found, counts, remainder):
        return "quoted"
    # A site is a topic too, so what much of a site has is its furniture all the same.
    frames = (host for host in hosts if host.closes or host.shape in ("wide", "frame"))
    sites = [WIDE * len(host.documents) for host in frames]
    is_minor = len(found.documents) < max(min(sites, default=len(counts) / 10), 2 * fewest)
    if is_minor and not (found.closes or found.late) and topics.is_topical(found.documents):
        return "topic"
    return None


def _leaves_little(found: Found, remainder: Remainder, few: bool) -> bool:
    """Whether it is the main thing that its carriers say, as one of a log's messages is."""
    if not few and (found.shape == "wide" or 2 * len(found.documents) > len(remainder)):
        return False
    little = np.maximum(0.1 * found.room * few, min(found.size, NEAR))
    return bool(np.mean(remainder.lengths[found.documents] <= little) > 0.5)


def _is_quoted(found: Found, counts: Counts, remainder: Remainder) -> bool:
    """Whether it is one message, of which there is the original or a thread of replies."""
    largest = (found.sizes / found.room).max()
    if counts.order is None:  # it may be a header and a footer around an empty page
        return bool(largest >= 0.95 and len(found.documents) <= 3 * remainder.min_documents)
    has_original = largest >= 0.85 and len(found.documents) <= 5 * remainder.min_documents
    return found.pieces == 1 and (has_original or _repeated(counts, found.documents) >= 0.85)


def _in_titles(found: Found, counts: Counts, remainder: Remainder) -> bool:
    if counts.titles is None:
        return False
    columns = counts.titles.columns
    terms = (remainder.terms[term] for term in found.part.terms)
    known = [columns[term] for term in terms if term in columns]
    held = counts.titles.matrix[found.documents][:, known].nnz
    return bool(held >= 0.4 * len(found.documents) * len(found.part.terms))


def _repeated(counts: Counts, documents: Ints, size: int = 4) -> float:
    """The part of some documents' text that another of them has too, as in a thread."""
    thread = counts.take(documents)
    assert thread.order is not None
    starts = run_starts(thread.lengths, size)
    hashes = Runs(thread.order).hashes(starts, starts + size)
    return len(recurring(hashes, owners(thread.lengths)[starts], 2)[0]) / max(len(starts), 1)
