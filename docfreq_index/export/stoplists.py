"""From an analysis to the text of a stoplist, or of a table of weights."""

import json
import logging
from collections.abc import Iterable, Sequence

from docfreq_index.detect import Analysis
from docfreq_index.errors import InputError, SettingsError, did_you_mean
from docfreq_index.export.hosts import HOSTS
from docfreq_index.export.written import as_analysed, as_written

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

    An analysis of stems needs its documents' `texts`, from which the words as written come,
    except for the format "terms". `with_stop_words` adds the analyzer's own stop words.
    """
    known = [*HOSTS, *_WEIGHTS]
    if format not in known:
        raise SettingsError(f"unknown format {format!r}{did_you_mean(format, known, 0)}")
    analyzer, settings = analysis.analyzer, analysis.settings
    if format == "terms" or not (analyzer and analyzer.stems):
        verdicts = as_analysed(analysis)
    elif texts is None:
        raise InputError("this analysis holds stems; give its texts, or use the format 'terms'")
    else:
        verdicts = as_written(analysis, texts)
    protected = {word for words in settings.protect for word in words.lower().split()}
    usual = sorted(analyzer.stop_words - protected) if analyzer and with_stop_words else []
    if format in _WEIGHTS:
        return _weights(verdicts.shares | dict.fromkeys(usual, 1.0), format)

    _report(
        "Held back, with the number of documents in which each has a real use",
        [f"{word} ({real_df:,})" for word, real_df in verdicts.held_back.items()],
    )
    safe = verdicts.safe
    if not safe:
        log.info("No word is safe to drop everywhere; `strip` can still cut any templates.")
    host = HOSTS[format]
    _report(f"Left out, as {format} cannot hold them", [w for w in safe if not host.can_hold(w)])
    safe = list(filter(host.can_hold, safe))
    _report(
        f"Listed, though {format} by default splits these or does not take them for words",
        list(filter(host.splits, safe)),
    )
    return host.write(list(dict.fromkeys([*safe, *(w for w in usual if not host.splits(w))])))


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
