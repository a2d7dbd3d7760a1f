"""What an experiment compares, and how it measures."""

import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product
from typing import Annotated, Any, Literal, Self, get_args, get_type_hints

import msgspec
from msgspec import Meta

from docfreq_index.errors import SettingsError, did_you_mean
from docfreq_index.settings import COUNTING, Fraction, Settings, checked, from_yaml

Filter = Literal["keep", "demote", "hide", "cut", "stoplist"]
Entry = str | Mapping[str, Any]

MAX_SYSTEMS = 200
_USUAL = (*get_args(Filter), "katz-paper", "df-cutoff", "residual-idf", "shingles")


class System(msgspec.Struct, frozen=True):
    """One way to search: what is done with templates, BM25's parameters, and changed settings."""

    name: Annotated[str, Meta(min_length=1)]
    templates: Filter = "demote"
    b: Fraction = 0.75
    k1: Annotated[float, Meta(ge=0, le=1000)] = 1.2
    changes: dict[str, Any] = {}

    @property
    def weighing(self) -> Filter:
        """How it counts words. `hide` differs from `demote` only in the hits that it shows."""
        return "demote" if self.templates == "hide" else self.templates

    def settings(self, base: Settings) -> Settings:
        if self.changes.get("method", base.method) != base.method:
            base = base.replace(disable=(), enable=())  # those name another method's templates
        return base.replace(**self.changes)

    def entry(self) -> dict[str, Any]:
        """As a plan lists it."""
        return {key: getattr(self, key) for key in _OWN} | self.changes


_OWN = ("name", "templates", "b", "k1")


class Plan:
    """The systems to compare, of which the first is the baseline.

    Args:
        systems: Each is keep, demote, hide, stoplist or a method's name; or else a mapping with
            any of `name`, `templates`, `b`, `k1`, settings, and a `sweep` of lists of these.
        measures: By their names in ir_measures. The first decides what is significant.
        depth: The most documents that a search returns.
        leave_out_own: Drop from each ranking the document that has the query's id.
    """

    def __init__(
        self,
        systems: Sequence[Entry] = _USUAL,
        measures: Sequence[object] = ("nDCG@10", "AP", "R@100"),
        depth: int = 1000,
        leave_out_own: bool = False,
    ) -> None:
        self.systems = _systems(systems)
        measures = measures if isinstance(measures, list | tuple) else [measures]
        self.measures = list(map(str, measures))
        self.depth: int = checked("depth", depth, Annotated[int, Meta(ge=1)])
        self.leave_out_own: bool = checked("leave_out_own", leave_out_own, bool)
        if not self.measures:
            raise SettingsError("measures: give at least one")

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read a YAML file with the same keys as the arguments."""
        return from_yaml(path, cls().replace)

    def replace(self, /, **changes: Any) -> Self:
        """A checked copy with some arguments changed. None changes nothing."""
        values = self.to_json()
        for key in changes.keys() - values.keys():
            raise SettingsError(f"unknown key {key!r}; a plan has {', '.join(values)}")
        return type(self)(**values | {key: new for key, new in changes.items() if new is not None})

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"systems": [system.entry() for system in self.systems]}


def _systems(entries: Sequence[Entry]) -> list[System]:
    systems: list[System] = []
    for number, entry in enumerate(checked("systems", entries, list), 1):
        try:
            systems += map(_system, islice(_swept(entry), MAX_SYSTEMS + 1))
        except SettingsError as error:
            raise SettingsError(f"system {number}: {error}") from error
        if len(systems) > MAX_SYSTEMS:
            raise SettingsError(f"over the limit of {MAX_SYSTEMS} systems")
    if len(systems) < 2:
        raise SettingsError("systems: list a baseline, such as keep, and at least one more")
    name, times = Counter(system.name for system in systems).most_common(1)[0]
    if times > 1:
        raise SettingsError(f"{times} systems are called {name!r}; give each its own name")
    return systems


def _swept(entry: Entry) -> Iterator[dict[str, Any]]:
    """An entry's values, for each combination in its sweep, with a name that tells them apart."""
    if isinstance(entry, str):
        word = entry.lower()
        entry = {"templates": word} if word in get_args(Filter) else {"method": entry}
    given = checked("its keys", entry, dict[str, Any]).items()
    fixed = {key: value for key, value in given if value is not None or key not in _OWN}
    sweep = checked("sweep", fixed.pop("sweep", None) or {}, dict[str, list[Any]])
    if not all(sweep.values()):
        raise SettingsError("sweep: a list is empty")
    name = fixed.pop("name", None)
    for combination in product(*sweep.values()):
        varied = dict(zip(sweep, combination, strict=True))
        words = [str(name), *_words(varied)] if name else _words(fixed | varied)
        yield fixed | varied | {"name": " ".join(words) or "demote"}


def _words(values: Mapping[str, Any]) -> list[str]:
    def word(key: str, value: Any) -> str:
        text = ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
        return text if key in ("templates", "method") else f"{key}={text}"

    return [word(*pair) for pair in values.items()]


def _system(values: dict[str, Any]) -> System:
    kinds = get_type_hints(System, include_extras=True)
    own = {key: checked(key, values.pop(key), kinds[key]) for key in _OWN if key in values}
    known = (*_OWN, "sweep", *Settings.__struct_fields__)
    for key in values:
        if key not in known:
            raise SettingsError(f"unknown key {key!r}{did_you_mean(key, known)}")
        if key in COUNTING:
            raise SettingsError(f"the corpus is counted once, so {key} is the same for all systems")
    settings = Settings().replace(**values)
    return System(**own, changes={key: getattr(settings, key) for key in values})
