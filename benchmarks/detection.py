"""How well the known templates of some corpora are found: the tables of docs/method.md.

After the data folder, name some tables to make only those.
"""

import random
import sys
from collections.abc import Callable, Sequence
from functools import cache
from statistics import mean
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from benchmarks import labels
from benchmarks.harness import data_folder, header, row, texts
from benchmarks.labels import Labelled
from benchmarks.shapes import CONTENT, TEMPLATE
from docfreq_index import Counts, analyze
from docfreq_index.arrays import owners
from docfreq_index.text import as_analyzer

SITES = [f"web/{path.name}" for path in sorted((data_folder() / "web").iterdir())]
GROUPS = {
    "12 sites": [name for name in SITES if not name.endswith("-ja")],
    "groonga-ja": ["web/groonga-ja"],
    "issues": ["issues"],
    "catalogue": ["catalogue"],
    "planted": ["cranfield-planted", "cisi-planted", "med-planted"],
    "sites": ["sites"],
    "sites-ja": ["sites-ja"],
}
CLEAN = "cranfield", "cisi", "med"


class Score(NamedTuple):
    f1: float
    lost: float  # of the real content


@cache
def corpus(name: str) -> Labelled:
    return labels.read(data_folder(), name)


def some(whole: Labelled, rows: Sequence[int]) -> Labelled:
    chosen = ([column[n] for n in rows] for column in (whole.texts, whole.labels))
    return Labelled(whole.name, whole.family, *chosen, whole.analyzer)


def with_text(known: Labelled) -> Counts:
    return Counts.from_texts(known.texts, analyzer=known.analyzer)


def in_order(known: Labelled) -> Counts:
    return Counts.from_tokens(as_analyzer(known.analyzer).tokenize(known.texts))


def unordered(known: Labelled) -> Counts:
    return Counts.from_texts(known.texts, analyzer=known.analyzer, order=False)


def score(known: Labelled, fitted: Labelled | None = None, count=with_text, **settings) -> Score:
    """Each document's cut terms against its labelled ones, as bags."""
    counts = in_order(known)
    label, cells = np.concatenate(known.labels), (owners(counts.lengths), counts.order)
    template, allowed = (
        sp.csr_array((chosen.astype(int), cells), counts.matrix.shape)
        for chosen in (label == TEMPLATE, label != CONTENT)
    )
    cut = analyze(count(fitted or known), **settings).match(count(known)).matrix
    right, wrong = cut.minimum(template).sum(), cut.sum() - cut.minimum(allowed).sum()
    return Score(
        2 * right / max(right + wrong + template.sum(), 1), wrong / np.sum(label == CONTENT)
    )


def _row(title: str, scorer: Callable[[Labelled], Score], groups: dict = GROUPS) -> None:
    cells = []
    for names in groups.values():
        f1, lost = zip(*(scorer(corpus(name)) for name in names), strict=True)
        worst = f" ({min(f1):.2f})" * (len(names) > 3)
        cells.append(f"{mean(f1):.2f}{worst}, {mean(lost):.1%}")
    row(title, *cells)


def methods() -> None:
    header("F1 (worst), content lost", *GROUPS)
    for method in ("templates", "lines", "shingles", "residual-idf", "df-cutoff", "katz-paper"):
        _row(f"`{method}`", lambda each, method=method: score(each, method=method))


def handicaps() -> None:
    def unseen_half(whole: Labelled) -> Score:
        rows = random.Random(0).sample(range(len(whole.texts)), len(whole.texts))
        return score(some(whole, rows[1::2]), some(whole, rows[::2]))

    # Japanese is divided into other words once its line breaks are gone.
    groups = {name: own for name, own in GROUPS.items() if not name.endswith("-ja")}
    header("`templates`", *groups)
    _row("No line breaks", lambda each: score(each.flat()), groups)
    _row("Terms in order, no text", lambda each: score(each, count=in_order), groups)
    _row("Counts alone", lambda each: score(each, count=unordered), groups)
    _row("Fitted on the other half", unseen_half, groups)


def clean() -> None:
    """The most that any of the collections with no templates loses."""

    def lost(documents: list[str]) -> float:
        analysis = analyze(documents)
        return analysis.n_template_tokens / analysis.n_tokens

    shapes = {
        "Whole": lambda own: own,
        "50 documents": lambda own: random.Random(0).sample(own, 50),
        "Joined into 20 long ones": lambda own: ["\n".join(own[n::20]) for n in range(20)],
    }
    header("Cut", *shapes)
    row("At most", *(f"{max(lost(f(texts(name))) for name in CLEAN):.2%}" for f in shapes.values()))


def stability() -> None:
    """The other documents that are stripped differently without a random 5%: a mean of five."""
    header("Corpus", "Stripped differently")
    for name in ("bugs-seamonkey", "issues", "web/scrapy"):
        whole, changed = texts(name), []
        before = analyze(whole).strip_all(whole)
        for seed in range(5):
            rows = random.Random(seed).sample(range(len(whole)), round(0.95 * len(whole)))
            most = [whole[n] for n in rows]
            after = analyze(most).strip_all(most)
            changed.append(mean(before[n] != text for n, text in zip(rows, after, strict=True)))
        row(name, f"{mean(changed):.1%}")


if __name__ == "__main__":
    for table in (methods, handicaps, clean, stability):
        if table.__name__ in sys.argv[2:] or not sys.argv[2:]:
            table()
