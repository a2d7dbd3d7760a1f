"""A table's header: which row it is, and a key for each of its columns."""

from collections.abc import Mapping, Sequence

from docfreq_index.settings import Settings
from docfreq_index.sources.fields import ID_NAMES, REPEAT, TEXT_NAMES, TITLE_NAMES, plain

HEADER_WITHIN = 50  # rows


def document_roles(settings: Settings) -> list[set[str]]:
    """The names that the text, the id and the title may have."""
    texts = [set(map(plain, settings.text_field))] if settings.text_field else TEXT_NAMES
    ids = [{plain(settings.id_field)}] if settings.id_field else ID_NAMES
    return [set().union(*ranks) for ranks in (texts, ids, TITLE_NAMES)]


def find_header(
    rows: Mapping[int, Sequence[str]], roles: Sequence[set[str]], least: int = 1
) -> int | None:
    """The number of the row that names columns for the most roles, if for `least` of them."""
    likeness, widest = {}, 0
    for number, row in rows.items():
        cells = list(filter(None, map(plain, row)))
        named = sum(not role.isdisjoint(cells) for role in roles)
        # One name alone may be a value in a row, unless all above it is narrow, as a title is.
        if named >= least and (named > 1 or len(cells) > widest):
            likeness[number] = named, len(cells)
        widest = max(widest, len(cells))
    return max(likeness, key=likeness.__getitem__, default=None)


def column_keys(header: Sequence[str]) -> list[str]:
    keys: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        key = cell.strip() or f"column {number}"
        while key in keys:
            key += REPEAT
        keys[key] = None
    return list(keys)
