"""The models' quality on Reuters, and their speed beside their peers.

Usage: python -m benchmarks.models DATA_FOLDER [quality | pydimm | scale | partners | terms]...
"""

import resource
import sys
import tempfile
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import scipy.sparse as sp
from scipy.special import betaln, gammaln

from benchmarks.harness import best_times, header, row, texts
from docfreq_index import Counts, PolyaMixture
from docfreq_index.models import BetaBinomial, Histograms, NegativeBinomial
from docfreq_index.models.polya import draw_documents
from docfreq_index.parallel import cores


@cache
def reuters() -> Counts:
    """Lower-cased words with no stop list: the 20,000 of highest df, in that order."""
    from whoosh.analysis import StandardAnalyzer

    counts = Counts.from_texts(texts("reuters"), analyzer=StandardAnalyzer(stoplist=None))
    columns = counts.commonest(20_000)
    return Counts(counts.matrix[:, columns], [counts.terms[column] for column in columns])


@cache
def reuters_model() -> PolyaMixture:
    return PolyaMixture(100, random_state=0).fit(reuters().matrix)


@cache
def paper_scale() -> Counts:
    """100,000 documents drawn from the mixture fitted to Reuters, stretched to a mean of 300."""
    model, rng = reuters_model(), np.random.default_rng(0)
    like = rng.integers(len(reuters()), size=100_000)
    lengths = np.rint(reuters().lengths[like] * 300 / reuters().lengths[like].mean()).astype(int)
    parts = zip(np.split(model.labels_[like], 20), np.split(lengths, 20), strict=True)
    matrix = sp.vstack([draw_documents(model.alpha_, *part, rng) for part in parts], format="csr")
    return Counts(matrix, reuters().terms)


