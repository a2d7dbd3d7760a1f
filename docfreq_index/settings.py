"""Every setting, with its default. `config.yaml` and the command line's flags follow from here."""

import os
from typing import Annotated, Any, Literal, Self, get_args, get_type_hints

import msgspec
from msgspec import Meta

from docfreq_index.errors import SettingsError, did_you_mean

AnalyzerName = Literal["unicode", "standard", "stemming", "whitespace", "japanese", "cjk"]
PartsOfSpeech = Literal["all", "nouns", "proper-nouns"]
Fraction = Annotated[float, Meta(ge=0, le=1)]
Several = Annotated[int, Meta(ge=2)]

FIELDS = (
    "id_field",
    "text_field",
    "title_field",
    "encoding",
    "html",
    "records",
    "include",
    "exclude",
    "select",
    "drop",
)
WORD_LISTS = ("protect", "add", "disable", "enable")
LIMITS = ("min_share", "max_real_use")
FILTERING = (*WORD_LISTS, *LIMITS)  # what an analysis can take on with no new fit


def _about(description: str) -> Meta:
    return Meta(description=description)


class Settings(msgspec.Struct, frozen=True, kw_only=True, dict=True):
    """How to read, analyse and filter a corpus. The defaults are meant to serve any corpus."""

    id_field: Annotated[
        str | None, _about("Field that holds the id; by default found by its usual names.")
    ] = None
    text_field: Annotated[
        tuple[str, ...], _about("Fields that hold the text; by default found by their usual names.")
    ] = ()
    title_field: Annotated[
        str | None, _about("Field that holds the title, which is never filtered.")
    ] = None
    encoding: Annotated[str | None, _about("Encoding of the files; by default detected.")] = None
    html: Annotated[bool | None, _about("Read the text fields as HTML; by default detected.")] = (
        None
    )
    records: Annotated[
        str | None, _about("The array inside a JSON object, or the sheet of a workbook, to read.")
    ] = None
    include: Annotated[tuple[str, ...], _about("Globs of the only files to read in a folder.")] = ()
    exclude: Annotated[tuple[str, ...], _about("Globs of files to leave out of a folder.")] = ()
    select: Annotated[
        tuple[str, ...], _about("CSS selectors of the only parts of pages to read.")
    ] = ()
    drop: Annotated[tuple[str, ...], _about("CSS selectors of parts of pages to leave out.")] = ()

    analyzer: Annotated[AnalyzerName, _about("How text becomes terms.")] = "unicode"
    parts_of_speech: Annotated[PartsOfSpeech, _about("Words that the japanese analyzer keeps.")] = (
        "all"
    )

    method: Annotated[
        str, _about("templates, or a baseline: katz-paper, df-cutoff, residual-idf, shingles.")
    ] = "templates"
    min_documents: Annotated[
        Several | None,
        _about("Fewest documents that make a template; by default 5 to 10, by size."),
    ] = None
    false_discovery_rate: Annotated[
        Fraction, _about("Part of the terms flagged by the per-term tests that may be chance.")
    ] = 0.01
    sample: Annotated[
        Several, _about("Most documents to fit on; the rest are matched to what these show.")
    ] = 50_000
    sample_tokens: Annotated[
        Several, _about("Most tokens to fit on, which bounds the memory that fitting takes.")
    ] = 5_000_000

    protect: Annotated[tuple[str, ...], _about("Words that are never filtered.")] = ()
    add: Annotated[tuple[str, ...], _about("Words that are filtered wherever they stand.")] = ()
    disable: Annotated[tuple[str, ...], _about("Names of templates to leave in the text.")] = ()
    enable: Annotated[tuple[str, ...], _about("Names of shared content to cut all the same.")] = ()

    min_share: Annotated[
        Fraction, _about("Least part of a term's occurrences that is template, for the stoplist.")
    ] = 0.95
    max_real_use: Annotated[
        Fraction, _about("Largest part of the documents with a real use of a stoplist term.")
    ] = 0.01

    terms: Annotated[
        tuple[str, ...], _about("katz-paper: the words to judge; by default all of them.")
    ] = ()
    max_df: Annotated[
        Fraction, _about("df-cutoff: flag terms in more than this part of the documents.")
    ] = 0.4
    shingle_length: Annotated[Several, _about("shingles: terms in a run.")] = 6

    def __post_init__(self) -> None:
        for name, value in msgspec.structs.asdict(self).items():
            if value is not _DEFAULTS[name]:
                msgspec.structs.force_setattr(self, name, _checked(name, value))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read a YAML file such as `config.yaml`. What it leaves out keeps its default."""
        from docfreq_index.yaml_file import read_yaml

        values = read_yaml(path) or {}
        if not isinstance(values, dict):
            raise SettingsError(f"{path}: expected lines of the form 'setting: value'")
        try:
            return cls().replace(
                **{str(key).lower().replace("-", "_"): value for key, value in values.items()}
            )
        except SettingsError as error:
            raise SettingsError(f"{path}: {error}") from error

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


_DEFAULTS = {field.name: field.default for field in msgspec.structs.fields(Settings)}
TYPES = get_type_hints(Settings, include_extras=True)
_CHOICES = {"analyzer": get_args(AnalyzerName), "parts_of_speech": get_args(PartsOfSpeech)}
_SWITCHES = {"yes": True, "on": True, "no": False, "off": False}


def _checked(name: str, value: Any) -> Any:
    try:
        return msgspec.convert(_as_typed(name, value), TYPES[name], strict=False)
    except msgspec.ValidationError as error:
        cause = str(error).partition(" - at `$")[0]
        if choices := _CHOICES.get(name):
            cause = f"Expected one of {', '.join(choices)}"
        raise SettingsError(f"{name} cannot be {value!r:.60}. {cause}") from error


def _as_typed(name: str, value: Any) -> Any:
    """Read a value as people write it: nothing for the default, and one word for a list of one."""
    default = _DEFAULTS[name]
    if not isinstance(value, str):
        return default if value is None else value
    if isinstance(default, tuple):
        return [value]
    if name == "html":
        return _SWITCHES.get(value.lower(), value)
    return value.lower() if name in (*_CHOICES, "method") else value
