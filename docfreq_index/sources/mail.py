"""E-mail: single messages and mbox files. Attachments are left out."""

import re
from collections.abc import Iterator
from email import errors, message_from_bytes, policy
from email.message import Message
from functools import partial
from itertools import chain

from docfreq_index.errors import InputError
from docfreq_index.sources.batch import Entry
from docfreq_index.sources.file import (
    MAX_BYTES,
    MAX_CHARACTERS,
    File,
    UnreadableError,
    plain_line_ends,
    too_large,
)
from docfreq_index.sources.markup import Page

# `mailbox` parts at any line that starts with "From ", which many programs leave unescaped.
SEPARATOR = re.compile(rb"From \S.{0,200} \d\d?:\d\d.{0,30}\d{4}")
_ESCAPED_FROM = re.compile(rb">(?<=[\r\n]>)(?=>*From )")
_LOSSES = (
    errors.CloseBoundaryNotFoundDefect,
    errors.InvalidBase64CharactersDefect,
    errors.InvalidBase64LengthDefect,
    errors.MultipartInvariantViolationDefect,
)


def messages(file: File) -> Iterator[Entry]:
    """The messages of an mbox. The id of each is the file's, a # and its number."""
    for number, data in enumerate(_split(file), 1):
        id, place = f"{file.id or file.name}#{number}", f"{file.name}, message {number}"
        try:
            title, text = subject_and_text(_ESCAPED_FROM.sub(b"", data), file, place)
        except UnreadableError as error:
            file.warn(f"Skipped {error}")
        else:
            yield place, {"id": id, "title": title, "text": text}, len(text)


def subject_and_text(data: bytes, file: File, name: str) -> tuple[str, str]:
    """What a mail program would show. Of a damaged message, as much as can be read."""
    try:
        message = message_from_bytes(data.removeprefix(b"\xef\xbb\xbf").lstrip())
        if not message.keys():
            raise UnreadableError(f"{name}: damaged, or not a message: it has no headers")
        text = "\n\n".join(_text(part, file, name) for part in _shown(message))
    except RecursionError as error:
        raise UnreadableError(f"{name}: nested too deeply") from error
    if len(text) > MAX_CHARACTERS:
        raise too_large(name)
    if any(isinstance(defect, _LOSSES) for part in message.walk() for defect in part.defects):
        file.warn(f"{name}: damaged or cut short; read what there is")
    subject = next((value for key, value in message.raw_items() if key.lower() == "subject"), "")
    if "=?" in subject or not subject.isascii():  # decoding takes longer than all the rest
        subject = str(policy.default.header_fetch_parse("subject", subject))
    return " ".join(subject.split()), plain_line_ends(text).strip()


def _split(file: File) -> Iterator[bytes]:
    message = bytearray()
    with file.open() as stream:
        lines = iter(partial(stream.readline, MAX_BYTES), b"")
        # Where a carriage return alone ends each line, the first read brings them all.
        for line in chain(next(lines, b"").splitlines(keepends=True), lines):
            if line.startswith(b"From ") and SEPARATOR.match(line):
                if message.strip():
                    yield bytes(message)
                message.clear()
            message += line
            if len(message) >= MAX_BYTES:
                raise InputError(f"{file.name}: a message is over the limit of {MAX_BYTES:,} bytes")
    if message.strip():
        yield bytes(message)


def _shown(part: Message) -> list[Message]:
    """Every inline text part, since lists add footers as parts. Of alternatives, the plainest."""
    if part.get_content_disposition() == "attachment":
        return []
    if not part.is_multipart():  # though it may claim to be, if its boundaries are lost
        kind = part.get_content_type()
        return [part] if kind in ("text/plain", "text/html") or kind.startswith("multipart") else []
    inner = [_shown(each) for each in part.get_payload() if isinstance(each, Message)]
    if part.get_content_subtype() == "alternative":
        filled = (parts for parts in inner if any(str(p.get_payload()).strip() for p in parts))
        return next(filled, [])
    return [each for parts in inner for each in parts]


def _text(part: Message, file: File, name: str) -> str:
    data = part.get_payload(decode=True)
    assert isinstance(data, bytes)
    charset = part.get_content_charset() or file.encoding or "utf-8"
    try:
        text = data.decode(charset)
    except LookupError, ValueError:  # old mail often names no charset, or the wrong one
        import chardet

        charset = chardet.detect(data)["encoding"] or "utf-8"
        file.note(f"read mail that names no fitting charset as {charset}")
        text = data.decode(charset, errors="replace")
    return Page(text, name).take_text() if part.get_content_subtype() == "html" else text
