from itertools import product
from math import log2

import numpy as np
import pytest
import scipy.sparse as sp

from docfreq_index import Counts
from docfreq_index.counts import frequencies
from docfreq_index.errors import InputError


def random_counts(seed, n_documents=120, n_terms=40, rarest=0.01):
    rng = np.random.default_rng(seed)
    table = rng.poisson(rng.permutation(np.geomspace(2, rarest, n_terms)), (n_documents, n_terms))
    counts = Counts(table, [f"w{number}" for number in rng.permutation(n_terms)])
    return counts, table


@pytest.mark.parametrize("n", [1, 2, 3])
def test_the_three_frequencies_equal_brute_force(n):
    counts, table = random_counts(n)
    columns = counts.commonest(8)[-n:]
    terms, rows = [counts.terms[c] for c in columns], table[:, columns].tolist()
    assert counts.df(*terms) == sum(map(all, rows)) > 0
    for k in product(range(3), repeat=n):
        assert counts.df_exactly(dict(zip(terms, k, strict=True))) == rows.count(list(k))
    expected = [sum(all(row) and sum(row) == k for row in rows) for k in range(9)]
    assert counts.df_total(range(9), *terms).tolist() == expected
    assert counts.df_total(n, *terms) == expected[n]


def test_arrays_of_counts_give_a_table():
    counts, k = Counts([[1, 0], [1, 2], [1, 2], [0, 0]], ["a", "b"]), np.arange(3)
    table = counts.df_exactly({"a": k[:2, None], "b": k})
    assert table.tolist() == [[1, 0, 0], [1, 0, 2]]


def test_a_term_given_twice_counts_once():
    counts = Counts([[1], [2]], ["a"])
    assert counts.df_total([1, 2, 4], "a", "a").tolist() == [1, 1, 0]


def test_pair_df_in_batches(monkeypatch):
    monkeypatch.setattr(frequencies, "_POSTINGS_AT_ONCE", 500)
    counts, table = random_counts(0)
    a, b = np.random.default_rng(0).integers(40, size=(2, 300))
    assert counts.pair_df(a, b).tolist() == ((table[:, a] > 0) & (table[:, b] > 0)).sum(0).tolist()
    assert counts.pair_df([], []).size == 0


def test_mi_df_of_table_2():
    rows = np.r_[0:3467, 3467 - 402 : 3467 - 402 + 1807, 0:36, 10_000 : 10_000 + 1781 - 36]
    columns = np.repeat([0, 1, 2], [3467, 1807, 1781])
    matrix = sp.csr_array((np.ones(len(rows), int), (rows, columns)), (98_211, 3))
    counts = Counts(matrix, ["銀行", "株式", "広島"])
    assert counts.mi_df("銀行", "株式") == pytest.approx(2.6558, abs=1e-4)
    assert counts.mi_df("銀行", "広島") == pytest.approx(-0.8044, abs=1e-4)
    assert counts.mi_df("株式", "広島") == -np.inf


@pytest.mark.parametrize(
    ("shape", "min_cf", "threads"),
    [((120, 40, 0.01), 1, 1), ((60, 150, 0.01), 5, 3), ((30, 3, 0.01), 1, 4)],
)
def test_partners_equal_brute_force(shape, min_cf, threads, monkeypatch):
    monkeypatch.setenv("NUMBA_NUM_THREADS", str(threads))
    counts, table = random_counts(1, *shape)
    present, df = (table > 0).astype(int), (table > 0).sum(0)
    both, kept = present.T @ present, np.flatnonzero(table.sum(0) >= min_cf)
    lists = counts.all_partners(5, min_cf=min_cf)
    assert set(lists) == {counts.terms[a] for a in kept}
    for a in kept:
        met = [b for b in kept if b != a and both[a, b]]
        met.sort(key=lambda b: (-both[a, b] / df[b], -df[b], counts.terms[b]))
        expected = [
            (
                counts.terms[b],
                pytest.approx(log2(len(table) * both[a, b] / df[a] / df[b])),
                both[a, b],
            )
            for b in met[:5]
        ]
        assert lists[counts.terms[a]] == expected
        assert counts.partners(counts.terms[a], 5, min_cf=min_cf) == expected


def test_all_partners_of_rare_terms_in_a_large_vocabulary():
    rng = np.random.default_rng(0)
    texts = [" ".join(f"w{n}" for n in rng.integers(1500, size=4)) for _ in range(700)]
    counts = Counts.from_texts(texts)
    assert dict(counts.all_partners(3)) == {term: counts.partners(term, 3) for term in counts.terms}
    assert not counts.all_partners(min_cf=1000)


def test_words_go_through_the_analyzer():
    counts = Counts.from_texts(["Banks agreed", "stocks fell"], analyzer="stemming")
    assert counts.term("BANKING") == "bank"
    assert [counts.term(term) for term in counts.terms] == counts.terms
    for word, cause in ("the", "drops"), ("bank stock", "several"), ("stok", "mean 'stock'"):
        with pytest.raises(InputError, match=cause):
            counts.term(word)
    with pytest.raises(InputError, match="'Bank' is not in the corpus; did you mean 'bank'"):
        counts.df("Bank")
