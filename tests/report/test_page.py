import io
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from docfreq_index import Counts, analyze
from docfreq_index.errors import InputError
from docfreq_index.report import page, write_report
from docfreq_index.report.examples import excerpt, find_examples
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
    html = path.read_text(encoding="utf-8").partition("<script>")[0]
    return html, json.loads(re.search('id="data">(.*)</script>', html)[1])


def models(data):
    return set(data["suspects"][0]["heights"][1])


def test_files_give_everything(report, corpus_file, analysis, tmp_path):
    html, data, _ = report(corpus_file)
    assert f"<mark>{analysis.n_template_tokens / analysis.n_tokens:.1%}</mark>" in html
    assert f"<mark>{corpora.NOTICE}</mark>" in html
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


def test_a_saved_analysis_gives_what_it_has(report, analysis, corpus_file, tmp_path):
    analysis.save(saved := tmp_path / "saved")
    html, data, notes = report(saved)
    assert corpora.NOTICE in html
    assert "<blockquote>" not in html
    assert "pairs" not in data
    assert "Poisson" not in models(data)
    assert "no example documents" in notes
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
    html, data, notes = report(folder)
    assert (f"<mark>{corpora.NOTICE}</mark>" in html) == stored
    assert ("does not store the text" in notes) != stored
    assert data["pairs"]


def test_standard_input_is_read_for_examples_too(report, corpus_file, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(corpus_file.read_bytes())))
    assert f"<mark>{corpora.NOTICE}</mark>" in report("-")[0]


def test_an_input_is_not_written_over(run, corpus_file):
    before = corpus_file.read_bytes()
    assert "is an input too" in run("report", corpus_file, "-o", corpus_file).err
    assert corpus_file.read_bytes() == before


def test_long_lists_are_cut_but_not_the_stoplist(analysis, tmp_path, monkeypatch):
    monkeypatch.setattr(page, "MOST_SUSPECTS", 3)
    monkeypatch.setattr(page, "MOST_TEMPLATES", 1)
    write_report(tmp_path / "report.html", analysis)
    html, data = read(tmp_path / "report.html")
    assert (len(data["suspects"]), len(data["review"]["templates"])) == (3, 1)
    assert f"The first 3 of {len(analysis.suspects)} are listed" in html
    assert f"The first 1 of {len(analysis.templates)} are listed" in html
    assert [term for term, _ in data["review"]["stoplist"]] == analysis.stoplist()


def test_the_lists_shrink_until_the_file_fits(analysis, tmp_path, monkeypatch):
    write_report(path := tmp_path / "report.html", analysis)
    monkeypatch.setattr(page, "MOST_BYTES", path.stat().st_size - 5_000)
    write_report(path, analysis)
    assert path.stat().st_size < page.MOST_BYTES
    assert 10 < len(read(path)[1]["suspects"]) < len(analysis.suspects)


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


def test_an_example_marks_its_own_template_alone_even_if_disabled(analysis):
    notice = next(each for each in analysis.templates if "sender" in each.terms)
    disabled = analysis.with_settings(analysis.settings.replace(disable=[notice.name]))
    text = f"{corpora.HEADER}\notters swim {corpora.NOTICE} otters dive\n{corpora.FOOTER}"
    examples = find_examples([notice], disabled.matcher, [Document(notice.documents[0], text)])
    assert examples[notice.name].wording == corpora.NOTICE


@given(st.lists(st.integers(0, 900), unique=True, min_size=2), st.integers(50, 2000))
def test_an_excerpt_keeps_to_its_room_and_marks_only_the_spans(bounds, room):
    text = "".join(map(chr, range(0x4E00, 0x4E00 + 900)))
    spans = list(zip(sorted(bounds)[::2], sorted(bounds)[1::2], strict=False))
    pieces = excerpt(text, spans, room)
    marked = "".join(piece.text for piece in pieces if piece.marked)
    whole = "".join(text[start:end] for start, end in spans)
    assert marked == whole[: len(marked) if room < 1000 else None]
    assert marked
    assert sum(len(piece.text) for piece in pieces) <= room + len(" … ")
