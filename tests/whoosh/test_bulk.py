"""Segments written from arrays, against those that stock Whoosh writes of the same documents."""

import random
import subprocess
import sys
from datetime import datetime
from importlib.util import find_spec

import numpy as np
import pytest
from whoosh import analysis as analyzers
from whoosh import fields, index, query, writing
from whoosh.filedb.filestore import RamStorage

from docfreq_index import Settings
from docfreq_index.errors import InputError
from docfreq_index.sources import Document
from docfreq_index.text import as_analyzer
from docfreq_index.text.analyzer import BUILT_IN
from docfreq_index.whoosh import attach, build_index, open_index
from docfreq_index.whoosh.store import bulk, counting, template_marks
from tests.corpora import prose

ODD = ["the", "a", "Of", "running", "runs", "U.S.A.", "3.14", "x_y", "İ", "naïve", "**bold**", "😀"]
ODD += ["東京の銀行で猫を見た。", "ｶﾀｶﾅ", "한국어", "𠀋𠀋", "￮￮", "-", "\n", "\x00"]


def records(seed, n=150):
    """Empty and missing fields, leading stop words, long gaps, many repeats, and several blocks."""
    rng, words = random.Random(seed), prose(1, seed)[0].split()

    def text(size):
        return " ".join(rng.choice(rng.choice([words, ODD])) for _ in range(rng.randrange(size)))

    rows = [
        {"id": f"d{number}é", "text": f"{text(12)} common", "title": text(4), "data": [number]}
        for number in range(n)
    ]
    rows[5]["text"] = f"the of rare {'again ' * 400} rare"
    return [*rows, {"id": "", "text": "", "title": None}, {"text": "of the"}, {}]


def contents(ix):
    """All that stock Whoosh can read of an index."""
    with index.open_dir(ix.storage.folder).searcher() as searcher:
        reader, found = searcher.reader(), {}
        for (name, term), info in reader:
            matcher, postings = reader.postings(name, term), []
            while matcher.is_active():
                block = [getattr(matcher, f"block_{n}")() for n in BLOCK] * reader.is_atomic()
                postings.append((matcher.id(), matcher.weight(), matcher.value(), block))
                matcher.next()
            found[name, term] = ([getattr(info, n)() for n in STATISTICS], postings)
        numbers = range(reader.doc_count_all())
        for name in reader.indexed_field_names():
            lengths = [reader.doc_field_length(number, name) for number in numbers]
            some = query.Or([query.Term(name, t) for t in list(reader.lexicon(name))[::7]])
            found[name] = (reader.field_length(name), lengths, list(searcher.search(some).items()))
        stored = list(map(reader.stored_fields, numbers))
        return found | {0: list(reader.all_terms()), 1: stored}


BLOCK = ["max_id", "max_weight", "min_length", "max_length"]
STATISTICS = [
    "weight",
    "doc_frequency",
    "min_length",
    "max_length",
    "max_weight",
    "min_id",
    "max_id",
]


def one_at_a_time(ix, rows):
    with ix.writer() as writer:
        for row in rows:
            writer.add_document(**row)
    return ix


def broken(*arguments, **options):
    raise AssertionError("this was not to be called")


@pytest.mark.parametrize(("seed", "name"), list(enumerate(sorted(BUILT_IN))))
def test_stock_whoosh_reads_what_it_would_have_written(create, tmp_path, monkeypatch, seed, name):
    if name == "japanese" and not find_spec("fugashi"):
        pytest.skip("fugashi is not installed")
    analyzer = as_analyzer(name).whoosh
    title = fields.TEXT(analyzer, phrase=False, field_boost=1.1)
    schema = {"text": fields.TEXT(analyzer, stored=True), "title": title, "data": fields.STORED()}
    theirs = one_at_a_time(create(tmp_path / "theirs", **schema), records(seed))
    ours = attach(create(tmp_path / "ours", **schema))
    with monkeypatch.context() as patch:
        patch.setattr(writing.SegmentWriter, "add_document", broken)
        ours.add_documents(iter(records(seed)))
    assert contents(ours) == contents(theirs)


