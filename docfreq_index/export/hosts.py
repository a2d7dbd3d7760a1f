"""How each engine takes a list of stop words, and what it takes for one word."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from docfreq_index.errors import SettingsError, did_you_mean
from docfreq_index.export import tokenizers


def _lines(words: Sequence[str]) -> str:
    return "".join(f"{word}\n" for word in words)


def _json_array(words: Sequence[str]) -> str:
    return json.dumps(list(words), ensure_ascii=False, indent=1) + "\n"


def _lower_each_letter(word: str) -> str:
    """Python's `lower` has a final sigma, and puts a dot after the i of İ. Java's and C's don't."""
    return word.replace("Σ", "σ").replace("İ", "i").lower()


@dataclass(frozen=True)
class Host:
    """An engine's file of stop words.

    Attributes:
        write: Makes the file's text.
        tokenizer: The engine's default one, or None for that of the analysis.
        holds: A pattern for the words that the file can hold.
        fold: How the engine lower-cases a word.
        case_sensitive: Whether it looks a word up in the list before it does that.
    """

    write: Callable[[Sequence[str]], str]
    tokenizer: tokenizers.Tokenizer | None = None
    holds: str = r"[^\x00-\x1f\x7f-\x9f]+"
    fold: Callable[[str], str] = str.lower
    case_sensitive: bool = False

    def can_hold(self, word: str) -> bool:
        return bool(re.fullmatch(self.holds, word))

    def splits(self, word: str) -> bool:
        return self.tokenizer is not None and (0, len(word)) not in self.tokenizer(word)

    def entries(self, word: str, spellings: Iterable[str] = ()) -> list[str]:
        """What the file needs to stop a word, both as it is written and as it may be typed."""
        if not self.case_sensitive:
            return [word]
        return list(dict.fromkeys([word, word.capitalize(), word.upper(), *sorted(spellings)]))


_ONE_LINE_WORD = r"[^\s\x00-\x1f\x7f-\x9f]+"
# A line that starts with # is a comment.
_LUCENE = Host(_lines, tokenizers.lucene, f"(?!#){_ONE_LINE_WORD}", _lower_each_letter)

HOSTS = {
    "words": Host(_lines),
    "terms": Host(_lines),
    "whoosh": Host(_lines, tokenizers.matching(r"\w+(?:\.\w+)*")),
    "elasticsearch": _LUCENE,
    "opensearch": _LUCENE,
    "solr": _LUCENE,
    # PostgreSQL reads a line up to its first space.
    "postgresql": Host(_lines, tokenizers.postgresql, _ONE_LINE_WORD, _lower_each_letter),
    "meilisearch": Host(_json_array, tokenizers.meilisearch, case_sensitive=True),
    "sklearn": Host(_json_array, tokenizers.matching(r"\w\w+")),
}


def check_format(format: str, known: Iterable[str]) -> None:
    if format not in (known := list(known)):
        raise SettingsError(f"unknown format {format!r}{did_you_mean(format, known, 0)}")
