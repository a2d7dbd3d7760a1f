"""Whoosh's searcher, which ranks without the templates."""

import sys
import weakref
from collections.abc import Iterable
from functools import cached_property, partial
from itertools import islice
from typing import Any, Protocol

from whoosh import classify, collectors, qparser, query, searching, spelling

from docfreq_index.errors import InputError
from docfreq_index.ranking import Mode
from docfreq_index.settings import Settings
from docfreq_index.whoosh.field_roles import FieldRoles
from docfreq_index.whoosh.search.ranked_query import Ranked
from docfreq_index.whoosh.search.results import Results
from docfreq_index.whoosh.search.vocabulary import Expander, WeightedReader
from docfreq_index.whoosh.search.weighting import open_views
from docfreq_index.whoosh.store.analysed_fields import Prose, Weighed
from docfreq_index.whoosh.store.counting import number_of, read_ids
from docfreq_index.whoosh.store.files import harmless
from docfreq_index.whoosh.store.kept_analysis import Keeper

KeyTerms = list[tuple[str, float]]
_KEY_TERMS = 25  # as in Lucene's MoreLikeThis; Whoosh's default is 5


class Attached(Protocol):
    """What a searcher needs of its index, beyond Whoosh's own."""

    keeper: Keeper
    settings: Settings


