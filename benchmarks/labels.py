"""Corpora in which each token is known to be template, content or either."""

import gzip
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import islice
from pathlib import Path

import numpy as np

from benchmarks.shapes import CONTENT, EITHER, TEMPLATE, Planter
from docfreq_index.arrays import Ints, offsets
from docfreq_index.text import as_analyzer

_UNLABELLED = ("cranfield", "cisi", "med")  # which have no templates
_SHARED_CONTENT = ("jsquad", "bugs-eclipse")  # titles that open paragraphs, and stack traces
_LABELLED = ("issues", "catalogue", "jobs", "mail-planted", "sites", "sites-ja")
_GENERATED = 160


@dataclass
class Labelled:
    """`family` is what must be left out of a fit together with this corpus."""

    name: str
    family: str
    texts: list[str]
    labels: list[Ints]
    analyzer: str = "standard"

    def flat(self) -> Labelled:
        texts = [" ".join(text.split()) for text in self.texts]
        return Labelled(f"flat {self.name}", self.family, texts, self.labels, self.analyzer)

    def bare(self) -> Labelled:
        """Terms alone, as in an index that does not store its text."""
        texts = [" ".join(as_analyzer(self.analyzer).terms(text)) for text in self.texts]
        return Labelled(f"bare {self.name}", self.family, texts, self.labels, self.analyzer)


def corpora(data: Path) -> Iterator[Labelled]:
    sites = [read(data, f"web/{path.name}") for path in sorted((data / "web").iterdir())]
    plain = [read(data, name) for name in _UNLABELLED]
    others = [read(data, name) for name in (*_LABELLED, *(f"{n}-planted" for n in _UNLABELLED))]
    news = _newswire(data)
    yield from (read(data, name) for name in _SHARED_CONTENT)
    yield from (*sites, *plain, *others, news, news.flat(), news.bare())
    yield from (each.flat() for each in (*sites, *others[:4]) if each.analyzer == "standard")
    yield from (each.bare() for each in (*sites, *plain, *others) if each.analyzer == "standard")
    for number, site in enumerate(sites):  # as a small part of a larger crawl
        if site.analyzer == "standard":
            other = plain[number % 3]
            texts, labels = site.texts[:120] + other.texts, site.labels[:120] + other.labels
            yield Labelled(f"diluted {site.name}", site.family, texts, labels)
    for seed in range(_GENERATED):
        prose, other = ([" ".join(t.split()) for t in plain[(seed + n) % 3].texts] for n in (0, 1))
        pages = Planter([text for text in prose if len(text) > 200], other, seed).documents()
        texts = ["\n".join(line for line, _ in page) for page in pages]
        labels = [
            _by_line(text, [label for _, label in page], "standard")
            for text, page in zip(texts, pages, strict=True)
        ]
        generated = Labelled(f"generated {seed}", f"generated {seed % 5}", texts, labels)
        yield (generated, generated, generated.flat(), generated.bare())[seed % 4]


def read(data: Path, name: str) -> Labelled:
    analyzer = "japanese" if name.endswith(("-ja", "jsquad")) else "standard"
    with gzip.open(data / name / "docs.jsonl.gz", "rt", encoding="utf-8") as lines:
        records = [json.loads(line) for line in lines]
    labels = [_labels(each, analyzer) for each in records]
    family = name.removesuffix("-ja")
    return Labelled(name, family, [each["text"] for each in records], labels, analyzer)


def _newswire(data: Path) -> Labelled:
    """Reuters, model-labelled by pattern: its sign-off and the labels of its earnings tables."""
    with gzip.open(data / "reuters" / "docs.jsonl.gz", "rt", encoding="utf-8") as lines:
        texts = [json.loads(line)["text"] for line in islice(lines, 0, None, 4)]

    def label(line: str) -> int:
        if re.fullmatch(r"(?i)\s*(reuter|blah blah blah\.)\s*|.*\d.* vs .*\d[^.]*", line):
            return TEMPLATE
        return EITHER if re.search(r"(?i) vs |reuter\s*$", line) else CONTENT

    labels = [_by_line(text, list(map(label, text.split("\n"))), "standard") for text in texts]
    return Labelled("reuters", "reuters", texts, labels)


def _labels(record: dict[str, str], analyzer: str) -> Ints:
    """The truth is given as text: whole lines where the corpus has them, and else to be aligned."""
    text, truths = (
        record["text"],
        {EITHER: record.get("repeated", ""), TEMPLATE: record.get("template", "")},
    )
    lines = text.split("\n")
    known = {line: label for label, truth in truths.items() for line in truth.split("\n")}
    if known.keys() <= {"", *lines}:
        return _by_line(text, [known.get(line, CONTENT) for line in lines], analyzer)
    split = as_analyzer(analyzer).terms
    terms = split(text)
    labels = np.full(len(terms), CONTENT)
    for label, truth in truths.items():
        for at, _, size in SequenceMatcher(None, terms, split(truth), False).get_matching_blocks():
            labels[at : at + size] = label
    return labels


def _by_line(text: str, labels: list[int], analyzer: str) -> Ints:
    starts = offsets(np.array([len(line) + 1 for line in text.split("\n")]))
    places = [start for _, start, _ in as_analyzer(analyzer).spans(text)]
    return np.array(labels)[starts.searchsorted(places, "right") - 1]
