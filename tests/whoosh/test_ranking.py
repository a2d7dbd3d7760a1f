"""The searcher against stock Whoosh on the same text, and on text without its templates."""

import random
from functools import cache

import pytest
from whoosh import collectors, fields, index, query, scoring, sorting
from whoosh.query import spans

from docfreq_index import Counts
from docfreq_index.whoosh import TemplateBM25F, attach
from tests.corpora import FOOTER, HEADER, NOTICE

TEMPLATE_WORDS = ["privacy", "policy", "newsletter", "copyright", "home", "confidential"]
DELETED = range(3, 300, 17)


def term(word, **options):
    return query.Term("text", word, **options)


@pytest.fixture(scope="module")
def texts(corpus):
    """Some carriers of the footer also use its words, in a phrase or apart."""
    real = {10: "privacy policy", 20: "policy {} privacy"}
    return [
        text.replace(body, f"{body[:9]} {real[n % 60].format(body[:4])} {body[10:]}")
        if n % 60 in real
        else text
        for n, (text, body) in enumerate(zip(corpus.texts, corpus.bodies, strict=True))
    ]


@pytest.fixture(scope="module")
def build(create, tmp_path_factory):
    """Index texts in three segments, with titles, boosts and deletions."""

    def build(texts):
        schema = {"text": fields.TEXT(stored=True), "title": fields.TEXT(field_boost=2.0)}
        ix = create(tmp_path_factory.mktemp("ix"), n=fields.NUMERIC(sortable=True), **schema)
        for part in (range(200), range(200, 290), range(290, 300)):
            writer = ix.writer()
            for n in part:
                title, boost = "copyright law" if n % 40 == 0 else "news", 1 + (n % 7 == 0)
                writer.add_document(id=f"d{n}", n=n, title=title, text=texts[n], _text_boost=boost)
            writer.commit(merge=False)
        with ix.writer() as writer:
            writer.merge = False
            for n in DELETED:
                writer.delete_document(n)
        return ix

    return build


@pytest.fixture(scope="module")
def stock(build, texts):
    return build(texts)


@pytest.fixture(scope="module")
def ours(stock):
    ix = attach(stock)
    ix.analyze()
    return ix


@pytest.fixture(scope="module")
def hard(build, texts):
    """Analysed by a method that knows no copies, so that template text is cut outright."""
    ix = attach(build(texts))
    ix.analyze(method="shingles")
    return ix


@pytest.fixture(scope="module")
def clean(build, hard, texts):
    return build(hard.analysis().strip_all(texts))


@pytest.fixture(scope="module")
def real_hits(ours, stock, texts):
    """Which of a query's hits are real, by brute force on each document's words."""
    masks = ours.analysis().match(Counts.from_texts(texts)).mask.tolist()
    flags = iter(masks)
    documents = [[(word, next(flags)) for word in text.split()] for text in texts]

    def holds_own(document, words, slop):
        ends = {(at, not cut) for at, (word, cut) in enumerate(document) if word == words[0]}
        for wanted in words[1:]:
            ends = {
                (at + step, own or not cut)
                for at, own in ends
                for step, (word, cut) in enumerate(document[at + 1 : at + 1 + slop], 1)
                if word == wanted
            }
        return any(own for _, own in ends)

    def judge(q):
        """The hits that matched the document's own words, and those that matched a template."""
        every = matches(plain, q)
        if type(q) in (query.Not, query.NumericRange):
            return set(), set()
        if type(q) is query.Term and q.fieldname == "title":
            return every, set()
        clauses = q.subqs if type(q) is spans.SpanOr else list(q.children())
        if type(q) in (query.And, query.Or, query.DisjunctionMax, query.AndMaybe, spans.SpanOr):
            own, template = (set().union(*each) for each in zip(*map(judge, clauses), strict=True))
            if type(q) is query.Or:  # a clause that is a plain filter is a way to match by itself
                template -= set().union(*(matches(plain, c) - judge(c)[1] for c in q.children()))
            return own & every, (template & every) - own
        if type(q) in (query.Phrase, query.Sequence):
            options = [q.words if type(q) is query.Phrase else [t.text for t in q.subqueries]]
        else:
            options = [[word.decode()] for _, word in q.existing_terms(plain.reader(), expand=True)]
        slop = getattr(q, "slop", 1)
        own = {n for n in every if any(holds_own(documents[n], each, slop) for each in options)}
        return own, every - own

    with stock.searcher() as plain:
        yield cache(lambda q: matches(plain, q) - judge(q)[1])


