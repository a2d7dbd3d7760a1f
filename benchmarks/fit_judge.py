"""Fit the weights in `detect/judge.py`, and score them on corpora that the fit left out.

python -m benchmarks.fit_judge DATA [--write]
"""

import argparse
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks.labels import Labelled, corpora
from benchmarks.shapes import CONTENT, EITHER, TEMPLATE
from docfreq_index import Counts, Settings
from docfreq_index.analysis.fitting import default_min_documents
from docfreq_index.arrays import Floats, Ints
from docfreq_index.detect import judge
from docfreq_index.detect.corpus import Corpus
from docfreq_index.detect.grouping import Groups
from docfreq_index.detect.method import prepare
from docfreq_index.detect.passages.survey import Survey

LOSS = 3  # losing a token of content costs this much more than leaving one of template
RIDGE = 2e-3
FOLDS = 5
# The direction of each sign is set by hand, and the fit gives its size. The labelled corpora
# have too little topical content to size that sign, so it has a least weight too.
LIMITS = {"base": (None, None), "topic": (None, -1.0), "frame": (0, 0), "notice": (0, 0)}
# A lone footer, a notice in mid-page, a form with no layout and a product's variants are plain
# cases, yet too little of the labelled text to move a fit. So this much is added after it.
BY_HAND = {"frame": (4, 4, 2.5), "notice": (4, 2, 0), "stamp": (0, 2, 3), "variants": (-4, -7, -7)}


@dataclass
class Examples:
    """One corpus: the measurements of each passage, and its tokens by label."""

    name: str
    family: str
    measured: dict[str, Floats]
    tokens: Ints
    totals: Ints

    @classmethod
    def of(cls, labelled: Labelled) -> Examples:
        counts = Counts.from_texts(labelled.texts, analyzer=labelled.analyzer)
        labels = np.concatenate(labelled.labels).astype(int)
        if re.search(
            "generated|reuters", labelled.name
        ):  # a table's numbers are labelled with its line
            labels[counts.is_number[counts.order] & (labels == TEMPLATE)] = EITHER
        with Corpus.of(counts) as corpus:
            settings = Settings(min_documents=default_min_documents(int(corpus.distinct.sum())))
            table, _, terms = prepare(corpus, corpus.take(corpus.sample(settings)), settings)
            survey = Survey(corpus, table, terms)
            known = Groups(corpus, table, survey, np.ones(len(survey.entries))).passages
            known = replace(known, template=np.zeros(len(table), np.int32), running=-1)
            tokens, start = np.zeros((len(table), 3), int), 0
            for batch in corpus.map(lambda batch: batch):
                pieces = batch.pieces(table)
                cut = batch.located(known).template[pieces.tokens] >= 0
                np.add.at(tokens, (pieces.entry[cut], labels[start + pieces.tokens[cut]]), 1)
                start += len(batch.keys)
        tokens = tokens[survey.entries]
        used = tokens.any(axis=1)
        measured = {name: values[used] for name, values in survey.measurements.items()}
        totals = np.bincount(labels, minlength=3)
        return cls(labelled.name, labelled.family, measured, tokens[used], totals)

    @cached_property
    def signs(self) -> Floats:
        """Passages × weights: every sign, for one kind of text after another."""
        signs = np.column_stack([values for _, values in judge.signs(self.measured)])
        return np.hstack([signs * share[:, None] for share in judge.kinds_of_text(self.measured)])

    @property
    def kind(self) -> str:
        return re.sub(r"/(?!.*-ja$).*| \d+$", "", self.name)

    def stakes(self) -> tuple[Floats, Floats]:
        """What each passage costs if it is left, and if it is cut. Corpora weigh alike."""
        scale = max(self.totals[TEMPLATE], 0.02 * self.totals.sum())
        either = min(0.02, 0.03 * scale / (self.totals[EITHER] + 1))
        tokens = self.tokens * _importance(self.name) / scale
        return tokens[:, TEMPLATE], LOSS * tokens[:, CONTENT] + either * tokens[:, EITHER]

    def score(self, weights: Floats) -> tuple[float, float]:
        """Token F1, and the part of the content that is lost, with a verdict for each passage."""
        cut = self.tokens[self.signs @ weights > 0].sum(axis=0)
        at_stake = cut[TEMPLATE] + cut[CONTENT] + self.totals[TEMPLATE]
        f1 = 2 * cut[TEMPLATE] / at_stake if self.totals[TEMPLATE] else np.nan
        return f1, cut[CONTENT] / self.totals[CONTENT]


def fit(examples: Sequence[Examples]) -> Floats:
    signs = np.vstack([each.signs for each in examples])
    left, cut = map(np.concatenate, zip(*(each.stakes() for each in examples), strict=True))

    def loss(weights: Floats) -> tuple[float, Floats]:
        odds = signs @ weights
        value = (left + cut) @ np.logaddexp(0, odds) - left @ odds + RIDGE * weights @ weights / 2
        return value, signs.T @ ((left + cut) * expit(odds) - left) + RIDGE * weights

    bounds = [
        LIMITS.get(name, (0, None) if sum(sign.weights) > 0 else (None, 0))
        for name, sign in judge.RULE.items()
    ]
    start = np.zeros(signs.shape[1])
    weights = minimize(loss, start, jac=True, bounds=3 * bounds, options={"maxcor": 30}).x
    return (weights + np.ravel([BY_HAND.get(name, (0, 0, 0)) for name in judge.RULE], "F")).round(1)


def report(examples: Sequence[Examples], weights: Floats) -> None:
    families = sorted({each.family for each in examples})
    scores = defaultdict(list)
    for fold in range(FOLDS):
        out = families[fold::FOLDS]
        blind = fit([each for each in examples if each.family not in out])
        for each in examples:
            if each.family in out:
                scores[each.kind].append([*each.score(weights), *each.score(blind)])
    print(f"{'':22}{'in the fit':^26}{'left out':^26}\n{'':22}", "    F1   worst  content  " * 2)
    for kind, rows in sorted(scores.items()):
        f1, lost, blind_f1, blind_lost = np.ma.masked_invalid(rows).T
        print(f"{kind:22}", _cells(f1, lost), _cells(blind_f1, blind_lost))


def _cells(f1: np.ma.MaskedArray, lost: Floats) -> str:
    found = f"{f1.mean():7.3f}{f1.min():7.2f}" if f1.count() else ""
    return f"{found:14}{lost.mean():10.2%} "


def write(weights: Floats) -> None:
    path = Path(judge.__file__)
    source = path.read_text()
    for name, own in zip(judge.RULE, (weights.reshape(3, -1).T + 0.0).tolist(), strict=True):
        source = re.sub(rf'("{name}": Sign\(\s*)\(.*?\)', rf"\g<1>{tuple(own)}", source)
    path.write_text(source)


def _importance(name: str) -> float:
    """Less for what is made up or seen twice, and more for a corpus that is alone in its kind."""
    if re.search("generated|bugs", name):
        return 0.1
    if re.search("jsquad|diluted|bare|flat (?!web)", name):
        return 0.4
    return {"web": 1, "flat web": 2}.get(name.partition("/")[0], 4)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--write", action="store_true", help="put the weights in judge.py")
    arguments = parser.parse_args()
    examples = list(map(Examples.of, corpora(arguments.data)))
    weights = fit(examples)
    report(examples, weights)
    if arguments.write:
        write(weights)


if __name__ == "__main__":
    main()
