"""CPU time and peak memory of every command, call and plugin, at two sizes and on odd shapes.

After the data folder, name some corpora to run only those. All of them take about half an hour.
"""

import json
import sqlite3
import sys
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import closing
from functools import partial
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import corpora
from benchmarks.harness import DOCFREQ, header, records, row, usage

type Rows = list[dict[str, object]]
type Figures = dict[str, tuple[float, float]]

SIZES = {f"{size:,}": partial(corpora.news, size) for size in (20_000, 200_000)}
SHAPES = {
    "reuters": partial(records, "reuters"),
    "short": corpora.short,
    "huge": corpora.huge,
    "japanese": corpora.japanese,
    "stemming": partial(corpora.news, 20_000),
    "vocabulary": corpora.large_vocabulary,
    "templates": corpora.many_templates,
    "duplicates": corpora.near_duplicates,
    "crawl": partial(corpora.crawl, 2_000),
}
# Whole processes, in order. A word in capitals stands for the corpus's own.
COMMANDS = (
    "analyze DOCS -o SAVED",
    "strip DOCS -o OUT",
    "strip DOCS --using SAVED -o OUT",
)
MORE_COMMANDS = (
    "strip DOCS --using SAVED --template-field cut -o OUT",
    "analyze DOCS --method lines",
    "analyze DOCS --method shingles",
    "analyze WRAPPED --records posts --text-field content.rendered",
    "analyze PAGES --include *.html --select body --drop nav",
    "analyze SQLITE",
    "analyze SAVED --format json",
    "suspects SAVED",
    "stoplist SAVED",
    "stoplist SAVED --check WORDS",
    "explain SAVED bank",
    "explain SAVED --template FOOTER",
    "report DOCS --using SAVED -o REPORT",
    "df DOCS bank",
    "related DOCS bank",
    "experiment DOCS",
    "index DOCS INDEX",
    "refit INDEX",
    "search INDEX bank",
    "similar INDEX 7",
)
# Each job of `benchmarks.calls` by its title. The first is timed as a whole process.
PEER = "peer: CountVectorizer"
CALLS = {
    PEER: "count_vectorizer",
    "read_documents": "read_documents",
    "Counts.from_texts": "from_texts",
    "counts.df, 100 pairs": "df",
    "PolyaMixture(20).fit": "polya_fit",
    "analyze(texts)": "analyze",
    "analyze(counts with no order)": "analyze_bags",
    "Analysis.load, stoplist": "load",
    "analysis.match": "match",
    "analysis.strip_all": "strip_all",
    "analysis.strip, 1,000 times": "strip",
    "ix.counts": "index_counts",
    "searcher.find, 100 times": "search",
    "peer: stock searcher.find": "stock_search",
    "WeightedVectorizer": "weighted_vectorizer",
    "TemplateFilter": "template_filter",
    "TemplateStripper": "template_stripper",
    "Haystack's update": "haystack",
    "peer: stock Haystack": "stock_haystack",
}


def write_wrapped(path: Path, rows: Rows) -> None:
    posts = [{"id": id, "content": {"rendered": each["text"]}} for id, each in enumerate(rows)]
    path.write_text(json.dumps({"posts": posts, "tags": [{"name": "news"}]}))


def write_pages(path: Path, rows: Rows) -> None:
    """A tenth of the documents."""
    path.mkdir()
    for id, each in enumerate(rows[::10]):
        (path / f"{id}.html").write_text(f"<nav>Home</nav><pre>{escape(str(each['text']))}</pre>")


def write_sqlite(path: Path, rows: Rows) -> None:
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("CREATE VIRTUAL TABLE docs USING fts5(text)")
        database.executemany("INSERT INTO docs VALUES (:text)", rows)


INPUTS = {
    "DOCS": ("docs.jsonl", corpora.write),
    "WRAPPED": ("wrapped.json", write_wrapped),
    "PAGES": ("pages", write_pages),
    "SQLITE": ("docs.sqlite", write_sqlite),
    "WORDS": ("words.txt", lambda path, _: path.write_text("bank\nreuter\n")),
}
OUTPUTS = {"SAVED": "saved", "INDEX": "index", "OUT": "out.jsonl", "REPORT": "report.html"}


def run(name: str, rows: Rows, jobs: Iterable[str], folder: Path) -> Figures:
    analyzer = name if name in ("japanese", "stemming") else "unicode"

    def argument(word: str) -> object:
        if word in INPUTS:
            file, write = INPUTS[word]
            if not (folder / file).exists():
                write(folder / file, rows)
            return folder / file
        if word == "FOOTER":
            return " ".join(corpora.footers(1)[0].split()[:6])
        return folder / OUTPUTS[word] if word in OUTPUTS else word

    figures = {}
    for job in jobs:
        if job in CALLS:
            call = sys.executable, "-m", "benchmarks.calls", CALLS[job], folder, analyzer
            _, cpu, megabytes = usage(*call)
            figures[job] = (
                cpu if job == PEER else float((folder / "seconds").read_text()),
                megabytes,
            )
        else:
            options = ["--analyzer", analyzer] if "DOCS" in job else []
            figures[job] = usage(DOCFREQ, *map(argument, job.split()), *options)[1:]
        print(name, job, *(f"{each:.2f}" for each in figures[job]), sep="\t", file=sys.stderr)
    if name == "crawl":
        show_sites(folder / OUTPUTS["OUT"])
    return figures


def show_sites(stripped: Path) -> None:
    left: Counter[int] = Counter()
    n_lines = 0
    with stripped.open(encoding="utf-8") as file:
        for page in map(json.loads, file):
            left[page["site"]] += sum(line in page["text"] for line in page["template"])
            n_lines += len(page["template"])
    header("Sites", "With no template line left", "Template lines cut")
    row(f"{len(left):,}", f"{len(left) - len(+left):,}", f"{1 - left.total() / n_lines:.2%}")


def show(makers: dict[str, Callable[[], Iterable[dict[str, object]]]], jobs: list[str]) -> None:
    results = {}
    for name, make in makers.items():
        if name in sys.argv[2:] or not sys.argv[2:]:
            with TemporaryDirectory() as folder:
                results[name] = run(name, list(make()), jobs, Path(folder))
    if results:
        header("CPU seconds / peak MB", *results)
        for job in jobs:
            row(job, *("{:.1f} / {:.0f}".format(*figures[job]) for figures in results.values()))


if __name__ == "__main__":
    show(SIZES, [*COMMANDS, *MORE_COMMANDS, *CALLS])
    show(SHAPES, [*COMMANDS, "analysis.match", PEER])
