"""`docfreq refit`."""

from docfreq_index.cli.indexes import Folder, plural, summary
from docfreq_index.cli.options import DETECTING, with_settings
from docfreq_index.cli.output import show
from docfreq_index.settings import Settings


@with_settings("id_field", "text_field", "title_field", *DETECTING)
def refit(folder: Folder, settings: Settings) -> None:
    """Analyse an index again, and keep the result with it. It stays in use meanwhile."""
    from docfreq_index.whoosh import open_index

    analysis = open_index(folder, settings).analyze()
    show(f"Analysed {plural(analysis.n_documents, 'document')} in {folder}.")
    show(summary(analysis, "demoted in searches"))
