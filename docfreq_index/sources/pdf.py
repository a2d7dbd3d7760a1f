"""The text layer of a PDF."""

from docfreq_index.errors import needs_extra
from docfreq_index.sources.batch import EDGE
from docfreq_index.sources.file import MAX_CHARACTERS, File, UnreadableError, too_large

_LINE_END_HYPHEN = "\x02"  # PDFium's mark between the halves of a word that it has joined


def title_and_text(file: File) -> tuple[str, str]:
    """Pages stay apart, so that running headers and footers stand at an edge."""
    with needs_extra("pdf"):
        from pypdfium2 import PdfDocument, PdfiumError

    try:
        document = PdfDocument(file.data())
    except PdfiumError as error:
        raise UnreadableError(f"{file.name}: damaged, locked or not a PDF ({error})") from error
    pages, size = [], 0
    with document:
        for number in range(len(document)):
            try:
                page = document[number]
                pages.append(page.get_textpage().get_text_bounded())
            except PdfiumError as error:
                file.warn(f"Skipped {file.name}, page {number + 1}: damaged ({error})")
                continue
            page.close()
            size += len(pages[-1])
            if size > MAX_CHARACTERS:
                raise too_large(file.name)
        try:
            title = document.get_metadata_value("Title")
        except UnicodeError:
            title = ""
    text = EDGE.join(filter(str.strip, pages)).replace("\r\n", "\n").replace(_LINE_END_HYPHEN, "")
    if not text:
        raise UnreadableError(f"{file.name}: has no text layer; if it is a scan, run OCR on it")
    return title.strip(), text
