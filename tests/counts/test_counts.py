import pickle
from collections import Counter

import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import given
from hypothesis import strategies as st

from docfreq_index import Counts
from docfreq_index.errors import InputError
from docfreq_index.sources import Document
from docfreq_index.text import Tokens
from docfreq_index.text.standard import Standard

TEXT = st.lists(st.sampled_from(["aa", "bb", "cc", "dd", "ee", "éé"]), max_size=8).map(" ".join)
DOCUMENTS = st.lists(st.tuples(TEXT, st.just("") | TEXT), max_size=8).map(
    lambda pairs: [Document(f"d{number}", *pair) for number, pair in enumerate(pairs)]
)


def bags(counts):
    rows = counts.matrix.toarray()
    return [Counter({counts.terms[at]: row[at] for at in np.flatnonzero(row)}) for row in rows]


def contents(counts):
    if counts is None:
        return None
    matrix = counts.matrix
    assert (matrix.format, matrix.dtype, matrix.has_canonical_format) == ("csr", np.int32, True)
    assert matrix.shape == (len(counts.ids), len(counts.terms))
    words = None if counts.order is None else [counts.terms[column] for column in counts.order]
    return counts.ids, bags(counts), words, counts.titles and contents(counts.titles)[1:]


@given(st.lists(TEXT))
def test_counts_match_brute_force(texts):
    expected = [Counter(text.split()) for text in texts]
    ids = [str(number) for number in range(len(texts))]
    assert contents(Counts.from_texts(texts)) == (ids, expected, " ".join(texts).split(), None)
    assert contents(Counts.from_texts(iter(texts), order=False)) == (ids, expected, None, None)


def test_many_batches_give_the_counts_of_one(corpus, monkeypatch):
    whole = Counts.from_texts(corpus.texts)
    monkeypatch.setattr(Standard, "_batch_characters", 3000)
    assert contents(Counts.from_texts(corpus.texts)) == contents(whole)


def test_cells_past_32_bits():
    n = 70_000
    tokens = Tokens(list(map(str, range(n))), np.arange(n, dtype=np.int32), np.ones(n, int))
    assert (Counts.from_tokens(tokens).matrix != sp.eye_array(n)).nnz == 0


def test_ids_may_be_lazy_and_of_any_type():
    seen = []
    texts = (seen.append(number) or "word" for number in (7, 8))
    assert Counts.from_texts(texts, iter(seen)).ids == ["7", "8"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["one text"], "not one string"),
        ([["fine", None]], "text 1 is NoneType"),
        ([[b"bytes"]], "text 0 is bytes"),
        ([["a", "b", "c"], ["x", "y", "x"]], "duplicate id 'x'"),
        ([["a", "b"], ["x"]], "1 ids for 2 documents"),
    ],
)
def test_bad_texts(arguments, message):
    with pytest.raises(InputError, match=message):
        Counts.from_texts(*arguments)


def test_titles_are_counted_apart():
    counts = Counts.from_documents([Document("a", "body"), Document("b", "", "Head")])
    assert (bags(counts), bags(counts.titles)) == ([{"body": 1}, {}], [{}, {"head": 1}])
    assert Counts.from_documents([Document("a", "body")]).titles is None
    with pytest.raises(InputError, match="expected a document"):
        Counts.from_documents(["a text"])


@given(DOCUMENTS, st.integers(1, 5), st.booleans())
def test_shards_merge_exactly(documents, size, order):
    whole = Counts.from_documents(documents, order=order)
    shards = (documents[at : at + size] for at in range(0, len(documents), size))
    merged = Counts.merge(Counts.from_documents(shard, order=order) for shard in shards)
    assert contents(merged) == contents(whole) or not documents
    assert merged.terms == whole.terms


def test_merging_numbers_documents_and_drops_a_partial_order():
    merged = Counts.merge([Counts.from_texts(["aa"]), Counts.from_texts(["bb aa"], order=False)])
    assert contents(merged) == (["0", "1"], [{"aa": 1}, {"aa": 1, "bb": 1}], None, None)


def test_shards_that_cannot_merge():
    shard = Counts.from_texts(["aa"], ["x"])
    with pytest.raises(InputError, match="duplicate id 'x'"):
        Counts.merge([shard, shard])
    with pytest.raises(InputError, match=r"unicode.*stemming"):
        Counts.merge([shard, Counts.from_texts(["aa"], analyzer="stemming")])