def test_gaps_of_every_width(create, tmp_path):
    rows = [{"id": "long", "text": f"rare {'filler ' * 300} rare {'other ' * 66_000} rare"}]
    ours, theirs = attach(create(tmp_path / "ours")), one_at_a_time(create(tmp_path / "t"), rows)
    ours.add_documents(rows)
    for word in ("rare", "filler", "other"):
        a, b = (ix.reader().postings("text", word).value_as("positions") for ix in (ours, theirs))
        assert a == b


def test_stock_whoosh_updates_and_merges_several_segments(create, tmp_path, monkeypatch):
    monkeypatch.setattr(bulk, "SEGMENT_BYTES", 8000)
    rows = [{"id": row["id"], "text": row["text"]} for row in records(9, 100)[:100]]
    ours, theirs = attach(create(tmp_path / "ours")), one_at_a_time(create(tmp_path / "t"), rows)
    ours.add_documents(rows[:10])
    ours.add_documents(rows[10:])
    assert len(ours._segments()) > 2
    for ix in (index.open_dir(ours.storage.folder), theirs):
        with ix.writer() as writer:
            writer.update_document(id="d7é", text="changed")
            writer.optimize = True
    assert contents(ours) == contents(theirs)


@pytest.mark.parametrize(
    ("field", "value"),
    [
        (fields.NUMERIC(stored=True, sortable=True), 7),
        (fields.DATETIME(), datetime(2000, 1, 2)),
        (fields.KEYWORD(scorable=True), "aa bb aa"),
        (fields.TEXT(analyzers.SimpleAnalyzer()), "a b"),
        (fields.TEXT(chars=True, vector=True), "aa bb"),
        (fields.TEXT(), ["already", "Split"]),
    ],
)
def test_other_fields_and_values_are_indexed_as_ever(create, tmp_path, field, value):
    schema = {"text": fields.TEXT(stored=True), "other": field}
    rows = [{"id": "a", "text": "some words", "other": value}, {"id": "b", "text": "more words"}]
    ours = attach(create(tmp_path / "ours", **schema))
    ours.add_documents(rows)
    assert contents(ours) == contents(one_at_a_time(create(tmp_path / "theirs", **schema), rows))


def test_documents_keep_their_order_when_some_need_whooshs_writer(create, tmp_path, monkeypatch):
    monkeypatch.setattr(bulk, "SEGMENT_BYTES", 200)
    rows = [{"id": f"d{n}", "text": "words"} | ({"_boost": 2} if n == 4 else {}) for n in range(9)]
    ix = attach(create(tmp_path))
    ix.add_documents(rows)
    assert [document.id for document in ix.documents()] == [row["id"] for row in rows]
    assert ix.searcher().find("text", "words")[0]["id"] == "d4"


def test_a_bad_document_adds_none_and_leaves_nothing(ix, folder, monkeypatch):
    monkeypatch.setattr(bulk, "SEGMENT_BYTES", 200)
    before = set(folder.glob("*.seg"))
    with pytest.raises(fields.UnknownFieldError, match="txet"):
        ix.add_documents([*({"id": f"n{n}", "text": "new"} for n in range(5)), {"txet": "typo"}])
    assert (ix.doc_count(), set(folder.glob("*.seg"))) == (300, before)
    with pytest.raises(InputError, match="as a dict"):
        ix.add_documents({"id": "one", "text": "not in a list"})
    ix.add_documents([])


def test_ram_storage(ix):
    ram = attach(RamStorage().create_index(ix.schema))
    ram.add_documents([{"id": "a", "text": "otters swim"}, {"id": "b", "text": "swim otters"}])
    assert [hit.id for hit in ram.searcher().find("text", '"otters swim"')] == ["a"]


