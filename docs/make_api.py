"""Write `api.md` from the docstrings. Run it with `make api`."""

import inspect
from annotationlib import Format
from collections.abc import Iterator
from functools import cached_property
from importlib import import_module
from pathlib import Path
from types import FunctionType

PAGE = Path(__file__).with_name("api.md")
PARTS = "loading sources text counts models analysis detect whoosh experiment export report"
MEMBERS = FunctionType | classmethod | staticmethod | property | cached_property
PLUGINS = ("docfreq_langchain", "docfreq_sklearn", "docfreq_sqlite")
MODULES = ("docfreq_index", *(f"docfreq_index.{part}" for part in PARTS.split()), *PLUGINS)
# Public only because other parts of the package use them.
INTERNAL = """
    Matcher Rules Tokens cut_out Analyzer.check_suits Analyzer.local_map Analyzer.spelling
    Counts.from_batch Findings.to_json Histograms.total Settings.asked Settings.with_flags
"""
OPENING = """# API

The public names, from their docstrings. `help()` gives the types and the rest of the text.
"""


def page() -> str:
    lines, shown = [OPENING], set()
    for module in map(import_module, MODULES):
        named = ((name, getattr(module, name)) for name in module.__all__)
        if entries := [line for name, value in named for line in _entry(name, value, shown)]:
            lines += [f"## {module.__name__}\n", *entries, ""]
    return "\n".join(lines)


def _entry(name: str, value: object, shown: set[object]) -> Iterator[str]:
    """A function's line, or a class's and its members'. What several classes inherit comes once."""
    is_listed = inspect.isclass(value) or inspect.isfunction(value)
    if not is_listed or name in INTERNAL.split() or value in shown:
        return
    shown.add(value)
    bases = [base for base in getattr(value, "__mro__", ()) if _is_ours(base)]
    yield f"- {_line(name, value)}"
    members = {key: member for base in bases[::-1] for key, member in vars(base).items()}
    for key, member in members.items():
        is_public = key[0] != "_" and f"{name}.{key}" not in INTERNAL.split()
        if is_public and isinstance(member, MEMBERS) and member.__doc__ and member not in shown:
            shown.add(member)
            yield f"  - {_line(key, getattr(value, key))}"


def _is_ours(value: object) -> bool:
    return value.__module__.startswith("docfreq_")


def _line(name: str, value: object) -> str:
    summary = " ".join((inspect.getdoc(value) or "").partition("\n\n")[0].split())
    return f"`{name}{_signature(value)}` {summary}".rstrip()


def _signature(value: object) -> str:
    if not callable(value) or (inspect.isclass(value) and issubclass(value, Exception)):
        return ""
    signature = inspect.signature(value, annotation_format=Format.STRING)
    parameters = [
        parameter.replace(annotation=parameter.empty)
        for name, parameter in signature.parameters.items()
        if name != "self" and name[0] != "_"
    ]
    return str(inspect.Signature(parameters))


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
