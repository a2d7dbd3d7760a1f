"""Every setting, with its default. `config.yaml` and the command line's flags follow from here."""

import os
from collections.abc import Callable
from enum import Enum
from typing import Annotated, Any, Literal, Self, get_args, get_origin, get_type_hints

import msgspec
from msgspec import Meta

from docfreq_index.errors import SettingsError, did_you_mean

AnalyzerName = Literal["unicode", "standard", "stemming", "whitespace", "japanese", "cjk"]
PartsOfSpeech = Literal["all", "nouns", "proper-nouns"]
Fraction = Annotated[float, Meta(ge=0, le=1)]
Several = Annotated[int, Meta(ge=2)]


class Group(Enum):
    """The settings that one part of the package reads, under their heading in `config.yaml`."""

    SOURCES = "Reading files"
    TEXT = "Making terms"
    FITTING = "Finding templates"
    MATCHER = "Filtering"
    STOPLIST = "The stoplist"
    BASELINES = "The baselines"

    def about(self, description: str) -> Meta:
        return Meta(description=description, extra={"group": self})

    @property
    def names(self) -> tuple[str, ...]:
        abouts = {name: get_args(kind)[-1] for name, kind in TYPES.items()}
        return tuple(name for name, about in abouts.items() if about.extra["group"] is self)


