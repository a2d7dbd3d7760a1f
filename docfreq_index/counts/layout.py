"""How tokens stand in their text: lines, sentences and pages, and the characters between terms.

A layout is one uint32 for each token: the flags below, and above them a checksum of the token as
it is written, with whatever stands before it that made no term.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import islice, tee

import numpy as np

from docfreq_index.arrays import Bools, Ints, offsets, ranges
from docfreq_index.counts.hashing import mixed
from docfreq_index.counts.pages import running_lines
from docfreq_index.errors import InputError
from docfreq_index.text import Analyzer, Tokens
from docfreq_index.text.tokens import code_points

SENTENCE, LINE, PAGE = 1, 2, 4  # the token is the first of one
QUOTED = 8  # its line starts with >
TARGET = 16  # it is in a Markdown link's address, which a reader does not see
RUNNING = 32  # it is in a running header or footer, and is not the copy that stays
LABEL = 64  # its line is a heading, comment, tick box or running line, or a prompt or question
PROSE = 128  # its sentence ends with a full stop
CODE = 256  # it is in a fenced block, or in a line with the punctuation of a program
CAPITAL = 512  # it starts with a capital letter
FLAG_BITS = 10

_NARROWEST, _WIDEST = 40, 120  # characters: any other line ended because its text did
_RAGGED = 25  # characters: the most by which a long word leaves a line short
_FULL = 0.85  # of the line before it
_NUMBERING = 16  # characters in the number of a heading, such as 7.15.21.4.2.
_DEEPEST_INDENT = 120
_FENCE = re.compile(r"```[^`\n\f]*\n[^\f]*?\n[ >]*```")
_LINK = re.compile(r"\[[^\[\]\n\f]{0,300}\](\([^()\n\f]{0,2000}\))")
_TICK_BOX = re.compile(r"- \[[ xX]\]")
_LOWER, _OPEN, _INDENT, _STOP, _CLOSER, _BLANK, _UPPER = (1 << bit for bit in range(7))

type Laid = tuple[Tokens, list[str]]


class Units:
    """The sentences of some texts, joined into one. A code block or a link is never divided.

    Attributes:
        text, bounds: The joined text, and where each of the texts starts in it.
        spans: Each token's first and past-the-last character.
        starts: The first character of each unit, and then the end of the text.
        flags: What each unit starts.
        unit: The unit of each token.
        links, targets: The first and past-the-last character of each Markdown link, and of its
            address.
        running: The same of each running header, footer or page number that is to go.
    """

    def __init__(self, texts: Sequence[str], tokens: Tokens) -> None:
        assert tokens.spans is not None
        self.text = "\f".join([*(texts or [""]), "\f"])
        self.bounds = offsets(np.fromiter(map(len, texts), np.int64, len(texts)) + 1)
        # Column by column in memory, as they are searched.
        self.spans = np.add(tokens.spans.T, self.bounds[:-1].repeat(tokens.lengths), order="C").T
        if (self.spans[1:] < self.spans[:-1]).any():  # a custom analyzer may go back
            np.maximum.accumulate(self.spans, out=self.spans)
        self._codes: Ints = (
            np.frombuffer(self.text.encode(), np.uint8)
            if self.text.isascii()
            else code_points(self.text).astype(np.uint16)
        )
        links = self._found(_LINK, "](")
        self.targets = _spans(link.span(1) for link in links)
        self.links = _spans(link.span() for link in links)
        self._fences = _spans(fence.span() for fence in self._found(_FENCE, "`"))
        self._boxes = _spans(box.span() for box in self._found(_TICK_BOX, "["))
        self._first_running, self.running = self._running(texts)
        self.starts, self.flags = self._divide()
        firsts = self.spans[:, 0].searchsorted(self.starts)
        self.unit = np.repeat(np.arange(len(firsts) - 1, dtype=np.int32), np.diff(firsts))
        self._filled = np.flatnonzero(np.diff(firsts))
        self._firsts, self._lasts = firsts[self._filled], firsts[self._filled + 1] - 1

    def layout(self) -> Ints:
        """The flags and the checksum of each token."""
        weights = _weights().take(self._codes)
        weights[ranges(self.targets[:, 0], np.diff(self.targets).ravel())] = 0
        weights[self._boxes[:, 0] + 3] = 0  # a checklist is one form, whichever boxes are ticked
        sums = np.zeros(len(weights) + 1, np.uint32)
        np.cumsum(weights, out=sums[1:])
        ends = sums[self.spans[:, 1]]
        ends[self._lasts] = sums[self.starts[self._filled + 1]]
        starts = np.roll(ends, 1)
        starts[self._firsts] = sums[self.starts[self._filled]]
        layout: Ints = (ends - starts) << FLAG_BITS | (
            self.flags & (QUOTED | LABEL | PROSE | CODE)
        )[self.unit]
        layout[self._kind(self.spans[:, 0]) & _UPPER > 0] |= CAPITAL
        if len(layout):
            # A unit with no token hands its flags on to the next that has one.
            since = np.append(0, self._filled[:-1] + 1)
            opened = np.bitwise_or.reduceat(self.flags[: self._filled[-1] + 1], since)
            layout[self._firsts] |= opened & (SENTENCE | LINE | PAGE)
        marked = {
            TARGET: self.targets,
            CODE: self._fences,
            RUNNING: self.running,
            LABEL: self._first_running,
        }
        for flag, spans in marked.items():
            firsts, stops = self.spans[:, 0].searchsorted(spans).T
            layout[ranges(firsts, stops - firsts)] |= flag
        return layout

    def _found(self, pattern: re.Pattern[str], needed: str) -> list[re.Match[str]]:
        return list(pattern.finditer(self.text)) if needed in self.text else []

    def _running(self, texts: Sequence[str]) -> tuple[Ints, Ints]:
        firsts, others = [_spans(())], [_spans(())]
        for text, start in zip(texts, self.bounds.tolist(), strict=False):
            if "\f" in text:
                for found, spans in zip((firsts, others), running_lines(text), strict=True):
                    found.append(_spans(spans) + start)
        return np.concatenate(firsts), np.concatenate(others)

    def _divide(self) -> tuple[Ints, Ints]:
        codes = self._codes
        controls = np.flatnonzero(codes[:-1] <= ord("\f"))
        lines = np.append(0, controls[codes[controls] % 2 == 0] + 1)  # after \n or \f, not \t
        paged = codes[lines - 1] == ord("\f")
        heads, quoted = self._heads(lines)
        last = self._kind(lines - 2 - (codes[lines - 2] == ord("\r")))
        width = np.diff(lines, prepend=0)  # of the line before
        runs_on = (width > _NARROWEST) & (width <= _WIDEST) & (last & _OPEN > 0) & ~paged
        runs_on &= (quoted == np.roll(quoted, 1)) & (np.roll(width, -1) <= width + _RAGGED)
        wrapped = runs_on & (self._kind(heads) & _LOWER > 0)
        # In a paragraph that is known to be wrapped, a full line runs on into a name too.
        full = np.roll(wrapped, 1) & (width >= _FULL * np.roll(width, 1))
        wrapped |= runs_on & full & (codes[heads] > ord(" "))

        starts = np.concatenate([lines[~wrapped], self._sentences(heads)])
        flags = np.full(len(starts), SENTENCE, np.uint16)
        flags[: np.sum(~wrapped)] |= (LINE | PAGE * paged[~wrapped]).astype(np.uint8)
        marks = (QUOTED * quoted | self._marks(lines, heads)).astype(np.uint16)
        flags |= marks[lines.searchsorted(starts, "right") - 1]
        kept = np.argsort(starts, kind="stable")
        kept = kept[~(inside(starts[kept], self._fences) | inside(starts[kept], self.links))]
        starts, flags = starts[kept], flags[kept]
        ends = np.maximum(starts[1:] - 1, 0)
        for _ in range(3):  # past a line break and a closing quote mark
            ends -= (ends > starts[:-1]) & (
                (codes[ends] <= ord(" ")) | (self._kind(ends) & _CLOSER > 0)
            )
        stopped = (codes[ends] == ord(".")) & (codes[ends - 1] - ord("0") > 9)
        flags[:-1][stopped | (self._kind(ends) & _STOP > 0)] |= PROSE
        return starts, flags

    def _marks(self, lines: Ints, heads: Ints) -> Ints:
        """LABEL or CODE for each line that its punctuation shows to be one."""
        codes, stops = self._codes, np.append(lines[1:], len(self._codes)) - 2
        stops -= codes[stops] == ord("\r")
        first, second, third = (codes[(heads + n).clip(max=len(codes) - 1)] for n in range(3))
        lower = [_kinds()[each] & _LOWER > 0 for each in (first, second, third)]

        def opens(*pairs: str) -> Bools:
            return np.any([(first == a) & (second == b) for a, b in map(code_points, pairs)], 0)

        is_prompt = np.isin(codes[stops], code_points(":："))
        is_code = np.isin(codes[stops], code_points(";{}")) | (is_prompt & lower[0])
        is_code |= opens("#!", "//", "/*") | (opens("# ", "<!") & lower[2])
        is_code |= (first == ord("#")) & lower[1]
        for one, other in map(code_points, (" =", "()", "):")):
            at = np.flatnonzero(codes[1:] == other)
            is_code[lines.searchsorted(at[codes[at] == one], "right") - 1] = True
        # A longer line that ends with a colon is a sentence, which leads up to what follows.
        is_prompt &= (stops - heads < _NARROWEST) & (_kinds()[first] & _OPEN > 0)
        is_label = (is_prompt | opens("# ", "<!")) & ~is_code
        is_label |= opens("##", "**") | (codes[stops] == ord("?"))
        is_label[lines.searchsorted(self._boxes[:, 0], "right") - 1] = True
        return np.where(is_label, LABEL, CODE * (is_code & (stops - heads < _WIDEST)))

    def _sentences(self, heads: Ints) -> Ints:
        """Where one starts in mid-line: after a full stop and a space, unless in lower case."""
        codes = self._codes[:-2]
        stops = np.flatnonzero((codes == ord(".")) | (codes == ord("!")) | (codes == ord("?")))
        head = heads[(heads.searchsorted(stops, "right") - 1).clip(0)]
        numbering = (codes[head] - ord("0") <= 9) & (codes[stops - 1] - ord("0") <= 9)
        stops = stops[~numbering | (stops - head > _NUMBERING)]
        stops += 1 + (self._kind(stops + 1) & _CLOSER > 0)
        after = self._heads(stops[self._kind(stops) & _BLANK > 0], _BLANK)[0]
        after = after[self._kind(after) & _LOWER == 0]
        if codes.itemsize > 1:  # these full stops take no space after them
            stops = np.flatnonzero(_kinds().take(codes) & _STOP > 0) + 1
            after = np.append(after, stops[self._kind(stops) & (_CLOSER | _STOP) == 0])
        return after[self._codes[after] > ord("\r")]

    def _heads(self, starts: Ints, skipped: int = _INDENT) -> tuple[Ints, Bools]:
        """The first character past the indent at each place, and whether the indent quotes."""
        heads, quoted = starts.copy(), np.zeros(len(starts), bool)
        moving = np.arange(len(starts))
        for _ in range(_DEEPEST_INDENT):
            if not len(moving := moving[self._kind(heads[moving]) & skipped > 0]):
                break
            quoted[moving] |= self._codes[heads[moving]] == ord(">")
            heads[moving] += 1
        return heads, quoted

    def _kind(self, places: Ints) -> Ints:
        return _kinds().take(self._codes.take(places))


def with_texts(texts: Iterable[str], analyzer: Analyzer) -> Iterator[Laid]:
    """Batches of tokens, with their spans and their texts if the analyzer can place its terms."""
    if isinstance(texts, str | bytes) or not _gives_offsets(analyzer):
        yield from without_texts(texts, analyzer)
        return
    texts, copies = tee(texts)
    for tokens in analyzer.stream(texts, spans=True):
        yield tokens, list(islice(copies, len(tokens.lengths)))


def without_texts(texts: Iterable[str], analyzer: Analyzer) -> Iterator[Laid]:
    return ((tokens, []) for tokens in analyzer.stream(texts))


def _gives_offsets(analyzer: Analyzer) -> bool:
    try:
        return analyzer.name != "custom" or bool(analyzer.spans("Some plain words"))
    except InputError:
        return False


def inside(places: Ints, spans: Ints) -> Bools:
    """Which places are strictly inside one of some spans, which ascend and do not overlap."""
    return spans[:, 0].searchsorted(places) > spans[:, 1].searchsorted(places, "right")


def _spans(pairs: Iterable[tuple[int, int]]) -> Ints:
    return np.array(list(pairs), np.int64).reshape(-1, 2)


@cache
def _kinds() -> Ints:
    letters = np.arange(1 << 16, dtype=np.uint32).view("U1")
    kinds = np.strings.islower(letters) * _LOWER | np.strings.isalpha(letters) * _OPEN
    kinds |= np.strings.isupper(letters) * _UPPER
    for kind, members in {
        _OPEN: ", ",
        _INDENT: " \t>",
        _BLANK: " \t\xa0",
        _STOP: "。！？।",
        _CLOSER: "\"')]”’」』）",
    }.items():
        kinds[code_points(members)] |= kind
    return np.asarray(kinds, np.uint8)


@cache
def _weights() -> Ints:
    """What each character adds to a checksum. Wrapping, quoting and capitals add nothing."""
    codes = np.arange(1 << 16, dtype=np.uint64)
    codes[ord("A") : ord("Z") + 1] += ord("a") - ord("A")  # beyond ASCII, case varies by release
    weights = mixed(codes + 1).astype(np.uint32)
    weights[code_points(" \t\n\r\f\xa0\u3000\ufeff>")] = 0
    return weights