@pytest.mark.parametrize("rows", [[2, 0], np.array([False, True, True]), slice(1), [], [-1]])
def test_take(rows):
    documents = [
        Document("a", "aa bb", "t1"),
        Document("b", "", "t2"),
        Document("c", "cc aa", "t3"),
    ]
    chosen = [documents[row] for row in np.arange(3)[rows]]
    taken = Counts.from_documents(documents).take(rows)
    assert contents(taken)[:3] == contents(Counts.from_documents(chosen))[:3]
    assert bags(taken.titles) == [{document.title: 1} for document in chosen]


def test_taken_shards_with_titles_merge():
    first, second = (Counts.from_documents([Document(id, "aa", id)]) for id in ("xx", "yy"))
    merged = Counts.merge([first.take([0]), second.take([0])])
    assert bags(merged.titles) == [{"xx": 1}, {"yy": 1}]


@pytest.mark.parametrize("form", [np.array, list, sp.coo_matrix, sp.csc_array])
def test_a_matrix_in_any_form(form):
    counts = Counts(form([[0, 2.0], [1, 0]]), np.array(["a", "b"]))
    assert contents(counts) == (["0", "1"], [{"b": 2}, {"a": 1}], None, None)


def test_an_untidy_matrix_is_tidied_in_a_copy():
    matrix = sp.csr_array(([1, 0, 2], [1, 0, 1], [0, 3]), shape=(1, 2))
    assert Counts(matrix, ["a", "b"]).matrix.data.tolist() == [3]
    assert matrix.data.tolist() == [1, 0, 2]


@pytest.mark.parametrize(
    ("matrix", "terms", "message"),
    [
        ([[1, 1], [0, -1]], "ab", "row 1, column 1 holds -1"),
        ([[0.5, 1]], "ab", "holds 0.5"),
        ([[np.nan, 1]], "ab", "holds nan"),
        ([[2**40, 1]], "ab", "whole number"),
        ([1, 1], "ab", "shape"),
        (["some text"], "ab", "from_texts"),
        ([[1, 1]], "abc", "3 terms for 2 columns"),
        ([[1, 1]], "aa", "duplicate term 'a'"),
    ],
)
def test_bad_matrices(matrix, terms, message):
    with pytest.raises(InputError, match=message):
        Counts(matrix, list(terms))


@pytest.mark.parametrize("order", [[0], [0, 2], [-1, 0]])
def test_an_order_that_does_not_fit(order):
    with pytest.raises(InputError, match="order"):
        Counts([[1, 1]], ["a", "b"], order=order)


@given(st.lists(TEXT))
def test_a_hash_depends_on_the_bag_of_terms_alone(texts):
    hashes = Counts.from_texts(texts).content_hashes
    backwards = [" ".join(text.split()[::-1]) for text in texts[::-1]]
    other = Counts.from_texts(["other words", *backwards], order=False).content_hashes
    assert hashes.dtype == np.uint64
    assert hashes.tolist() == other[:0:-1].tolist()
    assert len(set(hashes)) == len({tuple(sorted(text.split())) for text in texts})


def test_hashes_are_even_and_the_same_in_every_run():
    hashes = Counts.from_texts(f"w{number}" for number in range(20_000)).content_hashes
    assert len(set(hashes)) == 20_000
    assert np.mean(hashes < 2**62) == pytest.approx(0.25, abs=0.01)
    assert hashes[0] == 747197013895958312


@pytest.mark.parametrize("analyzer", ["standard", "stemming"])
@pytest.mark.parametrize(
    "text", ["猫がPythonの本を読んだ。", "東京 の 銀行", "中文分词", "한국어 문서"]
)
def test_mostly_cjk_text_is_refused(analyzer, text):
    with pytest.raises(InputError, match=r"japanese, cjk .* whitespace"):
        Counts.from_texts(["Hello", *[text] * 9], analyzer=analyzer)


def test_some_cjk_text_is_counted():
    counts = Counts.from_texts(["東京の銀行 大阪の銀行", *["Москва bank"] * 9], analyzer="standard")
    assert counts.df("東京の銀行") == 1


def test_pickle_and_repr():
    counts = Counts.from_documents([Document("a", "aa bb aa", "cc")], analyzer="stemming")
    assert repr(counts) == "<Counts: 1 document, 2 terms, 3 tokens in order>"
    copy = pickle.loads(pickle.dumps(counts))
    assert (contents(copy), copy.analyzer) == (contents(counts), counts.analyzer)