class Settings(msgspec.Struct, frozen=True, kw_only=True, dict=True):
    """How to read, analyse and filter a corpus. The defaults are meant to serve any corpus."""

    id_field: Annotated[
        str | None,
        Group.SOURCES.about("Field that holds the id; by default found by its usual names."),
    ] = None
    text_field: Annotated[
        tuple[str, ...],
        Group.SOURCES.about("Fields that hold the text; by default found by their usual names."),
    ] = ()
    title_field: Annotated[
        str | None, Group.SOURCES.about("Field that holds the title, which is never filtered.")
    ] = None
    encoding: Annotated[
        str | None, Group.SOURCES.about("Encoding of the files; by default detected.")
    ] = None
    html: Annotated[
        bool | None, Group.SOURCES.about("Read the text fields as HTML; by default detected.")
    ] = None
    records: Annotated[
        str | None,
        Group.SOURCES.about("The array inside a JSON object, or the sheet of a workbook, to read."),
    ] = None
    include: Annotated[
        tuple[str, ...], Group.SOURCES.about("Globs of the only files to read in a folder.")
    ] = ()
    exclude: Annotated[
        tuple[str, ...], Group.SOURCES.about("Globs of files to leave out of a folder.")
    ] = ()
    select: Annotated[
        tuple[str, ...], Group.SOURCES.about("CSS selectors of the only parts of pages to read.")
    ] = ()
    drop: Annotated[
        tuple[str, ...], Group.SOURCES.about("CSS selectors of parts of pages to leave out.")
    ] = ()

    analyzer: Annotated[AnalyzerName, Group.TEXT.about("How text becomes terms.")] = "unicode"
    parts_of_speech: Annotated[
        PartsOfSpeech, Group.TEXT.about("Words that the japanese analyzer keeps.")
    ] = "all"

    method: Annotated[
        str,
        Group.FITTING.about(
            "templates, or a baseline: katz-paper, df-cutoff, residual-idf, shingles, lines."
        ),
    ] = "templates"
    min_documents: Annotated[
        Several | None,
        Group.FITTING.about("Fewest documents that make a template; by default 5 to 10, by size."),
    ] = None
    false_discovery_rate: Annotated[
        Fraction,
        Group.FITTING.about("Part of the terms flagged by the per-term tests that may be chance."),
    ] = 0.01
    sample: Annotated[
        Several,
        Group.FITTING.about("Most documents for the per-term tests and the baselines."),
    ] = 50_000
    sample_tokens: Annotated[
        Several,
        Group.FITTING.about("Most tokens for those, which bounds the memory that they take."),
    ] = 5_000_000

    protect: Annotated[tuple[str, ...], Group.MATCHER.about("Words that are never filtered.")] = ()
    add: Annotated[
        tuple[str, ...], Group.MATCHER.about("Words that are filtered wherever they stand.")
    ] = ()
    disable: Annotated[
        tuple[str, ...],
        Group.MATCHER.about("Templates to leave in the text, by quotation or name."),
    ] = ()
    enable: Annotated[
        tuple[str, ...],
        Group.MATCHER.about("Shared content to cut all the same, by quotation or name."),
    ] = ()

    min_share: Annotated[
        Fraction,
        Group.STOPLIST.about(
            "Least part of a term's occurrences that is template, for the stoplist."
        ),
    ] = 0.95
    max_real_use: Annotated[
        Fraction,
        Group.STOPLIST.about("Largest part of the documents with a real use of a stoplist term."),
    ] = 0.01

    terms: Annotated[
        tuple[str, ...],
        Group.BASELINES.about("katz-paper: the words to judge; by default all of them."),
    ] = ()
    max_df: Annotated[
        Fraction,
        Group.BASELINES.about("df-cutoff: flag terms in more than this part of the documents."),
    ] = 0.4
    shingle_length: Annotated[Several, Group.BASELINES.about("shingles: terms in a run.")] = 6

    def __post_init__(self) -> None:
        for name, value in msgspec.structs.asdict(self).items():
            if value is not _DEFAULTS[name]:
                msgspec.structs.force_setattr(self, name, _as_setting(name, value))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read a YAML file such as `config.yaml`. What it leaves out keeps its default."""
        return from_yaml(path, cls().replace)

    def replace(self, /, **changes: Any) -> Self:
        """A checked copy with some settings changed."""
        for name in changes:
            if name not in _DEFAULTS:
                raise SettingsError(f"unknown setting {name!r}{did_you_mean(name, _DEFAULTS, 0)}")
        copy = type(self)(**msgspec.structs.asdict(self) | changes)
        vars(copy).update(vars(self))
        return copy

    def with_flags(self, /, **flags: Any) -> Self:
        """As `replace`, but these count as `asked` for even at their defaults."""
        copy = self.replace(**flags)
        vars(copy)["flags"] = set(flags)  # not a field, so it is neither saved nor compared
        return copy

    def asked(self) -> dict[str, Any]:
        """The settings that override those of a saved analysis."""
        return {
            name: value
            for name, value in msgspec.structs.asdict(self).items()
            if value != _DEFAULTS[name] or name in vars(self).get("flags", ())
        }


TYPES = get_type_hints(Settings, include_extras=True)
FIELDS = Group.SOURCES.names
COUNTING = (*Group.TEXT.names, *FIELDS)  # all that decides a corpus's counts
WORD_LISTS = Group.MATCHER.names
LIMITS = Group.STOPLIST.names
FILTERING = (*WORD_LISTS, *LIMITS)  # what an analysis can take on with no new fit

_DEFAULTS = {field.name: field.default for field in msgspec.structs.fields(Settings)}
_SWITCHES = {"yes": True, "on": True, "no": False, "off": False}


def from_yaml[T](path: str | os.PathLike[str], make: Callable[..., T]) -> T:
    """Call `make` with a YAML file's keys, in any case, as arguments. Its errors name the file."""
    from docfreq_index.yaml_file import read_yaml

    values = read_yaml(path) or {}
    try:
        if not isinstance(values, dict):
            raise SettingsError("expected lines of the form 'setting: value'")
        return make(**{str(key).lower().replace("-", "_"): value for key, value in values.items()})
    except SettingsError as error:
        raise SettingsError(f"{path}: {error}") from error


def checked(name: str, value: Any, kind: Any) -> Any:
    """A value as its type, read as people write it: yes for true, and a choice in any case."""
    bare = get_args(kind)[0] if get_origin(kind) is Annotated else kind
    choices = get_args(bare) if get_origin(bare) is Literal else ()
    typed = value
    if isinstance(value, str) and choices:
        typed = value.lower()
    elif isinstance(value, str) and bare in (bool, bool | None):
        typed = _SWITCHES.get(value.lower(), value)
    try:
        return msgspec.convert(typed, kind, strict=False)
    except msgspec.ValidationError as error:
        cause = f"Expected one of {', '.join(choices)}" if choices else str(error)
        raise SettingsError(
            f"{name} cannot be {value!r:.60}. {cause.partition(' - at `$')[0]}"
        ) from error


def _as_setting(name: str, value: Any) -> Any:
    """Nothing stands for the default, and one word for a list of one."""
    default = _DEFAULTS[name]
    if value is None:
        return default
    if isinstance(value, str) and isinstance(default, tuple):
        value = [value]
    elif isinstance(value, str) and name == "method":
        value = value.lower()
    return checked(name, value, TYPES[name])
