"""`docfreq index` and a web request, each beside stock Whoosh.

    python -m benchmarks.whoosh_speed DATA [--corpora reuters ...] [--without-stock]

Stock Whoosh takes several minutes to index `large`, which has 200,000 documents.
"""

import argparse
import json
import logging
import pickle
import random
import sys
import time
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

from whoosh import index, qparser

from benchmarks import corpora
from benchmarks.harness import header, records, row, usage
from docfreq_index import Settings
from docfreq_index.sources import Document
from docfreq_index.text import as_analyzer
from docfreq_index.whoosh import attach, build_index
from docfreq_index.whoosh.store import bulk

BUILDS = {
    "reuters": ("standard", lambda: records("reuters")),
    "stemming": ("stemming", lambda: records("reuters")),
    "japanese": ("japanese", lambda: records("livedoor")),
    "large": ("standard", lambda: corpora.news(200_000)),
}
OURS = "from docfreq_index.cli import main; main()"
STOCK = """
import json, pickle, sys
from whoosh import fields, index
source, folder, analyzer = sys.argv[1], sys.argv[2], pickle.loads(bytes.fromhex(sys.argv[3]))
text = {name: fields.TEXT(analyzer, stored=True) for name in ("title", "text")}
ix = index.create_in(folder, fields.Schema(id=fields.ID(stored=True, unique=True), **text))
with ix.writer() as writer:
    for row in map(json.loads, open(source)):
        writer.add_document(id=str(row["id"]), title=row.get("title", ""), text=row["text"])
"""

type Request = Callable[[str], object]


def whole_process(*arguments: object) -> tuple[float, float, float]:
    """Wall seconds, CPU seconds and peak megabytes."""
    return usage(sys.executable, "-c", *arguments)


def builds(name: str, scratch: Path, with_stock: bool) -> None:
    analyzer, read = BUILDS[name]
    corpora.write(source := scratch / "docs.jsonl", read())
    ours = (OURS, "index", source, scratch / "ix", "--analyzer", analyzer, "--overwrite")
    figures = {}
    if with_stock:
        (scratch / "stock").mkdir()
        pickled = pickle.dumps(as_analyzer(analyzer).whoosh).hex()
        figures["stock Whoosh"] = whole_process(STOCK, source, scratch / "stock", pickled)
    if name != "large":
        figures["--remove-templates"] = whole_process(*ours, "--remove-templates")
    figures["docfreq index"] = whole_process(*ours)
    header(f"Build, {name}", "Seconds", "CPU seconds", "Peak MB", "Times faster")
    for label, (seconds, cpu, megabytes) in figures.items():
        ratio = f"{figures['stock Whoosh'][0] / seconds:.1f}" if with_stock else ""
        row(label, f"{seconds:.1f}", f"{cpu:.1f}", f"{megabytes:,.0f}", ratio)
    with source.open() as lines:
        texts = [json.loads(line)["text"] for line in islice(lines, 5000)]
    folder_requests(name, scratch / "ix", texts, analyzer, with_stock)


def folder_requests(
    name: str, folder: Path, texts: list[str], analyzer: str, with_stock: bool
) -> None:
    def request(ix) -> Request:
        def answer(words: str) -> list[str]:
            with ix.searcher() as searcher:
                return [hit["id"] for hit in searcher.search(parser.parse(words))]

        return answer

    stock = index.open_dir(str(folder))
    parser = qparser.QueryParser("text", stock.schema)
    label = f"{name}, {len(stock._segments())} segments"
    requests(label, texts, analyzer, request(attach(stock)), request(stock) if with_stock else None)


def requests(
    name: str, texts: list[str], analyzer: str, ours: Request, stock: Request | None
) -> None:
    """Each query is new, with words drawn as often as they occur in the documents."""
    rng, spans = random.Random(0), as_analyzer(analyzer).spans
    pages = [[text[a:b] for _, a, b in spans(text)] for text in rng.sample(texts, 200)]
    pages = [words for words in pages if len(words) > 30]
    header(f"Request, {name}", "Stock, CPU ms", "Attached, CPU ms", "Times faster")
    ours("first")  # a server has answered before
    for length in (1, 2):
        queries = [" ".join(rng.sample(rng.choice(pages), length)) for _ in range(40)]
        taken = []
        for answer in filter(None, [ours, stock]):
            start = time.process_time()
            for words in queries:
                answer(words)
            taken.append(1000 * (time.process_time() - start) / len(queries))
        theirs = (f"{taken[1]:.1f}", f"{taken[1] / taken[0]:.1f}") if stock else ("", "")
        row(["one word", "two words"][length - 1], theirs[0], f"{taken[0]:.1f}", theirs[1])


def segments(scratch: Path, with_stock: bool) -> None:
    rows = records("reuters")
    documents = [Document(each["id"], each["text"], each.get("title", "")) for each in rows]
    with mock.patch.object(bulk, "SEGMENT_BYTES", 210_000):
        build_index(documents, scratch / "ix", Settings(analyzer="standard"))
    texts = [document.text for document in documents]
    folder_requests("reuters", scratch / "ix", texts, "standard", with_stock)


def haystack(scratch: Path, with_stock: bool) -> None:
    """Reuters under Haystack's own schema. One of Django's models stands in for a page."""
    import django
    from django.conf import settings

    engines = {
        "default": "docfreq_haystack.backend.DocfreqEngine",
        "stock": "haystack.backends.whoosh_backend.WhooshEngine",
    }
    settings.configure(
        INSTALLED_APPS=["django.contrib.contenttypes", "haystack"],
        HAYSTACK_CONNECTIONS={
            alias: {"ENGINE": engine, "PATH": str(scratch / "ix"), "SILENTLY_FAIL": False}
            for alias, engine in engines.items()
        },
    )
    django.setup()
    from django.contrib.contenttypes.models import ContentType
    from haystack import connections, indexes
    from haystack.query import SearchQuerySet

    class Pages(indexes.SearchIndex, indexes.Indexable):
        text = indexes.CharField(document=True)

        def get_model(self):
            return ContentType

    for alias in engines:
        connections[alias].get_unified_index().build([Pages()])
    backend, model = connections["default"].get_backend(), "contenttypes.contenttype"
    backend.setup()
    texts = [each["text"] for each in records("reuters")]
    backend.index.add_documents(
        {"id": f"{model}.{n}", "django_ct": model, "django_id": str(n), "text": text}
        for n, text in enumerate(texts)
    )
    backend.analyze()

    def request(alias: str) -> Request:
        return lambda words: [hit.pk for hit in SearchQuerySet(alias).auto_query(words)[:10]]

    stock = request("stock") if with_stock else None
    requests("Haystack", texts, "standard", request("default"), stock)


def main() -> None:
    jobs = {name: partial(builds, name) for name in BUILDS} | {
        "segments": segments,
        "haystack": haystack,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", help="the folder of corpora")
    parser.add_argument("--corpora", nargs="+", choices=jobs, default=list(jobs))
    parser.add_argument("--without-stock", action="store_true")
    options = parser.parse_args()
    logging.disable(logging.WARNING)
    for name in options.corpora:
        with TemporaryDirectory() as scratch:
            jobs[name](Path(scratch), not options.without_stock)


if __name__ == "__main__":
    main()
