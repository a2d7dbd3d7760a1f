"""From an analysis to the text of a stoplist, or of a table of weights."""

import json
import logging
from collections.abc import Iterable, Sequence

from docfreq_index.analysis import Analysis
from docfreq_index.export.hosts import HOSTS, check_format
from docfreq_index.export.verdicts import judge, protected

_WEIGHTS = ("weights-json", "weights-yaml")
_WEIGHTS_VERSION = 1

log = logging.getLogger(__name__)


def export_stoplist(
    analysis: Analysis,
    format: str = "words",
    texts: Iterable[str] | None = None,
    *,
    with_stop_words: bool = False,
) -> str:
    """The text of a stoplist for one engine. What is held back or does not suit it is logged.

    With the documents' `texts`, it holds the words that the engine will find in them. An analysis
    of stems needs them, except for the format "terms". `with_stop_words` adds the analyzer's own.
    """
    check_format(format, [*HOSTS, *_WEIGHTS])
    verdicts = judge(analysis, "words" if format in _WEIGHTS else format, texts)
    usual = []
    if with_stop_words and analysis.analyzer:
        usual = sorted(analysis.analyzer.stop_words - protected(analysis))
    if format in _WEIGHTS:
        shares = {word: use.share for word, use in verdicts.uses.items() if use.share}
        return _weights(shares | dict.fromkeys(usual, 1.0), format)

    _report(
        "Held back, with the number of documents in which each has a real use",
        [f"{word} ({verdicts.uses[word].real_df:,})" for word in verdicts.held_back],
    )
    if not verdicts.safe:
        log.info("No word is safe to drop everywhere; `strip` can still cut any templates.")
    host = HOSTS[format]
    _report(
        f"Left out, as {format} cannot hold them",
        [word for word in verdicts.safe if not host.can_hold(word)],
    )
    _report(
        f"Listed, though {format} by default splits these or does not take them for words",
        [word for word in verdicts.safe if host.can_hold(word) and host.splits(word)],
    )
    entries = verdicts.entries(host)
    entries += (entry for word in usual if not host.splits(word) for entry in host.entries(word))
    return host.write(list(filter(host.can_hold, dict.fromkeys(entries))))


def _weights(shares: dict[str, float], format: str) -> str:
    """Each word's weight is the part of its occurrences that is real. Any other word's is 1."""
    weights = {word: round(1 - share, 4) for word, share in shares.items()}
    table = {"version": _WEIGHTS_VERSION, "weights": weights}
    if format == "weights-json":
        return json.dumps(table, ensure_ascii=False, indent=1) + "\n"
    import yaml

    return yaml.safe_dump(table, allow_unicode=True, sort_keys=False)


def _report(remark: str, words: Sequence[str]) -> None:
    if words:
        log.warning("%s: %s", remark, ", ".join(words))
