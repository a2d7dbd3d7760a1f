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


class Grade(NamedTuple):
    """Turns a measurement into a sign: 0 up to `low`, 1 from `high`, and in proportion between."""

    low: float
    high: float

    def __call__(self, values: Floats) -> Floats:
        return ((values - self.low) / (self.high - self.low)).clip(0, 1)


# Copies are counted in floors, which are multiples of `min_documents`.
_ENOUGH, _MANY = Grade(0, 2), Grade(0, 5)  # ln floors: 7 rule out chance, and 150 a common phrase
_SOME, _CROWD = Grade(0.5, 2), Grade(5, 15)  # floors: 13 tickets may share an error, but not 150
_ONE_TOPIC = 0.3  # the least that a copy counts for, since a whole site may have one topic
_COMPANY = 20  # tokens of other shared text: the labels of a small form
_ACCOMPANIED = Grade(0.05, 0.15)  # its documents share about half as much again as it
_AT_EDGE = Grade(0.7, 1)  # a few copies may have a word of their own outside them
_LINE, _PARAGRAPH = Grade(0.09, 0.33), Grade(0.4, 0.55)  # 2 to 10 terms, and 13 to 24
_SENTENCES = Grade(0.2, 0.5)  # of a paragraph. A stack trace has none
_VARIED = Grade(0.02, 0.08)  # a short line with any rival is a value, and a long one may have some
_ROOMY = Grade(0, 0.3)  # of its documents have a paragraph of their own: a site has some that do
_MEAGRE = Grade(0, 0.5)  # from 25 tokens of their own to 15
_MENU = Grade(0.2, 0.4)  # of its tokens start a line or have a capital, which is more than in prose
_ROW, _TABLE = Grade(0.15, 0.35), Grade(0.1, 0.3)  # of its tokens are numbers, and of those near it
_ONCE, _LOCKED = Grade(0.5, 0.9), Grade(0.7, 0.95)  # a value's words are in other places too

RULE = {
    "base": Sign((-7.2, -2.2, -1.8), "shared text is content until shown otherwise"),
    "frame": Sign((4.0, 4.0, 2.5), "it opens or closes many unrelated pages, word for word"),
    "edge": Sign((5.3, 0.8, 0.2), "nothing of a page's own stands between it and the edge"),
    "top": Sign((3.8, 1.6, 5.5), "it opens pages that have text of their own"),
    "bulk": Sign((0.0, 4.9, 5.1), "it is long, has many copies and keeps its place"),
    "notice": Sign((4.0, 2.0, 0.0), "it is a paragraph that a great many unrelated documents have"),
    "lines": Sign((11.7, 0.0, 0.0), "it stands among short lines, as in a menu"),
    "capitals": Sign((1.3, 2.7, 0.0), "its words start with capitals"),
    "whole": Sign((0.0, 2.1, 2.0), "it is a whole sentence, in text with no capitals to go by"),
    "label": Sign((8.2, 2.9, 0.0), "it is marked as a heading, a prompt or a tick box"),
    "row": Sign((6.5, 0.5, 3.3), "numbers stand between its words"),
    "table": Sign((1.8, 0.3, 1.4), "it is a row among other rows of numbers"),
    "chain": Sign((1.6, 1.6, 0.0), "it is part of a long stretch of shared text"),
    "beside": Sign((0.5, 1.7, 1.3), "a block of shared text stands next to it"),
    "company": Sign((8.4, 4.3, 0.0), "it is short, and its documents all share other text too"),
    "repeats": Sign((8.3, 7.0, 5.8), "its words fail the Katz repeat test"),
    "once-each": Sign((1.4, 6.3, 3.2), "much of the corpus has its words, once each"),
    "stamp": Sign((2.7, 3.7, 3.4), "its words come once in a document, and only there"),
    "bare": Sign((-8.3, -0.8, -8.0), "its documents have hardly a line of their own"),
    "scant": Sign((-0.8, -7.7, -2.7), "it is prose, and most of what its documents say"),
    "variants": Sign((-5.6, -7.7, -8.0), "it is long, and its documents differ by a few words"),
    "choice": Sign((-0.3, -3.5, -0.1), "it is short, and one of several that open the same way"),
    "option": Sign((-5.6, -10.3, 0.0), "it is one of several short sentences, in no form"),
    "reworded": Sign((-5.2, 0.0, 0.0), "it often has other numbers, signs or small words"),
    "topic": Sign((-1.0, -1.0, -1.0), "its few documents keep to one topic of the Polya mixture"),
    "heading": Sign((-0.9, -6.7, -2.5), "it is near the top of pages on one topic"),
    "buried": Sign((-5.0, -5.8, -4.4), "it is short, and deep in its documents' own text"),
    "phrase": Sign((-0.6, -8.4, -7.0), "it is a few words in the middle of a sentence"),
    "lead-in": Sign((-1.2, -2.2, -0.1), "it leads up to a name in mid-sentence"),
    "prose": Sign((-3.2, -5.2, 0.0), "it ends a sentence, in few documents"),
    "refrain": Sign((-5.7, -10.9, -3.7), "it is long, and comes again and again in one document"),
    "woven": Sign((0.0, -8.1, -4.0), "it is woven into other stock wording, away from the edge"),
}


