"""Finding the analyzer that a name, an object or a saved description stands for."""

from typing import Any

from docfreq_index.errors import InputError, SettingsError
from docfreq_index.text.analyzer import Analyzer, AnalyzerLike, described, interchangeable
from docfreq_index.text.cjk import Whitespace
from docfreq_index.text.japanese import Japanese
from docfreq_index.text.standard import Standard, Stemming


def as_analyzer(analyzer: AnalyzerLike, parts_of_speech: str = "all") -> Analyzer:
    """A built-in analyzer by name, or any Whoosh analyzer or function from text to terms."""
    if isinstance(analyzer, Analyzer):
        return analyzer
    if not isinstance(analyzer, str):
        return _from_callable(analyzer)
    if analyzer == Japanese.name:
        return Japanese(parts_of_speech)
    found = described({"name": analyzer})
    if parts_of_speech != "all":
        raise SettingsError(f"parts_of_speech needs the japanese analyzer, not {analyzer}")
    return found


def restore_analyzer(description: dict[str, Any], given: AnalyzerLike | None = None) -> Analyzer:
    """The analyzer that `describe` recorded, or the given one if it can take its place.

    One that is not built in must be given again.
    """
    if given is None and description["name"] == "custom":
        raise InputError("this was made with a custom analyzer; load it with analyzer=that one")
    if given is None or given == description["name"]:
        return described(description)
    analyzer = as_analyzer(given)
    if not interchangeable(description, analyzer.describe()):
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
        return described(analyzer.description)
    stock = Standard(), Stemming(), Whitespace()
    twins = (known for known in stock if recipe(known.whoosh) == recipe(analyzer))
    return next(twins, None) or WhooshAnalyzer(analyzer)
