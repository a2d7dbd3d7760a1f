"""Corpora of any size, and of odd shapes, made from Reuters' words."""

import json
import random
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from benchmarks.harness import records, texts

FOOTER_SHARES = (0.3, 0.1, 0.01, 0.001, 0.0001)

Records = Iterator[dict[str, object]]


def write(path: Path, rows: Iterable[dict[str, object]]) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(row | {"id": id}) + "\n" for id, row in enumerate(rows))


@cache
def footers(n: int) -> list[str]:
    """Each is 30 random words."""
    rng = random.Random(0)
    return [" ".join(rng.sample(_words(), 30)) for _ in range(n)]


def news(size: int, shares: tuple[float, ...] = FOOTER_SHARES, every: int = 1) -> Records:
    """Halves of two random articles round a reference number, so the vocabulary keeps growing.

    Each footer ends its share of the documents. A record's `footer` is the number of its own.
    Only `every` nth article is used.
    """
    rng = random.Random(0)
    articles = _articles()[::every]
    halves = [
        (text[:at], text[at:]) for text in articles if (at := text.find(" ", len(text) // 2)) > 0
    ]
    counts = [round(share * size) for share in shares]
    choices = rng.sample([*range(len(shares)), None], size, counts=[*counts, size - sum(counts)])
    for number, footer in enumerate(choices):
        ending = "" if footer is None else f"\n{footers(len(shares))[footer]}"
        text = f"{rng.choice(halves)[0]} ref{number}{rng.choice(halves)[1]}{ending}"
        yield {"footer": footer, "text": text}


def crawl(n_sites: int) -> Records:
    """Sites of 12 to 28 pages, shuffled. Each has its own menu of six lines, and its own footer."""
    rng = random.Random(0)
    sites = []
    for site in range(n_sites):
        menu = [" ".join(rng.sample(_words(), 2)).title() for _ in range(6)]
        footer = f"© {' '.join(rng.sample(_words(), 12)).capitalize()}."
        sites += [(site, menu, footer)] * rng.randint(12, 28)
    rng.shuffle(sites)
    for (site, menu, footer), body in zip(sites, news(len(sites), ()), strict=True):
        text = "\n".join([*menu, str(body["text"]), footer])
        yield {"site": site, "template": [*menu, footer], "text": text}


def short() -> Records:
    """Eight words from an article, and in every fifth document a sign-off."""
    rng = random.Random(0)
    articles = [words for words in map(str.split, _articles()) if len(words) > 8]
    for number in range(200_000):
        words = rng.choice(articles)
        start = rng.randrange(len(words) - 8)
        sign_off = " sent from my phone" * (number % 5 == 0)
        yield {"text": " ".join(words[start : start + 8]) + sign_off}


def huge() -> Records:
    articles = _articles()
    return ({"text": "\n".join([*articles[n::24], footers(1)[0]])} for n in range(24))


def japanese() -> Records:
    return iter(records("livedoor"))


def large_vocabulary() -> Records:
    """Each document has 150 terms of its own."""
    for number, row in enumerate(news(20_000)):
        yield {"text": " ".join([*(f"x{number}y{n}" for n in range(150)), str(row["text"])])}


def many_templates() -> Records:
    return news(20_000, (0.002,) * 400)


def near_duplicates() -> Records:
    """Fifty copies of 400 articles, each with one word changed."""
    rng = random.Random(0)
    for text in rng.sample(_articles(), 400):
        for copy in range(50):
            words = text.split() or [""]
            words[rng.randrange(len(words))] = f"edit{copy}"
            yield {"text": " ".join(words)}


@cache
def _words() -> list[str]:
    return sorted({word for text in _articles()[:2000] for word in text.split() if word.isalpha()})


@cache
def _articles() -> list[str]:
    return texts("reuters")
