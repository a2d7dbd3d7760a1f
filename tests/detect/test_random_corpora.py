"""Whatever mixture of repeated text a corpus is, the fit ends, and only repeated words are cut."""

from collections import Counter

import numpy as np
import pytest

from docfreq_index import Counts, analyze
from tests.corpora import prose


def random_corpus(seed):
    rng = np.random.default_rng(seed)
    bodies = prose(rng.choice([20, 40, 150]), seed, length=rng.choice([1, 10, 60]))
    documents = [body.split()[rng.choice([0, 0, 9]) :] for body in bodies]
    for _ in range(rng.integers(1, 6)):
        words = [f"w{n}" for n in rng.integers(0, rng.choice([4, 40, 400]), rng.integers(1, 14))]
        share, place, copies, noise = (
            rng.random(),
            rng.integers(3),
            rng.integers(1, 5),
            rng.random(),
        )
        for document in documents:
            for _ in range(copies * (rng.random() < share)):
                own = rng.permutation(words) if noise > 0.9 else words
                own = [f"v{rng.integers(9)}" if rng.random() < noise - 0.6 else w for w in own]
                at = [0, len(document), rng.integers(len(document) + 1)][place]
                document[at:at] = own
    return [" ".join(document) for document in documents]


@pytest.mark.parametrize("seed", range(40))
def test_only_repeated_words_are_cut(seed):
    texts = random_corpus(seed)
    analysis = analyze(Counts.from_texts(texts, order=seed % 4 > 0))
    df = Counter(word for text in texts for word in set(text.split()))
    stripped = analysis.strip_all(texts)
    cuts = [Counter(a.split()) - Counter(b.split()) for a, b in zip(texts, stripped, strict=True)]
    assert [cut.total() for cut in cuts] == analysis.matrix.sum(axis=1).tolist()
    assert all(df[word] >= analysis.min_documents for cut in cuts for word in cut)
    assert all(text.strip() for text in stripped)
    assert all(0 <= suspect.real_df <= suspect.df for suspect in analysis.suspects)
