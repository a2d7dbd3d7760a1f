import base64
import gzip
import io
import json
import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from docfreq_index import Counts, analyze
from docfreq_index.errors import InputError
from docfreq_index.report import page, write_report
from docfreq_index.report.documents import Passage, abridged, in_pieces
from docfreq_index.report.review import urgency
from docfreq_index.sources import Document
from tests import corpora


@pytest.fixture(scope="module")
def analysis(corpus):
    return analyze(Counts.from_texts(corpus.texts, corpus.ids))


@pytest.fixture
def report(run, tmp_path):
    """Run the command, and return the page up to the plotting library, its data and the notes."""

    def report(*arguments):
        outcome = run("report", *arguments, "-o", tmp_path / "report.html")
        assert (outcome.code, outcome.out) == (0, ""), outcome.err
        return *read(tmp_path / "report.html"), outcome.err

    return report


def read(path):
    html = path.read_text(encoding="utf-8").partition('id="plotly"')[0]
    packed = re.search('id="documents">(.*)</script>', html)[1]
    unpacked = gzip.decompress(base64.b64decode(packed)).decode()
    data = json.loads(re.search('id="data">(.*)</script>', html)[1]) | json.loads(unpacked)
    return html.replace(packed, unpacked), data


def shows_the_notice(data):
    return any(each["cut"] and each["text"].strip() == corpora.NOTICE for each in data["passages"])


def models(data):
    return set(data["suspects"][0]["heights"][1])


def test_files_give_everything(report, corpus_file, analysis, tmp_path):
    html, data, _ = report(corpus_file)
    assert f"<mark>{analysis.n_template_tokens / analysis.n_tokens:.1%}</mark>" in html
    assert shows_the_notice(data)
    assert [row["term"] for row in data["suspects"]] == [each.term for each in analysis.suspects]
    assert models(data) >= {"Observed", "Katz", "Poisson", "Negative binomial", "Beta-binomial"}
    assert len(data["pairs"]) > 3
    assert str(tmp_path) not in html
    assert (tmp_path / "report.html").stat().st_size < 10e6


def test_no_text_leaves_out_wording_and_ids(report, corpus_file, corpus):
    def leaks(html):
        words = re.findall(r"\w+", html)
        runs = set(zip(words, words[1:], words[2:], words[3:], strict=False))
        texts = [text.split() for text in corpus.texts]
        quoted = any(tuple(text[n : n + 4]) in runs for text in texts for n in range(len(text)))
        return quoted, bool(set(words) & set(corpus.ids))

    assert leaks(report(corpus_file)[0]) == (True, True)
    assert leaks(report(corpus_file, "--no-text")[0]) == (False, False)
    html, data, _ = report(corpus_file, "--no-text", "--disable", corpora.NOTICE)
    assert leaks(html) == (False, False)
    assert len(data["review"]["disable"]) == 1


def test_a_saved_analysis_gives_what_it_has(report, analysis, corpus_file, tmp_path):
    analysis.save(saved := tmp_path / "saved")
    html, data, notes = report(saved)
    assert corpora.NOTICE in html
    assert not shows_the_notice(data)
    assert "pairs" not in data
    assert "Poisson" not in models(data)
    assert "cannot show the documents" in notes
    assert report(corpus_file, "--using", saved)[:2] == report(corpus_file)[:2]


def test_a_saved_analysis_brings_its_analyzer(run, report, corpus_file, tmp_path):
    run("analyze", corpus_file, "--analyzer", "whitespace", "-o", tmp_path / "saved")
    assert "Poisson" in models(report(corpus_file, "--using", tmp_path / "saved")[1])


@pytest.mark.parametrize("stored", [True, False])
def test_an_index_has_examples_if_it_stores_text(report, corpus, tmp_path, stored):
    from whoosh import fields, index

    (folder := tmp_path / "index").mkdir()
    schema = fields.Schema(id=fields.ID(stored=True, unique=True), text=fields.TEXT(stored=stored))
    with index.create_in(folder, schema).writer() as writer:
        for id, text in zip(corpus.ids[:120], corpus.texts, strict=False):
            writer.add_document(id=id, text=text)
    _, data, notes = report(folder)
    assert shows_the_notice(data) == stored
    assert ("does not store the text" in notes) != stored
    assert data["pairs"]


def test_standard_input_is_read_for_examples_too(report, corpus_file, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(corpus_file.read_bytes())))
    assert shows_the_notice(report("-")[1])


def test_an_input_is_not_written_over(run, corpus_file):
    before = corpus_file.read_bytes()
    assert "is an input too" in run("report", corpus_file, "-o", corpus_file).err
    assert corpus_file.read_bytes() == before