def quality() -> None:
    counts, N = reuters(), len(reuters())
    header("Reuters, three 90/10 splits", "Held-out perplexity", "Mean")
    for n_components in (1, 100):
        scores = []
        for seed in range(3):
            test, train = np.split(np.random.default_rng(seed).permutation(N), [N // 10])
            model = PolyaMixture(n_components, random_state=seed).fit(counts.matrix[train])
            scores.append(model.perplexity(counts.matrix[test]))
        row(f"Mixture of {n_components}", np.round(scores, 1).tolist(), f"{np.mean(scores):.1f}")

    rng = np.random.default_rng(0)
    a, b = np.array([rng.choice(3000, 2, replace=False) for _ in range(10_000)]).T
    observed = counts.pair_df(a, b)
    predictions = {
        "Independence": counts.term_df[a] * counts.term_df[b] / N,
        "Mixture, mean length": reuters_model().at_mean_length().pair_df(a, b),
        "Mixture": reuters_model().pair_df(a, b),
    }
    errors = [np.sqrt(np.mean(np.log((1 + p) / (1 + observed)) ** 2)) for p in predictions.values()]
    header("10,000 pairs", "Predicted / observed", "RMSE of log(1 + df)", "Of independence's")
    for (name, predicted), error in zip(predictions.items(), errors, strict=True):
        ratio = predicted.sum() / observed.sum()
        row(name, f"{ratio:.3f}", f"{error:.3f}", f"{error / errors[0]:.3f}")


def pydimm() -> None:
    from pyDIMM import DirichletMultinomialMixture

    class Peer(DirichletMultinomialMixture):
        """Drops the `xp` argument, which scikit-learn added after pyDIMM's last release."""

    for name, method in vars(DirichletMultinomialMixture).items():
        if callable(method) and not name.startswith("__"):
            setattr(Peer, name, lambda *given, xp=None, method=method: method(*given))

    matrix = reuters().matrix[:, :1000]
    rows = np.random.default_rng(0).permutation(np.flatnonzero(matrix.sum(axis=1) > 1))
    train, test = matrix[rows[:2000]], matrix[rows[2000:4000]]
    dense = train.toarray().astype(float)
    ours = PolyaMixture(10, random_state=0)
    peers = {
        f"pyDIMM, {backend}, at most {rounds} rounds": Peer(
            10, max_iter=rounds, random_state=0, pytorch=int(backend == "torch")
        )
        for backend, rounds in [("numpy", 10), ("torch", 10), ("numpy", 100), ("torch", 100)]
    }

    def likelihoods(model, *matrices) -> list[str]:
        return [f"{model.score_samples(m).sum() / m.sum():.4f}" for m in matrices]

    (own,) = best_times(lambda: ours.fit(train))
    header("2,000 × 1,000 × 10", "Seconds", "Times ours", "ln P a token", "Held out")
    row("PolyaMixture", f"{own:.3f}", 1, *likelihoods(ours, train, test))
    for name, peer in peers.items():
        with warnings.catch_warnings(action="ignore"):
            (seconds,) = best_times(lambda peer=peer: peer.fit(dense), rounds=1)
        row(
            name,
            f"{seconds:.1f}",
            f"{seconds / own:.0f}",
            *likelihoods(peer, dense, test.toarray()),
        )


def scale() -> None:
    from whoosh import fields, index

    matrix = paper_scale().matrix
    words = np.array(reuters().terms, object)
    sample = [" ".join(words[d.indices].repeat(d.data)) for d in matrix[:5000]]

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "counts.npz")
        sp.save_npz(path, matrix, compressed=False)
        with ProcessPoolExecutor(1, get_context("forkserver")) as fresh:
            seconds, peak, rounds = fresh.submit(_fit_file, path).result()
        start = time.perf_counter()
        with index.create_in(folder, fields.Schema(text=fields.TEXT)).writer() as writer:
            for text in sample:
                writer.add_document(text=text)
        whoosh = (time.perf_counter() - start) * matrix.shape[0] / len(sample)

    header("Paper's scale", "Rounds", "Seconds", "Peak GB", "Whoosh, 20 × a 20th", "Of Whoosh's")
    size = f"{matrix.shape[0]:,} documents, {matrix.sum():,} tokens, {matrix.nnz:,} postings"
    row(size, rounds, f"{seconds:.1f}", f"{peak:.2f}", f"{whoosh:.0f}", f"{seconds / whoosh:.2f}")


def _fit_file(path: Path) -> tuple[float, float, int]:
    matrix, model = sp.load_npz(path), PolyaMixture(100, random_state=0)
    (seconds,) = best_times(lambda: model.fit(matrix), rounds=1)
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9, model.n_iter_


def partners() -> None:
    header("Top 10 partners of 20,000 words", "Seconds", "sparse_dot_topn", "Ratio", "Same tenth")
    _partners("Reuters", reuters())
    _partners("Paper's scale", paper_scale())


def _partners(name: str, counts: Counts) -> None:
    from sparse_dot_topn import sp_matmul_topn

    def peer():
        present = sp.csr_matrix(counts.matrix, dtype=np.float32, copy=True)
        present.data[:] = 1
        weighted = present.copy()
        weighted.data /= counts.term_df[present.indices]
        # One more, since every term is its own best partner.
        return sp_matmul_topn(present.T.tocsr(), weighted, 11, sort=True, n_threads=cores())

    lists, found = counts.all_partners(10), peer()
    agree = [
        np.isclose(
            best[-1].pair_df / counts.term_df[counts.column(best[-1].term)],
            found.data[found.indptr[counts.column(term) + 1] - 1],
            rtol=1e-3,
        )
        for term, best in lists.items()
        if best
    ]
    ours, theirs = best_times(lambda: counts.all_partners(10), peer)
    row(name, f"{ours:.2f}", f"{theirs:.2f}", f"{theirs / ours:.1f}", f"{np.mean(agree):.1%}")


def terms() -> None:
    from scipy.optimize import minimize, minimize_scalar

    histograms = Histograms(reuters().matrix)
    some = histograms[np.flatnonzero(histograms.variance > histograms.mean)]
    table = some.df_exactly(int(some.highest.max()))
    lengths = BetaBinomial.fit(some).n

    def negative_binomial(k, documents, n):
        mean = k @ documents / documents.sum()

        def loss(log_r):
            r = np.exp(log_r)
            ways = gammaln(r + k) - gammaln(r) - gammaln(k + 1)
            return -documents @ (ways + k * np.log(mean / r) - (r + k) * np.log1p(mean / r))

        return -minimize_scalar(loss, bounds=(-14, 14)).fun

    def beta_binomial(k, documents, n):
        def loss(logs):
            a, b = np.exp(logs)
            choices = -np.log(n + 1) - betaln(n - k + 1, k + 1)
            return -documents @ (choices + betaln(a + k, b + n - k) - betaln(a, b))

        start = np.log([k @ documents / documents.sum(), n])
        return -minimize(loss, start, bounds=[(-14, 14)] * 2).fun

    header(f"{len(table):,} overdispersed terms", "Seconds", "scipy.optimize", "Ratio", "As likely")
    for kind, fit_one in (NegativeBinomial, negative_binomial), (BetaBinomial, beta_binomial):
        start = time.perf_counter()
        best = [
            fit_one(np.flatnonzero(h), h[h > 0], n) for h, n in zip(table, lengths, strict=True)
        ]
        theirs = time.perf_counter() - start
        (ours,) = best_times(lambda kind=kind: kind.fit(some, "likelihood"))
        good = kind.fit(some, "likelihood").log_likelihood(some) >= np.array(best) - 1e-3
        row(kind.name, f"{ours:.3f}", f"{theirs:.1f}", f"{theirs / ours:.0f}", f"{good.mean():.2%}")


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (quality, pydimm, scale, partners, terms)}
    for name in sys.argv[2:] or jobs:
        jobs[name]()
