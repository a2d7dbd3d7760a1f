"""`docfreq demo`."""

from tempfile import TemporaryDirectory
from typing import Any

from docfreq_index.cli.output import note, show, table
from docfreq_index.cli.overview import show_analysis

_QUERIES = ("gpu", "accuracy")


def demo() -> None:
    """Index SciPy's docstrings with Whoosh, find their templates, and search with and without."""
    from docfreq_index.demo_corpus import scipy_docstrings
    from docfreq_index.whoosh import build_index

    documents = scipy_docstrings()
    note(f"Indexing the {len(documents):,} docstrings of the installed SciPy.")
    with TemporaryDirectory(prefix="docfreq-demo-") as folder:
        index = build_index(documents, folder)
        analysis = index.kept_analysis()
        assert analysis
        show_analysis(analysis, limit=4)
        show("", table([_before_and_after(index, query) for query in _QUERIES]))


def _before_and_after(index: Any, query: str) -> dict[str, Any]:
    row: dict[str, Any] = {"search": query}
    for mode, heading in (("keep", "before"), ("hide", "after")):
        with index.searcher(mode) as searcher:
            results = searcher.search(searcher.parse(query), limit=3)
            row[f"hits {heading}"] = len(results)
            row[f"best {heading}"] = "\n".join(hit.id for hit in results)
    return row
