"""Everyday shapes of repeated text: what goes, what stays, and that nothing comes out shredded."""

import random

import pytest

from docfreq_index import analyze
from docfreq_index.detect import cut_out
from tests.corpora import sentences

FOOTER = (
    "Harbour Guild Limited is registered in Wales. Read our privacy policy before you subscribe."
)
BODIES = sentences(240)


def stripped(texts):
    return analyze(texts).strip_all(texts)


@pytest.mark.parametrize("space", ["\n", " "], ids=["lines", "unbroken"])
@pytest.mark.parametrize(
    "footer",
    [
        FOOTER,
        "Please do not reply to this message, as nobody reads the mailbox.",
        "© Harbour Guild (Wales) · [Privacy] | Terms of use »",
    ],
)
def test_a_footer_leaves_no_crumbs(footer, space):
    texts = [
        f"{body}{space}{footer}" if n % 2 else f"Please {body}" for n, body in enumerate(BODIES)
    ]
    assert stripped(texts)[1::2] == BODIES[1::2]


def test_a_heading_takes_its_underline_along():
    texts = [f"Steps taken:\n-----\n{body}" for body in BODIES]
    assert stripped(texts) == BODIES


def test_a_link_goes_whole_though_its_address_varies():
    links = "[Edit this page](https://example.org/{}.md) | [Privacy policy](https://example.org/p)"
    assert stripped([f"{body}\n\n{links.format(n)}" for n, body in enumerate(BODIES)]) == BODIES


def test_a_code_block_is_not_taken_apart():
    code = "```python\nimport guild\nlogger = logging.getLogger(__name__)\nguild.call_{}()\n```"
    own = [f"{body}\n{code.format(n)}" for n, body in enumerate(BODIES)]
    assert stripped([f"{text}\n{FOOTER}" for text in own]) == own


@pytest.mark.parametrize(
    "lines",
    [
        "#include <unistd.h>\nlogger = logging.getLogger(__name__)",
        "Last modified on 20{0}-03-{0} at {0}:09 local time",
        "16\n17\n18",
    ],
)
def test_lines_of_code_and_lines_with_dates_stay_whole(lines):
    own = [f"{lines.format(10 + n % 60)}\n{body}" for n, body in enumerate(BODIES)]
    assert stripped([f"{text}\n{FOOTER}" for text in own]) == own


def test_a_short_document_has_not_lost_its_line_breaks():
    line = "Packaged by the harbour guild release team for berth x{}"
    texts = [f"{' '.join(body.split()[:4])}\n{line.format(n)}" for n, body in enumerate(BODIES)]
    assert stripped(texts) == texts


def test_a_menu_goes_however_large_and_a_page_keeps_its_own_heading():
    headings = [" ".join(body.split()[:3]).strip(".").title() for body in sentences(120, seed=3)]
    own = [f"{heading}\n{body[:200]}" for heading, body in zip(headings, BODIES, strict=False)]
    menu = "\n".join(headings)
    assert stripped([f"{menu}\nShow page source\n{text}" for text in own])[:-1] == own[:-1]


def test_an_index_page_keeps_the_list_that_its_menu_has_too():
    items = [" ".join(body.split()[:3]).strip(".").title() for body in sentences(60, seed=3)]
    own = [f"{BODIES[0]}\n{'\n'.join(items[10:40])}", *BODIES[1:]]
    assert stripped(["\n".join([*items, text]) for text in own]) == own


def test_the_end_that_many_sentences_have_stays():
    texts = [f"{' '.join(body.lower().split()[:40]).replace('.', '')} indeed." for body in BODIES]
    assert stripped(texts) == texts


def test_a_long_footer_is_no_continuation_of_the_line_above():
    own = [f"{body}\n{body[:50].strip(' .')}" for body in BODIES]
    assert stripped([f"{text}\n{FOOTER.lower()}" for text in own]) == own


def test_a_menu_goes_though_some_of_its_items_are_also_elsewhere():
    menu = "Overview\nPackage\nClass tree\nField\nConstructor\nMethod\nDeprecated list\nIndex\nHelp"
    others = [f"{body}\nField\n{body[:50]}\nMethod" for body in sentences(100, seed=2)]
    assert stripped([f"{menu}\n{body}" for body in BODIES] + others)[:240] == BODIES


@pytest.mark.parametrize("space", ["\n", " "], ids=["lines", "unbroken"])
@pytest.mark.parametrize(
    ("line", "values"),
    [
        ("Laboratory tests found it {}safe for children under three.", ["", "not "]),
        ("Written in: {}.", ["C", "C++", "C#"]),
        ("Customer rating: {} stars.", "12345"),
        ("Delivery takes {} working days.", [14, 28]),
        ("Made in {}.", ["Japan", "Peru", "Italy"]),
    ],
)
def test_what_varies_stays(line, values, space):
    rng = random.Random(0)
    own = [f"{body}{space}{line.format(rng.choice(values))}" for body in BODIES]
    assert stripped([f"{text}{space}{FOOTER}" for text in own]) == own


@pytest.mark.parametrize("label", ["### {}", "{}"])
def test_a_form_loses_its_labels_and_keeps_even_its_commonest_values(label):
    rng = random.Random(0)
    choices = {"Material": ["Oak"] * 3 + ["Brushed steel"], "Colour": ["Red", "Blue"]}
    answers = [[rng.choice(each) for each in choices.values()] for _ in BODIES]
    form = "".join(f"\n{label.format(name)}\n{{}}" for name in choices)
    texts = [body + form.format(*own) for body, own in zip(BODIES, answers, strict=True)]
    assert [text.split("\n")[-2:] for text in stripped(texts)] == answers


