"""The text of HTML, as a browser would show it."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from html import unescape
from itertools import accumulate
from typing import Any

from selectolax.lexbor import LexborHTMLParser, SelectolaxError

from docfreq_index.errors import InputError, SettingsError

MAX_DEPTH = 20_000  # parsing takes time in the square of the depth

NEVER_TEXT = "head, title, script, style, template, noscript, iframe"
_HIDDEN = "[hidden]:not([hidden=until-found i])"
_BLOCKS = (
    "address, article, aside, blockquote, br, caption, center, dd, details, div, dl, dt, fieldset, "
    "figcaption, figure, footer, form, h1, h2, h3, h4, h5, h6, header, hr, legend, li, main, nav, "
    "ol, option, p, pre, section, summary, table, tr, ul"
)
_CELLS = "td, th, button, label, textarea"
_CLOSED_BY_THEMSELVES = "a|area|br|col|dd|dt|hr|img|input|li|link|meta|option|p|source|td|th|tr|wbr"
_NESTING_TAG = re.compile(
    rf"<(/?)(?!(?:{_CLOSED_BY_THEMSELVES})\b)[a-z][^<>]*(?<!/)>", re.IGNORECASE
)
_BREAK = "\u2029"  # the paragraph separator: a line end in the source is only a space


_LINE_TAG = re.compile(r"<br ?/?>|</(?:p|div|li|td|h[1-6])>", re.IGNORECASE)
_KNOWN = "|".join(f"{_BLOCKS}, a, b, body, code, em, html, i, img, meta, span, strong".split(", "))
_TAG = re.compile(rf"</?(?:{_KNOWN})[\s/>]", re.IGNORECASE)
_FIRST_TAG = re.compile(rf"\s*<(?:{_KNOWN}|!doctype)[\s/>]", re.IGNORECASE)
_LAST_TAG = re.compile(r"(?:</\w+|<br ?/?|/)>\s*\Z", re.IGNORECASE)
_PARAGRAPH_OUTSIDE_TAGS = re.compile(r"\n[ \t\r]*\n[^<\s]|^```", re.MULTILINE)


class Markup(IntEnum):
    """How much of a field is HTML, which decides what it takes for one cell to be read so."""

    NEVER = 0
    RARELY = 1  # the cell must be in tags from end to end
    MOSTLY = 2  # it must have a tag
    ALWAYS = 3


def markup_of(sample: Sequence[str], html: bool | None) -> Markup:
    """Text that only talks of tags, as a bug report may, must not lose them or its lines."""
    if html is not None:
        return Markup.ALWAYS if html else Markup.NEVER
    marked = sum(_is_wrapped(text) or _tags_make_its_lines(text) for text in sample)
    return Markup.MOSTLY if 2 * marked > sum(map(bool, sample)) else Markup.RARELY


def cell_text(text: str, markup: Markup, place: str) -> str:
    if markup is Markup.MOSTLY and not _TAG.search(text):
        return unescape(text)
    if markup is Markup.RARELY and not _is_wrapped(text):
        return text
    return Page(text, place).take_text()


class Page:
    """A page or a fragment. Only the `select`ed elements count, less those to `drop`."""

    def __init__(
        self, html: str, place: str, select: Sequence[str] = (), drop: Sequence[str] = ()
    ) -> None:
        if len(html) > 3 * MAX_DEPTH and html.count("<") > MAX_DEPTH:
            depths = accumulate(-1 if tag[1] else 1 for tag in _NESTING_TAG.finditer(html))
            if any(depth > MAX_DEPTH for depth in depths):
                raise InputError(f"{place}: over the limit of {MAX_DEPTH:,} nested HTML elements")
        self.tree = LexborHTMLParser(html)
        body = self.tree.body  # a frameset has none
        unread = self.tree.css(f"{NEVER_TEXT}, {_HIDDEN}") + self._matching("drop", drop)
        self.unread = {node.mem_id: node for node in unread if node.tag not in ("html", "body")}
        self.roots: list[Any] = (
            self._outermost(self._matching("select", select)) if select else [body] * bool(body)
        )

    def title(self) -> str:
        title = self.tree.css_first("head > title")
        return " ".join(title.text().split()) if title else ""

    def redirects(self) -> bool:
        head = self.tree.head
        return bool(head and head.css_first("meta[http-equiv=refresh i][content*=url i]"))

    def take_text(self) -> str:
        """One line for each block. This uses the page up."""
        for node in self.unread.values():
            node.decompose(recursive=False)
        for selector, gap in (_BLOCKS, _BREAK), (_CELLS, " "):
            for node in self.tree.css(selector):
                node.insert_before(gap)
                node.insert_after(gap)
        for pre in self.tree.css("pre"):
            for node in [node for node in pre.traverse(include_text=True) if node.is_text_node]:
                node.replace_with((node.text_content or "").replace("\n", _BREAK))
        text = _BREAK.join(root.text() for root in self.roots)
        return "\n".join(
            [" ".join(words) for line in text.split(_BREAK) if (words := line.split())]
        )

    def text_nodes(self) -> Iterator[Any]:
        """Those that `take_text` would read, in order."""
        waiting = self.roots[::-1]
        while waiting:
            node = waiting.pop()
            if node.is_text_node:
                yield node
            elif node.mem_id not in self.unread:
                waiting += reversed(list(node.iter(include_text=True)))

    def _matching(self, option: str, selectors: Sequence[str]) -> list[Any]:
        try:
            return self.tree.css(", ".join(selectors)) if selectors else []
        except SelectolaxError as error:
            raise SettingsError(f"{option}: {', '.join(selectors)!r} is not CSS") from error

    def _outermost(self, nodes: list[Any]) -> list[Any]:
        chosen = {node.mem_id: node for node in nodes}
        covering = chosen.keys() | self.unread.keys()
        return [
            node
            for id, node in chosen.items()
            if id not in self.unread and covering.isdisjoint(up.mem_id for up in ancestors(node))
        ]


def ancestors(node: Any) -> Iterator[Any]:
    while node := node.parent:
        yield node


def _is_wrapped(text: str) -> bool:
    """Markdown too may start and end with tags, but has paragraphs between them."""
    in_tags = _FIRST_TAG.match(text) and _LAST_TAG.search(text[-100:])
    return bool(in_tags) and not _PARAGRAPH_OUTSIDE_TAGS.search(text)


def _tags_make_its_lines(text: str) -> bool:
    return 2 * len(_LINE_TAG.findall(text)) > text.count("\n")
