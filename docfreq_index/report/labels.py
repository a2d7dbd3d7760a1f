"""What the page calls each template, and what it writes in the settings to mean that one."""

import re
from typing import NamedTuple

from docfreq_index.analysis import Analysis

_NAME_TERMS, _ENTRY_TERMS = 3, 12


class Label(NamedTuple):
    name: str
    entry: str


def labels_of(analysis: Analysis, text: bool) -> dict[str, Label]:
    """By each template's own name. That quotes it, so without `text` sorted terms stand in."""
    if text:
        return {each.name: Label(each.name, each.quotation) for each in analysis.templates}
    labels = {}
    for number, template in enumerate(analysis.templates, 1):
        usual = set(template.example.split() if template.example else template.terms)
        terms = [term for term in template.terms if term in usual] or list(template.terms)
        name = f"{number}: {', '.join(sorted(terms[:_NAME_TERMS]))}"
        labels[template.name] = Label(name, " ".join(sorted(terms[:_ENTRY_TERMS])))
    return labels


def without_names(verdict: str) -> str:
    """A term's verdict, less the brackets in which it names templates."""
    return re.sub(r" \([^()]*\)", "", verdict)