def test_long_lists_are_cut_but_not_the_stoplist(analysis, tmp_path, monkeypatch):
    monkeypatch.setattr(page, "MOST_SUSPECTS", 3)
    monkeypatch.setattr(page, "MOST_TEMPLATES", 1)
    write_report(tmp_path / "report.html", analysis)
    html, data = read(tmp_path / "report.html")
    assert (len(data["suspects"]), len(data["templates"])) == (3, 1)
    assert f"The first 3 of {len(analysis.suspects)} are listed" in html
    assert f"The first 1 of {len(analysis.templates)} are listed" in html
    assert {each[0] for each in data["review"]["stoplist"]["terms"]} >= set(analysis.stoplist())


def test_the_lists_shrink_until_the_file_fits(analysis, tmp_path, monkeypatch):
    write_report(path := tmp_path / "report.html", analysis)
    monkeypatch.setattr(page, "MOST_BYTES", path.stat().st_size - 5_000)
    monkeypatch.setattr(page, "DOCUMENT_BYTES", 1_000)
    write_report(path, analysis)
    assert path.stat().st_size < page.MOST_BYTES
    assert 10 < len(read(path)[1]["suspects"]) < len(analysis.suspects)


def test_every_template_keeps_some_documents_when_not_all_fit(
    analysis, corpus, tmp_path, monkeypatch
):
    documents = list(map(Document, corpus.ids, corpus.texts, strict=True))
    write_report(path := tmp_path / "report.html", analysis, documents=documents)
    assert len(read(path)[1]["documents"]) == 180
    monkeypatch.setattr(page, "MOST_BYTES", path.stat().st_size - 40_000)
    monkeypatch.setattr(page, "DOCUMENT_BYTES", 1_000)
    write_report(path, analysis, documents=documents)
    data = read(path)[1]
    assert path.stat().st_size < page.MOST_BYTES
    assert len(data["documents"]) < 100
    for template in data["templates"]:
        assert sum(template["number"] in each["templates"] for each in data["documents"]) > 3


def test_a_stem_is_not_mistaken_for_its_own_stem(tmp_path):
    texts = [
        f"{text} {corpora.NOTICE} additionally {corpora.HEADER}" if n % 2 else text
        for n, text in enumerate(corpora.prose(60))
    ]
    counts = Counts.from_texts([*texts, "addition additions"], analyzer="stemming")
    write_report(tmp_path / "report.html", analyze(counts), counts)
    row = next(r for r in read(tmp_path / "report.html")[1]["suspects"] if r["term"] == "addition")
    assert row["heights"][1]["Observed"][:2] == [31, 30]
    assert "'addit'" not in row["verdict"]
    assert row["settable"]


def test_counts_of_another_analyzer_are_refused(analysis, corpus, tmp_path):
    counts = Counts.from_texts(corpus.texts, analyzer="whitespace")
    with pytest.raises(InputError, match="different analyzers"):
        write_report(tmp_path / "report.html", analysis, counts)


def test_doubtful_verdicts_come_first_on_both_sides(analysis):
    def template(name, confidence, tokens):
        return replace(analysis.templates[0], name=name, confidence=confidence, tokens=tokens)

    ordered = [
        template("large and just kept", 0.45, 900),
        template("large and just cut", 0.6, 900),
        template("small and just cut", 0.51, 50),
        template("huge and sure", 0.97, 90_000),
        template("surely content", 0.02, 500),
    ]
    assert sorted(ordered[3:] + ordered[2::-1], key=urgency) == ordered


SPANS = st.lists(st.integers(0, 900), unique=True).map(
    lambda bounds: list(zip(sorted(bounds)[::2], sorted(bounds)[1::2], strict=False))
)


@given(SPANS, SPANS, st.integers(0, 1000))
def test_an_abridged_document_has_every_cut_and_mark(cuts, marks, room):
    text = "".join(map(chr, range(0x4E00, 0x4E00 + 900)))
    pieces = abridged(in_pieces(text, cuts, [(*span, 7) for span in marks]), room)
    passages = [piece for piece in pieces if isinstance(piece, Passage)]
    for spans, chosen in (cuts, lambda each: each.cut), (marks, lambda each: each.template == 7):
        expected = "".join(text[start:end] for start, end in spans)
        assert "".join(each.text for each in passages if chosen(each)) == expected
    pattern = (f".{{{p}}}" if isinstance(p, int) else getattr(p, "text", p) for p in pieces)
    assert re.fullmatch("".join(pattern), text)
