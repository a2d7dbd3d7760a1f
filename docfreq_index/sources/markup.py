"""The text of HTML, as a browser would show it."""

import re
from itertools import accumulate
from typing import Any

from docfreq_index.errors import InputError, needs_extra

MAX_DEPTH = 20_000  # parsing takes time in the square of the depth

_UNSEEN = "head, title, script, style, template, noscript, iframe, [hidden]"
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


def visible_text(html: str, place: str) -> str:
    """One line for each block of a page or a fragment."""
    return _text(_parse(html, place))


def title_and_text(html: str, place: str) -> tuple[str, str]:
    """A page's `<title>` and its visible text."""
    tree = _parse(html, place)
    title = tree.css_first("head > title")
    return " ".join(title.text().split()) if title else "", _text(tree)


def _parse(html: str, place: str) -> Any:
    with needs_extra("html"):
        from selectolax.lexbor import LexborHTMLParser

    if html.count("<") > MAX_DEPTH:
        depths = accumulate(-1 if tag[1] else 1 for tag in _NESTING_TAG.finditer(html))
        if any(depth > MAX_DEPTH for depth in depths):
            raise InputError(f"{place}: over the limit of {MAX_DEPTH:,} nested HTML elements")
    return LexborHTMLParser(html)


def _text(tree: Any) -> str:
    if tree.body is None:  # a frameset
        return ""
    for node in reversed(tree.body.css(_UNSEEN)):  # inner elements go before those around them
        if node.tag != "body":
            node.decompose()
    for selector, gap in (_BLOCKS, _BREAK), (_CELLS, " "):
        for node in tree.css(selector):
            node.insert_before(gap)
            node.insert_after(gap)
    for node in reversed(tree.css("pre")):
        node.replace_with(node.text().replace("\n", _BREAK))
    lines = (" ".join(line.split()) for line in tree.body.text().split(_BREAK))
    return "\n".join(filter(None, lines))
