"""`attach`, and the index that it returns."""

import logging
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from whoosh import index
from whoosh.filedb.filestore import FileStorage

from docfreq_index.analysis import Analysis, fitting
from docfreq_index.analysis.titles import Affixes
from docfreq_index.counts import Counts
from docfreq_index.errors import CorpusTooSmallError, InputError, NoTextError
from docfreq_index.ranking import Mode, check_mode
from docfreq_index.settings import WORD_LISTS, Settings
from docfreq_index.sources import Document
from docfreq_index.text import as_analyzer
from docfreq_index.whoosh.field_roles import FieldRoles, ngrams_beside
from docfreq_index.whoosh.search.searcher import Searcher
from docfreq_index.whoosh.search.weighting import open_views
from docfreq_index.whoosh.store.analysed_fields import Prose
from docfreq_index.whoosh.store.counting import number_of, read_counts, read_ids
from docfreq_index.whoosh.store.files import harmless
from docfreq_index.whoosh.store.kept_analysis import Fitted, keeper_of
from docfreq_index.whoosh.store.schemas import without_stand_ins
from docfreq_index.whoosh.store.segment_writing import Record
from docfreq_index.whoosh.store.stored_text import as_text
from docfreq_index.whoosh.store.writer import ParallelWriter, Writer

log = logging.getLogger(__name__)

_TRIES = 3


def attach(
    ix: Any,
    settings: Settings | str | os.PathLike[str] | None = None,
    *,
    templates: Mode = "demote",
    remove: Analysis | Mapping[str, Analysis] | None = None,
) -> Index:
    """The same Whoosh index, with writers that collect counts and searchers that know templates.

    Args:
        settings: How `analyze` fits and which fields it reads, or a YAML file that says so.
        templates: What searchers do with templates unless they are told otherwise.
        remove: An analysis, or one for each of some fields, whose template occurrences all later
            writers leave out of the postings. Only a new index undoes this.
    """
    if not isinstance(ix, index.FileIndex):
        raise InputError(f"attach takes a Whoosh index, as from open_dir, not {type(ix).__name__}")
    if isinstance(settings, str | os.PathLike):
        settings = Settings.load(settings)
    attached = Index(ix, settings or Settings(), templates)
    if remove is not None:
        attached._remove(remove)
    return attached


