"""Each sign of the rule speaks where its meaning holds, and is silent where it does not."""

from functools import cache

import numpy as np
import pytest
from scipy.special import expit

from docfreq_index import analyze
from docfreq_index.detect import grouping
from docfreq_index.detect.judge import RULE
from tests.corpora import sentences

LINE = "Harbour guild members receive the tidal almanac before every season"
LONG = (
    f"{LINE}. Berths must be cleared whenever storm warnings have been issued locally. "
    "Visiting crews report their draught, tonnage and cargo upon arrival."
)
TOPICAL = sentences(16, seed=1, n_topics=1)


def each(shape, n=200):
    """`n` of 300 documents in a shape. {0} and {1} are their text, {2} a number and {3} a name."""
    bodies = sentences(301)
    shapes = [shape] if isinstance(shape, str) else shape
    made = (
        shapes[i % len(shapes)].format(
            *bodies[i : i + 2], i + 10, "".join(chr(97 + int(d)) for d in str(i))
        )
        for i in range(n)
    )
    return [*made, *bodies[n:300]]


CORPORA = {
    "footer": lambda: each(f"{{0}}\n{LINE}"),
    "header": lambda: each(f"{LINE}\n{{0}}"),
    "long footer": lambda: each(f"{{0}}\n{LONG}"),
    "unbroken footer": lambda: each(f"{{0}} {LONG}"),
    "drifting": lambda: each([f"{{0}} {LONG}", f"{{0}} {{1}} {LONG} {{1}} {{0}}"]),
    "mid-page": lambda: each(f"{{0}}\n{LONG}\n{{1}}"),
    "menu": lambda: each("Harbour\nBerths\nTides\nCharts\nMooring Fees\nWeather\n{0}"),
    "form": lambda: each("{0}\n### Harbour visited\n{1}\n### Damage seen afterwards\n{0}"),
    "table": lambda: each("{0}\nharbour {2} depth 1{2}\nharbour 2{2} depth 3{2}\n{1}"),
    "rows": lambda: each("{0} harbour {2} depth 1{2} harbour 2{2} depth 3{2} {1}"),
    "lower case": lambda: [text.lower() for text in each(f"{{0}} {LINE}")],
    "twice": lambda: each(f"{{0}}\n{LONG}\n{{1}}\n{LONG}\n{{0}}"),
    "variants": lambda: each(f"{LINE}.\nSize x{{2}}", 40),
    "long variants": lambda: each(f"{LONG}\nSize x{{2}}", 40),
    "choices": lambda: each(["{0} Harbour north. {1}", "{0} Harbour south. {1}"]),
    "not": lambda: each([f"{{0}}\n{LINE}", f"{{0}}\nNot {LINE.lower()}"]),
    "name": lambda: each("{0} Yy{3} near harbour Zz{3} {1}"),
    "amid": lambda: each(
        f"{{0}} {LONG} yy{{3}} pilot boats leave daily before dawn from there {{1}}"
    ),
    "topic": lambda: [f"{body}\n{LINE}" for body in TOPICAL] + sentences(300),
    "section": lambda: (
        [f"Pilot Boats Leave Daily {LONG} {body}" for body in TOPICAL] + each(f"{LONG} {{0}}", 100)
    ),
}
# For each sign: a corpus in which it speaks of the text that has "harbour", and one where not.
CASES = {
    "frame": ("footer", "mid-page"),
    "edge": ("footer", "mid-page"),
    "top": ("header", "footer"),
    "bulk": ("unbroken footer", "drifting"),
    "notice": ("mid-page", "footer"),
    "lines": ("menu", "long footer"),
    "capitals": ("menu", "lower case"),
    "whole": ("lower case", "choices"),
    "label": ("form", "menu"),
    "row": ("table", "footer"),
    "table": ("table", "footer"),
    "chain": ("unbroken footer", None),
    "company": ("form", "topic"),
    "repeats": ("rows", "footer"),
    "once-each": ("mid-page", "footer"),
    "stamp": ("footer", "twice"),
    "bare": ("variants", "footer"),
    "scant": ("variants", "footer"),
    "variants": ("long variants", "long footer"),
    "choice": ("choices", "footer"),
    "option": ("choices", "form"),
    "reworded": ("not", "footer"),
    "topic": ("topic", "footer"),
    "buried": ("name", "footer"),
    "phrase": ("name", "footer"),
    "lead-in": ("name", "footer"),
    "prose": ("long footer", "footer"),
    "refrain": ("twice", "mid-page"),
    "woven": ("amid", "footer"),
    "beside": ("section", "footer", "pilot"),
    "heading": ("section", "footer", "pilot"),
}


@cache
def templates(corpus):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(grouping, "_DOUBTFUL", -np.inf)  # so that all shared content is listed
        return analyze(CORPORA[corpus]()).templates


def part(sign, corpus, word="harbour"):
    template = next(each for each in templates(corpus) if word in each.terms)
    return abs(sum(each.part for each in template.measurements if each.name == sign))


@pytest.mark.parametrize("sign", [name for name in RULE if name != "base"])
def test_a_sign_speaks_where_its_meaning_holds(sign):
    speaks, silent, *word = CASES[sign]
    assert part(sign, speaks, *word) > max(0.25, 3 * part(sign, silent) if silent else 0)


@pytest.mark.parametrize("corpus", CORPORA)
def test_the_parts_add_up_to_the_verdict(corpus):
    for template in templates(corpus):
        log_odds = sum(each.part for each in template.measurements)
        assert template.confidence == pytest.approx(expit(log_odds), abs=0.02)
        assert (template.status == "filtered") == (template.confidence > 0.5)


@pytest.mark.parametrize(
    ("corpus", "reason"),
    [("footer", None), ("long variants", "copies"), ("choices", "values"), ("name", "weak")],
)
def test_shared_content_has_its_weightiest_reason(corpus, reason):
    assert next(each for each in templates(corpus) if "harbour" in each.terms).reason == reason
