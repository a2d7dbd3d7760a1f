"""The errors that a user can cause. The command line prints each as one line."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class DocfreqError(Exception):
    """Base of every error that this package raises on purpose."""

    exit_code = 1


class InputError(DocfreqError, ValueError):
    """Documents, queries, terms or arguments that cannot be used as given."""


class NoTextError(InputError):
    """A source that is asked for documents, and holds only what was worked out from them."""


class SettingsError(DocfreqError, ValueError):
    """A setting that is unknown or out of range."""

    exit_code = 2


class StoredFileError(DocfreqError, ValueError):
    """A saved file that is damaged, of another kind, or from a later release."""


class CorpusTooSmallError(DocfreqError, ValueError):
    """Too few documents to tell a template from chance."""

    exit_code = 3


class MissingExtraError(DocfreqError, ImportError):
    """An optional dependency that is not installed."""


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Turn a failed import inside the block into the command that fixes it."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"{error.name} is not installed; in a clone of docfreq-index, "
            f'run: pip install ".[{extra}]"'
        ) from error


def did_you_mean(word: str, known: Iterable[str], cutoff: float = 0.6) -> str:
    """A clause to append to a message, naming the nearest known word; empty if none is near."""
    nearest = get_close_matches(word.lower(), list(known), n=1, cutoff=cutoff)
    return f"; did you mean {nearest[0]!r}?" if nearest else ""
