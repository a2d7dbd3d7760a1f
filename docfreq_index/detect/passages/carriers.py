"""Telling which passages the same documents carry, from a MinHash of each one's documents."""

import numpy as np

from docfreq_index.arrays import Ints
from docfreq_index.counts.hashing import mixed

HASHES = 16


def signatures(documents: Ints) -> Ints:
    """Documents × `HASHES`, from their own hashes. A passage's is the least of its carriers'."""
    salts = np.arange(HASHES, dtype=np.uint64)
    return (mixed(documents[:, None] + salts) >> np.uint64(32)).astype(np.uint32)


def least(signed: Ints, carriers: Ints, passages: Ints) -> Ints:
    """Passages × `HASHES`, from each pair of a row of `signed` and a passage that it carries."""
    found = np.full((HASHES, passages.max(initial=-1) + 1), np.iinfo(np.uint32).max, np.uint32)
    for lowest, hashes in zip(found, signed.T, strict=True):
        np.minimum.at(lowest, passages, hashes.take(carriers))
    return found.T


def leaders(signed: Ints, weights: Ints, overlap: float, copies: Ints | None = None) -> Ints:
    """For each passage, the heaviest whose carriers have about this Jaccard index with its own.

    Their `copies` bound that index exactly, where the hashes only estimate it.
    """
    heaviest = np.argsort(-weights, kind="stable")
    rows = signed[heaviest].view(f"V{4 * HASHES}").ravel()
    _, first, same = np.unique(rows, return_index=True, return_inverse=True)
    ranked = np.sort(first)
    distinct, leader = signed[heaviest[ranked]], np.arange(len(ranked))
    own = None if copies is None else copies[heaviest[ranked]]
    for column in distinct.T:
        _, earliest, group = np.unique(column, return_index=True, return_inverse=True)
        agree = (distinct == distinct[earliest[group]]).sum(axis=1) >= overlap * HASHES
        if own is not None:
            theirs = own[earliest[group]]
            agree &= np.minimum(own, theirs) >= overlap * np.maximum(own, theirs)
        leader = np.where(agree, np.minimum(leader, earliest[group]), leader)
    result = np.empty_like(heaviest)
    result[heaviest] = heaviest[ranked[leader[ranked.searchsorted(first[same])]]]
    return result
