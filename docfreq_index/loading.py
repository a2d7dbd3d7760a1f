"""What a SOURCE is: documents, an index's counts, a saved analysis, or a plugin's."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from docfreq_index.counts import Counts
from docfreq_index.settings import Settings
from docfreq_index.sources import Document, read_documents
from docfreq_index.storage import is_saved_file
from docfreq_index.text import as_analyzer


def load_documents(sources: Sequence[str], settings: Settings) -> Iterator[Document]:
    return read_documents(sources, settings)


def load_counts(sources: Sequence[str], settings: Settings, order: bool = True) -> Counts:
    documents = list(load_documents(sources, settings))
    analyzer = as_analyzer(settings.analyzer, settings.parts_of_speech)
    return Counts.from_texts(
        [d.text for d in documents], [d.id for d in documents], analyzer=analyzer, order=order
    )


def load_analysis(sources: Sequence[str], settings: Settings):
    from docfreq_index.detect import Analysis, analyze

    if is_saved_file(Path(sources[0])):
        return Analysis.load(sources[0])
    return analyze(load_counts(sources, settings), settings)
