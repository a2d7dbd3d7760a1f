"""Reading a measure's name, and refusing what ir_measures cannot score for every query."""

import ast
from typing import Any

from docfreq_index.errors import SettingsError, did_you_mean, needs_extra

MAX_GRADE = 1000  # trec_eval keeps a counter for every grade up to the highest
_MAX_GDEVAL_GRADE = 4


def parse_measure(name: str) -> Any:
    """The ir_measures object for a name such as `AP`, `nDCG@10` or `P(rel=2)@5`."""
    with needs_extra("experiment"):
        import ir_measures

    try:
        measure = _build(name, ir_measures.measures.registry)
        if not ir_measures.DefaultPipeline.supports(measure):
            raise ValueError("no installed provider of ir_measures computes it")
        if not isinstance(measure.aggregator(), ir_measures.MeanAgg):
            raise ValueError("is a total, and the tests compare means")
        if measure.NAME == "Accuracy":
            raise ValueError("is undefined for some rankings, and the tests need every query")
        for parameter, value in measure.params.items():
            if not _in_range(parameter, value):
                raise ValueError(f"{parameter} is out of range")
    except (ValueError, AssertionError) as error:  # ir_measures checks parameters by assert
        raise SettingsError(f"measure {name!r}: {error}") from error
    return measure


def max_grade(measure: Any) -> int:
    """The highest grade that the program behind a measure accepts."""
    import ir_measures

    return _MAX_GDEVAL_GRADE if ir_measures.gdeval.supports(measure) else MAX_GRADE


def _build(name: str, registry: dict[str, Any]) -> Any:
    """Stands in for `ir_measures.parse_measure`, which needs classes that `ast` no longer has."""
    try:
        stem, parameters, at = _parts(ast.parse(name.strip(), mode="eval").body)
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError) as error:
        raise ValueError("must be in format Name(parameter=value)@cutoff") from error
    if stem not in registry:
        spellings = {known.lower(): known for known in reversed(registry)}
        hint = did_you_mean(stem, spellings)
        if stem.lower() in spellings:
            hint = f"; write it {name.replace(stem, spellings[stem.lower()], 1)}"
        raise ValueError(f"ir_measures has none of that name{hint}")
    measure = registry[stem](**parameters)
    return measure if at is None else measure @ at


def _parts(node: ast.expr) -> tuple[str, dict[str, Any], Any]:
    """The name, the parameters, and what follows `@`."""
    match node:
        case ast.Name(stem):
            return stem, {}, None
        case ast.Call(ast.Name(stem), [], keywords):
            return stem, {str(each.arg): ast.literal_eval(each.value) for each in keywords}, None
        case ast.BinOp(ast.Name() | ast.Call() as left, ast.MatMult(), right):
            return *_parts(left)[:2], ast.literal_eval(right)
    raise SyntaxError


def _in_range(parameter: str, value: Any) -> bool:
    """Outside these ranges trec_eval aborts the process, raises, or scores something else."""
    match parameter:
        case "cutoff" | "rel":
            return type(value) is int and 0 < value < 2**31
        case "gains":
            numbers = [*value, *value.values()]
            return all(type(number) is int and abs(number) <= MAX_GRADE for number in numbers)
        case "recall":
            return bool(0 <= value <= 1 and round(value, 2) == value)
        case "p":
            return bool(0 < value <= 1)
        case "beta":
            return bool(0.001 <= value <= 1000)
    return True
