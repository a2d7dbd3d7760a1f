"""The templates as the page lists them, and the settings from which a review starts."""

from collections.abc import Iterable, Mapping
from typing import Any

import msgspec

from docfreq_index.analysis import Analysis, Template
from docfreq_index.phrasing import one_line, percent
from docfreq_index.report.labels import Label
from docfreq_index.report.stoplist import stoplist_data
from docfreq_index.settings import WORD_LISTS, Settings

_WORDING_CHARACTERS, _LEAST_WORDING = 500_000, 300  # of all templates, and of each
_MOST_TERMS = 30


def in_review_order(analysis: Analysis) -> dict[int, Template]:
    """The templates by their numbers, the most urgent first."""
    numbers = {name: number for number, name in enumerate(analysis.matcher.rules.names)}
    return {numbers[each.name]: each for each in sorted(analysis.templates, key=urgency)}


def urgency(template: Template) -> tuple[float, int]:
    """Doubtful verdicts come first, by the tokens likely to be misjudged; then the largest."""
    return -template.doubt * template.tokens, -template.tokens


def template_rows(
    templates: dict[int, Template], analysis: Analysis, labels: Mapping[str, Label], text: bool
) -> list[dict[str, Any]]:
    """Without `text` there is no wording."""
    room = max(_LEAST_WORDING, _WORDING_CHARACTERS // max(len(templates), 1))
    rows = []
    for number, template in templates.items():
        name, entry = labels[template.name]
        rows.append(
            {
                "number": number,
                "name": name,
                "entry": entry,
                "holds": list(analysis.matcher.holding(entry)),
                "cut": template.status == "filtered",
                "tokens": template.tokens,
                "share": percent(template.tokens / analysis.n_tokens),
                "documents": len(template.documents),
                "verdict": template.verdict,
                "confidence": percent(template.confidence or 0),
                "doubtful": template.doubt > 0,
                "measurements": [(m.meaning, m.value, m.part) for m in template.measurements],
                "wordings": _within(template.wordings, room) if text else [],
                "terms": sorted(list(template.terms)[:_MOST_TERMS]),
            }
        )
    return rows


def review_data(
    analysis: Analysis, rows: Iterable[dict[str, Any]], labels: Mapping[str, Label], text: bool
) -> dict[str, Any]:
    """Each entry of the four lists stands beside the term or the templates that it means."""
    matcher = analysis.matcher
    settings, defaults = map(msgspec.structs.asdict, (analysis.settings, Settings()))
    protect, add, disable, enable = map(settings.pop, WORD_LISTS)

    def with_terms(words: Iterable[str]) -> list[tuple[str, list[str]]]:
        return [(word, matcher.terms_of(word)) for word in words]

    def with_templates(entries: Iterable[str]) -> list[tuple[str, list[int]]]:
        if not text:
            meant = (matcher.rules.names[n] for entry in entries for n in matcher.holding(entry))
            entries = [labels[name].entry for name in meant if name in labels]
        return [(entry, list(matcher.holding(entry))) for entry in entries]

    unreviewed = analysis.with_settings(analysis.settings.replace(disable=(), enable=()))
    tickable = {number for row in rows for number in (row["number"], *row["holds"])}
    tickable.update(number for entry in (*disable, *enable) for number in matcher.holding(entry))
    return {
        "others": {name: value for name, value in settings.items() if value != defaults[name]},
        "protect": with_terms(protect),
        "add": with_terms(add),
        "disable": with_templates(disable),
        "enable": with_templates(enable),
        "shared": [n for n, status in enumerate(unreviewed.matcher.statuses) if status == "shared"],
        "stoplist": stoplist_data(analysis, tickable),
    }


def _within(wordings: Iterable[str], room: int) -> list[str]:
    kept = []
    for wording in wordings:
        kept.append(one_line(wording, max(room, _LEAST_WORDING)))
        if (room := room - len(kept[-1])) <= 0:
            break
    return kept
