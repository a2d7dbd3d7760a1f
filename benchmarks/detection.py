"""How well the known templates of some corpora are found: the tables of docs/method.md.

After the data folder, name some tables to make only those.
"""

import random
import sys
from collections import Counter
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cache
from statistics import mean
from unittest import mock

import numpy as np
from docfreq_index.detect.templates import order, topics

from benchmarks.harness import header, records, row
from docfreq_index import Analysis, Counts, analyze
from docfreq_index.detect import term_tests

PLANTED = ("cranfield-planted", "cisi-planted", "med-planted")
KNOWN = (*PLANTED, "sites", "sites-ja")
CLEAN = ("cranfield", "cisi", "med")


@dataclass
class Corpus:
    """`truth` is the known template text. `allowed` adds text that counts neither way."""

    counts: Counts
    truth: list[Counter]
    allowed: list[Counter]

    @classmethod
    def of(cls, rows: list[dict[str, str]], analyzer: str = "standard") -> Corpus:
        counts = Counts.from_texts([each["text"] for each in rows], analyzer=analyzer)

        def bags(field: str) -> list[Counter]:
            return [Counter(counts.analyzer.terms(each.get(field, ""))) for each in rows]

        words, known, repeated = map(bags, ("text", "template", "repeated"))
        truth = [a & b for a, b in zip(known, words, strict=True)]
        return cls(counts, truth, [a + b for a, b in zip(truth, repeated, strict=True)])

    def take(self, rows: list[int]) -> Corpus:
        return Corpus(
            self.counts.take(rows), [self.truth[n] for n in rows], [self.allowed[n] for n in rows]
        )

    def unordered(self) -> Corpus:
        return Corpus(Counts(self.counts.matrix, self.counts.terms), self.truth, self.allowed)

    def score(self, analysis: Analysis | None = None, **settings: object) -> Score:
        matrix = (analysis or analyze(self.counts, **settings)).match(self.counts).matrix
        right = wrong = 0
        for number, (truth, allowed) in enumerate(zip(self.truth, self.allowed, strict=True)):
            own = slice(*matrix.indptr[number : number + 2])
            terms = (self.counts.terms[column] for column in matrix.indices[own])
            cut = Counter(dict(zip(terms, matrix.data[own].tolist(), strict=True)))
            right, wrong = right + (cut & truth).total(), wrong + (cut - allowed).total()
        known = sum(bag.total() for bag in self.truth)
        f1 = 2 * right / max(right + wrong + known, 1)
        return Score(f1, right / max(known, 1), wrong / (self.counts.lengths.sum() - known))


@dataclass
class Score:
    f1: float
    recall: float
    false_cuts: float  # of the text that is not template


@cache
def corpus(name: str) -> Corpus:
    return Corpus.of(records(name), "japanese" if name.endswith("-ja") else "standard")


def methods() -> None:
    header("Token F1", *KNOWN)
    for method in ("templates", "shingles", "residual-idf", "df-cutoff", "katz-paper"):
        row(f"`{method}`", *(f"{corpus(name).score(method=method).f1:.3f}" for name in KNOWN))
    row("`templates`, counts alone", *(f"{corpus(n).unordered().score().f1:.3f}" for n in KNOWN))
    row("`templates`, on the half that it has not seen", *map(_unseen_half, KNOWN))


def _unseen_half(name: str) -> str:
    whole = corpus(name)
    rows = random.Random(0).sample(range(len(whole.truth)), len(whole.truth))
    return f"{whole.take(rows[1::2]).score(analyze(whole.take(rows[::2]).counts)).f1:.3f}"


def sizes() -> None:
    """Means of five random subsets of each corpus."""
    groups = {"planted": PLANTED, "sites": ["sites"], "no templates": CLEAN}
    header("Documents", *(f"{group}: recall, false cuts" for group in groups))
    for size in (50, 100, 300, 1000):
        cells = []
        for names in groups.values():
            scores = [
                whole.take(random.Random(seed).sample(range(len(whole.truth)), size)).score()
                for whole in map(corpus, names)
                for seed in range(5)
            ]
            recall = "" if names is CLEAN else f"{mean(each.recall for each in scores):.2f}, "
            cells.append(f"{recall}{mean(each.false_cuts for each in scores):.2%}")
        row(f"{size:,}", *cells)


def lengths() -> None:
    """The three collections with no templates, each dealt into a few long documents."""
    header("Long documents", "Tokens each", "False cuts", "From counts alone")
    for size in (20, 50, 100):
        joined = [
            Corpus.of([{"text": "\n".join(r["text"] for r in rows[n::size])} for n in range(size)])
            for rows in map(records, CLEAN)
        ]
        cuts = (
            f"{mean(prepare(each).score().false_cuts for each in joined):.2%}"
            for prepare in (lambda each: each, Corpus.unordered)
        )
        row(size, f"{mean(each.counts.lengths.mean() for each in joined):,.0f}", *cuts)


def evidence() -> None:
    """Each kind is switched off in turn. On Reuters, what is found stands in for a score."""

    def silent(*arguments):
        return np.ones(len(arguments[1])), np.zeros(len(arguments[1]))

    def no_topics(mixture, matrix, labels):
        return np.ones(matrix.shape[1])

    def flagged_only(remainder, commoner):
        return dict.fromkeys(np.flatnonzero(remainder.suspect).tolist(), 0)

    without = {
        "Nothing": nullcontext(),
        "Repeats": mock.patch.object(term_tests, "repeats_test", silent),
        "Once each": mock.patch.object(term_tests, "once_each_test", silent),
        "Locked terms, as seeds": mock.patch.object(order, "locked_terms", flagged_only),
        "Beyond the topic, as seeds": mock.patch.object(topics, "_beyond", no_topics),
        "The topic, as a defence": mock.patch.object(
            topics.Topics, "is_topical", return_value=False
        ),
        "Long runs": mock.patch.object(order, "run_seeds", return_value=[]),
        "Phrases in place": mock.patch.object(order.OrderSearch, "second_seeds", return_value=[]),
        "Word order altogether": nullcontext(),
    }
    header("Without", "Planted, mean F1", "sites", "sites-ja", "Reuters, tokens cut")
    for kind, patch in without.items():
        prepare = Corpus.unordered if kind.startswith("Word order") else lambda each: each
        with patch:
            f1 = [prepare(corpus(name)).score().f1 for name in KNOWN]
            cut = analyze(prepare(corpus("reuters")).counts).n_template_tokens
        row(kind, *(f"{figure:.3f}" for figure in (mean(f1[:3]), *f1[3:])), f"{cut:,}")


if __name__ == "__main__":
    for table in (methods, sizes, lengths, evidence):
        if table.__name__ in sys.argv[2:] or not sys.argv[2:]:
            table()
