"""Query time beside stock BM25F, and the precision of `similar`."""

import logging
import random
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from time import process_time

from whoosh import index, qparser

from benchmarks.harness import best_times, data_folder, header, records, row, texts
from docfreq_index.sources import Document, read_qrels
from docfreq_index.text import as_analyzer
from docfreq_index.whoosh import build_index


def sample_queries(documents: list[str], schema) -> dict[str, list]:
    """Words drawn from the documents as often as they occur there, templates and all."""
    rng, analyzer = random.Random(0), as_analyzer("standard")
    pages = [words for words in map(analyzer.terms, rng.sample(documents, 200)) if len(words) > 30]

    def words(n: int) -> list[str]:
        return rng.sample(rng.choice(pages), n)

    def run(n: int) -> str:
        page = rng.choice(pages)
        start = rng.randrange(len(page) - n)
        return " ".join(page[start : start + n])

    kinds = {
        "one word": lambda: words(1)[0],
        "3 words, AND": lambda: " ".join(words(3)),
        "3 words, OR": lambda: " OR ".join(words(3)),
        "20 words, OR": lambda: " OR ".join(words(20)),
        "word NOT word": lambda: " NOT ".join(words(2)),
        "phrase": lambda: f'"{run(2)}"',
        "sloppy phrase": lambda: f'"{run(2)}"~3',
        "text or title": lambda: " ".join(f"({word} OR title:{word})" for word in words(2)),
        "prefix": lambda: f"{words(1)[0][:4]}*",
    }
    parser = qparser.QueryParser("text", schema)
    return {kind: [parser.parse(make()) for _ in range(20)] for kind, make in kinds.items()}


def query_times(folder: Path, corpus: str) -> None:
    documents = texts(corpus)
    pages = (Document(str(n), text, text[:50]) for n, text in enumerate(documents))
    ix = build_index(pages, folder)
    stock = index.open_dir(str(folder))
    header(f"Query on {corpus}", "Stock, CPU ms", "demote, CPU ms", "Ratio")
    for kind, queries in sample_queries(documents, ix.schema).items():

        def search(ix, queries=queries) -> None:
            for q in queries:
                with ix.searcher() as searcher:
                    searcher.search(q)

        times = best_times(lambda: search(stock), lambda: search(ix), clock=process_time)
        theirs, ours = (1000 * time / len(queries) for time in times)
        row(kind, f"{theirs:.1f}", f"{ours:.1f}", f"{ours / theirs:.2f}")


def similar_precision(scratch: Path) -> None:
    """A neighbour is right if it is judged relevant to a query that the document is too."""
    header("similar, precision@10", "Templates kept", "demote", "Clean originals", "Ratio")
    for corpus in ("cranfield", "cisi", "med"):
        related = defaultdict(set)
        for grades in read_qrels(data_folder() / corpus / "qrels.txt").values():
            relevant = {id for id, grade in grades.items() if grade > 0}
            for id in relevant:
                related[id] |= relevant
        figures = Counter()
        for name, modes in ((f"{corpus}-planted", ["keep", "demote"]), (corpus, ["keep"])):
            documents = [Document(each["id"], each["text"]) for each in records(name)]
            ix = build_index(documents, scratch / name)
            for mode in modes:
                with ix.searcher(mode) as searcher:
                    figures[name, mode] = mean(
                        sum(hit.id in related[id] for hit in searcher.similar(id)) / 10
                        for id in sorted(related)
                    )
        kept, demoted, clean = figures.values()
        row(corpus, *(f"{figure:.3f}" for figure in (kept, demoted, clean, demoted / clean)))


def main() -> None:
    logging.disable(logging.WARNING)
    with TemporaryDirectory() as folder:
        for corpus in ("cranfield-planted", "reuters"):
            query_times(Path(folder, f"queries-{corpus}"), corpus)
        similar_precision(Path(folder))


if __name__ == "__main__":
    main()
