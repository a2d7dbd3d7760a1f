"""Choosing the words that stand for a template: a quotation for the settings, and a name."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Sequence
from itertools import chain, count

from docfreq_index.detect.rules import words

GAP = " … "  # in a wording, for what is the document's own

_QUOTED_WORDS, _QUOTED_CHARACTERS = 12, 90
_TELLING = 3  # terms, for a line to be quoted without its neighbours
_NAME_WORDS, _NAME_CHARACTERS, _WORD_CHARACTERS = 4, 48, 20
_ADDRESS = re.compile(r"\w+://\S+")
_MARKUP = re.compile(r"^(?:[\s#*>|»«+-]|<!--|\[[ xX]\])+|(?:[\s*|»«]|-->)+$")


class Namer:
    """Finds each template words of its own, given the `Rules.spoken` of them all."""

    def __init__(self, spoken: Sequence[str], split: Callable[[str], list[str]]) -> None:
        self._spoken, self._split = spoken, split
        self._holders = defaultdict(set)
        for number, own in enumerate(spoken):
            for term in own.split():
                self._holders[term].add(number)

    def quotation(self, number: int, wordings: Sequence[str]) -> str:
        """The best of the stretches that the fewest other templates hold, or "" if none will do."""
        best, fewest = "", len(self._spoken) + 1
        for candidate in self._candidates(wordings):
            holders = self._holding(candidate)
            if number in holders and len(holders) < fewest:
                best, fewest = candidate, len(holders)
            if fewest == 1:
                break
        return best

    def name(self, text: str, taken: Container[str]) -> str:
        """The first words that make terms, with more of them if need be to tell it apart."""
        plain = "".join(map(_letter_or_space, _ADDRESS.sub(" ", text).lower()))
        written = [word[:_WORD_CHARACTERS] for word in dict.fromkeys(plain.split())]
        spelt = [word for word in written if not any(map(str.isdigit, word))]
        own = [word for word in spelt if len(word) > 1 and self._split(word)] or spelt
        sizes = range(_NAME_WORDS, 2 * _NAME_WORDS)
        choices = [_start(own or ["numbers"], "-", size, _NAME_CHARACTERS) for size in sizes]
        numbered = (f"{choices[0]}-{number}" for number in count(2))
        return next(name for name in chain(choices, numbered) if name not in taken)

    def _candidates(self, wordings: Sequence[str]) -> Iterator[str]:
        """What all the wordings have comes first, since it is the likeliest to outlast a refit."""
        lines = dict.fromkeys(chain.from_iterable(map(_stretches, wordings)))
        ranked = sorted(
            lines,
            key=lambda line: (-sum(line in each for each in wordings), -len(excerpt(line))),
        )
        telling = (line for line in map(excerpt, ranked) if len(self._split(line)) >= _TELLING)
        yield from telling
        for wording in wordings:
            stretches = _stretches(wording)
            yield from (excerpt(GAP.join(stretches[n:][:8])) for n in range(len(stretches)))

    def _holding(self, quotation: str) -> set[int]:
        said = words(self._split(quotation))
        rarest = min((self._holders[term] for term in said.split()), key=len, default=())
        return {number for number in rarest if said in self._spoken[number]}


def excerpt(text: str) -> str:
    """As much of its start as makes a quotation."""
    return _start(text.split(), " ", _QUOTED_WORDS, _QUOTED_CHARACTERS).rstrip(GAP)


def _stretches(wording: str) -> list[str]:
    """Its lines and their parts, without addresses of links or marks at their ends."""
    parts = chain.from_iterable(line.split("…") for line in wording.splitlines())
    return [bare for part in parts if (bare := _MARKUP.sub("", part))]


def _start(parts: Sequence[str], between: str, most: int, characters: int) -> str:
    """The first parts that fit, and at least one."""
    joined = (between.join(parts[:size]) for size in range(most, 1, -1))
    return next((each for each in joined if len(each) <= characters), "".join(parts[:1]))


def _letter_or_space(character: str) -> str:
    return character if unicodedata.category(character)[0] in "LMN" else " "
