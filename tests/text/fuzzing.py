"""The compiled tokenizer against Whoosh: `NUMBA_BOUNDSCHECK=1 python -m tests.text.fuzzing N`."""

import random
import sys

from whoosh.analysis import StandardAnalyzer

from docfreq_index.arrays import offsets
from docfreq_index.text import as_analyzer

# Letters whose lower case is irregular or of another size, and what stands at words' edges.
PIECES = [
    *"aAbZ09_..  \n\0'-ΣΣσςΑİIıßẞȺǅʰé猫²𐐀😀\u212a\u0307\u00a0\ud800\udfff\U0010ffff",
    *["the", "The", "us", "running", "ponies", "abcdefg", "abcdefgh"],
]
# And what the unicode analyzer treats in its own way.
HARD_PIECES = [
    *PIECES,
    *"कि्\u0958แมวน้ำのかカｶﾞーｰ\u3099한\u1112\u1161بَـﷺ\ufe70ﬁＡ𠮷⼈\u0301\u00ad\u200b\u200c\u200d\ufe0f",
]


def random_texts(seed, n, pieces=PIECES):
    rng = random.Random(seed)
    top = rng.choice([0x80, 0x110000])  # ASCII has a path of its own
    pieces = [*rng.sample(pieces, rng.choice([2, 5, 30])), " ", chr(rng.randrange(top))]
    return ["".join(rng.choices(pieces, k=rng.choice([0, 1, 2, 9, 60]))) for _ in range(n)]


def with_whoosh(analyzer, texts):
    return [
        [(token.text, token.startchar, token.endchar) for token in analyzer(text, chars=True)]
        for text in texts
    ]


def by_text(tokens):
    pairs = zip(tokens.order, tokens.spans.tolist(), strict=True)
    found = [(tokens.terms[number], *span) for number, span in pairs]
    return [found[at:][:n] for at, n in zip(offsets(tokens.lengths), tokens.lengths, strict=False)]


if __name__ == "__main__":
    for seed in range(int(sys.argv[1])):
        texts = random_texts(seed, seed % 20)
        tokens = as_analyzer("standard").tokenize(texts, spans=True)
        assert by_text(tokens) == with_whoosh(StandardAnalyzer(), texts), texts
        texts, unicode = random_texts(seed, seed % 20, HARD_PIECES), as_analyzer("unicode")
        assert by_text(unicode.tokenize(texts, spans=True)) == list(map(unicode.spans, texts))
    print(sys.argv[1], "rounds agree with Whoosh")