def signs(measured: Mapping[str, Floats]) -> Iterator[tuple[str, Floats]]:
    """Each sign of the rule, for some passages. A product of measurements reads as "and"."""
    m = measured
    enough, many = (grade(np.log(m["floors"])) for grade in (_ENOUGH, _MANY))
    few, company = 1 - many, m["company"] / (m["company"] + _COMPANY)
    steady, roomy, numbers = 1 - m["drift"].clip(max=1), _ROOMY(m["ample"]), _ROW(m["numbers"])
    strangers = m["floors"] * ((1 - m["topic"]) ** 2).clip(_ONE_TOPIC)
    # A small site's footer has a menu with the same documents, and a common error has none.
    witnesses = strangers + _SOME.high * _ACCOMPANIED(company - m["long"])
    fixed = 1 - _VARIED(np.maximum(m["rivals"], m["reworded"]) * m["short"])
    menu = _MENU(np.maximum(m["lines"], m["capitals"]))
    variants = (1 - roomy) * _MEAGRE(m["meagre"]) * m["long"] * (1 - menu)
    variants *= np.maximum(_SENTENCES(m["stopped"]), m["plain"])
    spare = 1 - np.maximum(m["scant"], variants)  # its documents can do without it
    derived = {
        "base": np.ones_like(few),
        "frame": _AT_EDGE(m["edge"]) * _SOME(witnesses * _LINE(m["long"])) * fixed * spare,
        "edge": m["edge"] * (1 - m["rivals"]),
        "top": m["top"] * m["locked"] * roomy,
        "bulk": enough * m["long"] ** 2 * company * steady * (1 - m["scant"]),
        "notice": _PARAGRAPH(m["long"]) * _SENTENCES(m["prose"]) * _CROWD(strangers) * spare,
        "whole": (1 - m["inside"]) * (1 - m["capital first"]),
        "row": m["numbers"],
        "table": numbers * _TABLE(m["figures"]) * enough,
        "company": company * many * m["short"],
        "once-each": m["once-each"] * m["spread"] * m["deep"],
        "stamp": _ONCE(m["once-each"]) * _LOCKED(m["locked"]) * enough * fixed,
        "variants": variants,
        "choice": m["rivals"] * m["short"],
        "option": m["option"] * (1 - company),
        "topic": m["topic"] * (1 - enough) * (1 - company / 2),
        "heading": m["topic"] * m["top"] * np.maximum(m["beside"], m["short"]),
        "buried": m["short"] * m["deep"],
        "phrase": m["inside"] * m["short"] * few,
        "lead-in": m["name next"] * (1 - m["name first"]) * (1 - m["top"]),
        "prose": m["prose"] * few,
        "refrain": m["again"] * m["long"] * m["locked"] * (1 - numbers),
        "woven": m["among"] ** 2 * m["spread"] * (1 - m["edge"]) * (1 - numbers),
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
