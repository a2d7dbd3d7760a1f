"""`ix.counts` against the analyzer's own output, whatever wrote the index."""

import random
import subprocess
import sys
from collections import Counter

import pytest
from whoosh import analysis, fields, formats, index, writing
from whoosh.codec.whoosh3 import W3Codec
from whoosh.filedb.filestore import RamStorage

from docfreq_index import Counts, Settings, analyze
from docfreq_index.errors import InputError
from docfreq_index.sources import Document
from docfreq_index.whoosh import attach, build_index
from docfreq_index.whoosh.store import counting
from tests.corpora import FOOTER, HEADER, prose

TEXTS = prose(40, length=60)


def assert_exact(ix, texts, field="text"):
    """`texts` is by id, or in the order of the ids d0, d1 and so on."""
    texts = texts if isinstance(texts, dict) else {f"d{n}": text for n, text in enumerate(texts)}
    analyzer = ix.schema[field].analyzer
    expected = {id: [token.text for token in analyzer(text)] for id, text in texts.items()}
    counts = ix.counts(field)
    rows = (counts.matrix[[row]] for row in range(len(counts)))
    bags = [{counts.terms[c]: n for c, n in zip(r.indices, r.data, strict=True)} for r in rows]
    assert dict(zip(counts.ids, bags, strict=True)) == {i: Counter(t) for i, t in expected.items()}
    assert set(counts.terms) == {term for terms in expected.values() for term in terms}
    if ix.schema[field].supports("positions"):
        counts = ix.counts(field, order=True)
        words = [counts.terms[column] for column in counts.order]
        assert words == [term for id in counts.ids for term in expected[id]]


@pytest.fixture
def new(create, tmp_path):
    return attach(create(tmp_path / "new"))


@pytest.fixture
def no_reading(monkeypatch):
    """Make it an error to decode a text field's postings."""
    read = counting.read_postings

    def guarded(reader, name, positions):
        assert name != "text" or positions
        return read(reader, name, positions)

    monkeypatch.setattr(counting, "read_postings", guarded)


@pytest.mark.parametrize("options", [{}, {"procs": 2, "batchsize": 7}, {"limitmb": 0.05}])
def test_the_hook_fills_the_cache_during_the_build(new, fill, no_reading, options):
    assert_exact(fill(new, TEXTS, **options), TEXTS)


def test_text_is_tokenized_once(new, fill, monkeypatch):
    calls, tokenize = [], analysis.RegexTokenizer.__call__
    monkeypatch.setattr(
        analysis.RegexTokenizer,
        "__call__",
        lambda self, text, **options: calls.append(text) or tokenize(self, text, **options),
    )
    fill(new, TEXTS).counts(order=True)
    assert calls == TEXTS


@pytest.mark.parametrize("seed", range(3))
def test_any_history_of_commits(new, seed):
    rng, live = random.Random(seed), {}
    stranger = index.open_dir(new.storage.folder)
    for _ in range(9):
        writer, after = rng.choice([new, new, stranger]).writer(), dict(live)
        for id in rng.sample([f"d{n}" for n in range(50)], rng.choice([1, 25])):
            if rng.random() < 0.25:
                writer.delete_by_term("id", id)
                after.pop(id, None)
            else:
                after[id] = rng.choice([*TEXTS, "", "the of"])
                writer.update_document(id=id, text=after[id])
        if rng.random() < 0.2:
            writer.cancel()
        else:
            writer.commit(**rng.choice([{}, {}, {"merge": False}, {"optimize": True}]))
            live = after
        assert_exact(new, live)


def test_boosts_and_groups_change_no_count(create, tmp_path):
    ix = attach(create(tmp_path, text=fields.TEXT(field_boost=2.5)))
    with ix.writer() as writer, writer.group():
        for number, text in enumerate(TEXTS):
            writer.add_document(id=f"d{number}", text=text, _boost=1 + number % 3)
    assert_exact(ix, TEXTS)


def test_async_writer_that_has_to_wait(new, no_reading):
    holder, waiting = new.writer(), writing.AsyncWriter(new, delay=0.01)
    for number, text in enumerate(TEXTS):
        waiting.add_document(id=f"d{number}", text=text)
    waiting.commit()
    holder.cancel()
    waiting.join()
    assert_exact(new, TEXTS)


def test_buffered_writer(new):
    with writing.BufferedWriter(new, period=None, limit=4) as writer:
        for number, text in enumerate(TEXTS[:10]):
            writer.add_document(id=f"d{number}", text=text)
    assert_exact(new, TEXTS[:10])


def test_segments_that_workers_write_some_of_them_empty(new, fill):
    assert_exact(fill(new, TEXTS[:4], procs=2, batchsize=2, multisegment=True), TEXTS[:4])


def test_ram_storage(new, fill, no_reading):
    assert_exact(fill(attach(RamStorage().create_index(new.schema)), TEXTS), TEXTS)


def test_the_applications_own_codec(new, fill):
    assert_exact(
        fill(new, TEXTS, codec=W3Codec(blocklimit=4, compression=0), compound=False), TEXTS
    )


@pytest.mark.parametrize(
    "field",
    [
        fields.TEXT(phrase=False),
        fields.TEXT(chars=True),
        fields.TEXT(analysis.StemmingAnalyzer(), spelling=True, vector=True),
        fields.FieldType(formats.PositionBoosts(), analysis.StandardAnalyzer(), scorable=True),
        fields.KEYWORD(),
    ],
)
def test_every_format_of_postings(create, fill, tmp_path, field):
    texts = [*TEXTS, "Running runs: the naïve 東京 café runs"]
    assert_exact(fill(attach(create(tmp_path, text=field)), texts), texts)


