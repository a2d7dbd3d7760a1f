"""Finding the analyzer that a name, an object or a saved description stands for."""

from typing import Any

from docfreq_index.errors import InputError, SettingsError
from docfreq_index.text.analyzer import Analyzer, AnalyzerLike
from docfreq_index.text.cjk import Bigrams, Whitespace
from docfreq_index.text.japanese import Japanese
from docfreq_index.text.standard import Standard, Stemming

_BUILT_IN: dict[str, Analyzer] = {
    analyzer.name: analyzer
    for analyzer in (Standard(), Stemming(), Whitespace(), Japanese(), Bigrams())
}


def as_analyzer(analyzer: AnalyzerLike, parts_of_speech: str = "all") -> Analyzer:
    """A built-in analyzer by name, or any Whoosh analyzer or function from text to terms."""
    if isinstance(analyzer, Analyzer):
        return analyzer
    if not isinstance(analyzer, str):
        return _from_callable(analyzer)
    if analyzer not in _BUILT_IN:
        raise SettingsError(f"unknown analyzer {analyzer!r}; choose from {', '.join(_BUILT_IN)}")
    if analyzer == Japanese.name:
        return Japanese(parts_of_speech)
    if parts_of_speech != "all":
        raise SettingsError(f"parts_of_speech needs the japanese analyzer, not {analyzer}")
    return _BUILT_IN[analyzer]


def restore(description: dict[str, Any], given: AnalyzerLike | None) -> Analyzer:
    """See `Analyzer.restore`."""
    name, parts_of_speech = description["name"], description.get("parts_of_speech", "all")
    if given is None and name == "custom":
        raise InputError("this was made with a custom analyzer; load it with analyzer=that one")
    if given is None or given == name:
        return as_analyzer(name, parts_of_speech)
    analyzer = as_analyzer(given)
    if analyzer.describe() != description:
        made, now = (" ".join(each.values()) for each in (description, analyzer.describe()))
        raise InputError(f"this was made with another analyzer ({made}) than the one given ({now})")
    return analyzer


def _from_callable(analyzer: Any) -> Analyzer:
    from whoosh.analysis import Composable

    from docfreq_index.text.custom import FunctionAnalyzer, WhooshAnalyzer, steps_of
    from docfreq_index.text.tokenizer import BuiltInTokenizer

    def recipe(chain: Any) -> list[Any]:
        # Whoosh's own `==` overlooks options that change the terms, such as maxsize and lang.
        caches = dict.fromkeys(("_stem", "cachesize"))
        return [(type(step), vars(step) | caches) for step in steps_of(chain)]

    if not callable(analyzer) or (isinstance(analyzer, type) and issubclass(analyzer, Composable)):
        raise InputError(f"expected a name, a Whoosh analyzer or a function, not {analyzer!r}")
    if not isinstance(analyzer, Composable):
        return FunctionAnalyzer(analyzer)
    if type(analyzer) is BuiltInTokenizer:
        return restore(analyzer.description, None)
    twins = (known for known in _BUILT_IN.values() if recipe(known.whoosh) == recipe(analyzer))
    return next(twins, None) or WhooshAnalyzer(analyzer)
