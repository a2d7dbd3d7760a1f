import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from docfreq_index.settings import Settings
from docfreq_index.sources.markup import Page
from docfreq_index.sources.rewriting import cut_page, mark_page

MARK = " data-pagefind-ignore"


def text_of(html):
    return Page(html, "page").take_text()


def menus(html):
    return [found.span() for found in re.finditer("menu", text_of(html))]


@pytest.mark.parametrize(
    "marked",
    [
        "<NAV@ class=a>\r\n<a href='<b>'>menu</a> | <a>menu</a></NAV><p>real &amp; more</p>",
        "<div><p@>menu</p><p>menu real</p></div>",
        "<div><b@>menu</b><p hidden>real</p></div>",
        "<div@>menu<script>let a = '<i>'</script><!-- <p> --></div>real",
        "<table><tr@><td>menu</td></tr><tr><td>real</td></tr></table>",
        "<p><a@>menu</a><p>real",
        "<b><i@>menu</i><p>real</b>menu</p>",
        "<textarea><b>real</b></textarea><i@>menu</i>",
        "<div><i@>menu</i><img data-pagefind-index-attrs=alt alt=real></div>",
        "<nav data-pagefind-ignore=all><a>menu</a></nav>real",
        "<body>menu</body>",
    ],
)
def test_only_whole_template_elements_are_marked(marked):
    html = marked.replace("@", "")
    assert mark_page(html, "page", menus(html), Settings()) == marked.replace("@", MARK)


TAGS = [f"<{end}{name}>" for name in ["div", "p", "b", "li", "td", "table"] for end in ("", "/")]


@given(
    st.lists(st.sampled_from([*TAGS, " menu ", " real ", "&eacute; "]), max_size=14).map("".join)
)
def test_any_tag_soup_keeps_its_content(html):
    real = text_of(html).replace("menu", "").split()
    assert (
        text_of(cut_page(html, "page", menus(html), Settings()).decode("utf-8-sig")).split() == real
    )
    marked = mark_page(html, "page", menus(html), Settings())
    assert marked.replace(MARK, "") == html
    indexed = Page(marked, "page", drop=[f"[{MARK.strip()}]"]).take_text()
    assert indexed.replace("menu", "").split() == real
