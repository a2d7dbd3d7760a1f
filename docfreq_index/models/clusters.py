"""Rough groups of documents, from which a mixture's components start."""

import numpy as np
import scipy.sparse as sp

from docfreq_index.arrays import Ints, Sparse

_ROUNDS = 4
_CANDIDATES_A_CLUSTER = 5


def profiles(counts: Sparse) -> Sparse:
    """Each document as a unit vector of its terms' idf."""
    df = np.bincount(counts.indices, minlength=counts.shape[1])
    idf = np.log((counts.shape[0] + 1) / (df + 0.5)).astype(np.float32)
    weights = sp.csr_array((idf[counts.indices], counts.indices, counts.indptr), counts.shape)
    weights.data /= np.repeat(np.sqrt(weights @ idf), np.diff(counts.indptr))
    return weights


def cluster(vectors: Sparse, n_clusters: int, rng: np.random.Generator) -> Ints:
    """Each document's cluster, after a few rounds of spherical k-means."""
    centres = _seeds(vectors, n_clusters, rng)
    labels = (vectors @ centres.T.toarray()).argmax(axis=1)
    rows = np.arange(len(labels), dtype=vectors.indices.dtype)
    for _ in range(_ROUNDS - 1):
        members = sp.csr_array(
            (np.ones(len(rows), np.float32), (labels.astype(rows.dtype), rows)),
            (n_clusters, len(rows)),
        )
        sums = (members @ vectors).T.toarray()
        labels = (vectors @ (sums / np.linalg.norm(sums, axis=0).clip(1e-9))).argmax(axis=1)
    return np.asarray(labels)


def _seeds(vectors: Sparse, n_seeds: int, rng: np.random.Generator) -> Sparse:
    """Of some random documents, those that each in turn bring the rest closest to a seed."""
    holding = np.flatnonzero(np.diff(vectors.indptr))
    drawn = vectors[rng.choice(holding, min(_CANDIDATES_A_CLUSTER * n_seeds + 50, 1000 + n_seeds))]
    similarity = (drawn @ drawn.T).toarray()
    np.fill_diagonal(similarity, 0)
    nearest, seeds = np.zeros(len(similarity), np.float32), []
    for _ in range(n_seeds):
        seeds.append(np.maximum(similarity, nearest).sum(axis=1).argmax())
        nearest = np.maximum(nearest, similarity[seeds[-1]])
    return drawn[seeds]


def revive(
    vectors: Sparse, labels: Ints, n_clusters: int, rng: np.random.Generator
) -> list[tuple[int, int]]:
    """Give each cluster of one document or none half of a large one. Returns these pairs."""
    sizes = np.bincount(labels, minlength=n_clusters)
    postings = np.bincount(labels, np.diff(vectors.indptr), n_clusters) * (sizes > 1)
    largest = np.argsort(-postings, kind="stable")[: np.count_nonzero(postings)]
    pairs = list(zip(np.flatnonzero(sizes < 2).tolist(), largest.tolist(), strict=False))
    for dead, parent in pairs:
        members = np.flatnonzero(labels == parent)
        labels[members[cluster(vectors[members], 2, rng) == 1]] = dead
    return pairs
