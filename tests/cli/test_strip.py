import csv
import gzip
import io
import json
import sys
from datetime import date

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from docfreq_index import Counts, analyze
from tests.corpora import FOOTER, HEADER, prose

BODY = prose(1, seed=5)[0]
PAGE = f"{HEADER}\n{BODY}\n{FOOTER}"


@pytest.fixture(scope="module")
def saved(corpus, tmp_path_factory):
    path = tmp_path_factory.mktemp("saved") / "site.docfreq"
    analyze(Counts.from_texts(corpus.texts)).save(path)
    return path


@pytest.fixture
def strip(run, saved, tmp_path):
    def strip(name, content, *options):
        (tmp_path / name).write_bytes(content.encode())
        return run("strip", tmp_path / name, "--using", saved, *options)

    return strip


def words(output):
    return [json.loads(line)["text"].split() for line in output.splitlines()]


def test_fits_and_cuts(run, corpus, corpus_file):
    assert words(run("strip", corpus_file).out) == [body.split() for body in corpus.bodies]


def test_fits_on_standard_input(run, corpus, corpus_file, monkeypatch):
    stream = io.BufferedReader(io.BytesIO(gzip.compress(corpus_file.read_bytes())))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(stream))
    assert words(run("strip", "-").out) == [body.split() for body in corpus.bodies]


def test_json_keeps_every_other_value(strip):
    def line(text):
        rest = '"n":0.10000000000000000000001,"big":123456789012345678901234567890,"x":[NaN,null]'
        return f'{{"title":{json.dumps(PAGE)},"text":{json.dumps(text)},{rest}}}\n'

    assert strip("a.jsonl", line(PAGE)).out == line(BODY)


def test_an_array_stays_an_array(strip):
    rows = [{"text": PAGE, "broken": "\ud83d"}, {"text": None}]
    assert json.loads(strip("a.json", json.dumps(rows)).out) == [rows[0] | {"text": BODY}, rows[1]]


def test_csv_keeps_its_dialect_and_cuts_each_text_field(strip):
    def table(text):
        return f'\ufeffID;Q;;A;Title\r\n007;{text};=1,5;{text};"{PAGE}"\r\n'

    fields = "--text-field", "q", "--text-field", "a"
    assert strip("a.csv", table(f'"{PAGE}"'), *fields).out == table(BODY)


def test_a_cut_does_not_expose_a_formula(strip):
    out = strip("a.csv", f'text\n"{HEADER}=A1 {BODY} {FOOTER}"\n').out
    assert list(csv.reader(io.StringIO(out)))[1][0].startswith("'=A1")


def test_parquet_keeps_its_types(run, saved, tmp_path):
    def table(text):
        texts = pa.array([text, None], pa.large_string())
        return pa.table({"id": pa.array([1, 2], "int8"), "text": texts, "day": [date.min] * 2})

    source, target = tmp_path / "a.parquet", tmp_path / "b.parquet"
    pq.write_table(table(PAGE), source)
    run("strip", source, "--using", saved, "-o", target)
    assert pq.read_table(target) == table(BODY)
    first = run("strip", source, "--using", saved, "--format", "jsonl").out.splitlines()[0]
    assert json.loads(first) == {"id": 1, "text": BODY, "day": "0001-01-01"}


def test_the_output_name_asks_for_format_and_compression(strip, tmp_path):
    strip("a.csv", f'text\n"{PAGE}"\n', "-o", tmp_path / "b.jsonl.gz")
    assert json.loads(gzip.decompress((tmp_path / "b.jsonl.gz").read_bytes())) == {"text": BODY}
    assert "written as csv" in strip("a.csv", "text\na\n", "-o", tmp_path / "b.parquet").err


@pytest.mark.parametrize(("name", "content"), [("a.csv", "id,text\n"), ("a.jsonl", "")])
def test_an_empty_table_stays_one(strip, name, content):
    outcome = strip(name, content)
    assert (outcome.code, outcome.out) == (0, content)


def test_unlike_tables_need_json_lines(strip, corpus_file):
    assert "--format jsonl" in strip("a.csv", "text\na\n", corpus_file).err
    assert len(words(strip("a.csv", "text\na\n", corpus_file, "--format", "jsonl").out)) == 301


def test_never_writes_over_an_input(run, corpus_file, saved, tmp_path):
    before = corpus_file.read_bytes(), saved.read_bytes()
    (tmp_path / "link").symlink_to(corpus_file)
    for target in corpus_file, tmp_path / "link", saved:
        assert "is an input too" in run("strip", corpus_file, "--using", saved, "-o", target).err
    assert (corpus_file.read_bytes(), saved.read_bytes()) == before


def test_a_failure_leaves_the_old_output(strip, tmp_path):
    (tmp_path / "out").write_text('{"text": "old"}')
    outcome = strip("a.jsonl", '{"text": "a"}\n' * 20_001 + "{", "-o", tmp_path / "out")
    assert outcome.code == 1
    assert "a.jsonl, line 20002" in outcome.err
    assert (tmp_path / "out").read_text() == '{"text": "old"}'


def test_a_terminal_gets_no_live_control_characters(strip, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert strip("a.csv", "text\n\x1b[2Ja\n").out == "text\n\\u001b[2Ja\n"


def test_the_cut_text_moves_to_its_own_field_in_every_format(strip, run, saved, tmp_path):
    rows = [{"text": PAGE}, {"text": BODY}]
    moved = "--template-field", "rest"
    lines = strip("a.jsonl", "\n".join(map(json.dumps, rows)), *moved).out.splitlines()
    expected = list(map(json.loads, lines))
    assert [row["text"].split() for row in expected] == [BODY.split()] * 2
    assert [row["rest"].split() for row in expected] == [f"{HEADER} {FOOTER}".split(), []]
    assert json.loads(strip("a.json", json.dumps(rows), *moved).out) == expected
    table = strip("a.csv", f'text\n"{PAGE}"\n{BODY}\n', *moved).out
    assert list(csv.DictReader(io.StringIO(table))) == expected
    pq.write_table(pa.Table.from_pylist(rows), tmp_path / "a.parquet")
    run("strip", tmp_path / "a.parquet", "--using", saved, *moved, "-o", tmp_path / "b.parquet")
    assert pq.read_table(tmp_path / "b.parquet").to_pylist() == expected


def test_the_template_field_replaces_none(strip):
    outcome = strip("a.csv", "text,rest\na,b\n", "--template-field", "rest")
    assert (outcome.code, outcome.out) == (1, "")
    assert "has a field 'rest' already" in outcome.err


def test_a_cut_does_not_depend_on_the_next_document():
    analysis = analyze([f"{HEADER}\n{body}\n{FOOTER}" for body in prose(40)] + prose(40, seed=1))
    texts = [f"{BODY}\n{FOOTER}\n-->", PAGE]
    assert analysis.strip_all(texts) == list(map(analysis.strip, texts))
