"""An HTML page written back, with the template text that was found in it cut or marked."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress, pairwise
from typing import Any

from docfreq_index.settings import Settings
from docfreq_index.sources.markup import NEVER_TEXT, Page, ancestors

type Spans = Sequence[tuple[int, int]]

_IGNORE = "data-pagefind-ignore"
_OFFSET = "data-docfreq-offset"
_TAG_NAME = re.compile(r"<(/?)([a-z][^\s/<>]*)(?=[\s/>])", re.IGNORECASE)
_ADDED_OFFSET = re.compile(rf" {_OFFSET}=\d+ ")
_ASKED_FOR = "[data-pagefind-body], [data-pagefind-index-attrs], [data-pagefind-weight]"
_WORD = re.compile(r"\w")


def cut_page(html: str, place: str, spans: Spans, settings: Settings) -> bytes:
    """The page with the spans of its text taken out. All of its elements stay."""
    page = Page(html, place, settings.select, settings.drop)
    for node, kept in list(_remains(page, _text_of(html, place, settings), spans)):
        if kept != node.text_content:
            node.replace_with(kept)
    written = page.tree.html or ""
    # Entities have become characters, and a byte-order mark outranks the page's own charset.
    declared = written.isascii() or "utf-8" in written[:1024].lower()
    return written.encode("utf-8" if declared else "utf-8-sig")


def mark_page(html: str, place: str, spans: Spans, settings: Settings) -> str:
    """The page's own source, with an attribute on each outermost element that is all template."""
    # The parser keeps no positions, so each tag carries its own through it.
    numbered = _TAG_NAME.sub(lambda tag: tag[0] + f" {_OFFSET}={tag.end()} " * (not tag[1]), html)
    page = Page(numbered, place, settings.select, settings.drop)
    template = {
        node.mem_id: node
        for node, kept in _remains(page, _text_of(html, place, settings), spans)
        if kept != node.text_content and not _WORD.search(kept)
    }
    spared = _holding_content(page, set(template)) | {None}
    # Pagefind closes no element by implication, so a mark on an open <p> would cover what follows.
    unclosed = Counter[str]()
    for slash, name in _TAG_NAME.findall(html):
        unclosed[name.lower()] += -1 if slash else 1
    offsets = set()
    for node in template.values():
        around = [up for up in ancestors(node) if up.is_element_node and not unclosed[up.tag]]
        free = [up for up in around if _offset(up) not in spared and up.tag not in ("html", "body")]
        if free and not any(_IGNORE in up.attrs for up in around):
            offsets.add(_offset(free[-1]))
    bounds = [0, *sorted(filter(None, offsets)), len(html)]
    return f" {_IGNORE}".join(html[start:end] for start, end in pairwise(bounds))


def _text_of(html: str, place: str, settings: Settings) -> str:
    return Page(html, place, settings.select, settings.drop).take_text()


def _remains(page: Page, text: str, spans: Spans) -> Iterator[tuple[Any, str]]:
    """Each text node, and what the spans leave of it. Only white space differs from `text`."""
    stays = bytearray(b"\1") * len(text)
    for start, end in spans:
        stays[start:end] = bytes(end - start)
    verdicts = compress(stays, (not character.isspace() for character in text))
    for node in page.text_nodes():
        own = _ADDED_OFFSET.sub("", node.text_content)  # as in a <textarea>, where tags are text
        kept = "".join([c for c in own if c.isspace() or next(verdicts, True)])
        yield node, node.text_content if kept == own else kept


def _holding_content(page: Page, template: set[int]) -> set[int | None]:
    """The offsets of the elements with any other words in them, even hidden or unselected ones."""
    root: Any = page.tree.root
    never = {node.mem_id for node in page.tree.css(NEVER_TEXT) if node.tag != "noscript"}
    content = [
        node
        for node in root.traverse(include_text=True)
        if node.is_text_node
        and node.mem_id not in template
        and node.parent.mem_id not in never
        and _WORD.search(node.text_content)
    ]
    holders: dict[int, Any] = {node.mem_id: node for node in page.tree.css(_ASKED_FOR)}
    for node in [*content, *holders.values()]:
        for up in ancestors(node):
            if up.mem_id in holders:
                break
            holders[up.mem_id] = up
    return {_offset(node) for node in holders.values() if node.is_element_node}


def _offset(element: Any) -> int | None:
    """Where its tag's name ends in the source, unless the parser supplied the element."""
    written = element.attrs.get(_OFFSET) or ""
    return int(written) if written.isdecimal() else None
