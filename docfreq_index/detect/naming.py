"""Choosing the words that stand for a template: a quotation for the settings, and a name."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Sequence
from itertools import accumulate, chain, count, groupby, islice, takewhile

from docfreq_index.detect.rules import words

GAP = " … "  # in a wording, for what is the document's own

_QUOTED_CHARACTERS = 90
_FULL_STOPS = tuple(".?!。")
_STOPS = (*_FULL_STOPS, *",;:")
_TELLING = 3  # terms, for a line to be quoted without its neighbours
_NAME_TERMS, _NAME_CHARACTERS, _WORD_CHARACTERS = 4, 44, 20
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
        """Its words up to the fourth term, or further if need be to tell it apart."""
        plain = "".join(map(_letter_or_space, _ADDRESS.sub(" ", text).lower()))
        written = [word[:_WORD_CHARACTERS] for word, _ in groupby(plain.split())]
        spelt = [word for word in written if not any(map(str.isdigit, word))]
        starts = self._starts(spelt, "-", _NAME_CHARACTERS) or ["numbers"]
        choices = starts[_NAME_TERMS - 1 :] or starts[-1:]
        numbered = (f"{choices[0]}-{number}" for number in count(2))
        return next(name for name in chain(choices, numbered) if name not in taken)

    def _candidates(self, wordings: Sequence[str]) -> Iterator[str]:
        """What all the wordings have comes first, since it is the likeliest to outlast a refit."""
        lines = dict.fromkeys(chain.from_iterable(map(_bare_stretches, wordings)))
        excerpts = {line: self._excerpt(line) for line in lines}

        def merit(line: str) -> tuple[int, ...]:
            own = excerpts[line]
            spread = sum(line in each for each in wordings)
            opens, closes = not own[:1].islower(), own.endswith(_FULL_STOPS)
            return spread, not _ADDRESS.search(own), opens + closes, len(own)

        ranked = map(excerpts.__getitem__, sorted(lines, key=merit, reverse=True))
        yield from (each for each in ranked if len(self._split(each)) >= _TELLING)
        for parts in map(_bare_stretches, wordings):
            yield from (self._excerpt(GAP.join(parts[n : n + 8])) for n in range(len(parts)))

    def _excerpt(self, text: str) -> str:
        """Its start, up to the end of a sentence or a clause if one is near enough."""
        starts = self._starts(text.split(), " ", _QUOTED_CHARACTERS) or [""]
        whole = (each for each in starts[_TELLING:][::-1] if each.endswith(_STOPS))
        return starts[-1] if starts[-1] == text else next(whole, starts[-1])

    def _starts(self, parts: Sequence[str], between: str, characters: int) -> list[str]:
        """Those that end in a term and are short enough, or else the shortest."""
        joined = accumulate(parts, lambda start, part: start + between + part)
        starts = (start for start, part in zip(joined, parts, strict=True) if self._split(part))
        return [*islice(starts, 1), *takewhile(lambda start: len(start) <= characters, starts)]

    def _holding(self, quotation: str) -> set[int]:
        said = words(self._split(quotation))
        rarest = min((self._holders[term] for term in said.split()), key=len, default=())
        return {number for number in rarest if said in self._spoken[number]}


def stretches(wording: str) -> list[str]:
    """Its lines, divided at the gaps."""
    return [part for line in wording.splitlines() for part in line.split(GAP)]


def _bare_stretches(wording: str) -> list[str]:
    """Without the addresses of links, or marks at their ends."""
    parts = chain.from_iterable(each.split("(…)") for each in stretches(wording))
    return [bare for part in parts if (bare := _MARKUP.sub("", part))]


def _letter_or_space(character: str) -> str:
    return character if unicodedata.category(character)[0] in "LMN" else " "
