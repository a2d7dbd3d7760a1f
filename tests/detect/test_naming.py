"""Names and quotations, as people read them and as the settings take them."""

import pytest

from docfreq_index import Settings, analyze
from docfreq_index.detect.naming import Namer
from docfreq_index.detect.rules import spoken_of
from tests.corpora import NOTICE, prose

STOP_WORDS = {"a", "is", "of", "the", "to"}


def split(text):
    words = (word.strip(".,?#").lower() for word in text.split())
    return [word for word in words if word.isalnum() and word not in STOP_WORDS]


def namer(*wordings):
    return Namer([spoken_of([split(each)]) for each in wordings], split)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("### Code to reproduce the issue here, if any", "code-to-reproduce-the-issue-here"),
        ("024 034 035 Terms of the", "terms"),
        ("See https://example.org/a/b today", "see-today"),
        ("Blah blah blah.", "blah"),
        ("024 034 035", "numbers"),
        ("गोपनीयता", "गोपनीयता"),
    ],
)
def test_a_name_reads_as_its_words(text, name):
    splitting = Namer([], lambda word: [word] * (word not in STOP_WORDS))
    assert splitting.name(text, ()) == name


def test_a_taken_name_grows_and_then_takes_a_number():
    taken = []
    for _ in range(3):
        taken.append(namer().name("one two three four five", taken))
    assert taken == ["one-two-three-four", "one-two-three-four-five", "one-two-three-four-2"]


def test_a_quotation_is_a_sentence_that_no_other_template_has():
    common = "Please describe what happened, step by step, with every detail."
    own = "Which version of the driver is installed?"
    wordings = [
        f"## {common}\nName of your team and project and manager and office\n## {own}",
        common,
    ]
    assert namer(*wordings).quotation(0, wordings[:1]) == own


def test_a_long_line_is_quoted_up_to_a_stop():
    first = "Copyright 2031 Harbour Pilots Association."
    line = f"{first} This page may be copied by anyone who keeps this notice in every copy of it."
    assert namer(line).quotation(0, [line]) == first


def test_a_name_and_a_quotation_both_outlast_new_wording_before_them():
    def texts(notice):
        return [f"{body}\n{notice}" if n % 2 else body for n, body in enumerate(prose(80))]

    (template,) = analyze(texts(NOTICE)).templates
    later = texts(f"important legal warning follows {NOTICE}")
    assert analyze(later).templates[0].name != template.name
    for entry in template.name, template.quotation:
        assert analyze(later, Settings(disable=[entry])).strip_all(later) == later
