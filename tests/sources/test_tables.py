import bz2
import csv
import gzip
import io
import json
import lzma
import pickle
from compression import zstd

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from docfreq_index.errors import InputError, SettingsError
from docfreq_index.settings import Settings
from docfreq_index.sources import Document, batch, file, read_documents
from docfreq_index.sources.file import File
from docfreq_index.sources.reading import read_batches
from docfreq_index.sources.writing import write_batches

ROWS = [
    {"id": "a", "title": "Café", "text": 'The café plan, he said; is "fine".\nWe shall see.'},
    {"id": "b", "title": "Post", "text": "Müller’s résumé was sent on Monday."},
]
CLEAN = [Document(**row) for row in ROWS]
JSONL = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)


def table(rows=ROWS, **dialect):
    out = io.StringIO()
    writer = csv.DictWriter(out, rows[0], **{"lineterminator": "\n"} | dialect)
    writer.writeheader()
    writer.writerows(rows)
    return out.getvalue()


SAME = {
    "lines.jsonl": JSONL,
    "blank-rows.ndjson": "\n" + JSONL.replace("}\n", "}\r\n  \r\n"),
    "array.json": json.dumps(ROWS),
    "indented.json": json.dumps(ROWS, indent=2),
    "spread-objects.json": "".join(json.dumps(row, indent=2) for row in ROWS),
    "lines.json": JSONL,
    "array.jsonl": json.dumps(ROWS),
    "no-suffix": JSONL,
    "bom.jsonl": JSONL.encode("utf-8-sig"),
    "utf-16.jsonl": JSONL.encode("utf-16"),
    "z.jsonl.gz": gzip.compress(JSONL.encode()),
    "z.jsonl.bz2": bz2.compress(JSONL.encode()),
    "z.csv.xz": lzma.compress(table().encode()),
    "z.jsonl.zst": zstd.compress(JSONL.encode()),
    "plain.csv": table(),
    "UPPER.CSV": table().replace("id,title,text", " ID ,Title,TEXT"),
    "crlf.csv": table(lineterminator="\r\n"),
    "semicolons.csv": table(delimiter=";"),
    "quoted.csv": table(quoting=csv.QUOTE_ALL),
    "spreadsheet.tsv": table(delimiter="\t").encode("utf-16"),
    "windows.csv": table().encode("cp1252"),
    "title.csv": "Description,,\n,,\n" + table() + ",,\n\n",
    "sep.csv": "sep=;\n" + table(delimiter=";"),
    "comma-in-name.csv": table([row | {"Price, EUR": "1,5"} for row in ROWS], delimiter=";"),
}


@pytest.mark.parametrize("name", SAME)
def test_files_as_people_save_them_read_as_clean_ones(read, name):
    assert read(name, SAME[name]) == CLEAN


@pytest.mark.parametrize("name", ["lines.jsonl", "indented.json", "crlf.csv", "utf-16.jsonl"])
@pytest.mark.parametrize("size", [1, 2, 7])
def test_chunks_may_end_anywhere(read, monkeypatch, name, size):
    monkeypatch.setattr(file, "CHUNK_BYTES", size)
    assert read(name, SAME[name], encoding="utf-16" if "16" in name else "utf-8") == CLEAN


def test_shift_jis(read):
    text = "今日は東京で新しい銀行が開業しました。株式市場も好調です。"
    assert read("a.csv", f"id,text\n1,{text}\n".encode("shift_jis")) == [Document("1", text)]


def test_encoding_can_be_given(read):
    assert read("a.csv", "text\nŁ\n".encode("iso8859-2"), encoding="latin2")[0].text == "Ł"
    with pytest.raises(SettingsError, match="unknown encoding 'hex'"):
        read("a.csv", "text\n", encoding="hex")
    with pytest.raises(InputError, match=r"a\.csv, line 3: not valid utf-8"):
        read("a.csv", b"text\nfine\ncaf\xe9 au lait\n", encoding="utf-8")


def test_ids_and_null_text(read):
    lines = '{"id": 7.0, "text": null}\n{"text": NaN}\n{"id": 10, "text": 5, "title": "t"}\n'
    assert read("a.jsonl", lines) == [
        Document("7", ""),
        Document("2", ""),
        Document("10", "5", "t"),
    ]


def test_chosen_fields(read):
    settings = {"id_field": "KEY", "text_field": ["q", "a"], "title_field": "name"}
    found = read("a.csv", "key,name,q,a,text\nk,n,why,because,other\n", **settings)
    assert found == [Document("k", "why\n\fbecause", "n")]


def test_a_value_is_not_taken_for_the_header(read):
    found = read("a.csv", "type,description\ntext,first\nimage,second\n")
    assert [document.text for document in found] == ["first", "second"]


def test_tsv_with_no_header_and_no_quoting(read):
    texts = ['font, "size", "text", colour', '"Quoted" at the start']
    assert read("a.tsv", f"0\t{texts[0]}\n1\t{texts[1]}\n") == list(
        map(Document, "01", texts, strict=False)
    )


def test_a_very_long_cell(read):
    assert len(read("a.csv", "id,text\n1," + "word " * 1_000_000)[0].text) == 5_000_000