class Searcher(searching.Searcher):
    """Searches the index as it was at opening, under the analysis in force at that moment."""

    def __init__(self, ix: Attached, reader: Any, templates: Mode, **options: Any) -> None:
        super().__init__(reader, fromindex=ix, **options)
        self.__dict__.pop("corrector", None)  # Whoosh sets the reader's own, which hides ours
        self.templates = templates
        self._keeper = ix.keeper
        self._analyses = self._ranking()
        self.views = {} if templates == "keep" else open_views(ix.keeper, reader, self._analyses)
        self._report()

    def search(self, q: Any, **options: Any) -> Results:
        return Results(super().search(q, **options), q)

    def search_with_collector(self, q: Any, collector: Any, context: Any = None) -> None:
        if not self.views or not self._may_meet_template(q):
            super().search_with_collector(q, collector, context)
            return
        ranked = Ranked(q, self, self.views, hide=self.templates == "hide")
        collector.prepare(self, ranked, context or self.context())
        inner = collector
        while hasattr(inner, "child"):
            inner = inner.child
        # A model's `final` has to come before the demotion, which it could undo.
        ranked.final, inner.final_fn = getattr(inner, "final_fn", None), None
        if type(collector) is collectors.TopCollector:
            ranked.fill(collector)
        else:
            collector.run()

    def key_terms(
        self,
        docnums: Iterable[int],
        fieldname: str,
        numterms: int = 5,
        model: Any = classify.Bo1Model,
        normalize: bool = True,
    ) -> KeyTerms:
        expander = Expander(self.ixreader, fieldname, model, self.views.get(fieldname))
        for docnum in docnums:
            expander.add_document(docnum)
        return list(expander.expanded_terms(numterms, normalize))

    def key_terms_from_text(
        self,
        fieldname: str,
        text: str,
        numterms: int = 5,
        model: Any = classify.Bo1Model,
        normalize: bool = True,
    ) -> KeyTerms:
        expander = Expander(self.ixreader, fieldname, model, self.views.get(fieldname))
        expander.add_own_text(text)
        return list(expander.expanded_terms(numterms, normalize))

    def corrector(self, fieldname: str) -> Any:
        """Spelling suggestions by weighted frequency. Under `hide`, only of words in real use."""
        if fieldname not in self.views:
            return self.ixreader.corrector(fieldname)
        return spelling.ReaderCorrector(
            self._weighted(fieldname), fieldname, self.schema[fieldname]
        )

    def suggest(
        self, fieldname: str, text: str, limit: int = 5, maxdist: int = 2, prefix: int = 0
    ) -> list[str]:
        return list(self.corrector(fieldname).suggest(text, limit, maxdist, prefix))

    def correct_query(
        self, q: Any, qstring: str, correctors: Any = None, *rest: Any, **options: Any
    ) -> Any:
        ours = {name: self.corrector(name) for name in self.views}
        return super().correct_query(q, qstring, ours | (correctors or {}), *rest, **options)

    def most_frequent_terms(
        self, fieldname: str, number: int = 5, prefix: str = ""
    ) -> list[tuple[float, bytes]]:
        """As the reader's, by weighted frequency. With a prefix, this completes a word."""
        reader = self._weighted(fieldname) if fieldname in self.views else self.ixreader
        return list(reader.most_frequent_terms(fieldname, number, prefix))

    def up_to_date(self) -> bool:
        """Whether there has been neither a commit nor a refit since this searcher was opened."""
        return bool(super().up_to_date()) and _stamps(self._ranking()) == _stamps(self._analyses)

    def refresh(self) -> Searcher:
        if self.up_to_date():
            return self
        reader = self._ix.reader()
        self.close()
        return Searcher(self._ix, reader, self.templates, weighting=self.weighting)

    @cached_property
    def fields(self) -> FieldRoles:
        return FieldRoles.of(self.ixreader, self._ix.settings)

    @cached_property
    def ids(self) -> dict[int, str]:
        """The id of each live document, by its number."""
        return read_ids(self._keeper.files, self.ixreader, self.fields.id)

    def similar(self, id: str, field: str | None = None, limit: int = 10) -> Results:
        """The documents most like the one with this id: `more_like`, on more and better terms."""
        name = self.fields.one(field)
        if not (self.schema[name].stored or self.schema[name].vector):
            raise InputError(f"the index holds neither the text nor the vectors of {name!r}")
        number = number_of(id, self.ids)
        view, to_bytes = self.views.get(name), self.schema[name].to_bytes
        df = view.real_df if view else partial(self.doc_frequency, name)
        # The rarest terms lead, but one that no other document has, such as a value in a table,
        # would only take the place of one that can find something.
        ranked = self.key_terms([number], name, sys.maxsize, normalize=False)
        shared = ((word, weight) for word, weight in ranked if df(to_bytes(word)) > 1)
        terms = [query.Term(name, word, weight) for word, weight in islice(shared, _KEY_TERMS)]
        return self.search(query.Or(terms), limit=limit, mask={number})

    @cached_property
    def removed(self) -> dict[str, Prose]:
        """By field, the analyses whose templates the writers leave out."""
        return self._keeper.in_force(self.schema, "removed")

    def parse(self, text: str) -> Any:
        """A query in Whoosh's syntax, over the prose and the title."""
        parser, operators = (
            qparser.MultifieldParser(self.fields.searched, self.schema),
            qparser.OperatorsPlugin(),
        )
        for tagger, _ in operators.ops:
            tagger.leftassoc = tagger.optype is not qparser.syntax.PrefixOperator  # for NOT NOT
        parser.replace_plugin(operators)
        try:
            return parser.parse(text)
        except (NotImplementedError, AssertionError, AttributeError, IndexError) as error:
            raise InputError(
                f"cannot read the query {text!r}: an operator lacks its word"
            ) from error

    def any_of(self, text: str) -> Any:
        """A query for any word of a plain text, over the prose and the title."""
        sequences = {
            name: list(self.schema[name].process_text(text, mode="query"))
            for name in self.fields.searched
        }
        pairs = ((name, word) for name, words in sequences.items() for word in words)
        q = query.Or([query.Term(*pair) for pair in dict.fromkeys(pairs)])
        q.sequences = sequences  # with its repeats, a pasted template is easier to recognise
        return q

    def _weighted(self, fieldname: str) -> WeightedReader:
        return WeightedReader(self.ixreader, self.views[fieldname], hide=self.templates == "hide")

    def _subsearcher(self, reader: Any) -> Any:
        return _SegmentSearcher(reader, self)

    def _may_meet_template(self, q: Any) -> bool:
        if children := list(q.children()):
            return any(map(self._may_meet_template, children))
        name = getattr(q, "fieldname", None)  # some span queries show no field and no children
        return name in self.views if name else not isinstance(q, query.Every)

    def _ranking(self) -> dict[str, Weighed]:
        with harmless("The index's analysis could not be read"):
            return self._keeper.ranking(self.schema)
        return {}

    def _report(self) -> None:
        say = self._keeper.say_once
        if self.templates == "keep":
            for kept in self.removed.values():
                say(kept.what_is_gone())
        elif not self._analyses:
            say("The index has no analysis in use, so it ranks as stock Whoosh does.")
        for name, view in self.views.items():
            if view.refit_due:
                message = f"A refit is due: many documents have a new {name!r} since the last."
                say(message, view.kept.stamp)
            if isinstance(view.kept, Prose) and view.kept.is_format_1:
                say(f"An earlier release analysed {name!r}, so a refit would rank better.")


class _SegmentSearcher(searching.Searcher):
    """Whoosh's searcher of one segment. Few queries need it, so it is set up at its first use."""

    def __init__(self, reader: Any, parent: Searcher) -> None:
        self._setup = (reader, weakref.ref(parent), parent.weighting, parent._ix)

    def __getattr__(self, name: str) -> Any:
        if setup := vars(self).get("_setup"):
            reader, parent, weighting, ix = setup
            ready = searching.Searcher(reader, weighting, fromindex=ix, parent=parent())
            self.__dict__.update(vars(ready), _setup=None)
        return object.__getattribute__(self, name)


def _stamps(analyses: dict[str, Weighed]) -> dict[str, str]:
    return {name: kept.stamp for name, kept in analyses.items()}
