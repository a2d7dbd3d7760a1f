"""Everyday shapes of repeated text, planted at random in real prose, with their truth.

Documentation sites show what templates look like, and hardly any of the content that only looks
like one: a product's material, a common error, a quoted question. These corpora have both.
"""

import random
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field

from sklearn.feature_extraction.text import TfidfVectorizer

CONTENT, TEMPLATE, EITHER = range(3)

type Line = tuple[str, int]


@dataclass
class Page:
    head: list[Line] = field(default_factory=list)
    body: list[Line] = field(default_factory=list)
    foot: list[Line] = field(default_factory=list)


class Planter:
    """One corpus. Its wording is drawn from `other`, prose on another subject than its own."""

    def __init__(self, prose: Sequence[str], other: Sequence[str], seed: int) -> None:
        self.rng = rng = random.Random(seed)
        self.words = [word for word in " ".join(other).split() if word.isalpha()]
        self.rare = sorted({word.lower() for word in self.words if len(word) > 3})
        size = rng.choice([60, 150, 400, 900])
        texts = rng.sample(prose, size)
        self.pages = [Page(body=self.paragraphs(text)) for text in texts]
        self.vectors = TfidfVectorizer(stop_words="english").fit_transform(texts)
        self.shapes = rng.sample(_CONTENT, 2) + rng.sample(_TEMPLATES, rng.randint(0, 3))
        for shape in sorted(self.shapes, key=lambda shape: shape is not Planter.form):
            shape(self)

    def documents(self) -> list[list[Line]]:
        return [page.head + page.body + page.foot for page in self.pages]

    def phrase(self, least: int, most: int) -> str:
        size, start = self.rng.randint(least, most), self.rng.randrange(len(self.words) - most)
        words = self.words[start : start + size]
        words[self.rng.randrange(size)] = self.rng.choice(self.rare)
        return " ".join(words).capitalize()

    def paragraphs(self, text: str) -> list[Line]:
        parts = textwrap.wrap(text, self.rng.choice([200, 400, 2000]))
        return [(part.strip(" .").capitalize() + ".", CONTENT) for part in parts]

    def some(self, *shares: float) -> list[Page]:
        size = max(12, round(self.rng.choice(shares) * len(self.pages)))
        return self.rng.sample(self.pages, size)

    def neighbours(self, size: int) -> list[Page]:
        """Pages on one subject."""
        likeness = self.vectors @ self.vectors[self.rng.randrange(len(self.pages))].toarray()[0]
        return [self.pages[row] for row in (-likeness).argsort()[:size]]

    def footer(self) -> None:
        size, end = self.rng.choice([1, 1, 2, 3]), self.rng.choice(["", "."])
        lines = [(self.phrase(6, 20) + end, TEMPLATE) for _ in range(size)]
        for page in self.some(0.02, 0.05, 0.15, 0.5, 1):
            page.foot += lines

    def header(self) -> None:
        line = self.phrase(5, 16) + self.rng.choice(["", "."]), TEMPLATE
        for page in self.some(0.05, 0.15, 0.5, 1):
            page.head.insert(0, line)

    def sign_off(self) -> None:
        line = self.phrase(1, 3), TEMPLATE
        for page in self.some(0.7, 1):
            page.foot.append(line)

    def menu(self) -> None:
        lines = [(self.phrase(1, 5), TEMPLATE) for _ in range(self.rng.choice([6, 30, 250]))]
        for page in self.some(0.05, 0.5, 1):
            page.head += lines

    def form(self) -> None:
        rng = self.rng
        style = rng.choice(["### {}", "**{}**", "{}:", "{}?", "{}"])
        labels = [style.format(self.phrase(2, 6)) for _ in range(rng.randint(3, 6))]
        error, slot = self.phrase(8, 16) + ".", rng.randrange(1, len(labels))
        for page in self.some(0.04, 0.15, 0.6, 1):
            text = " ".join(line for line, _ in page.body)
            answers = textwrap.wrap(text, len(text) // len(labels) + 15)
            if rng.random() < 0.2 and slot < len(answers):
                answers[slot] = error
            pairs = zip(labels, answers, strict=False)
            page.body = [line for label, answer in pairs for line in _asked(label, answer)]

    def table(self) -> None:
        labels = self.rng.sample(self.rare, self.rng.randint(3, 5))
        for page in self.some(0.05, 0.3):
            for _ in range(self.rng.randint(3, 8)):
                row = " ".join(f"{label} {self.rng.randint(10, 9999)}" for label in labels)
                page.body.append((row.capitalize(), TEMPLATE))

    def specifications(self) -> None:
        rng = self.rng
        choices = [
            [f"{label} {self.phrase(1, 2)}{end}" for _ in range(rng.randint(2, 6))]
            for end in [rng.choice([".", ".", ""])]
            for label in (
                self.phrase(1, 4) + rng.choice(["", ":"]) for _ in range(rng.randint(2, 4))
            )
        ]
        if rng.random() < 0.5:  # a value that makes no term
            claim = self.phrase(3, 5), self.phrase(3, 5).lower()
            choices.append([f"{' '.join(claim)}.", f"{' not '.join(claim)}."])
        if rng.random() < 0.5:  # a value that is a number
            label, unit = self.phrase(1, 4), self.phrase(1, 3).lower()
            choices.append([f"{label} {rng.randint(10, 999)} {unit}." for _ in range(4)])
        apart = rng.random() < 0.4 or not choices[0][0].endswith(".")
        for page in self.some(0.5, 1):
            own = [rng.choices(each, [4, 2, 1, 1, 1, 1][: len(each)])[0] for each in choices]
            page.body += [(line, CONTENT) for line in (own if apart else [" ".join(own)])]

    def common_error(self) -> None:
        line = self.phrase(7, 16) + ".", CONTENT
        for page in self.neighbours(self.rng.randint(10, 16)):
            page.body.insert(self.rng.choice([1, 1, len(page.body)]), line)

    def common_requirements(self) -> None:
        for page in self.pages:
            page.body = [
                (part.capitalize(), truth)
                for text, truth in page.body
                for part in textwrap.wrap(text, 120)
            ]
        for _ in range(self.rng.randint(1, 4)):
            line = self.phrase(5, 14), CONTENT
            for page in self.some(0.05, 0.12, 0.25):
                page.body.insert(self.rng.randint(1, max(len(page.body) - 1, 1)), line)

    def variants(self) -> None:
        original, *others = self.neighbours(self.rng.randint(10, 40))
        most = self.rng.choice([2, 6, 12])
        for page in others:
            page.body = [*original.body, (self.phrase(1, most), CONTENT)]

    def thread(self) -> None:
        question, *replies = self.neighbours(self.rng.randint(10, 16))
        for page in replies:
            page.body += [(text, EITHER) for text, _ in question.body]

    def log(self) -> None:
        messages = [self.phrase(6, 14) for _ in range(self.rng.randint(2, 5))]
        for page in self.some(0.3, 0.6):
            page.body = [(self.phrase(1, 3), CONTENT), (self.rng.choice(messages), CONTENT)]


def _asked(label: str, answer: str) -> list[Line]:
    return [(label, TEMPLATE), (answer.capitalize(), CONTENT)]


_CONTENT = (
    Planter.specifications,
    Planter.common_error,
    Planter.common_requirements,
    Planter.variants,
    Planter.thread,
    Planter.log,
)
_TEMPLATES = (
    Planter.footer,
    Planter.footer,
    Planter.header,
    Planter.sign_off,
    Planter.menu,
    Planter.form,
    Planter.table,
)