@pytest.fixture(scope="module")
def queries(corpus):
    rng = random.Random(0)
    words = " ".join(corpus.bodies[:5]).split()

    def word():
        return rng.choice(TEMPLATE_WORDS if rng.random() < 0.5 else words)

    def phrase():
        source = rng.choice([FOOTER.split(), ["privacy", "policy"], words])
        start = rng.randrange(len(source) - 1)
        return source[start : start + rng.choice([2, 2, 3])]

    def some(depth):
        return [make(depth - 1) for _ in range(rng.choice([2, 2, 3]))]

    def make(depth):
        boost = rng.choice([1.0, 1.0, 0.01, 30.0])
        leaves = [
            *[lambda: term(word(), boost=boost)] * 4,
            lambda: query.Term("title", rng.choice(["copyright", "news"]), boost=boost),
            lambda: query.Phrase("text", phrase(), boost=boost),
            lambda: query.Phrase("text", phrase(), slop=3),
            lambda: query.Sequence(list(map(term, phrase()))),
            lambda: query.Prefix("text", word()[:3], boost=boost),
            lambda: query.Wildcard("text", word()[:2] + "?" + word()[3:]),
            lambda: query.FuzzyTerm("text", word()),
            lambda: query.NumericRange("n", 50, 250),
            lambda: spans.SpanOr([term(word()), term(word())]),
        ]
        branches = [
            lambda: query.And(some(depth), boost=boost),
            lambda: query.Or(some(depth), boost=boost),
            lambda: query.Or([term(word()), term(word()), term(word())], scale=0.9),
            lambda: query.And([make(depth - 1), query.Not(term(word()))]),
            lambda: query.DisjunctionMax([term(word()), query.Term("title", word())]),
            lambda: query.AndMaybe(term(word()), term(word())),
        ]
        return rng.choice(branches if depth and rng.random() < 0.75 else leaves)()

    return [q for q in (make(2) for _ in range(150)) if works_in_stock(q)]


def works_in_stock(q):
    """Whoosh cannot estimate the size of a span query, which it does to any clause."""
    return q.is_leaf() or type(q) is spans.SpanOr or "SpanOr" not in repr(q)


def scored(searcher, q, **options):
    return list(searcher.search(q, **{"limit": None} | options).items())


def matches(searcher, q):
    return set(searcher.docs_for_query(q))


def test_demote_keeps_every_match_and_puts_the_real_ones_first(ours, stock, real_hits, queries):
    mixed = 0
    with ours.searcher() as demote, stock.searcher() as plain:
        for q in queries:
            hits = list(demote.search(q, limit=None))
            assert {hit.docnum for hit in hits} == matches(plain, q), q
            real = {hit.docnum for hit in hits if not hit.template_only}
            assert real == real_hits(q), q
            assert {hit.docnum for hit in hits[: len(real)]} == real, q
            assert all(hit.score > 0 for hit in hits), q
            mixed += 0 < len(real) < len(hits)
    assert mixed > 20


def test_hide_drops_just_the_hits_without_a_real_use(ours, stock, real_hits, queries):
    with ours.searcher("hide") as hide, stock.searcher() as plain:
        for q in queries:
            results, every = hide.search(q, limit=3), matches(plain, q)
            assert results.docs() == real_hits(q), q
            assert len(results) + results.hidden == len(every), q


@pytest.mark.parametrize("mode", ["demote", "hide"])
def test_the_top_hits_are_the_head_of_all_hits(ours, queries, mode):
    with ours.searcher(mode) as searcher:
        for number, q in enumerate(queries):
            limit = 1 + number % 12
            assert scored(searcher, q, limit=limit) == scored(searcher, q)[:limit], q


def test_keep_is_stock_whoosh(ours, stock, queries):
    with ours.searcher("keep") as keep, stock.searcher() as plain:
        for q in queries[:40]:
            assert scored(keep, q, limit=5) == scored(plain, q, limit=5), q
        for q in map(term, TEMPLATE_WORDS):
            assert scored(keep, q, limit=5) == scored(keep, q)[:5], q


@pytest.mark.parametrize(
    "weighting",
    [
        scoring.BM25F,
        scoring.BM25F(B=0.3, K1=2.0, title_B=1.0),
        scoring.BM25F(text_B=0.1),
        scoring.MultiWeighting(scoring.Frequency(), text=scoring.BM25F(K1=0.5)),
    ],
)
def test_a_hard_cut_scores_as_if_the_templates_had_never_been_there(hard, clean, corpus, weighting):
    common = corpus.bodies[0].split()
    queries = [
        term("privacy", boost=3.0),
        query.Or([*map(term, [*common[:4], "privacy"]), query.Term("title", "copyright")]),
        query.And([term(common[0]), query.Not(term(common[9]))]),
        query.Phrase("text", ["privacy", "policy"]),
        query.Phrase("text", ["privacy", "policy"], slop=2),
    ]
    with hard.searcher("hide", weighting=weighting) as hide:
        for q in queries:
            with clean.searcher(weighting=weighting) as oracle:
                assert dict(scored(hide, q)) == pytest.approx(dict(scored(oracle, q)), 1e-4), q
                assert scored(hide, q)


