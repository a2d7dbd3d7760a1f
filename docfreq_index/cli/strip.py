"""`docfreq strip`."""

import json
from pathlib import Path

from docfreq_index.cli.options import DETECTING, READING, Sources, with_settings
from docfreq_index.settings import Settings


@with_settings(*READING, *DETECTING)
def strip(sources: Sources, settings: Settings, using: Path | None = None) -> None:
    """Write the same records with their template text cut out."""
    from docfreq_index.loading import load_analysis, load_documents

    analysis = load_analysis([str(using)] if using else sources, settings)
    documents = list(load_documents(sources, settings))
    for document, text in zip(documents, analysis.strip_all([d.text for d in documents]), strict=True):
        print(json.dumps({"id": document.id, "text": text}))
