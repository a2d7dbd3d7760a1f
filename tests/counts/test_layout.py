"""Sentences, lines and running headers, as a reader would divide the text."""

from itertools import pairwise

import pytest

from docfreq_index.counts import layout
from docfreq_index.counts.layout import Units
from docfreq_index.counts.pages import running_lines
from docfreq_index.text import as_analyzer

WRAPPED = "The harbour master keeps a list of all the boats that\n"


def units_of(text):
    return Units([text], as_analyzer("standard").tokenize([text], spans=True))


@pytest.mark.parametrize(
    "units",
    [
        ["One thing. ", "Another thing! ", "A third"],
        ["Use a tool, e.g. this one. ", "Then stop."],
        ['He said "stop." ', "She went on."],
        ["水を飲む。", "本を読む。"],
        ["Home\n", "about us\n", "Contact"],
        [f"{WRAPPED}came in on the tide."],
        [f"{WRAPPED}came in on the tide, and sends it every evening to\nLondon."],
        [f"{WRAPPED}came in on the tide and left again at dawn\n", "Home"],
        [f"{WRAPPED.strip()} {WRAPPED.strip()} {WRAPPED}", "sent from my phone"],
        [f"{WRAPPED}", "> came in on the tide"],
        ["7.15.2. Return value\n", "12 boats came in by half past 10. ", "None left."],
        ["```sh\nmake all. Then\nmake test\n```\n", "Done"],
        ["See [the first. And last](https://example.org/a. B) part"],
    ],
)
def test_units(units):
    found = units_of("".join(units))
    texts = (found.text[start:end].strip() for start, end in pairwise(found.starts))
    assert list(filter(None, texts)) == [each.strip() for each in units]


@pytest.mark.parametrize(
    ("flag", "text", "expected"),
    [
        ("LABEL", "## Steps\nrun\n**Result**\nfails\nVersion:\nnone", "steps result version"),
        ("LABEL", "- [x] searched\n- listed\n<!-- hint -->", "searched hint"),
        ("LABEL", "Why not?\nMore of this can be found on the pages listed at:\n* item:", "why"),
        ("LABEL", "#else\n# ifdef\nelse:\nTry(it):\n<!doctype html>\n# Title", "title"),
        ("CODE", "#else\nx1 = 2\nstop;\nrun()\n// note\nPlain words", "else x1 stop run note"),
        ("QUOTED", "mine\n> theirs\n            > > older", "theirs older"),
        ("PROSE", "Said once.\nHeading\nVersion 2.\n", "said once"),
        ("CODE", "before\n```\ncode\n```\nafter", "code"),
        ("TARGET", "[words](address) more", "address"),
        ("CAPITAL", "Élan vital in Paris", "élan paris"),
        ("PAGE", "one page\fanother page", "one another"),
    ],
)
def test_flags(flag, text, expected):
    flagged = units_of(text).layout() & getattr(layout, flag)
    terms = as_analyzer("standard").terms(text)
    assert [term for term, on in zip(terms, flagged, strict=True) if on] == expected.split()


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("Safe for children", "> SAFE  for children", True),
        ("- [x] searched", "- [ ] searched", True),
        ("It is safe", "It is not safe", False),
        ("Written in C++", "Written in C#", False),
        ("Rated 3 stars", "Rated 4 stars", False),
    ],
)
def test_the_checksum_sees_what_makes_no_term(one, other, same):
    first, second = (
        (units_of(each).layout() >> layout.FLAG_BITS).tolist() for each in (one, other)
    )
    assert (first == second) == same


def running(pages):
    text = "\f".join(pages)
    return [[text[start:end] for start, end in spans] for spans in running_lines(text)]


def body(page):
    return "\n".join(f"Line {letter * (page + 1)}" for letter in "abcdefg")


def test_a_running_line_keeps_its_first_copy_and_loses_every_page_number():
    pages = [f"Tide tables\n{body(n)}\nPage {n + 4} of 9" for n in range(3)]
    first, others = running(pages)
    assert first == ["Tide tables"]
    assert sorted(others) == [*(f"Page {n} of 9" for n in (4, 5, 6)), *["Tide tables"] * 2]


def test_left_and_right_pages_may_differ():
    pages = [f"{['Tides', 'Berths'][n % 2]}\n{body(n)}" for n in range(6)]
    assert running(pages) == [["Tides", "Berths"], ["Tides", "Berths"] * 2]


@pytest.mark.parametrize(
    "pages",
    [
        [f"Tide tables\n{body(n)}" for n in range(2)],
        [f"{'Summary' if n % 3 == 0 else 'x' * n}\n{body(n)}" for n in range(9)],
        [f"{body(n)}\nTide tables\n{body(n + 5)}" for n in range(5)],
        [f"Total {n * n * 7}\n{body(n)}" for n in range(5)],
    ],
    ids=["two pages", "far apart", "mid-page", "not a page number"],
)
def test_what_is_no_running_line(pages):
    assert running(pages) == [[], []]
