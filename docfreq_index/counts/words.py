"""From a word that a user typed to a term of a corpus."""

from collections.abc import Sequence

import numpy as np

from docfreq_index.arrays import Ints
from docfreq_index.errors import InputError, did_you_mean
from docfreq_index.text import Analyzer
from docfreq_index.text.standard import one_letter_advice


def term_for(word: str, analyzer: Analyzer | None, known: Sequence[str], df: Ints) -> str:
    """What the analyzer makes of a word, which must be one known term."""
    terms = analyzer.terms(word) if analyzer else [word]
    if len(terms) == 1 and terms[0] in known:
        return terms[0]
    if word in known:  # copied from our output: analysing a stem again can change it
        return word
    if not terms:
        advice = analyzer and one_letter_advice(word, analyzer)
        raise InputError(
            advice or f"{word!r} is not a term: the analyzer drops it, as a stop word is"
        )
    if len(terms) > 1:
        raise InputError(f"{word!r} is several terms ({', '.join(terms)}); give them singly")
    raise unknown(word, known, df)


def unknown(word: str, known: Sequence[str], df: Ints) -> InputError:
    common = (known[column] for column in np.argsort(-df)[:50_000])
    return InputError(f"{word!r} is not in the corpus{did_you_mean(word, common, 0.75)}")
