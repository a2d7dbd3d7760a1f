"""From marked tokens to text with whole stretches cut out, and no crumbs left."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from docfreq_index.arrays import Bools, Ints, ranges
from docfreq_index.counts.layout import Units

type Mark = tuple[int, int, int]  # start, end and template

_CRUMB = r"\s.,;:!?|·•©®»«›‹()\[\]*#>_=~–—、。，：「」（）【】・-"  # what says nothing by itself
_CRUMBS = re.compile(f"[{_CRUMB}]*")
_CLOSING = re.compile(r"[.,;:!?)\]*_\"'”’»]+(?!\S)|[、。，：！？」』）】]+")
_UNDERLINE = re.compile(r"(?<=\n)[ \t]*([-=~^])\1{2,}[ \t]*(?![^\r\n\f])")  # of a heading
_OPENING = re.compile(r"(?:(?<!\S)[(\[*_\"'“‘«©]+|(?<!\S)© |[「『（【]+)\Z")


def marks_of(units: Units, template: Ints, written: Bools | None, running: int) -> list[list[Mark]]:
    """For each text, the stretches of the tokens whose `template` is not -1.

    What leads up to a token goes with it if it is `written` as its passage always is. Where that
    is unknown, only what stands between two marked tokens goes.
    """
    marks: list[list[Mark]] = [[] for _ in units.bounds[:-1]]
    found = np.array(list(_tidied(units, _stretches(units, template, written, running))), int)
    if len(found):
        texts = units.bounds.searchsorted(found[:, 0], "right") - 1
        found[:, :2] -= units.bounds[texts, None]
        for text, (start, end, number) in zip(texts.tolist(), found.tolist(), strict=True):
            marks[text].append((start, end, number))
    return marks


def cut_out(text: str, spans: Sequence[tuple[int, int]]) -> str:
    """The text without the spans. Of the spaces on both sides of each, the wider stays."""
    if not spans:
        return text
    bounds = [0, *(bound for span in spans for bound in span), len(text)]
    first, *others = (text[a:b] for a, b in zip(bounds[::2], bounds[1::2], strict=True))
    kept = [first.rstrip()]
    space, has_text = first[len(kept[0]) :], bool(kept[0])
    for piece in others:
        words = piece.strip()
        indent = len(piece) - len(piece.lstrip())
        space = _wider(space, piece[:indent])
        if words:
            kept += [(space or " ") if has_text else "\f" * space.count("\f"), words]
            space, has_text = piece[indent + len(words) :], True
    return "".join(kept) + (space if others[-1].strip() else "\f" * space.count("\f"))


def _wider(left: str, right: str) -> str:
    if "\f" in left or "\f" in right:  # pages and fields keep their numbers
        return "".join(each for each in (left, right) if "\f" in each)
    if left.count("\n") <= right.count("\n"):
        return right if "\n" in right else left or right
    return left.rpartition("\n")[0] + right[right.rfind("\n") :] if "\n" in right else left


def _stretches(units: Units, template: Ints, written: Bools | None, running: int) -> Ints:
    """Rows of start, end, template, and the start and end of the sentences that they lie in."""
    template, marked = template.copy(), template >= 0
    links = _whole_links(units, template, marked)
    at = np.flatnonzero(marked)
    unit, last_token = units.unit[at], len(marked) - 1
    before, after = np.maximum(at - 1, 0), np.minimum(at + 1, last_token)
    opens = (at == 0) | (units.unit[before] != unit)
    closes = (at == last_token) | (units.unit[after] != unit)
    follows = marked[before] & ~opens
    leads = follows if written is None else written[at] & (follows | opens)
    trails = closes & (written is not None and written[at])
    starts, ends = units.spans[at].T
    starts = np.where(leads, np.where(opens, units.starts[unit], units.spans[before, 1]), starts)
    ends = np.where(trails, units.starts[unit + 1], ends)
    # Where tokens overlap, as bigrams do, those that stay keep all their characters.
    starts = np.maximum(starts, units.spans[before, 1] * (~marked[before] & (at > 0)))
    ends = np.where(marked[after] | (at == last_token), ends, ends.clip(max=units.spans[after, 0]))

    apart = np.ones(len(at) + 1, bool)
    apart[1:-1] = (starts[1:] > ends[:-1]) | (np.diff(template[at]) != 0)
    firsts, lasts = np.flatnonzero(apart[:-1]), np.flatnonzero(apart[1:])
    rows = [np.column_stack([starts[firsts], ends[lasts], template[at][firsts]]), links]
    if running >= 0:  # a page number may be no token
        rows.append(np.column_stack([units.running, np.full(len(units.running), running)]))
    found = np.concatenate(rows)
    found = found[found[:, 0] < found[:, 1]]
    found = found[np.argsort(found[:, 0], kind="stable")]
    first, stop = units.starts.searchsorted([found[:, 0] + 1, found[:, 1]])
    return np.column_stack([found, units.starts[first - 1], units.starts[stop]])


def _whole_links(units: Units, template: Ints, marked: Bools) -> Ints:
    """Rows for the links whose words are all marked. Nothing of another stays `marked`."""
    firsts, stops = units.spans[:, 0].searchsorted(units.links).T
    words = units.spans[:, 0].searchsorted(units.targets[:, 0]) - firsts
    sums = np.append(0, np.cumsum(marked))
    goes = (words > 0) & (sums[firsts + words] - sums[firsts] == words)
    spared = ~goes & (words > 0)
    marked[ranges(firsts[spared], (stops - firsts)[spared])] = False
    return np.column_stack([units.links[goes], template[firsts[goes]]])


def _tidied(units: Units, stretches: Ints) -> Iterator[Mark]:
    """With the punctuation that would be left over, and with no space at either end."""
    text, held = units.text, None
    for start, end, number, low, high in stretches.tolist():
        if _CRUMBS.fullmatch(text, low, start):
            start = low
        elif opening := _OPENING.search(text, max(low, start - 4), start):
            start = opening.start()
        if _CRUMBS.fullmatch(text, end, high):
            end = underline.end() if (underline := _UNDERLINE.match(text, high)) else high
        elif closing := _CLOSING.match(text, end, high):
            end = closing.end()
        gap = held and _CRUMBS.fullmatch(text, held[1], start)
        if held and (start <= held[1] or (gap and "\f" not in gap[0])):  # never into another text
            if number == held[2] or end <= held[1]:
                held = held[0], max(end, held[1]), held[2]
                continue
            start = held[1]
        if held:
            yield from _trimmed(text, *held)
        held = start, end, number
    if held:
        yield from _trimmed(text, *held)


def _trimmed(text: str, start: int, end: int, number: int) -> Iterator[Mark]:
    """Page by page, since a form feed also ends each text."""
    for page in text[start:end].split("\f"):
        if words := page.strip():
            indent = len(page) - len(page.lstrip())
            yield start + indent, start + indent + len(words), number
        start += len(page) + 1
