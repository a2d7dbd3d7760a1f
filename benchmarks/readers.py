"""Each reader beside its library alone, on a small input and one ten times as large.

python -m benchmarks.readers DATA
"""

import csv
import json
import mailbox
import os
import time
from email import message_from_bytes
from email.header import decode_header, make_header
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import wrap

import pyarrow as pa
import pyarrow.parquet as pq
from pypdfium2 import PdfDocument
from python_calamine import load_workbook
from selectolax.lexbor import LexborHTMLParser

from benchmarks.harness import data_folder, header, records, row
from docfreq_index.loading import load_analysis, save_stripped
from docfreq_index.sources import read_documents
from tests.sources.files import fill, mbox, message, pdf, workbook


def table(rows):
    return [list(rows[0]), *(list(each.values()) for each in rows)]


def write_csv(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(table(rows))


def write_wrapper(path, rows):
    posts = [{"id": each["id"], "content": {"rendered": each["text"]}} for each in rows]
    path.write_text(json.dumps({"total": len(posts), "posts": posts}))


def write_pages(path, rows):
    def page(text):
        return "<title>T</title>" + "".join(f"<p>{line}</p>\n" for line in wrap(text, 300))

    fill(path, {f"{each['id']}.html": page(each["text"] * 10) for each in rows[::10]})


def write_mail(path, rows):
    fill(path, {f"{each['id']}.eml": bytes(message(each["text"])) for each in rows[::10]})


def write_pdf(path, rows):
    path.write_bytes(pdf(*(wrap(each["text"], 100)[:50] for each in rows[::10])))


def parse_lines(path):
    with path.open(encoding="utf-8") as file:
        return list(map(json.loads, file))


def parse_csv(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def parse_pages(path):
    return [LexborHTMLParser(each.read_bytes()).body.text() for each in path.iterdir()]


def decoded(mail):
    return str(make_header(decode_header(mail["subject"]))), mail.get_payload(decode=True).decode()


def parse_mail(path):
    return [decoded(message_from_bytes(each.read_bytes())) for each in path.iterdir()]


def parse_pdf(path):
    with PdfDocument(path) as document:
        return [page.get_textpage().get_text_bounded() for page in document]


def parse_workbook(path):
    return load_workbook(path).get_sheet_by_index(0, load_merged_cells=False).to_python()


# For each name: how to write the input, and the least that its library needs to read the text.
FORMATS = {
    "lines.jsonl": (lambda p, rows: p.write_text("\n".join(map(json.dumps, rows))), parse_lines),
    "array.json": (
        lambda p, rows: p.write_text(json.dumps(rows)),
        lambda p: json.loads(p.read_text()),
    ),
    "wrapper.json": (write_wrapper, lambda p: json.loads(p.read_text())),
    "table.csv": (write_csv, parse_csv),
    "table.parquet": (
        lambda p, rows: pq.write_table(pa.Table.from_pylist(rows), p),
        lambda p: pq.read_table(p).to_pylist(),
    ),
    "table.xlsx": (lambda p, rows: p.write_bytes(workbook(A=table(rows))), parse_workbook),
    "mail.mbox": (
        lambda p, rows: p.write_bytes(mbox(*(message(each["text"]) for each in rows[::10]))),
        lambda p: list(map(decoded, mailbox.mbox(p))),
    ),
    "eml": (write_mail, parse_mail),
    "pages.pdf": (write_pdf, parse_pdf),
    "html": (write_pages, parse_pages),
}


def least_cpu_times(jobs, path):
    def cpu_time(job):
        start = time.process_time()
        job(path)
        return time.process_time() - start

    return map(min, zip(*(list(map(cpu_time, jobs)) for _ in range(5)), strict=True))


def time_readers():
    plain = str.maketrans("", "", "()\\<>&\x02\x03")
    corpus = [{"id": r["id"], "text": r["text"].translate(plain)} for r in records("reuters")]
    header("Input", "MB", "Reader, CPU ms", "Library alone", "Ratio")
    for name, (write, parse) in FORMATS.items():
        for size in 2_000, 20_000:
            with TemporaryDirectory() as folder:
                path = Path(folder, name)
                write(path, corpus[:size])
                jobs = (lambda path: list(read_documents(path)), parse)
                ours, alone = least_cpu_times(jobs, path)
                megabytes = sum(f.stat().st_size for f in Path(folder).rglob("*.*")) / 1e6
                times = f"{1000 * ours:.0f}", f"{1000 * alone:.0f}"
                row(name, f"{megabytes:.1f}", *times, f"{ours / alone:.2f}")


def time_template_field():
    header("Corpus", "strip, CPU ms", "With --template-field", "Ratio")
    for name in "issues", "reuters":
        source = data_folder() / name / "docs.jsonl.gz"
        analysis = load_analysis(source)
        strip = partial(save_stripped, source, analysis=analysis)
        jobs = partial(strip, template_field="cut"), strip
        moving, plain = least_cpu_times(jobs, os.devnull)
        row(name, f"{1000 * plain:.0f}", f"{1000 * moving:.0f}", f"{moving / plain:.2f}")


if __name__ == "__main__":
    time_readers()
    time_template_field()