class Recent(scoring.BM25F):
    use_final = True

    def final(self, searcher, docnum, score):
        return score + docnum


@pytest.mark.parametrize("weighting", [scoring.TF_IDF(), scoring.Frequency()])
def test_another_model_keeps_its_scores(ours, stock, weighting):
    with ours.searcher(weighting=weighting) as demote, stock.searcher(weighting=weighting) as plain:
        theirs, hits = (
            dict(scored(plain, term("privacy"))),
            demote.search(term("privacy"), limit=99),
        )
        real = [hit for hit in hits if not hit.template_only]
        assert [hit.score for hit in real] == [theirs[hit.docnum] for hit in real]
        assert [hit.rank for hit in real] == list(range(len(real))) != []


def test_a_models_final_word_cannot_lift_a_template_only_hit(ours):
    with ours.searcher(weighting=Recent()) as searcher:
        hits = list(searcher.search(term("privacy"), limit=None))
    flags = [hit.template_only for hit in hits]
    assert flags == sorted(flags)
    assert all(0 < hit.score - hit.docnum < 20 for hit in hits if not hit.template_only)


def test_the_weighting_by_itself_scores_as_the_searcher_does(ours, stock, corpus):
    words = [corpus.bodies[0].split()[1], "privacy"]
    weighting = TemplateBM25F(index.open_dir(stock.storage.folder), B=0.5)
    with stock.searcher(weighting=weighting) as searcher:
        for q in (term("privacy", boost=9.0), query.Or([term(w, boost=3.0) for w in words])):
            with ours.searcher("hide", weighting=scoring.BM25F(B=0.5)) as attached:
                expected, found = dict(scored(attached, q)), scored(searcher, q)
            assert dict(found[: len(expected)]) == pytest.approx(expected, 1e-4)
            assert len(found) == len(matches(searcher, q)) > len(expected)
            assert scored(searcher, q, limit=4) == found[:4]


@pytest.mark.parametrize("mode", ["demote", "hide"])
def test_filters_sorting_paging_and_facets(ours, mode):
    q, late = term("privacy"), query.NumericRange("n", 100, None)
    with ours.searcher(mode) as searcher:
        every = scored(searcher, q)
        numbers = [number for number, _ in every]
        assert scored(searcher, q, filter=late) == [hit for hit in every if hit[0] >= 100]
        assert scored(searcher, q, mask=late, limit=3) == [h for h in every if h[0] < 100][:3]
        assert [n for _, n in searcher.search(q, sortedby="n", limit=None).top_n] == sorted(numbers)
        by_score = searcher.search(q, sortedby=sorting.ScoreFacet(), limit=None)
        assert [hit.docnum for hit in by_score] == numbers
        page = searcher.search_page(q, 2, pagelen=4)
        assert ([hit.docnum for hit in page], len(page)) == (numbers[4:8], len(every))
        assert not page[0].template_only
        groups = searcher.search(q, groupedby=sorting.RangeFacet("n", 0, 300, 150)).groups()
        assert sorted(groups[0, 150]) == sorted(n for n in numbers if n < 150)
        assert len(searcher.search(q, collapse="id", limit=2)) == len(every)
        assert searcher.search(q, scored=False).docs() == set(numbers)
        timed = collectors.TimeLimitCollector(searcher.collector(limit=5), 60, use_alarm=False)
        searcher.search_with_collector(q, timed)
        assert list(timed.results().items()) == every[:5]


def test_nested_documents(ix):
    parents = query.Or([query.Term("id", f"d{n}") for n in range(0, 300, 10)])
    with ix.searcher("hide") as searcher:
        results = searcher.search(query.NestedParent(parents, term("newsletter")), limit=None)
        assert (sorted(results.docs()), results.hidden) == (list(range(0, 300, 50)), 24)


