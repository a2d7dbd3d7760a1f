"""The OpenSearch recipe's nDCG@10 on the judged sites. Run `make engines` first."""

import json
from collections.abc import Iterator
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import ir_measures

from benchmarks.harness import data_folder, header, records, row
from docfreq_index import Settings
from docfreq_index.loading import load_analysis, save_stripped
from docfreq_index.sources import read_qrels, read_queries
from engines import recipes, servers

MEASURE = ir_measures.nDCG @ 10


def versions(site: Path, folder: Path) -> Iterator[None]:
    """Write the recipe's input three times: unfiltered, stripped, and with a template field."""
    plain, moved = folder / "docs.jsonl", folder / "moved.jsonl"
    pages = ({"id": page["id"], "text": page["text"]} for page in records(f"web/{site.name}"))
    plain.write_text("".join(json.dumps(page) + "\n" for page in pages))
    plain.copy(moved)
    yield
    settings = Settings(analyzer="japanese") if site.name.endswith("-ja") else Settings()
    analysis = load_analysis(plain, settings)
    for field in (None, "template"):
        save_stripped(plain, moved, analysis, template_field=field)
        yield


def score(server: servers.Http, site: Path, folder: Path) -> float:
    """Load and search as the recipe says. A query that finds nothing scores 0."""
    recipes.follow("engines.md", recipes.OPENSEARCH, folder, server)
    queries, qrels = read_queries(site / "queries.tsv"), read_qrels(site / "qrels.txt")
    requests = (recipes.opensearch_request(text) | {"_source": False} for text in queries.values())
    lines = "".join(f"{{}}\n{json.dumps(request)}\n" for request in requests)
    answers = server.call("POST", "/pages/_msearch", lines.encode())["responses"]
    server.call("DELETE", "/pages")
    run = {
        query: {hit["_id"]: -float(rank) for rank, hit in enumerate(answer["hits"]["hits"])}
        for query, answer in zip(queries, answers, strict=True)
    }
    return sum(each.value for each in ir_measures.iter_calc([MEASURE], qrels, run)) / len(qrels)


def main() -> None:
    sites = sorted(qrels.parent for qrels in data_folder().glob("web/*/qrels.txt"))
    if not sites:
        raise SystemExit(f"{data_folder()} has no judged sites in web/.")
    results = []
    with servers.opensearch() as server, TemporaryDirectory() as scratch:
        header("Site", "Unfiltered", "`strip`", "`strip --template-field`")
        for site in sites:
            folder = Path(scratch)
            results.append([score(server, site, folder) for _ in versions(site, folder)])
            row(site.name, *(f"{value:.3f}" for value in results[-1]))
    row("Mean", *(f"{mean(column):.4f}" for column in zip(*results, strict=True)))


if __name__ == "__main__":
    main()
