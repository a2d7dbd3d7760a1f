import numpy as np
import pytest

from docfreq_index import Counts
from docfreq_index.experiment import run_experiment


@pytest.fixture(scope="session")
def counts(corpus):
    return Counts.from_texts(corpus.texts, corpus.ids)


@pytest.fixture(scope="session")
def queries(corpus):
    """Two words of one document's body, and words that are mostly in the footer."""
    rng = np.random.default_rng(0)
    words = {n: rng.choice(corpus.bodies[n].split(), 2) for n in range(1, 300, 5)}
    return {f"q{n}": f"{' '.join(own)} privacy policy careers" for n, own in words.items()}


@pytest.fixture(scope="session")
def qrels(queries):
    return {query: {f"d{query[1:]}": 2, "d0": 0, "d7": 1} for query in queries}


@pytest.fixture(scope="session")
def result(counts, queries, qrels):
    return run_experiment(counts, queries, qrels)


@pytest.fixture
def files(corpus_file, queries, qrels, tmp_path):
    """The command's arguments for the same collection."""
    lines = (f"{q} 0 {id} {grade}\n" for q in qrels for id, grade in qrels[q].items())
    (tmp_path / "qrels.txt").write_text("".join(lines))
    (tmp_path / "queries.tsv").write_text("".join(f"{q}\t{queries[q]}\n" for q in queries))
    return corpus_file, "--queries", tmp_path / "queries.tsv", "--qrels", tmp_path / "qrels.txt"
