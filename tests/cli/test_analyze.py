"""`analyze`, `suspects`, `explain` and `demo`."""

import csv
import json
import re

import pytest

from docfreq_index import Counts
from docfreq_index.analysis import fitting
from tests.corpora import FOOTER, NOTICE, prose, write_jsonl


def write(path, texts):
    return write_jsonl(path, ({"text": text} for text in texts))


def test_analyze_sums_up_in_a_screenful(run, corpus_file):
    lines = run("analyze", corpus_file).out.splitlines()
    assert "of 300 documents are template, in 2 templates" in lines[0]
    assert lines[-1].endswith("real words too (2): newsletter privacy")
    assert len(lines) < 24


def test_analyze_quotes_the_text_as_written_under_whole_names(run, tmp_path):
    notice = "Please note: this is a confidential message, for the named recipient only."
    texts = (f"{text}\n{notice}" if n % 2 else text for n, text in enumerate(prose(80)))
    path = write(tmp_path / "docs.jsonl", texts)
    (template,) = json.loads(run("analyze", path, "--format", "json").out)["templates"]
    assert template["wordings"] == [notice]
    assert template["documents"] == [str(n) for n in range(2, 81, 2)]
    lines = run("analyze", path).out.splitlines()
    assert lines[lines.index(f"    {notice}") - 1].split()[0] == template["name"]


