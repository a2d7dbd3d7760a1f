"""Every class of query, nested at random, against stock Whoosh on the same index."""

import inspect
import random
from datetime import datetime
from itertools import product

import pytest
from whoosh import fields, query, scoring
from whoosh.query import compound, spans

from docfreq_index.errors import InputError
from docfreq_index.whoosh import attach
from tests.corpora import FOOTER

ABSTRACT = {"Query", "CompoundQuery", "BinaryQuery", "MultiTerm", "PatternQuery", "ExpandingTerm"}
ABSTRACT |= {"WrappingQuery", "SpanQuery", "WrappingSpan", "SpanBiQuery"}
ABSTRACT |= {"DefaultOr", "SplitOr", "PreloadedOr"}  # how Or runs, not queries to write


@pytest.fixture(scope="module")
def stock(create, corpus, tmp_path_factory):
    others = {"n": fields.NUMERIC(sortable=True), "day": fields.DATETIME(), "kind": fields.ID()}
    ix = create(tmp_path_factory.mktemp("ix"), text=fields.TEXT(), **others)
    for part in (range(90), range(90, 120)):
        with ix.writer() as writer:
            writer.merge = False
            for n in part:
                day, kind = datetime(2000, 1, 1 + n % 28), "child" if n % 10 else "parent"
                writer.add_document(id=f"d{n}", text=corpus.texts[n], n=n, day=day, kind=kind)
    ix.delete_by_term("id", "d14")
    attach(ix).analyze()
    return ix


class Maker:
    def __init__(self, seed, corpus):
        self.rng, self.used = random.Random(seed), set()
        self.words = " ".join(corpus.bodies[:4]).split()

    def word(self):
        template = ["privacy", "policy", "newsletter", "home", "confidential", "absent"]
        return self.rng.choice(self.rng.choice([template, self.words]))

    def pick(self, *makers):
        q = self.rng.choice(makers)()
        self.used.add(type(q).__name__)
        return q

    def run(self):
        source = self.rng.choice([FOOTER.split(), self.words])
        start = self.rng.randrange(len(source) - 1)
        return source[start : start + 2]

    def term(self):
        return self.pick(lambda: query.Term("text", self.word()))

    def span(self, depth):
        def one():
            return self.span(depth - 1)

        def pair():
            return [query.Term("text", word) for word in self.run()]

        if depth <= 0:
            return self.pick(self.term, self.term, lambda: query.Phrase("text", self.run()))
        return self.pick(
            lambda: query.Sequence(pair()),
            lambda: query.Ordered(pair()),
            lambda: spans.SpanFirst(one(), limit=8),
            lambda: spans.SpanNear(one(), one(), slop=30, ordered=False),
            lambda: spans.SpanNear2([one(), one()], slop=30),
            lambda: spans.SpanOr([one(), one()]),
            lambda: spans.SpanNot(one(), one()),
            lambda: spans.SpanContains(spans.SpanNear(one(), one(), slop=40), one()),
            lambda: spans.SpanBefore(one(), one()),
            lambda: spans.SpanCondition(one(), one()),
        )

    def any(self, depth):
        def one():
            return self.any(depth - 1)

        word, parents = self.word(), query.Term("kind", "parent")
        if depth <= 0 or self.rng.random() < 0.15:
            return self.pick(
                *[self.term] * 5,
                *[lambda: self.span(self.rng.randrange(3))] * 5,
                lambda: query.Prefix("text", word[:3]),
                lambda: query.Wildcard("text", f"{word[:2]}*{word[-1]}"),
                lambda: query.Regex("text", f"{word[:3]}.*"),
                lambda: query.FuzzyTerm("text", word, prefixlength=2),
                lambda: query.Variations("text", word),
                lambda: query.TermRange("text", word[:3], f"{word[:3]}z"),
                lambda: query.NumericRange("n", 20, 100),
                lambda: query.DateRange("day", datetime(2000, 1, 5), datetime(2000, 1, 20)),
                lambda: query.ColumnQuery("n", lambda value: value % 3 == 0),
                lambda: query.Every(self.rng.choice([None, "kind"])),
                lambda: query.NullQuery,
            )
        return self.pick(
            *[lambda: query.And([one(), one()])] * 2,
            lambda: query.Or([one(), one()]),
            lambda: query.Not(one()),
            lambda: query.DisjunctionMax([one(), one()]),
            lambda: query.AndNot(one(), one()),
            lambda: query.AndMaybe(one(), one()),
            lambda: query.Otherwise(one(), one()),
            lambda: query.Require(one(), one()),
            lambda: query.ConstantScoreQuery(one(), 2.0),
            lambda: query.WeightingQuery(one(), scoring.Frequency()),
            lambda: query.NestedParent(parents, one()),
            lambda: query.NestedChildren(parents, query.And([parents, one()])),
        )


def expected(searcher, q):
    """Stock Whoosh's hits. Its matchers can lose their place, so sets do the plain logic."""
    if type(q) in (query.And, query.Or):
        parts = [expected(searcher, clause) for clause in q.subqueries]
        return set.intersection(*parts) if type(q) is query.And else set.union(*parts)
    if type(q) is query.AndNot:
        return expected(searcher, q.a) - expected(searcher, q.b)
    if type(q) is query.Not:
        return set(searcher.reader().all_doc_ids()) - expected(searcher, q.query)
    return {number for number, _ in searcher.search(q, limit=None).items()}


def test_whatever_stock_whoosh_answers_gets_the_same_hits(stock, corpus):
    maker, answered = Maker(0, corpus), 0
    ours = attach(stock)
    with stock.searcher() as plain, ours.searcher() as demote, ours.searcher("hide") as hide:
        for _ in range(250):
            q = maker.any(maker.rng.randrange(1, 4))
            try:
                plain.search(q, limit=None)
                wanted = expected(plain, q)
            except Exception:
                continue
            hits = list(demote.search(q, limit=None))
            assert {hit.docnum for hit in hits} == wanted, q
            real = [hit.docnum for hit in hits if not hit.template_only]
            assert real == [hit.docnum for hit in hits[: len(real)]], q
            assert [hit.docnum for hit in hide.search(q, limit=None)] == real, q
            answered += 1
    assert answered > 150
    classes = inspect.getmembers(query, inspect.isclass) + inspect.getmembers(compound)
    every = {
        name for name, kind in classes if inspect.isclass(kind) and issubclass(kind, query.Query)
    }
    assert every - ABSTRACT <= maker.used


def test_any_row_of_operators_is_read_or_refused(ix):
    with ix.searcher() as searcher:
        found = [searcher.search(searcher.parse(t)).docs() for t in ("NOT NOT privacy", "privacy")]
        assert found[0] == found[1] != set()
        refused = 0
        for words in product(["privacy", "NOT", "AND", "OR", "ANDNOT", "REQUIRE", "()"], repeat=3):
            try:
                q = searcher.parse(" ".join([*words, "newsletter"]))
            except InputError:
                refused += 1
            else:
                searcher.search(q, limit=1)
    assert 0 < refused < 150
