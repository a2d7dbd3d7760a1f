"""`manage.py refit_index`."""

from typing import Any

from django.core.management.base import BaseCommand, CommandError
from haystack import connections

from docfreq_haystack.backend import DocfreqBackend
from docfreq_index import DocfreqError


class Command(BaseCommand):
    help = "Finds the template text in each docfreq search index, and keeps the result with it."

    def handle(self, *arguments: Any, **options: Any) -> None:
        backends = [connection.get_backend() for connection in connections.all()]
        ours = [backend for backend in backends if isinstance(backend, DocfreqBackend)]
        if not ours:
            raise CommandError(
                "no connection has the ENGINE docfreq_haystack.backend.DocfreqEngine"
            )
        for backend in ours:
            try:
                analysis = backend.analyze()
            except DocfreqError as error:
                raise CommandError(f"{backend.connection_alias}: {error}") from error
            share = analysis.n_template_tokens / analysis.n_tokens
            self.stdout.write(f"{backend.connection_alias}: {share:.1%} of the text is template.")