class Index(index.FileIndex):
    """An attached index. Wherever `field` is optional, it defaults to the one prose field."""

    def __init__(self, ix: Any, settings: Settings, templates: Mode) -> None:
        check_mode(templates)
        self.__dict__.update(vars(ix))
        self.settings = settings
        self.templates = templates
        self.keeper = keeper_of(ix)

    @property
    def schema(self) -> Any:
        """A query parser that is made from this stays right, whatever is added later."""
        return without_stand_ins(super().schema)

    def writer(self, procs: int = 1, **options: Any) -> Writer:
        if procs > 1 and not self.keeper.files.fields_with("removed"):
            return ParallelWriter(self, self.keeper, procs=procs, **options)
        if procs > 1:
            self.keeper.say_once("Writing in one process: Whoosh's workers would keep templates.")
        return Writer(self, self.keeper, **options)

    def add_documents(self, documents: Iterable[Record], timeout: float = 0.0) -> None:
        """Add many documents in one commit, far faster than a writer can, or add none at all.

        Each is a dict of what `add_document` takes. `timeout` is how long to wait for the lock.
        """
        with Writer(self, self.keeper, timeout=timeout) as writer:
            writer.add_all(documents)

    def reader(self, reuse: Any = None) -> Any:
        """A reader that shares each segment's memory with the others in this process."""
        if type(self.storage) is FileStorage and self.storage.supports_mmap:
            for _ in range(_TRIES):
                with suppress(FileNotFoundError):  # a commit came between
                    return self.keeper.segments.reader(self._schema)
        return super().reader(reuse)

    def searcher(self, templates: Mode | None = None, **options: Any) -> Searcher:
        """A searcher that will `demote`, `hide` or `keep` what matches only through a template."""
        check_mode(templates := templates or self.templates)
        return Searcher(self, self.reader(), templates, **options)

    def counts(self, field: str | None = None, order: bool = False) -> Counts:
        """The live documents' term counts, with word order and layout if asked and known."""
        with self.reader() as reader:
            fields = FieldRoles.of(reader, self.settings)
            return self._counts(reader, fields, fields.one(field), order)

    def analyze(
        self, field: str | None = None, settings: Settings | None = None, **changes: Any
    ) -> Analysis:
        """Find a field's templates, and keep the result with the index. No lock is taken.

        By default every prose field is analysed, and the longest one's analysis is returned.
        """
        settings = (settings or self.settings).replace(**changes)
        with self.reader() as reader:
            fields = FieldRoles.of(reader, settings)
            first, *others = [field] if field or not fields.prose else fields.prose
            analysis = self._fit(reader, fields, fields.one(first), settings)
            for name in others:
                with suppress(CorpusTooSmallError):
                    self._fit(reader, fields, fields.one(name), settings)
        with harmless("Documents added during the fit are yet to be matched"), self.reader() as now:
            open_views(self.keeper, now, self.keeper.ranking(now.schema))
        return analysis

    def analysis(self, field: str | None = None) -> Analysis | None:
        """The kept analysis, if any, as it applies to the live documents. This never fits."""
        kept = self.kept_analysis(field)
        with self.reader() as reader:
            fields = FieldRoles.of(reader, self.settings)
            name = fields.one(field)
            if not kept or not reader.doc_count():
                return kept
            if name in self.keeper.files.fields_with("fitted"):
                return kept.applied_to(self._counts(reader, fields, name, order=True))
            if not (of := reader.schema[name]).stored:  # and the postings have lost their templates
                return kept
        return kept.applied_to(Counts.from_documents(self.documents(name), analyzer=of.analyzer))

    def kept_analysis(self, field: str | None = None) -> Analysis | None:
        """The same as it is on disk, which is quicker: with numbers for ids, and no rare terms."""
        with self.reader() as reader:
            name = FieldRoles.of(reader, self.settings).one(field)
            fitted = self.keeper.analysis(reader.schema, name, "fitted")
            return fitted or self.keeper.analysis(reader.schema, name, "removed")

    def refit_due(self) -> bool:
        """Whether a fifth of the documents are new or edited since the fit, or there is none."""
        with self.reader() as reader:
            views = open_views(self.keeper, reader, self.keeper.ranking(reader.schema))
            return not views or any(view.refit_due for view in views.values())

    def documents(self, field: str | None = None) -> Iterator[Document]:
        """The stored text of every live document."""
        return self._stored(field)

    def document(self, id: str, field: str | None = None) -> Document:
        """The stored text of the document with this id."""
        return next(self._stored(field, id))

    def _stored(self, field: str | None, only: str | None = None) -> Iterator[Document]:
        with self.reader() as reader:
            fields = FieldRoles.of(reader, self.settings)
            if not reader.schema[name := fields.one(field)].stored:
                raise NoTextError(f"the index does not store the text of {name!r}")
            ids = read_ids(self.keeper.files, reader, fields.id)
            for number in ids if only is None else [number_of(only, ids)]:
                stored = reader.stored_fields(number)
                text, title = (as_text(stored.get(each)) for each in (name, fields.title))
                yield Document(ids[number], text, title)

    def _counts(self, reader: Any, fields: FieldRoles, name: str, order: bool) -> Counts:
        files = self.keeper.files
        ids = list(read_ids(files, reader, fields.id).values())
        counts = read_counts(files, reader, name, ids, order)
        if fields.title not in (None, name) and reader.field_length(fields.title):
            counts.titles = read_counts(files, reader, fields.one(fields.title), ids, order)
        return counts

    def _fit(self, reader: Any, fields: FieldRoles, name: str, settings: Settings) -> Analysis:
        if removed := self.keeper.in_force(reader.schema, "removed").get(name):
            log.warning("%s This fit sees only what is left.", removed.what_is_gone())
        if isinstance(last := self.keeper.ranking(reader.schema).get(name), Prose):
            earlier = last.matcher.settings
            for choice in WORD_LISTS:
                if (words := getattr(earlier, choice)) and not getattr(settings, choice):
                    log.warning("The last fit had %s: %s. This has none.", choice, ", ".join(words))
        counts = self._counts(reader, fields, name, order=True)
        as_analyzer(reader.schema[name].analyzer).check_suits(counts)
        analysis = fitting.analyze(counts, settings)
        titles = {}
        if fields.title and name in fields.prose[:1]:
            titles[fields.title] = Affixes.find(counts.titles, analysis)
        ngrams = ngrams_beside(reader, name) if name in fields.prose[:1] else []
        fitted = Fitted(name, analysis, counts.content_hashes, titles, ngrams)
        self.keeper.keep(reader, "fitted", fitted)
        return analysis

    def _remove(self, remove: Analysis | Mapping[str, Analysis]) -> None:
        with self.reader() as reader:
            fields = FieldRoles.of(reader, self.settings)
            for name, analysis in (
                remove if isinstance(remove, Mapping) else {None: remove}
            ).items():
                if not isinstance(analysis, Analysis):
                    raise InputError(f"remove takes an Analysis, not {type(analysis).__name__}")
                self.keeper.keep(reader, "removed", Fitted(fields.one(name), analysis))
