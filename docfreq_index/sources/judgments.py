"""A test collection's queries and judgments, and lists of words."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from docfreq_index.errors import InputError
from docfreq_index.sources import delimited, json_records
from docfreq_index.sources.fields import plain
from docfreq_index.sources.file import File
from docfreq_index.sources.headers import HEADER_WITHIN, find_header

_QUERY_ID = {"id", "qid", "queryid", "topic", "topicid"}
_QUERY_TEXT = {"query", "querytext", "question", "text"}
_JUDGED_ID = {"corpusid", "doc", "docid", "docno", "document", "documentid", "pid"}
_GRADE = {"grade", "label", "rel", "relevance", "score"}

_TOPIC = re.compile(r"<top>", re.IGNORECASE)
_TOPIC_NUMBER = re.compile(r"<num>\s*(?:Number:)?\s*([^<\s]+)", re.IGNORECASE)
_TOPIC_TITLE = re.compile(r"<title>\s*(?:Topic:)?([^<]*)", re.IGNORECASE)

Rows = Iterator[tuple[str, list[str]]]  # the place of each row, and its cells


def read_queries(path: str | os.PathLike[str], encoding: str | None = None) -> dict[str, str]:
    """Each query's text by its id, from id-tab-text lines, a table, JSON or TREC topics."""
    file = File.named(path, encoding)
    text = file.text()
    if file.format == "json" or text.lstrip().startswith(("{", "[")):
        found = _json_queries(file, text)
    elif text.lstrip().startswith("<") and _TOPIC.search(text):
        found = _topics(file, text)
    else:
        found = _table(file, text, "a query's id, a tab and its text", _QUERY_ID, _QUERY_TEXT)
    queries: dict[str, str] = {}
    for place, (id, query) in found:
        if not (id and query.strip()):
            raise InputError(f"{place}: the query has no {'text' if id else 'id'}")
        if id in queries:
            raise InputError(f"{place}: duplicate query id {id!r}")
        queries[id] = " ".join(query.split())
    if not queries:
        raise InputError(f"{file.name}: holds no queries")
    return queries


def read_qrels(
    path: str | os.PathLike[str], encoding: str | None = None
) -> dict[str, dict[str, int]]:
    """Each judged document's grade, by query, from TREC's four columns or BEIR's three."""
    file = File.named(path, encoding)
    expected = "a query's id, an optional 0, a document's id and a grade"
    qrels: dict[str, dict[str, int]] = {}
    for place, (query, document, written) in _table(
        file, file.text(), expected, _QUERY_ID, _JUDGED_ID, _GRADE
    ):
        if not (query and document):
            raise InputError(f"{place}: an id is empty")
        grade = _grade(written, place)
        if qrels.setdefault(query, {}).setdefault(document, grade) != grade:
            raise InputError(f"{place}: a second, different grade for {document!r} in {query!r}")
    if not qrels:
        raise InputError(f"{file.name}: holds no judgments")
    return qrels


def read_words(path: str | os.PathLike[str], encoding: str | None = None) -> list[str]:
    """The distinct words of a list with one on a line. A line that starts with # is a comment."""
    words = (line.strip() for line in File.named(path, encoding).text().split("\n"))
    return list(dict.fromkeys(word for word in words if word and not word.startswith("#")))


def judgment_files(folder: str | os.PathLike[str]) -> tuple[Path, Path] | None:
    """A folder's `queries.*` and `qrels.*`, or else BEIR's test, dev or train judgments."""
    queries = sorted(Path(folder).glob("queries.*"))
    patterns = "qrels.*", *(f"qrels/{split}.tsv*" for split in ("test", "dev", "train"))
    qrels = [path for pattern in patterns for path in sorted(Path(folder).glob(pattern))]
    return (queries[0], qrels[0]) if queries and qrels else None


def _grade(written: str, place: str) -> int:
    with suppress(ValueError):
        if float(written).is_integer():
            return int(float(written))
    raise InputError(f"{place}: the grade {written[:40]!r} is not a whole number")


def _json_queries(file: File, text: str) -> Rows:
    for line, row, _ in json_records.values(file, iter([text])):
        place = f"{file.name}, line {line}"
        columns = _columns(list(row), _QUERY_ID, _QUERY_TEXT)
        if columns is None:
            raise InputError(f"{place}: expected one field '_id' and one 'text', among {list(row)}")
        values = [list(row.values())[column] for column in columns]
        yield place, ["" if value is None else str(value).strip() for value in values]


def _topics(file: File, text: str) -> Rows:
    for count, topic in enumerate(_TOPIC.split(text)[1:], 1):
        place = f"{file.name}, topic {count}"
        number, title = _TOPIC_NUMBER.search(topic), _TOPIC_TITLE.search(topic)
        if not (number and title):
            raise InputError(f"{place}: no {'<title>' if number else '<num>'}")
        # The early topics pad their numbers with zeros, and their judgments do not.
        yield place, [str(int(number[1])) if number[1].isdecimal() else number[1], title[1]]


def _table(file: File, text: str, expected: str, *roles: set[str]) -> Rows:
    """Each row's cell for each role, found by the header or else by position."""
    lines = list(file.lines([text]))
    filled = [number for number, line in enumerate(lines) if line.strip() and line[:2] != "# "]
    if not filled:
        return
    split = delimited.split_singly({number: lines[number] for number in filled[:HEADER_WITHIN]})
    top = find_header(split, roles, least=len(roles)) or filled[0]
    if _GRADE in roles and len(split[top]) < len(roles):  # TREC's columns part at any white space
        rows = [(number + 1, lines[number].split()) for number in filled]
    else:
        dialect = delimited.dialect_of(lines[top], text)
        rows = list(delimited.numbered_rows(file, lines[top:], dialect, top + 1))
    first = rows[0][1] if rows else []
    if header := _columns(first, *roles):
        columns, width = header, len(first)
    elif _GRADE in roles and any(first[3:4]):  # TREC's second column is not used
        columns, width = [0, 2, 3], 4
    else:
        columns, width = list(range(len(roles))), len(roles)
    for line, row in rows[1:] if header else rows:
        cells = [cell.strip() for cell in row]
        if len(cells) <= max(columns) or any(cells[width:]):
            raise InputError(f"{file.name}, line {line}: expected {expected}")
        yield f"{file.name}, line {line}", [cells[column] for column in columns]


def _columns(names: list[str], *roles: set[str]) -> list[int] | None:
    """The column of each role, if the names have exactly one for each."""
    found = [[n for n, name in enumerate(names) if plain(name) in role] for role in roles]
    return [columns[0] for columns in found] if all(len(one) == 1 for one in found) else None