def test_a_row_loses_its_labels_and_keeps_its_numbers_and_optional_words():
    rng = random.Random(0)
    rows = [(rng.choice(["", "", "loss"]), *rng.sample(range(10, 999), 4)) for _ in BODIES]
    table = "{}\nNet income {} {} vs {}\nTotal revenue {} vs {}"
    texts = [table.format(body, *row) for body, row in zip(BODIES, rows, strict=True)]
    left = [text.removeprefix(b).split() for text, b in zip(stripped(texts), BODIES, strict=True)]
    assert left == [" ".join(map(str, row)).split() for row in rows]


def test_a_league_table_keeps_the_teams_that_every_table_has():
    rng, teams = random.Random(0), ["Arsenal", "Burnley", "Chelsea", "Derby", "Everton"]
    row = "\n{} won {} lost {}"
    tables = ("".join(row.format(t, *rng.sample(range(10, 99), 2)) for t in teams) for _ in BODIES)
    left = " ".join(stripped([body + table for body, table in zip(BODIES, tables, strict=True)]))
    assert [left.count(word) for word in (*teams, "won", "lost")] == [240] * 5 + [0, 0]


def test_a_numbered_heading_is_no_row():
    texts = [f"{n + 10} {n + 20} Return value\n{body}" for n, body in enumerate(BODIES)]
    assert stripped(texts) == texts


def test_a_sentence_with_a_value_is_not_taken_apart():
    rng = random.Random(0)
    names = ["".join(rng.sample("bcdfglmnp", 5)) for _ in BODIES]
    own = [f"{body} Maintenance Release fixes {n}." for body, n in zip(BODIES, names, strict=True)]
    assert stripped([f"{text} {FOOTER}" for text in own]) == own


def test_a_heading_with_a_number_stays_whole_in_unbroken_text():
    texts = [f"Harbour {n + 10} Release Notes {body}" for n, body in enumerate(BODIES)]
    assert stripped(texts) == texts


def test_headings_on_most_pages_are_not_merged_with_a_notice_on_some():
    texts = [f"## Summary\n{body}" + f"\n{FOOTER}" * (n % 2) for n, body in enumerate(BODIES)]
    assert [len(each.documents) for each in analyze(texts).templates] == [120, 240]


def test_a_small_site_in_a_crawl_loses_its_menu_and_its_footer():
    menu = "Harbour Guild\nBerth Fees\nTide Tables\nSea Charts\nWeather Notes\nContact Details"
    footer = "Published monthly by volunteers from the boatyard, with support from local chandlers."
    assert (
        stripped([f"{menu}\n{body}\n{footer}" for body in BODIES[:12]] + sentences(400, 2))[:12]
        == BODIES[:12]
    )


def test_a_menu_that_every_page_has_twice_goes_twice():
    items = [" ".join(body.split()[:3]).strip(".").title() for body in sentences(60, seed=3)]
    assert stripped(["\n".join([*items, body, *items[:30]]) for body in BODIES]) == BODIES


def test_an_error_that_ends_a_few_tickets_stays_above_their_footer():
    error = "The volume cannot be mounted because another process holds its lock."
    own = [f"{body}\n{error}" for body in sentences(13, seed=1, n_topics=1)] + sentences(400)
    assert stripped([f"{text}\n{FOOTER}" for text in own]) == own


def test_a_question_stays_in_its_own_post_however_many_quote_it():
    question = sentences(1, seed=5)[0]
    thread = [f"{question}\nThanks", *(f"> {question}\n{body}" for body in BODIES[:40])]
    assert question in stripped([*thread, *BODIES[40:]])[0]


def test_running_lines_go_from_every_page_and_a_document_keeps_its_own_once():
    page = "Harbour Guild Handbook\nVolume {0}, about berth {0}\n{1}\nPage {2} of 8\n"
    files = [BODIES[start : start + 8] for start in range(0, 240, 8)]
    texts = [
        "\f".join(page.format(10 + n, body, at + 1) for at, body in enumerate(bodies))
        for n, bodies in enumerate(files)
    ]
    for n, (text, bodies) in enumerate(zip(stripped(texts), files, strict=True)):
        assert text.split() == " ".join([f"Volume {10 + n}, about berth {10 + n}", *bodies]).split()


def test_lines_are_a_baseline():
    texts = [f"{body}\nMade in {['Peru', 'Italy'][n % 2]}\n{n}" for n, body in enumerate(BODIES)]
    expected = [f"{body}\n{n}" for n, body in enumerate(BODIES)]
    assert analyze(texts, method="lines").strip_all(texts)[10:] == expected[10:]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("one CUT two", "one two"),
        ("one\n\nCUT\ntwo", "one\n\ntwo"),
        ("one\nCUT\n    two", "one\n    two"),
        ("CUT\none\nCUT\n", "one"),
        ("one\fCUT\ftwo", "one\f\ftwo"),
    ],
)
def test_the_wider_space_stays(text, expected):
    spans = [(at, at + 3) for at in range(len(text)) if text.startswith("CUT", at)]
    assert cut_out(text, spans) == expected