def test_added_documents_are_marked_from_their_text(ix, corpus, monkeypatch):
    monkeypatch.setattr(counting, "read_postings", broken)
    ix.add_documents({"id": f"n{n}", "text": f"{corpus.texts[n]}\nMore"} for n in range(100))
    monkeypatch.setattr(template_marks.Marks, "find", broken)
    assert ix.searcher("hide").find("text", "copyright").hidden == 200
    assert ix.refit_due()


def test_removal_leaves_out_what_a_writer_would(create, tmp_path, corpus, analysis):
    rows = [{"id": f"d{n}", "text": text} for n, text in enumerate(corpus.texts[:30])]
    ours, theirs = (attach(create(tmp_path / name), remove=analysis) for name in "ab")
    ours.add_documents(rows)
    assert contents(ours) == contents(one_at_a_time(theirs, rows))
    assert ("text", "copyright") not in ours.reader()


@pytest.mark.parametrize("remove", [False, True])
def test_a_build_in_several_segments_gives_the_same(corpus, tmp_path, monkeypatch, remove):
    def build(name):
        documents = (Document(f"d{n}", text, text[:9]) for n, text in enumerate(corpus.texts))
        ix = build_index(documents, tmp_path / name, Settings(), remove_templates=remove)
        with ix.searcher() as searcher:
            hits = searcher.search(searcher.parse('privacy OR "home products"'), limit=None)
            return ix, [(hit.id, hit.score, hit.template_only) for hit in hits]

    one, expected = build("one")
    monkeypatch.setattr(bulk, "SEGMENT_BYTES", 60_000)
    several, found = build("several")
    assert len(several._segments()) > len(one._segments()) == 1
    assert found == expected != []
    assert several.analysis().ids == one.analysis().ids == corpus.ids
    assert not several.refit_due()


def test_a_builds_caches_are_what_its_postings_give(corpus, tmp_path):
    ix = build_index(map(Document, corpus.ids, corpus.texts, strict=True), tmp_path / "ix")
    with ix.reader() as reader:
        cached = counting.cached_postings(ix.keeper.files, reader, "text", positions=True)
        read = counting.read_postings(reader, "text", positions=True)
    assert all(np.array_equal(vars(cached)[name], value) for name, value in vars(read).items())


@pytest.mark.parametrize("first", [False, True])
def test_what_a_killed_build_leaves_goes_at_the_next_commit(folder, tmp_path, first):
    target = tmp_path / "new" if first else folder
    script = """if True:
        import os, sys
        from whoosh import index
        from docfreq_index.sources import Document
        from docfreq_index.whoosh import build_index
        index.TOC.write = lambda *arguments: os._exit(9)
        build_index([Document("a", "a secret draft")], sys.argv[1], overwrite=True)"""
    before = set(target.glob("*"))
    assert subprocess.run([sys.executable, "-c", script, target]).returncode == 9
    left = {file for file in target.iterdir() if "LOCK" not in file.name} - before
    assert left
    if first:
        build_index([Document("b", "other words")], target)
    else:
        index.open_dir(str(target)).writer().commit()
    assert not left & set(target.iterdir())
    assert open_index(target).doc_count() == (1 if first else 300)


@pytest.mark.parametrize(("last", "name"), [("café", "standard"), ("हिन्दी", "unicode")])
def test_the_schema_is_stock_if_that_gives_the_same_terms(
    corpus, tmp_path, monkeypatch, last, name
):
    monkeypatch.setattr(bulk, "SEGMENT_BYTES", 20_000)
    documents = [
        *map(Document, corpus.ids[:100], corpus.texts[:100], strict=True),
        Document("z", last),
    ]
    ix = build_index(documents, tmp_path / "ix", Settings(analyzer="unicode"))
    assert as_analyzer(index.open_dir(ix.storage.folder).schema["text"].analyzer).name == name
    with ix.searcher("hide") as searcher:
        assert [hit.id for hit in searcher.find("text", last)] == ["z"]
        assert searcher.find("text", "copyright").hidden == 50
