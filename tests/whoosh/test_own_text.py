"""What counts as a document's own: labels, titles, snippets, suggestions, and what is kept."""

import shutil
import zipfile
from io import BytesIO
from itertools import chain

import pytest
from whoosh import analysis, fields, query

from docfreq_index.sources import Document
from docfreq_index.whoosh import attach, build_index, open_index
from tests.corpora import FOOTER, HEADER, NOTICE, prose

MESSAGE = "Connection refused because upstream database pool stayed exhausted beyond timeout"


def found(searcher, text):
    return [hit.id for hit in searcher.search(searcher.parse(text), limit=None)]


@pytest.fixture(scope="module")
def tickets(tmp_path_factory):
    """A form with values. Thirteen quote an error, and 23 others have its words apart."""
    documents = []
    for n, body in enumerate(prose(300, length=50)):
        status, words = ["cancelled", "open", "shipped"][n % 3], body.split()
        if 100 <= n < 123:
            for step, word in enumerate(MESSAGE.split()):
                words.insert((step * 7 + n) % len(words), word)
        form = f"Customer support request form\nOrder status: {status}\nError code: E{100 + n % 40}"
        text = "\n".join([form, " ".join(words), *[MESSAGE] * (n < 13), FOOTER])
        documents.append(Document(f"d{n}", text, f"{' '.join(words[:3])} — Acme documentation"))
    documents[7] = Document("d7", documents[7].text, "Writing documentation — Acme documentation")
    return build_index(documents, tmp_path_factory.mktemp("tickets"))


def test_a_label_with_its_value_is_the_documents_own(tickets):
    with tickets.searcher("hide") as hide, tickets.searcher("keep") as keep:
        for text in '"status cancelled"', "status cancelled", "error code E101":
            assert sorted(found(hide, text)) == sorted(found(keep, text)) != []
        assert found(hide, '"privacy policy"') == found(hide, "careers sitemap") == []
        hit = hide.search(hide.parse('"status cancelled"'))[0]
        assert "status: cancelled" in hit.snippet()[0]


def test_a_filter_or_an_exclusion_does_not_make_a_hit_real(ix):
    with ix.searcher("hide") as searcher:
        assert found(searcher, "sitemap id:d2") == found(searcher, "sitemap NOT absent") == []


@pytest.mark.parametrize("mode", ["demote", "hide"])
def test_a_query_for_a_templates_wording_finds_those_that_hold_it(tickets, mode):
    holders = {f"d{n}" for n in range(13)}
    with tickets.searcher(mode) as searcher:
        assert set(found(searcher, f'"{MESSAGE}"')) == holders
        assert len(hits := found(searcher, MESSAGE)) == 36
        assert set(hits[:13]) == holders
        results = searcher.search(searcher.any_of(f"seeing {MESSAGE} again"), limit=13)
        assert {hit.id for hit in results if not hit.template_only} == holders
        assert "database pool" in results[0].snippet()[0]
        assert len(found(searcher, FOOTER)) == 300


def test_a_titles_suffix_is_demoted_in_new_documents_too(tickets, tmp_path):
    ix = open_index(shutil.copytree(tickets.storage.folder, tmp_path / "index"))
    with ix.writer() as writer:
        writer.add_document(id="new", title="Otters — Acme documentation", text="otters swim")
    for _ in "built", "refitted":
        with ix.searcher("hide") as searcher:
            assert found(searcher, "documentation") == ["d7"]
            assert found(searcher, "otters documentation") == ["new"]
        with ix.searcher() as searcher:
            assert len(found(searcher, "documentation")) == 301
        ix.analyze()


def test_a_snippet_holds_no_menu(ix, corpus):
    with ix.searcher() as searcher:
        for number in range(0, 20, 2):
            words = corpus.bodies[number].split()
            for word in words[0], words[-1]:
                line, marks = searcher.find("text", f"{word} id:d{number}")[0].snippet()
                assert line in corpus.bodies[number]
                assert {line[start:end] for start, end in marks} == {word}
        assert corpus.bodies[2].startswith(searcher.find("text", "id:d2")[0].snippet()[0])


