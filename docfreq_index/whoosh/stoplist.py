"""A plain stoplist, for those who want a word gone everywhere."""

from typing import Any

from whoosh.analysis import StopFilter

from docfreq_index.analysis import Analysis


def stop_filter(analysis: Analysis, min_share: float | None = None) -> Any:
    """A stock `StopFilter` of the stoplist. It goes last, since its terms are the analyzer's."""
    return StopFilter(analysis.stoplist(min_share), minsize=1)  # the default also drops 猫 and c
