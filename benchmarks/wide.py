"""Every command and public call, with peak memory, at three sizes and on odd shapes.

After the data folder, name some corpora to run only those. All of them take about 45 minutes.
"""

import sys
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import corpora
from benchmarks.harness import DOCFREQ, header, measure, records, row
from benchmarks.whoosh_indexing import create, fill

SIZES = {f"{size:,}": partial(corpora.news, size) for size in (1_000, 20_000, 200_000)}
SHAPES = {
    "reuters": partial(records, "reuters"),
    "short": corpora.short,
    "huge": corpora.huge,
    "japanese": corpora.japanese,
    "stemming": partial(corpora.news, 20_000),
    "vocabulary": corpora.large_vocabulary,
    "templates": corpora.many_templates,
    "duplicates": corpora.near_duplicates,
    "segments": partial(corpora.news, 20_000),
}
# Whole processes, in order. DOCS, SAVED, INDEX, OUT and WORD stand for the corpus's own.
COMMANDS = (
    "analyze DOCS -o SAVED",
    "suspects DOCS",
    "suspects SAVED",
    "stoplist DOCS",
    "explain SAVED WORD",
    "strip DOCS -o OUT",
    "strip DOCS --using SAVED -o OUT",
    "df DOCS WORD",
    "related DOCS WORD",
    "report DOCS -o OUT",
    "experiment DOCS",
    "index DOCS INDEX",
    "refit INDEX",
    "search INDEX WORD",
    "similar INDEX 7",
)
CALLS = {
    "read_documents": "read_documents",
    "Counts.from_texts": "from_texts",
    "counts.df, 100 pairs": "df",
    "PolyaMixture(20).fit": "polya_fit",
    "analyze": "analyze",
    "Analysis.load, stoplist": "load",
    "analysis.match": "match",
    "analysis.strip_all": "strip_all",
    "analysis.strip, 1,000 times": "strip",
    "ix.counts": "index_counts",
    "ix.analyze": "index_analyze",
    "searcher.find, 100 times": "search",
    "peer: stock searcher.find": "stock_search",
}
PEER_SCRIPTS = {"peer: CountVectorizer": "count_vectorizer", "peer: stock index": "stock_index"}

Figures = dict[str, tuple[float, float]]


def run(name: str, rows: Iterable[dict[str, object]], folder: Path) -> Figures:
    corpora.write(folder / "docs.jsonl", rows := list(rows))
    analyzer = name if name in ("japanese", "stemming") else "standard"
    own = {word: folder / word.lower() for word in ("SAVED", "INDEX", "OUT")}
    own |= {"DOCS": folder / "docs.jsonl", "WORD": "映画" if name == "japanese" else "bank"}

    figures = {}
    for command in COMMANDS:
        options = ["--analyzer", analyzer] if "DOCS" in command else []
        if name == "segments" and command.startswith("index"):
            index = create(folder / "index")
            for start in range(0, len(rows), 200):
                fill(index, [row["text"] for row in rows[start : start + 200]], start, merge=False)
        else:
            words = (own.get(word, word) for word in command.split())
            figures[f"`{command}`"] = measure(DOCFREQ, *words, *options)
    for title, job in (CALLS | PEER_SCRIPTS).items():
        seconds, peak = measure(sys.executable, "-m", "benchmarks.calls", job, folder, analyzer)
        if title in CALLS:
            seconds = float((folder / "seconds").read_text())
        figures[title] = seconds, peak
    return figures


def show(makers: dict[str, Callable[[], Iterable[dict[str, object]]]]) -> None:
    results = {}
    for name, make in makers.items():
        if name in sys.argv[2:] or not sys.argv[2:]:
            with TemporaryDirectory() as folder:
                results[name] = run(name, make(), Path(folder))
    if results:
        header("Seconds / peak MB", *results)
    for job in max(results.values(), key=len, default=()):
        cells = (figures.get(job) for figures in results.values())
        row(job, *(f"{cell[0]:.2f} / {cell[1]:.0f}" if cell else "" for cell in cells))


if __name__ == "__main__":
    show(SIZES)
    show(SHAPES)