@pytest.mark.parametrize("field", [fields.NGRAMWORDS(3, 8, at="start"), fields.NGRAM(3, 4)])
def test_ngrams_of_the_same_text_follow_its_templates(create, corpus, tmp_path, field):
    ix = attach(create(tmp_path, text=fields.TEXT(stored=True), auto=field, other=field))

    def add(numbers):
        with ix.writer() as writer:
            for n in numbers:
                text, other = corpus.texts[n], f"newsletter {corpus.bodies[n + 1]}"
                writer.add_document(id=f"d{n}", text=text, auto=text, other=other)

    add(range(50))
    ix.analyze()
    add(range(50, 56))
    with ix.searcher("hide") as searcher:
        results = searcher.find("auto", "newsle")
        assert ({hit.id for hit in results}, results.hidden) == ({"d2", "d52"}, 26)
        assert len(searcher.find("other", "newsle")) == 56


@pytest.mark.parametrize("analyzer", [analysis.StandardAnalyzer(), analysis.StemmingAnalyzer()])
def test_spelling_and_completion_favour_real_words(create, fill, corpus, tmp_path, analyzer):
    ix = attach(create(tmp_path, text=fields.TEXT(analyzer, stored=True, spelling=True)))
    fill(ix, [*corpus.texts[:80], "carers help", "paid carers", "young carers"]).analyze()
    with ix.searcher("keep") as keep, ix.searcher() as demote, ix.searcher("hide") as hide:
        assert keep.suggest("text", "careeers") == ["careers", "carers"]
        assert demote.suggest("text", "careeers") == ["carers", "careers"]
        assert hide.suggest("text", "careeers") == ["carers"]
        typo = query.Term("text", "careeers")
        assert demote.correct_query(typo, None).query.text == "carers"
        completions = [s.most_frequent_terms("text", prefix="car") for s in (keep, demote, hide)]
    assert [[round(n) for n, _ in each] for each in completions] == [[40, 3], [3, 0], [3]]


def test_every_way_of_writing_an_index_ranks_alike(corpus, tmp_path):
    texts = [text.replace(NOTICE, f"Note:\n{NOTICE}.") for text in corpus.texts]
    rows = [{"id": f"d{n}", "title": f"{t[50:59]} | Acme", "text": t} for n, t in enumerate(texts)]
    ix = build_index((Document(**row) for row in rows), tmp_path)

    def ranking():
        with ix.searcher() as searcher:
            results = searcher.search(searcher.any_of("acme note privacy bada"), limit=None)
            return {(hit.id, hit.template_only): hit.score for hit in results}

    built = ranking()
    ix.analyze()
    assert ranking() == pytest.approx(built)
    with ix.writer() as writer:
        for row in rows[:100]:
            writer.update_document(**row)
        writer.optimize = True
    merged = ranking()
    assert merged == pytest.approx(built, 0.02)  # a merge rounds Whoosh's total of the lengths
    ix.analyze()
    assert ranking() == pytest.approx(merged)


def members(content):
    """The bytes of a file, and of all that is zipped inside it at any depth."""
    yield content
    if zipfile.is_zipfile(file := BytesIO(content)):
        with zipfile.ZipFile(file) as archive:
            for name in archive.namelist():
                yield from members(archive.read(name))


@pytest.mark.parametrize("remove", [False, True])
def test_nothing_of_a_deleted_document_outlasts_a_merge(corpus, tmp_path, remove):
    secret = Document("patient4711", f"{HEADER}\nzanzibar {corpus.bodies[0]}\n{FOOTER}", "quokka")
    documents = [secret, *map(Document, corpus.ids, corpus.texts, strict=True)]
    ix = build_index(documents, tmp_path, remove_templates=remove)

    def traces():
        contents = [each for file in tmp_path.iterdir() for each in members(file.read_bytes())]
        words = b"patient4711", b"zanzibar", b"quokka"
        return [word for word in words if any(word in content for content in contents)]

    assert len(traces()) == 3
    ix.delete_by_term("id", secret.id)
    ix.optimize()
    assert traces() == []


def test_the_analysis_holds_nothing_that_is_one_documents_own(create, fill, corpus, tmp_path):
    form = "Patient record\nCase number: {0}\nSeen by doctor {1} at the clinic\n{2}\n" + FOOTER
    secrets = [(f"77{n:04}", "dr" + body[:14].replace(" ", "")) for n, body in enumerate(prose(99))]
    texts = [form.format(*each, body) for each, body in zip(secrets, corpus.bodies, strict=False)]
    for stored in False, True:
        folder = tmp_path / str(stored)
        assert (
            fill(attach(create(folder, text=fields.TEXT(stored=stored))), texts).analyze().templates
        )
        kept = b"".join(members((folder / "_MAIN_docfreq.text.fitted").read_bytes()))
        assert b"sitemap" in kept
        private = [*chain(*secrets), *(body[:14] for body in corpus.bodies[:99])]
        assert [each for each in private if each.encode() in kept] == []
