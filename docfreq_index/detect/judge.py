"""The one rule that says how sure it is that a passage is template: a logistic regression.

`python -m benchmarks.fit_judge` fits the weights, and scores them on corpora left out of the fit.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from docfreq_index.arrays import Floats


class Sign(NamedTuple):
    """What a sign from 0 to 1 adds to the log odds, in each of the `kinds_of_text`."""

    weights: tuple[float, float, float]
    meaning: str


RULE = {
    "base": Sign((-5.2, -3.0, -3.5), "shared text is content until shown otherwise"),
    "bulk": Sign((0.0, 3.9, 2.6), "it is long, has many copies and keeps its place"),
    "edge": Sign((3.7, 1.3, 1.2), "nothing of a page's own stands between it and the edge"),
    "frame": Sign((4.0, 4.0, 2.5), "it is a full line that opens or closes unrelated pages"),
    "top": Sign((1.2, 0.3, 3.3), "it opens many pages"),
    "lines": Sign((11.5, 4.2, 0.3), "it stands among short lines, as in a menu"),
    "list": Sign((0.0, 1.0, 2.8), "it runs on with no full stop"),
    "capitals": Sign((1.2, 1.1, 0.0), "its words start with capitals"),
    "label": Sign((8.1, 1.6, 0.0), "it is marked as a heading, a prompt or a tick box"),
    "row": Sign((0.0, 2.3, 2.8), "numbers stand between its words"),
    "chain": Sign((1.4, 3.1, 1.8), "it is part of a long stretch of shared text"),
    "beside": Sign((0.4, 0.1, 0.9), "a block of shared text stands next to it"),
    "company": Sign((5.2, 0.0, 0.0), "it is short, and its documents all share other text too"),
    "locked": Sign((3.6, 0.0, 1.0), "many documents have it, and few others have its words"),
    "repeats": Sign((4.5, 3.3, 2.9), "its words fail the Katz repeat test"),
    "once-each": Sign((0.0, 3.4, 0.9), "its words are in more documents than chance allows"),
    "bare": Sign((-7.1, 0.0, -9.5), "its documents have hardly a line of their own"),
    "scant": Sign((-1.1, -12.0, -1.4), "it is prose, and most of what its documents say"),
    "rivals": Sign((-1.7, 0.0, -0.4), "other sentences open the same way and go on otherwise"),
    "choice": Sign((-0.2, -4.0, -0.2), "it is short, and one of several that open the same way"),
    "option": Sign(
        (-8.0, -10.9, 0.0), "it is a short sentence, one of several, with no form around it"
    ),
    "reworded": Sign((-7.4, 0.0, 0.0), "its terms often come with other numbers or symbols"),
    "topic": Sign((-1.0, -1.0, -1.0), "its few documents keep to one topic of the Polya mixture"),
    "buried": Sign((-6.3, -5.4, -1.9), "it is short, and deep in its documents' own text"),
    "phrase": Sign((-0.9, -6.6, -6.4), "it is a few words in the middle of a sentence"),
    "prose": Sign((-2.2, -2.7, 0.0), "it ends a sentence, in few documents"),
    "drift": Sign((-1.4, -1.6, -3.3), "its place varies, in few documents"),
}


def signs(measured: Mapping[str, Floats]) -> Iterator[tuple[str, Floats]]:
    """Each sign of the rule, for some passages, from a survey's measurements."""
    m, ln_floors = measured, np.log(measured["floors"])
    enough, many = ln_floors.clip(max=2) / 2, ln_floors.clip(max=5) / 5
    few, company = 1 - many, m["company"] / (m["company"] + 20)
    steady = 1 - m["drift"].clip(max=1)
    sentence = _ramp(m["long"], 0.2, 0.33)  # from five terms to ten
    unrelated = _ramp(m["floors"] * (1 - m["topic"]) ** 2, 0.5, 2)
    unrivalled = 1 - _ramp(m["rivals"] * m["short"], 0.02, 0.12)
    derived = {
        "base": np.ones_like(few),
        "bulk": enough * m["long"] ** 2 * company * steady * (1 - m["scant"]),
        "edge": m["edge"] * (1 - m["rivals"]),
        "top": m["top"] * enough,
        "list": m["run-on"],
        "row": m["numbers"],
        "company": company * many * m["short"],
        "locked": (m["locked"] * many) ** 2,
        "once-each": np.maximum(m["once-each"] * (0.5 + many / 2), m["repeats"] * many),
        "choice": m["rivals"] * m["short"],
        "option": m["option"] * (1 - company),
        "topic": m["topic"] * (1 - enough) * (1 - company / 2),
        "frame": _ramp(m["edge"], 0.6, 0.9) * sentence * unrelated * (1 - m["scant"]) * unrivalled,
        "buried": m["short"] * m["deep"],
        "phrase": m["inside"] * m["short"] * few,
        "prose": m["prose"] * few,
        "drift": m["drift"] * few,
    }
    return ((name, derived[name] if name in derived else m[name]) for name in RULE)


def kinds_of_text(measured: Mapping[str, Floats]) -> Floats:
    """The part of each passage's copies in lines, in unbroken prose, and among terms alone."""
    unbroken, plain = measured["unbroken"], measured["plain"]
    return np.stack([1 - unbroken, unbroken - plain, plain])


def parts(measured: Mapping[str, Floats]) -> Iterator[tuple[str, Floats, Floats]]:
    """Each sign's name, its values, and its part in the log odds."""
    kinds = kinds_of_text(measured)
    for name, values in signs(measured):
        yield name, values, values * (RULE[name].weights @ kinds)


def log_odds(measured: Mapping[str, Floats]) -> Floats:
    """Above zero, a passage is template."""
    return np.asarray(sum(part for _, _, part in parts(measured)))


def _ramp(values: Floats, low: float, high: float) -> Floats:
    return ((values - low) / (high - low)).clip(0, 1)
