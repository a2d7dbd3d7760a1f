"""Telling shared content from a template. People search for it, so it is left whole."""

from collections.abc import Mapping, Sequence

import numpy as np

from docfreq_index.arrays import Ints
from docfreq_index.detect.bags.remainder import WIDE, Found, Remainder
from docfreq_index.term_tests.topics import coincidence

_MOST = 0.7  # of a host's carriers
_LINE = 8  # tokens


def reasons(
    found: Sequence[Found],
    hosts: Mapping[int, Sequence[int]],
    remainder: Remainder,
    topics: Ints,
) -> list[str | None]:
    """For each part, why it is content after all, or None. Hosts come before their guests."""
    result: list[str | None] = [None] * len(found)
    for part, own in hosts.items():
        # Copies share far more than was found at first, and by no template's doing.
        inherited = (
            result[host]
            for host in own
            if result[host] in ("copies", "quoted")
            and len(found[part].documents) >= _MOST * len(found[host].documents)
        )
        result[part] = next(inherited, None) or _reason(
            found[part], [found[host] for host in own], remainder, topics
        )
    return result


def _reason(found: Found, hosts: Sequence[Found], remainder: Remainder, topics: Ints) -> str | None:
    # Text in many documents swamps any search for it, so it gets less benefit of the doubt.
    fewest, n = remainder.min_documents, len(found.documents)
    few, shares = n < 10 * fewest, found.sizes / found.room
    if np.median(shares) >= (0.8 if few else 0.9) or _leaves_little(found, remainder, few):
        return "copies"
    if not few or found.shape == "wide":
        return None
    if shares.max() >= 0.95 and n <= 3 * fewest:  # one of them is the original
        return "quoted"
    # A site is a topic too, so what much of a site has is its furniture all the same.
    sites = [WIDE * len(host.documents) for host in hosts if host.shape == "wide"]
    is_minor = n < max(min(sites, default=len(remainder) / 10), 2 * fewest)
    own, usual = (
        coincidence(np.bincount(each)[None]) for each in (topics[found.documents], topics)
    )
    return "topic" if is_minor and own >= 2 * usual + 1 / n else None


def _leaves_little(found: Found, remainder: Remainder, few: bool) -> bool:
    """Whether it is the main thing that its carriers say, as one of a log's messages is."""
    if not few and (found.shape == "wide" or 2 * len(found.documents) > len(remainder)):
        return False
    little = np.maximum(0.1 * found.room * few, min(found.size, _LINE))
    return bool(np.mean(remainder.lengths[found.documents] <= little) > 0.5)
