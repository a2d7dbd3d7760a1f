"""Running headers and footers, in a text whose pages end with form feeds."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

_FEWEST_PAGES = 3  # that repeat a line: two may do so by chance
_MARGIN = 3  # lines at each end of a page in which a running line may stand
_STEP = 2  # pages between its copies, since left and right pages often differ
_LINE = re.compile(r"\S(?:[^\n\f]*\S)?")
_NUMBER = re.compile(r"\d{1,9}")
_PAGE_NUMBER = re.compile(r"\W*(?:[^\W\d]+\W+)?\d+(?:\W*(?:[^\W\d]+\W+)?\d+)?\W*")

type Span = tuple[int, int]
type Copies = dict[int, re.Match[str]]  # by page


def running_lines(text: str) -> tuple[list[Span], list[Span]]:
    """The lines that repeat in the margins of page after page: the first copies, and the others.

    The copies may differ in a page number and nothing else. The first is set apart, since it may be
    all that says what the document is, but its page number counts with the others.
    """
    margins: defaultdict[object, Copies] = defaultdict(dict)
    for page, line in _margins(text):
        margins[line[0]].setdefault(page, line)
        for number in _NUMBER.finditer(line[0]):
            rest = line[0][: number.start()], line[0][number.end() :]
            margins[rest, int(number[0]) - page].setdefault(page, line)
    firsts: set[Span] = set()
    spans: set[Span] = set()
    for key, copies in margins.items():
        if sum(b - a <= _STEP for a, b in pairwise(copies)) >= _FEWEST_PAGES - 1:
            first, *repeats = copies.values()
            firsts.add(first.span())
            spans.update(line.span() for line in repeats)
            if not isinstance(key, str):
                spans.update(_page_number(first))
    return sorted(firsts - spans), sorted(spans)


def _margins(text: str) -> Iterator[tuple[int, re.Match[str]]]:
    start = 0
    for page, content in enumerate(text.split("\f")):
        lines = list(_LINE.finditer(text, start, start + len(content)))
        yield from ((page, line) for line in lines[:_MARGIN] + lines[_MARGIN:][-_MARGIN:])
        start += len(content) + 1


def _page_number(line: re.Match[str]) -> Iterator[Span]:
    """The line, or its last sentence, if that is no more than "Page 3 of 12"."""
    last = line[0].rpartition(". ")[2]
    if len(last) < 40 and _PAGE_NUMBER.fullmatch(last):
        yield line.end() - len(last), line.end()
