"""Arguments and options that several commands share."""

import inspect
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin

import typer

from docfreq_index.cli.overwriting import names_folder, spare
from docfreq_index.settings import COUNTING, TYPES, WORD_LISTS, Settings

Command = Callable[..., None]

Sources = Annotated[
    list[str],
    typer.Argument(
        metavar="SOURCE",
        help="Files, folders, - for standard input, a Whoosh index or a saved analysis.",
    ),
]
Using = Annotated[
    str | None,
    typer.Option(metavar="FILE", help="A saved analysis to apply, in place of fitting a new one."),
]

READING = COUNTING
DETECTING = (
    *("method", "min_documents", "sample", "sample_tokens"),
    *WORD_LISTS,
    *("terms", "scheduler"),
)
_METAVARS = {
    "include": "GLOB",
    "exclude": "GLOB",
    "select": "CSS",
    "drop": "CSS",
    "protect": "WORD",
    "add": "WORDS",
    "scheduler": "ADDRESS",
}


def with_settings(*names: str) -> Callable[[Command], Command]:
    """Give a command `--config` and a flag for each named setting, merged into its `settings`."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(*, config: Path | None, **arguments: Any) -> None:
            flags = {name: arguments.pop(name) for name in names}
            # Not a setting, so that no file can store it, or say where documents are sent.
            scheduler = flags.pop("scheduler", None)
            given = {name: value for name, value in flags.items() if value not in (None, [])}
            inputs = {**arguments, **given, "config": config}
            output = inputs.pop("output", None)
            files = (each for each in inputs.values() if isinstance(each, Path))
            spare(files, Path(output) if output else None)
            if "terms" in given:
                from docfreq_index.sources import read_words

                given["terms"] = read_words(given["terms"])
            settings = Settings.load(config) if config else Settings()
            settings = settings.with_flags(**given)
            with _cluster(scheduler):
                command(settings=settings, **arguments)

        own = inspect.signature(command).parameters
        parameters = [
            *(parameter for name, parameter in own.items() if name != "settings"),
            _option("config", Path, "YAML file of settings, such as config.yaml."),
            *map(_flag, names),
        ]
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return run

    return decorate


def output_file(description: str) -> Any:
    """The option `-o`, for a command that writes one file."""

    def parse(name: str) -> Path:
        if names_folder(name):
            raise typer.BadParameter(f"{name} is a folder; name the file to write")
        return Path(name)

    return typer.Option("--output", "-o", parser=parse, metavar="FILE", help=description)


def _cluster(address: str | None) -> AbstractContextManager[None]:
    if address is None:
        return nullcontext()
    from docfreq_index import parallel

    return parallel.using(address)


def _flag(name: str) -> inspect.Parameter:
    if name == "scheduler":
        return _option(name, str, "Address of a Dask scheduler to work on: tcp://HOST:PORT.")
    kind, *_, about = get_args(TYPES[name])
    if name == "terms":
        return _option(name, Path, "katz-paper: a file of the words to judge, one a line.")
    if get_origin(kind) is tuple:
        return _option(name, list[str], f"{about.description} May be repeated.")
    if type(None) in get_args(kind):
        kind = get_args(kind)[0]
    if get_origin(kind) is Annotated:
        kind = get_args(kind)[0]
    choices = f" One of {', '.join(get_args(kind))}." if get_origin(kind) is Literal else ""
    return _option(name, kind, about.description + choices)


def _option(name: str, kind: Any, description: str) -> inspect.Parameter:
    flag = f"--{name.replace('_', '-')}" + f"/--no-{name}" * (kind is bool)
    metavar = _METAVARS.get(name) or {Path: "FILE", int: "N", float: "PART"}.get(kind, "NAME")
    option = typer.Option(flag, metavar=metavar, help=description, rich_help_panel="Settings")
    return inspect.Parameter(
        name,
        inspect.Parameter.KEYWORD_ONLY,
        default=None,
        annotation=Annotated[kind | None, option],
    )
