"""Haystack's Whoosh backend, on an attached index."""

import copy
from types import SimpleNamespace
from typing import Any

from whoosh.writing import CLEAR, AsyncWriter

from docfreq_index import Analysis, Settings
from docfreq_index.errors import needs_extra
from docfreq_index.whoosh import Index, attach

with needs_extra("haystack"):
    from haystack.backends.whoosh_backend import WhooshEngine, WhooshSearchBackend
    from haystack.constants import DJANGO_CT


class DocfreqBackend(WhooshSearchBackend):
    """Takes two more options: `TEMPLATES`, the mode, and `DOCFREQ`, a dict of settings."""

    index: Index

    def __init__(self, connection_alias: str, **options: Any) -> None:
        super().__init__(connection_alias, **options)
        self._templates = options.get("TEMPLATES", "demote")
        self._settings = Settings().replace(**options.get("DOCFREQ", {}))

    def setup(self) -> None:
        super().setup()
        self.index = attach(self.index, self._settings, templates=self._templates)

    def search(self, *arguments: Any, **options: Any) -> Any:
        """Haystack lists every document of the site's models first, which is seldom needed."""
        if not self.setup_complete:
            self.setup()
        with self.index.reader() as reader:
            indexed = {model.decode() for model in reader.lexicon(DJANGO_CT)}
        if indexed <= set(self.build_models_list()):
            options["limit_to_registered_models"] = False
        return super().search(*arguments, **options)

    def create_spelling_suggestion(self, query_string: str) -> Any:
        """Haystack asks a reader for the corrector, and ours is the searcher's."""
        with self.index.searcher() as searcher:
            stand_in: Any = copy.copy(self)
            stand_in.index = SimpleNamespace(reader=lambda: searcher)
            return WhooshSearchBackend.create_spelling_suggestion(stand_in, query_string)

    def analyze(self) -> Analysis:
        """Find the site's templates, and keep them with the index."""
        if not self.setup_complete:
            self.setup()
        return self.index.analyze()

    def delete_index(self) -> None:
        """Drop every document. Haystack would delete the folder, and the analysis with it."""
        writer = AsyncWriter(self.index)
        writer.commit(mergetype=CLEAR)
        if writer.ident is not None:  # it had to wait for the lock
            writer.join()


class DocfreqEngine(WhooshEngine):
    backend = DocfreqBackend
