"""What an existing stoplist does to a corpus."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import msgspec

from docfreq_index.analysis import Analysis
from docfreq_index.errors import InputError
from docfreq_index.export.hosts import HOSTS, check_format
from docfreq_index.export.verdicts import Use, judge
from docfreq_index.sources.file import File
from docfreq_index.text import Analyzer

type Verdict = Literal["safe", "harmful", "absent", "stop word", "not one word"]


@dataclass(frozen=True)
class Entry:
    """One word of a stoplist. The figures are None where the word was not counted.

    Attributes:
        verdict: "safe" to drop, "harmful" to drop, "absent" from the corpus, a "stop word" that
            the analyzer drops anyway, or "not one word" to the tokenizer, and so of no effect.
        share: The part of its occurrences that is template.
        real_df: The documents that really use it.
    """

    word: str
    verdict: Verdict
    df: int | None = None
    share: float | None = None
    real_df: int | None = None


@dataclass(frozen=True)
class Audit:
    """The verdict on each listed word, in the list's order, and the safe words that it lacks."""

    entries: list[Entry]
    lacking: list[str]


def check_stoplist(
    analysis: Analysis,
    words: Iterable[str],
    format: str = "words",
    texts: Iterable[str] | None = None,
) -> Audit:
    """Judge a list by the rule that `export_stoplist` applies for the same `format` and `texts`."""
    check_format(format, HOSTS)
    if isinstance(words, str):
        raise InputError("expected several words, not one string; put it in a list")
    host, analyzer = HOSTS[format], analysis.analyzer
    verdicts = judge(analysis, format, texts)
    safe = set(verdicts.safe)
    known = verdicts.uses if verdicts.from_texts else set(analysis.terms)

    def key(word: str) -> str:
        if word in known:
            return word
        if analyzer and not verdicts.from_texts and format != "terms":
            return _term_of(word, analyzer) or host.fold(word)  # it may fold more than case
        return host.fold(word)

    def entry(word: str) -> Entry:
        found = key(word)
        if analyzer and found in analyzer.stop_words:
            return Entry(word, "stop word")
        if found in known:
            use = verdicts.uses.get(found) or Use(df := analysis.explain(found).df, 0.0, df)
            return Entry(word, "safe" if found in safe else "harmful", *use)
        if host.splits(word):
            return Entry(word, "not one word")
        counted_by_host = host.tokenizer and verdicts.from_texts
        if analyzer and not counted_by_host and not _term_of(word, analyzer):
            dropped = word.isalnum() and not analyzer.terms(word)
            return Entry(word, "stop word" if dropped else "not one word")
        return Entry(word, "absent", 0, 0.0, 0)

    listed = list(dict.fromkeys(words))
    covered = set(listed if host.case_sensitive else map(key, listed))
    lacking = [word for word in verdicts.entries(host) if word not in covered]
    return Audit(list(map(entry, listed)), list(filter(host.can_hold, lacking)))


def _term_of(word: str, analyzer: Analyzer) -> str | None:
    """The term that the whole word makes, if any."""
    whole = (term for term, start, end in analyzer.spans(word) if end - start == len(word))
    return next(whole, None)


def read_stoplist(path: str | os.PathLike[str]) -> list[str]:
    """The words of a JSON array, or of lines. `#` starts a line of comment, and `|` any comment."""
    file = File.named(path)
    text = file.text()
    if file.format == "json" or re.match(r'\s*[\[{]\s*["\]]', text):
        try:
            return msgspec.json.decode(text, type=list[str])
        except msgspec.DecodeError as error:
            raise InputError(f"{file.name}: not a JSON array of words ({error})") from error
    lines = (line.partition("|")[0].strip() for line in text.split("\n"))
    return [line for line in lines if line and not line.startswith("#")]
