"""Gathering parts into templates, and naming those."""

from collections.abc import Sequence
from itertools import count

import numpy as np
import scipy.sparse as sp

from docfreq_index.arrays import offsets
from docfreq_index.detect.bags.remainder import Found


def hosts(found: Sequence[Found], n_documents: int) -> dict[int, list[int]]:
    """For each part, the commoner ones that nearly all its carriers have too, the closest first.

    The parts come in an order that has every host before its guests.
    """
    df = np.array([len(each.documents) for each in found], np.int64)
    rows = np.concatenate([df[:0], *(each.documents for each in found)])
    carriers = sp.csr_array((np.ones(len(rows)), rows, offsets(df)), (len(found), n_documents))
    together = sp.csr_array(carriers @ carriers.T)
    commonest = sorted(range(len(found)), key=lambda part: (-df[part], -found[part].size))
    rank = np.argsort(commonest)
    result = {}
    for part in commonest:
        row = slice(*together.indptr[part : part + 2])
        others = together.indices[row][together.data[row] >= 0.9 * df[part]]
        result[part] = sorted(
            others[rank[others] < rank[part]].tolist(), key=lambda host: -rank[host]
        )
    return result


def leaders(
    found: Sequence[Found],
    hosts: dict[int, list[int]],
    shared: Sequence[str | None],
    n_documents: int,
) -> list[int]:
    """For each part, the part that leads its template.

    A part goes with a host that has much the same carriers, or of which it is an optional extra.
    A short sign-off in every document has no extras: what it signs is a template of its own.
    """

    def belongs(part: Found, host: Found) -> bool:
        if len(part.documents) >= 0.7 * len(host.documents):
            return True
        is_sign_off = part.size > host.size and 2 * len(host.documents) > n_documents
        return not is_sign_off

    result = list(range(len(found)))
    for part, candidates in hosts.items():
        for host in candidates:
            if shared[part] == shared[host] and belongs(found[part], found[host]):
                result[part] = result[host]
                break
    return result


def names(found: Sequence[Found], leaders: Sequence[int], terms: Sequence[str]) -> dict[int, str]:
    """A name for each leader, from its longest words: unlike its rarest, they outlast a refit."""
    result: dict[int, str] = {}
    for leader in sorted(set(leaders)):
        words = (terms[term] for term in found[leader].part.terms)
        longest = sorted(words, key=lambda word: (not word.isalpha(), -min(len(word), 12), word))
        stem = "-".join(longest[:3])
        choices = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
        result[leader] = next(name for name in choices if name not in result.values())
    return result