def test_an_existing_read_only_index_with_nothing_stored(create, fill, tmp_path, corpus):
    fill(create(tmp_path, id=fields.ID(unique=True), text=fields.TEXT()), corpus.texts[:100])
    before = set(tmp_path.iterdir())
    ix = attach(index.open_dir(str(tmp_path), readonly=True))
    assert_exact(ix, corpus.texts[:100])
    ix.analyze()
    with ix.searcher("hide") as searcher:
        assert searcher.find("text", "copyright").hidden == 50
    assert set(tmp_path.iterdir()) == before
    with pytest.raises(InputError, match="does not store"):
        list(ix.documents())


def test_the_index_opens_without_this_package(ix, analysis, fill):
    fill(attach(ix, remove=analysis), ["added while removing"], start=1000)
    script = """if True:
        import sys
        sys.modules["docfreq_index"] = None
        from whoosh import index
        ix = index.open_dir(sys.argv[1])
        ix.optimize()
        print(len(ix.searcher().find("text", "copyright OR removing")))"""
    command = [sys.executable, "-c", script, ix.storage.folder]
    assert subprocess.run(command, capture_output=True, text=True).stdout == "151\n"


def test_a_segments_files_go_with_it(ix, folder, fill):
    fill(ix, TEXTS, start=1000)
    index.open_dir(str(folder)).optimize()
    assert [path.name for path in folder.glob("*docfreq*")] == ["_MAIN_docfreq.text.fitted"]


@pytest.mark.parametrize("stored", [False, True])
def test_the_analysis_is_the_same_as_from_the_text(create, tmp_path, corpus, stored):
    ix = attach(create(tmp_path, subject=fields.TEXT(), body=fields.TEXT(stored=stored)))
    texts = [text.replace("copyright acme", "© Copyright, ACME") for text in corpus.texts]
    for part in (range(150, 300), range(150)):
        with ix.writer() as writer:
            for n in part:
                writer.add_document(id=f"d{n}", subject=f"note {n:02}", body=texts[n])
    counts = ix.counts(order=True)
    assert counts.analyzer.name == "standard"
    assert counts.titles.df("note") == 300
    text = Counts.from_texts(texts, corpus.ids)
    if not stored:
        text.layout = text.texts = None
    text.titles = Counts.from_texts(f"note {n:02}" for n in range(300))
    ours, theirs = analyze(counts), analyze(text)
    assert [s.term for s in ours.suspects] == [s.term for s in theirs.suspects] != []
    assert [(t.name, t.wordings, t.confidence, set(t.documents)) for t in ours.templates] == [
        (t.name, t.wordings, t.confidence, set(t.documents)) for t in theirs.templates
    ]
    assert any("© Copyright, ACME" in each.wording for each in ours.templates) == stored


def test_the_kept_analysis_tells_of_the_live_documents(ix, analysis, corpus, fill):
    ix.delete_by_term("id", "d0")
    fill(ix, [f"{HEADER}\notters\n{FOOTER}"], start=300)
    now = ix.analysis()
    assert now.ids == [*corpus.ids[1:], "d300"]
    assert now.templates[0].documents == [*analysis.templates[0].documents[1:], "d300"]
    assert "otters" in now.terms


def test_so_does_one_whose_templates_were_removed(corpus, analysis, tmp_path):
    documents = map(Document, corpus.ids, corpus.texts, strict=True)
    assert build_index(documents, tmp_path, remove_templates=True).analysis().templates == (
        analysis.templates
    )


def test_which_field_is_meant(create, tmp_path):
    words = fields.TEXT(analysis.StemmingAnalyzer(), spelling=True)
    others = {"title": fields.TEXT(), "grams": fields.NGRAMWORDS(), "tags": fields.KEYWORD()}
    ix = attach(create(tmp_path, body=words, author=fields.TEXT(), notes=fields.TEXT(), **others))
    with ix.writer() as writer:
        writer.add_document(id="a", body=TEXTS[0], author="Ann", **dict.fromkeys(others, TEXTS[1]))
    assert ix.counts().terms == ix.counts("body").terms
    with ix.writer() as writer:
        writer.add_document(id="b", notes=TEXTS[2])
    with pytest.raises(InputError, match=r"several prose fields.*notes"):
        ix.counts()
    assert attach(ix, Settings(text_field=("author",))).counts().terms == ["ann"]
    with pytest.raises(InputError, match="did you mean 'body'"):
        ix.counts("bdoy")
    with pytest.raises(InputError, match="spellings"):
        ix.counts("spell_body")


@pytest.mark.parametrize(
    ("field", "values", "ids"),
    [
        (fields.NUMERIC(stored=True, unique=True), [7, 9], ["7", "9"]),
        (fields.ID(), ["same", "same"], ["#0", "#1"]),
        (fields.ID(), [None, "b"], ["#0", "b"]),
        (fields.STORED(), ["a", "b"], ["#0", "#1"]),
    ],
)
def test_ids(create, tmp_path, field, values, ids):
    ix = attach(create(tmp_path, id=field, text=fields.TEXT()))
    with ix.writer() as writer:
        for value in values:
            writer.add_document(id=value, text="words")
    assert ix.counts().ids == ids