@pytest.mark.parametrize("options", [[], ["--add", "privacy", "--protect", "sitemap"]])
def test_every_command_gives_the_same_percentage(run, corpus, corpus_file, tmp_path, options):
    stripped = run("strip", corpus_file, *options)
    left = Counts.from_texts(json.loads(line)["text"] for line in stripped.out.splitlines())
    share = 1 - left.lengths.sum() / Counts.from_texts(corpus.texts).lengths.sum()
    run("report", corpus_file, *options, "-o", tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text("utf-8").replace("</mark>", "")
    for said in stripped.err, run("analyze", corpus_file, *options).out, page:
        assert f"{share:.1%} of the tokens" in said


def test_a_saved_analysis_is_not_fitted_again(run, corpus_file, tmp_path, monkeypatch):
    expected = run("suspects", corpus_file, "--format", "json").out
    run("analyze", corpus_file, "-o", tmp_path / "saved")
    monkeypatch.delattr(fitting.Fit, "of")
    assert run("suspects", tmp_path / "saved", "--format", "json").out == expected
    assert "sitemap" not in run("stoplist", tmp_path / "saved", "--protect", "sitemap").out


def test_enable_undoes_a_saved_disable(run, corpus_file, tmp_path):
    name = "solely named recipient"
    assert (
        "documents, disabled"
        in run("analyze", corpus_file, "--disable", name, "-o", tmp_path / "saved").out
    )
    assert "sender" in run("stoplist", tmp_path / "saved", "--enable", name).out


def test_commands_point_to_shared_content(run, tmp_path):
    path = write(tmp_path / "docs.jsonl", (f"{FOOTER} {NOTICE} copy{n}" for n in range(40)))
    assert "are shared content" in run("analyze", path).out
    assert FOOTER[:50] not in run("analyze", path).out
    assert re.search(
        f"{FOOTER[:50]}.*\n +Shared content: .*cop", run("analyze", path, "--shared").out
    )
    assert "--enable" in run("strip", path).err
    assert "--enable" in run("index", path, tmp_path / "index").err


def test_an_index_gives_the_suspects_of_its_documents(run, corpus_file, tmp_path):
    run("index", corpus_file, tmp_path / "index")
    assert run("suspects", tmp_path / "index").out == run("suspects", corpus_file).out


def test_suspects_come_as_json_and_csv(run, corpus_file):
    rows = json.loads(run("suspects", corpus_file, "--format", "json").out)
    assert {"term", "share", "df", "kind", "evidence", "q_value"} <= set(rows[0])
    assert set(FOOTER.split()) <= {row["term"] for row in rows[:21]}
    table = csv.DictReader(run("suspects", corpus_file, "--format", "csv").out.splitlines())
    assert [row["term"] for row in table] == [row["term"] for row in rows]


def test_terms_cannot_act_on_a_terminal_or_a_spreadsheet(run, tmp_path):
    path = write(tmp_path / "docs.jsonl", (f"{x} {NOTICE} =cmd \x1b[2jx [red]x" for x in prose(60)))
    options = (path, "--analyzer", "whitespace")
    assert "\n'=cmd," in run("suspects", *options, "--format", "csv").out
    for command in (["analyze"], ["suspects"], ["explain", "--doc", "1"]):
        out = run(command[0], *options, *command[1:]).out
        assert "\x1b" not in out
        assert "[red]x" in out


def test_the_papers_rule_takes_a_word_list(run, corpus_file, tmp_path):
    everything = run("suspects", corpus_file, "--method", "katz-paper", "--format", "json")
    assert "peak at k = 7" in everything.err
    word = json.loads(everything.out)[0]["term"]
    (tmp_path / "words.txt").write_text(f"{word}\n")
    chosen = run(
        "stoplist", corpus_file, "--method", "katz-paper", "--terms", tmp_path / "words.txt"
    )
    assert chosen.out == f"{word}\n"


def test_explain_takes_a_term_or_a_document(run, corpus_file, corpus):
    out = run("explain", corpus_file, "Copyright").out
    assert out.startswith("'copyright' is template wording")
    common = corpus.bodies[0].split()[0]
    assert re.search(r"times +documents +Katz +Polya", run("explain", corpus_file, common).out)
    assert f"⟦{NOTICE}⟧" in " ".join(run("explain", corpus_file, "--doc", "d5").out.split())
    assert "did you mean 'copyright'" in run("explain", corpus_file, "copyrite").err
    assert "--analyzer cjk" in run("explain", corpus_file, "C").err


def test_explain_shows_a_template_by_name_or_quotation(run, corpus_file, tmp_path):
    found = run("analyze", corpus_file, "--format", "json", "-o", tmp_path / "saved").out
    notice = next(each for each in json.loads(found)["templates"] if "sender" in each["terms"])
    out = run("explain", corpus_file, "--template", notice["name"]).out
    assert out == run("explain", corpus_file, "--template", "solely named recipient").out
    assert f"  • {NOTICE}\n" in out
    assert out.count(f"⟦{NOTICE}⟧") == 3
    assert notice["measurements"][0]["name"] in out
    assert "\n  d5\n" in run("explain", tmp_path / "saved", "--template", notice["name"]).out
    unknown = run("explain", corpus_file, "--template", "otters swim")
    assert (unknown.code, unknown.out) == (1, "")
    assert "give one of" in run("explain", corpus_file, "sitemap", "--doc", "d1").err


def test_flags_override_the_config_file(run, corpus_file, tmp_path):
    (tmp_path / "config.yaml").write_text("protect: [login]\nmin_documents: 40\n")
    options = ("stoplist", corpus_file, "--config", tmp_path / "config.yaml")
    assert not {"login", "recipient"} & set(run(*options).out.split())
    assert "recipient" in run(*options, "--min-documents", 10).out


@pytest.mark.parametrize(
    ("content", "code", "message"),
    [
        (None, 1, "docs.jsonl: no such file"),
        ("", 3, "too few documents"),
        ('{"text": "only one"}', 3, "too few documents"),
        ('{"text": ""}\n' * 50, 3, "0 with any terms"),
        ('{"id": 1, "text": "a"}\n{"id": 1, "text": "b"}', 1, "docs.jsonl, line 2.* id '1'"),
        ('{"text": "a"}\n{"text": ', 1, "docs.jsonl, line 2"),
        ('{"words": "a"}', 1, "docs.jsonl.*words"),
        ('{"text": "東京都に住んでいる猫が好きです"}\n' * 50, 1, "--analyzer japanese"),
    ],
)
def test_bad_input_gets_one_line(run, tmp_path, content, code, message):
    if content is not None:
        (tmp_path / "docs.jsonl").write_text(content, encoding="utf-8")
    outcome = run("suspects", tmp_path / "docs.jsonl", "--analyzer", "standard")
    (complaint,) = (line for line in outcome.err.splitlines() if "read the text from" not in line)
    assert (outcome.code, outcome.out) == (code, "")
    assert re.search(message, complaint, re.IGNORECASE)


def test_the_demo_ends_with_searches_before_and_after(run):
    found = re.search(r"^gpu +(\d+) +\S+ +(\d+)", run("demo").out, re.MULTILINE)
    assert int(found[1]) > 10 * int(found[2])