def test_html_in_cells(read):
    assert read("a.csv", "text\n<p>a &amp; <b>b</b></p><p>c\n", html=True)[0].text == "a & b\nc"


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a.csv", "a"])
def test_an_empty_file_has_no_documents(read, name):
    assert read(name, "") == []


BAD = [
    ("a.jsonl", '{"text": "a"}\n{"text": "b\n', "line 2: not valid JSON: Unterminated"),
    ("a.jsonl", '{"text": "a"}\n{"id": 2}\n', "line 2: no field 'text'"),
    ("a.jsonl", '{"text": "a"}\n"b"\n', "line 2: expected an object"),
    ("a.jsonl", '{"text": {"en": "a"}}\n', "line 1: 'text' holds objects; choose among 'text.en'"),
    ("a.jsonl", '{"id": 1, "text": ""}\n\n{"id": "1", "text": ""}', "line 3: duplicate id '1'"),
    ("a.jsonl", '{"key": 1, "review": ""}', "line 1: no text field among 'key', 'review'"),
    ("a.jsonl", '{"text": "", "Body": ""}', "could be any of 'text', 'Body'; choose with --text-f"),
    ("a.jsonl", '{"text": ' + "[" * 100_000, "line 1: not valid JSON: nested too deeply"),
    ("a.json", '[{"text": "a"},\n{"text": "b"}', "line 2: cut short"),
    ("a.json", '[{"text": "a"},\n{\n"text" "b"}]', "line 3: not valid JSON"),
    ("a.csv", "id,text\n1,a\n2,b,c\n", "line 3: expected 2 cells and found 3"),
    ("a.csv", "id,text\n1,a\nb\n", "line 3: expected 2 cells and found 1"),
    ("a.csv", 'id,text\n1,"a\n2,b\n', "line 2: a quoted cell is not closed"),
    ("a.csv", "text,Body\na,b\n", "could be any of"),
    ("a.csv", "label,review\ntext,b\n", "line 1: no text field among 'label', 'review'"),
    ("a.jsonl.gz", gzip.compress(JSONL.encode())[:-12], "damaged or cut short"),
    ("a.jsonl.zst", zstd.compress(JSONL.encode())[:9] + bytes(99), "damaged or cut"),
    ("a.html", "<div>" * 500_000, "20,000 nested HTML elements"),
    ("a.parquet", "PAR1 and no more", "damaged, or not Parquet"),
    ("a.png", b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not text"),
]


@pytest.mark.parametrize(("name", "content", "message"), BAD, ids=[bad[2] for bad in BAD])
def test_bad_input_names_file_place_and_cause(read, name, content, message):
    with pytest.raises(InputError, match=message) as caught:
        read(name, content)
    assert name in str(caught.value)


@pytest.mark.parametrize(
    ("name", "start", "filler"),
    [
        ("a.jsonl", '{"text": "', "a"),
        ("a.jsonl", "", "\n"),
        ("a.json", '[{"text": "', "a"),
        ("a.csv", 'text\n"', "a" * 999 + "\n"),
        ("a.txt", "", "a\n"),
    ],
    ids=["line", "blank", "element", "cell", "page"],
)
def test_a_file_that_expands_without_end_is_refused(read, name, start, filler):
    member = gzip.compress((filler * (8_000_000 // len(filler))).encode())
    with pytest.raises(InputError, match="over the limit of 50,000,000"):
        read(f"{name}.gz", gzip.compress(start.encode()) + member * 200, encoding="utf-8")


def test_parquet(tmp_path):
    pq.write_table(pa.Table.from_pylist(ROWS), tmp_path / "part-0")
    assert list(read_documents(tmp_path / "part-0")) == CLEAN


def test_batches_are_bounded_and_can_be_pickled(tmp_path, monkeypatch):
    monkeypatch.setattr(batch, "MAX_ROWS", 2)
    path = tmp_path / "a.csv"
    path.write_text("text\n" + "a\n" * 4)
    batches = pickle.loads(pickle.dumps(list(read_batches([File.named(path)], Settings()))))
    assert [len(each.rows) for each in batches] == [2, 2]
    assert [document.id for document in read_documents([path, path])] == list("12345678")


cells = st.text('ab ,;\t"\r\n=é', max_size=6)


@given(st.lists(st.tuples(cells, cells), max_size=4), st.sampled_from(",;\t"))
def test_a_table_is_written_back_cell_for_cell(tmp_path_factory, pairs, delimiter):
    rows = [["id", "text", "other"], *([str(n), *pair] for n, pair in enumerate(pairs))]
    path, out = tmp_path_factory.getbasetemp() / "round.csv", io.BytesIO()
    with path.open("w", newline="", encoding="utf-8") as stream:
        csv.writer(stream, delimiter=delimiter).writerows(rows)
    batches = read_batches([File.named(path, "utf-8")], Settings())
    write_batches((each.with_pieces(each.pieces()[0]) for each in batches), out)
    assert out.getvalue() == path.read_bytes()


def test_latin_2_is_told_from_its_windows_twin(read):
    text = "Zażółć gęślą jaźń. Książka leży na stole, a świeże śliwki są już w koszyku. " * 4
    assert read("a.csv", f'text\n"{text}"\n'.encode("iso8859-2"))[0].text == text
