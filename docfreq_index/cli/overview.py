"""An analysis in a screenful, for the commands that show one."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from docfreq_index.cli.output import console, printable, show
from docfreq_index.phrasing import counted, one_line, percent

if TYPE_CHECKING:
    from docfreq_index.analysis import Analysis, Template

_INDENT = "    "


def show_analysis(analysis: Analysis, limit: int) -> None:
    """The largest templates, how much more there is to see, and the stoplist."""
    show(*analysis.notes, analysis.summary())
    templates = [each for each in analysis.templates if each.status != "shared"]
    show_templates(templates[:limit], analysis)
    width = console().width
    if len(templates) > limit:
        show(f"Smaller templates: {len(templates) - limit:,}. docfreq analyze --limit lists more.")
    if shared := len(analysis.templates) - len(templates):
        show(f"Shared content, left whole: {shared:,}. docfreq analyze --shared lists it.")
    if doubtful := sum(each.doubt > 0 for each in analysis.templates):
        show(f"Doubtful, to cut or to keep: {doubtful:,}. docfreq report puts them first.")
    held_back = [each.term for each in analysis.held_back()]
    for heading, terms in (
        ("Stoplist", analysis.stoplist()),
        ("Held back from it, as real words too", held_back),
    ):
        if terms:
            show(one_line(f"{heading} ({len(terms):,}): {' '.join(terms)}", width))


def show_templates(templates: Sequence[Template], analysis: Analysis) -> None:
    """Each one's name and size, a line of its wording, and any reason to leave it whole."""
    width = console().width - len(_INDENT)
    for template in templates:
        show("")
        show_heading(template, analysis)
        show(_INDENT + one_line(template.wording, width))
        if template.status == "shared":
            show(_INDENT + template.verdict)
    if templates:
        show("")


def show_heading(template: Template, analysis: Analysis) -> None:
    """The name is never cut short or folded, so that it can be copied."""
    from rich.text import Text

    facts = [
        f"{percent(template.tokens / analysis.n_tokens)} of the tokens",
        counted(len(template.documents), "document"),
        *["disabled"] * (template.status == "disabled"),
        *["doubtful"] * (template.doubt > 0),
    ]
    heading = Text.assemble((printable(template.name), "bold"), (f"  {', '.join(facts)}", "dim"))
    console().print(heading, soft_wrap=True)
