"""Generated corpora in which the template text is known."""

import json
from dataclasses import dataclass
from itertools import batched, product

import numpy as np

SYLLABLES = [consonant + vowel for consonant, vowel in product("bdfgklmnprstvz", "aeiou")]
HEADER = "home products pricing support contact login"
FOOTER = (
    "copyright acme corporation all rights reserved privacy policy terms service "
    "subscribe newsletter careers sitemap accessibility"
)
NOTICE = "message confidential intended solely named recipient please delete notify sender promptly"


@dataclass
class Corpus:
    texts: list[str]
    bodies: list[str]  # the same documents with no template

    @property
    def ids(self):
        return [f"d{number}" for number in range(len(self.texts))]


def prose(n_documents, seed=0, length=90, n_topics=12):
    """Texts with Zipf's law, topics, bursts and varied lengths, and no template."""
    words = np.array(["".join(word) for word in product(SYLLABLES, repeat=2)])
    words = words[np.char.count(words, "e") < 2]
    fixed = np.random.default_rng(0)  # one language for every seed
    fixed.shuffle(words)
    topics = fixed.gamma(0.6, size=(n_topics, len(words))) / np.arange(5, len(words) + 5)
    cumulative = np.cumsum(topics / topics.sum(axis=1, keepdims=True), axis=1)
    rng = np.random.default_rng(seed)
    texts = []
    for _ in range(n_documents):
        size = 10 + int(rng.gamma(3, length / 3))
        drawn = np.searchsorted(cumulative[rng.integers(n_topics)], rng.random(size) * 0.999999)
        for position in range(1, size):  # a Polya urn: words already used come back
            if rng.random() < position / (position + 150):
                drawn[position] = drawn[rng.integers(position)]
        texts.append(" ".join(words[drawn]))
    return texts


def sentences(n_documents, seed=0, n_topics=12):
    """`prose`, with a capital and a full stop around every twelve words."""
    texts = (text.split() for text in prose(n_documents, seed, n_topics=n_topics))
    return [
        " ".join(f"{' '.join(each).capitalize()}." for each in batched(words, 12, strict=False))
        for words in texts
    ]


def site(n_documents=300, seed=0):
    """Half the documents have HEADER and FOOTER, and a tenth NOTICE.

    Every 50th of the others uses "privacy" as a real word, and every 50th carrier "newsletter".
    """
    texts, bodies = [], prose(n_documents, seed)
    for number, body in enumerate(bodies):
        real = {1: "privacy", 2: "newsletter"}.get(number % 50)
        if real:
            words = body.split()
            body = bodies[number] = " ".join([*words[:5], real, *words[5:]])
        if number % 2 == 0:
            texts.append(f"{HEADER}\n{body}\n{FOOTER}")
        else:
            texts.append(f"{body}\n{NOTICE}" if number % 10 == 5 else body)
    return Corpus(texts, bodies)


def write_jsonl(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path
