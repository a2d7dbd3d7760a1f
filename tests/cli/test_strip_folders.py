import csv
import gzip
import io
import json

import pytest

from docfreq_index import read_documents
from tests.corpora import FOOTER, HEADER, NOTICE, prose, write_jsonl
from tests.sources.files import fill, mbox, message, pdf, workbook

BODIES = prose(60)
PAGES = [f"{HEADER}\n{body}\n{FOOTER}" for body in BODIES]


def html(body, mark=""):
    parts = f"<nav{mark}>{HEADER}</nav>", f"<p>{body}</p>", f"<footer{mark}>{FOOTER}</footer>"
    return "<!doctype html>\r\n<title>Café</title>\r\n" + "\r\n".join(parts)


def files_of(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*.*"))


@pytest.fixture
def site(tmp_path):
    pages = {f"docs/{number:02}.html": html(body) for number, body in enumerate(BODIES)}
    return fill(tmp_path / "site", pages | {"style.css": "p {}", ".env": "secret"})


@pytest.fixture
def saved(run, site, tmp_path):
    run("analyze", site, "-o", tmp_path / "saved")
    return tmp_path / "saved"


def test_a_folder_of_pages_keeps_its_shape(run, site, tmp_path):
    others = {"a.md.gz": gzip.compress(PAGES[0].encode()), "b.eml": bytes(message(PAGES[1]))}
    fill(site, others | {"c.mbox": mbox(message(PAGES[2])), "d.pdf": pdf(["some words"])})
    assert run("strip", site, "-o", f"{tmp_path}/out/").code == 0
    names = files_of(tmp_path / "out")
    assert names[:5] == ["a.md.gz", "b.eml.txt", "c.mbox.jsonl", "d.pdf.txt", "docs/00.html"]
    found = [each.text.split() for each in read_documents([tmp_path / "out" / n for n in names])]
    assert found == [text.split() for text in [*BODIES[:3], "some words", *BODIES]]


def test_a_folder_of_tables_keeps_its_shape(run, saved, tmp_path):
    rows = [["text", "note"], [PAGES[1], "=1+1"], [PAGES[2], -2]]
    fill(
        tmp_path / "in", {"a/b.json": json.dumps([{"text": PAGES[0]}]), "c.xlsx": workbook(A=rows)}
    )
    run("strip", tmp_path / "in", "--using", saved, "-o", f"{tmp_path}/out/")
    assert json.loads((tmp_path / "out/a/b.json").read_text())[0]["text"].strip() == BODIES[0]
    table = csv.DictReader(io.StringIO((tmp_path / "out/c.xlsx.csv").read_text("utf-8-sig")))
    cells = [(row["text"].strip(), row["note"]) for row in table]
    assert cells == [(BODIES[1], "'=1+1"), (BODIES[2], "-2")]


def test_pagefind_gets_the_same_site_with_marks(run, site, tmp_path):
    out = tmp_path / "out"
    (site / "index.html").symlink_to("docs/00.html")
    assert run("strip", site, "--format", "pagefind", "-o", f"{out}/").code == 0
    assert files_of(out) == [name for name in files_of(site) if name != ".env"]
    assert (out / "index.html").read_bytes() == (out / "docs/00.html").read_bytes()
    for number, body in enumerate(BODIES):
        marked = html(body, " data-pagefind-ignore")
        assert (out / f"docs/{number:02}.html").read_bytes() == marked.encode()


def test_a_folder_is_written_only_where_nothing_is_lost(run, site, saved, tmp_path):
    assert "is in use" in run("strip", site, "-o", site).err
    assert "no fields" in run("strip", site, "--template-field=a", "-o", f"{tmp_path}/out/").err
    assert "inside the source" in run("strip", site, "-o", f"{site}/out/").err
    fill(tmp_path / "in", {"a.jsonl": '{"text": "a"}', "b.jsonl": "{"})
    assert run("strip", tmp_path / "in", "--using", saved, "-o", f"{tmp_path}/out/").code == 1
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("content", ["sample: 9\n", "[a link](b)", "a,b\n1,2\n"])
@pytest.mark.parametrize("source", ["a.jsonl", "a.csv"])
def test_a_file_of_another_kind_is_not_replaced(run, saved, tmp_path, source, content):
    fill(tmp_path, {"a.jsonl": '{"text": "a"}', "a.csv": "text\na\n", "other": content})

    def strip_to(name):
        return run("strip", tmp_path / source, "--using", saved, "-o", tmp_path / name)

    assert "exists, and is not" in strip_to("other").err
    assert (tmp_path / "other").read_text() == content
    assert [strip_to("new").code for _ in range(2)] == [0, 0]


def test_each_text_field_has_its_own_footer(run, tmp_path):
    pairs = list(zip(prose(120, seed=1), prose(120, seed=2), strict=True))
    rows = ({"q": f"{q}\n{NOTICE}", "a": f"{a}\n{FOOTER}"} for q, a in pairs)
    out = run("strip", write_jsonl(tmp_path / "a.jsonl", rows), "--text-field=q", "--text-field=a")
    stripped = map(json.loads, out.out.splitlines())
    assert [(row["q"].strip(), row["a"].strip()) for row in stripped] == pairs


def test_drift_is_reported(run, saved, tmp_path):
    def notes(template):
        rows = ({"text": template.format(body)} for body in prose(40, seed=3))
        return run("strip", write_jsonl(tmp_path / "new.jsonl", rows), "--using", saved).err

    banner = "we use cookies so please accept our tracking partners"
    assert "drifted" not in notes(f"{HEADER}\n{{}}\n{FOOTER}")
    assert "use cookies" in notes(f"{banner}\n{HEADER}\n{{}}\n{FOOTER}")
    assert "of its own text was template" in notes("{}")
