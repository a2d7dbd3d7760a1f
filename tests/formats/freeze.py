"""Write one of every stored format, and what each gives: `python -m tests.formats.freeze FOLDER`.

Run it with the commit that releases a format version, and never again for that version.
"""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np

from docfreq_index import Analysis, Counts, PolyaMixture, analyze, read_documents
from docfreq_index.export import export_stoplist
from docfreq_index.whoosh import open_index
from tests import corpora

ANALYSES = ("ordered", "bags", "shingles", "reviewed")
INDEXES = {
    "analysed": ("privacy", "newsletter", '"privacy policy"', "innings"),
    "removed": ("privacy", "newsletter"),
    "cjk": ("著作権", "天気"),
}


def english():
    rng = np.random.default_rng(1)
    texts = corpora.site(120).texts
    for number in range(3, 120, 4):
        rows = (f"innings {rng.integers(10, 99)} runs {rng.integers(100, 999)}" for _ in range(4))
        texts[number] += "\n" + "\n".join(rows)
    return texts + [corpora.prose(1, seed=5)[0]] * 12


def japanese():
    rng = np.random.default_rng(2)
    letters = [chr(code) for code in range(0x4E00, 0x4E00 + 400)]
    footer = "この記事の著作権は港組合に属します。無断での転載と複製を固く禁じます。"
    bodies = ["".join(rng.choice(letters, 40)) + "天気" * (n % 10 == 0) for n in range(40)]
    return [f"{body}。\n{footer}" if n % 4 else f"{body}。" for n, body in enumerate(bodies)]


def describe_analysis(analysis, texts):
    terms = [analysis.analyzer.terms(text) for text in texts]
    return {
        "templates": [[t.name, t.status, t.tokens, t.documents] for t in analysis.templates],
        "suspects": [[s.term, s.kind, round(s.share, 6), s.real_df] for s in analysis.suspects],
        "stoplist": analysis.stoplist(),
        "cut": [np.flatnonzero(analysis.mask(each)).tolist() for each in terms],
        "left": [analysis.analyzer.terms(text) for text in analysis.strip_all(texts[:16])],
        "polya": np.round(analysis.explain("privacy").polya or [], 4).tolist(),
    }


def describe_mixture(mixture, counts):
    return np.round(mixture.score_samples(counts.matrix[:10]), 2).tolist()


def describe_index(folder, queries):
    ix = open_index(folder)
    with ix.searcher() as searcher:
        hits = {
            text: {hit.id: hit.template_only for hit in searcher.find("text", text, limit=None)}
            for text in queries
        }
    return {"hits": hits, "templates": [each.name for each in ix.analysis().templates]}


def describe(folder):
    """What the files in a folder give, as plain data."""
    texts = [document.text for document in read_documents(folder / "docs.jsonl")]
    mixture = PolyaMixture.load(folder / "mixture.docfreq")
    return {
        **{n: describe_analysis(Analysis.load(folder / f"{n}.docfreq"), texts) for n in ANALYSES},
        **{name: describe_index(folder / name, queries) for name, queries in INDEXES.items()},
        "mixture": describe_mixture(mixture, Counts.from_texts(texts)),
    }


def freeze(folder):
    def docfreq(*arguments):
        subprocess.run(
            [Path(sys.executable).with_name("docfreq"), *arguments], cwd=folder, check=True
        )

    folder.mkdir()
    for name, texts in ("docs", english()), ("japanese", japanese()):
        rows = ({"id": f"d{number}", "text": text} for number, text in enumerate(texts))
        corpora.write_jsonl(folder / f"{name}.jsonl", rows)
    documents = list(read_documents(folder / "docs.jsonl"))
    counts = Counts.from_documents(documents)
    ordered = analyze(counts)
    review = {"disable": [ordered.templates[0].name], "protect": ["innings"], "add": ["please"]}
    bags = analyze(Counts.from_documents(documents, order=False))
    others = (bags, analyze(counts, method="shingles"), analyze(counts, **review))
    for name, analysis in zip(ANALYSES, (ordered, *others), strict=True):
        analysis.save(folder / f"{name}.docfreq")
    PolyaMixture(3).fit(counts.matrix).save(folder / "mixture.docfreq")
    for kind in "json", "yaml":
        (folder / f"weights.{kind}").write_text(export_stoplist(ordered, f"weights-{kind}"))
    docfreq("index", "docs.jsonl", "analysed")
    docfreq("index", "docs.jsonl", "removed", "--remove-templates")
    docfreq("index", "japanese.jsonl", "cjk", "--analyzer", "cjk")
    (folder / "queries.tsv").write_text("q1\tprivacy\nq2\tnewsletter\n")
    (folder / "qrels.txt").write_text("q1 0 d1 1\nq1 0 d51 1\nq2 0 d2 1\nq2 0 d52 1\n")
    judged = ("--queries", "queries.tsv", "--qrels", "qrels.txt")
    docfreq("experiment", "docs.jsonl", *judged, "--depth", "10", "-o", "experiment")
    for lock in folder.glob("*/*WRITELOCK"):
        lock.unlink()
    (folder / "given.json").write_text(json.dumps(describe(folder)) + "\n")


if __name__ == "__main__":
    freeze(Path(sys.argv[1]))