def test_matched_terms(ours):
    q = query.Or([term("privacy"), query.Term("title", "copyright")])
    with ours.searcher("hide") as searcher:
        results = searcher.search(q, terms=True, limit=None)
        assert list(results.items()) == scored(searcher, q)
        terms = {hit["id"]: set(hit.matched_terms()) for hit in results}
    assert terms["d1"] == {("text", b"privacy")}
    assert terms["d40"] == {("text", b"privacy"), ("title", b"copyright")}


def test_a_match_in_a_title_is_a_real_use(ours):
    with ours.searcher("hide") as searcher:
        found = {hit.docnum for hit in searcher.search(searcher.parse("copyright"))}
    assert found == set(range(0, 300, 40)) - set(DELETED)


def test_hidden_hits_are_counted_and_explained(ix):
    with ix.searcher("hide") as searcher:
        results = searcher.find("text", "copyright")
        assert (len(results), results.hidden) == (0, 150)
        assert "occur only in templates, in 150 documents" in results.note
        assert "only through templates" in searcher.find("text", "privacy copyright").note
        assert searcher.find("text", "copyright", filter={0, 1, 2}, mask={2}).hidden == 1
        assert searcher.find("text", "privacy").note is None
        assert searcher.find("text", "absent").note is None
        assert "drops" in searcher.find("text", "the").note


def test_a_template_word_still_excludes(ix):
    with ix.searcher("hide") as searcher:
        assert len(searcher.find("text", "newsletter")) == 6
        assert len(searcher.find("text", "newsletter NOT copyright")) == 0


def test_a_pasted_template_is_discounted(ours, corpus):
    own = corpus.bodies[7].split()[:12]
    with ours.searcher() as searcher:
        plain = dict(scored(searcher, searcher.any_of(" ".join(own))))
        found = dict(scored(searcher, searcher.any_of(" ".join([HEADER, *own, FOOTER]))))
    assert found.keys() > plain.keys()
    assert {n: found[n] for n in plain} == pytest.approx(plain, abs=max(plain.values()) / 50)


def test_a_pasted_document_is_a_real_hit_for_itself(ix, corpus):
    with ix.searcher("hide") as searcher:
        assert [hit.id for hit in searcher.search(searcher.parse(corpus.texts[4]))] == ["d4"]


def test_nothing_is_discounted_inside_a_phrase(ours, corpus):
    words = [*corpus.bodies[7].split()[:12], *FOOTER.split()]
    phrase = query.Phrase("text", ["privacy", "policy"])
    with ours.searcher("hide") as searcher:
        alone = dict(scored(searcher, phrase))
        found = dict(scored(searcher, query.Or([*map(term, words), phrase])))
    assert all(found[number] >= score > 1 for number, score in alone.items())
    assert alone


def test_snippets_prefer_real_text(ix, corpus):
    with ix.searcher() as searcher:
        hits = {hit["id"]: hit for hit in searcher.find("text", "newsletter", limit=None)}
        real, only = (hits[id].highlights("text") for id in ("d2", "d4"))
        line, marks = hits["d2"].snippet()
    assert real.count("newsletter</b>") == only.count("newsletter</b>") == 1
    assert "subscribe" in only
    assert "subscribe" not in real
    assert [line[start:end] for start, end in marks] == ["newsletter"]


def test_key_terms_and_more_like_ignore_templates(hard, ours, clean, texts):
    with hard.searcher("hide") as searcher, clean.searcher() as oracle:
        for number in (4, 205, 292):
            expected = [word for word, _ in oracle.key_terms([number], "text", 999)]
            assert {word for word, _ in searcher.key_terms([number], "text", 999)} == set(expected)
            from_text = searcher.key_terms_from_text("text", texts[number], 999)
            assert {word for word, _ in from_text} == set(expected)
            like = [[hit.docnum for hit in s.more_like(number, "text")] for s in (searcher, oracle)]
            assert like[0] == like[1]
    with ours.searcher() as searcher:
        assert searcher.key_terms_from_text("text", texts[4]) == searcher.key_terms([4], "text")
        found = searcher.find("text", "newsletter").key_terms("text", numterms=999)
        assert not {word for word, _ in found} & set(HEADER.split())
    with ours.searcher("keep") as searcher:
        assert set(NOTICE.split()) < {word for word, _ in searcher.key_terms([5], "text", 999)}


def test_an_index_without_positions(create, fill, corpus, tmp_path):
    ix = fill(attach(create(tmp_path, text=fields.TEXT(phrase=False))), corpus.texts)
    ix.analyze()
    fill(ix, [f"{HEADER} {corpus.bodies[9]} {FOOTER}", "no template"], start=300)
    with ix.searcher("hide") as searcher:
        results = searcher.find("text", "newsletter")
        assert (len(results), results.hidden) == (6, 145)
