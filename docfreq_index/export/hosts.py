"""How each engine takes a list of stop words, and what it takes for one word."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass


def _lines(words: Sequence[str]) -> str:
    return "".join(f"{word}\n" for word in words)


def _json_array(words: Sequence[str]) -> str:
    return json.dumps(list(words), ensure_ascii=False, indent=1) + "\n"


@dataclass(frozen=True)
class Host:
    """An engine's file of stop words.

    Attributes:
        write: Makes the file's text.
        holds: A pattern for the words that the file can hold.
        keeps_whole: A pattern for the words that the engine's usual tokenizer leaves as they are.
    """

    write: Callable[[Sequence[str]], str]
    holds: str = r"[^\x00-\x1f\x7f-\x9f]+"
    keeps_whole: str = r".+"

    def can_hold(self, word: str) -> bool:
        return bool(re.fullmatch(self.holds, word))

    def splits(self, word: str) -> bool:
        return not re.fullmatch(self.keeps_whole, word)


_HAN_OR_HIRAGANA = r"\u3040-\u309f\u3400-\u9fff"
_LETTER = r"[^\W\d_]"
_ONE_LINE_WORD = r"[^\s\x00-\x1f\x7f-\x9f]+"
# Unicode's word breaks: a full stop joins two letters or two digits, and an ideograph stands alone.
_UNICODE_WORD = (
    rf"[{_HAN_OR_HIRAGANA}]"
    rf"|(?:[^\W{_HAN_OR_HIRAGANA}]|(?<={_LETTER})[.'’:](?={_LETTER})|(?<=\d)[.,](?=\d))+"
)
_LUCENE = Host(_lines, f"(?!#){_ONE_LINE_WORD}", _UNICODE_WORD)  # a line after # is a comment

HOSTS = {
    "words": Host(_lines),
    "terms": Host(_lines),
    "whoosh": Host(_lines, keeps_whole=r"\w+(?:\.\w+)*"),
    "elasticsearch": _LUCENE,
    "opensearch": _LUCENE,
    "solr": _LUCENE,
    # PostgreSQL reads a line up to its first space. What has a digit or a full stop is parsed as
    # a number, host or file, and never reaches the dictionary for words.
    "postgresql": Host(_lines, _ONE_LINE_WORD, f"{_LETTER}+"),
    "meilisearch": Host(_json_array, keeps_whole=r"[^\W_]+"),
    "sklearn": Host(_json_array, keeps_whole=r"\w\w+"),
}
