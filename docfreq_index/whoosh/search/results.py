"""Whoosh's results and hits, which also know what matched only through a template."""

import copy
import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import batched, chain
from typing import Any

import numpy as np
from whoosh import classify, highlight, query, searching

from docfreq_index.arrays import Ints
from docfreq_index.ranking import Kind
from docfreq_index.whoosh.search.ranked_query import Ranked
from docfreq_index.whoosh.store.analysed_fields import Prose
from docfreq_index.whoosh.store.template_marks import among

_SNIPPET = 160  # characters


class Hit(searching.Hit):
    @property
    def id(self) -> str:
        """The document's id, as in `ix.counts()`."""
        return str(self.searcher.ids[self.docnum])

    @property
    def template_only(self) -> bool:
        """Whether the query matched in a template, and in none of the document's own text."""
        return bool(among(self.docnum, self.results.template_only))

    def snippet(self) -> tuple[str, list[tuple[int, int]]]:
        """A line of plain text from the stored prose, and the start and end of each match in it."""
        fields = [name for name in self.searcher.fields.searched if isinstance(self.get(name), str)]
        results = copy.copy(self.results)
        results.highlighter = highlight.Highlighter(
            highlight.ContextFragmenter(_SNIPPET, _SNIPPET // 4, charlimit=None), formatter=_Line()
        )
        hit = Hit(results, self.docnum)
        for name in fields:
            if line := hit.highlights(name, top=1):
                return line  # type: ignore[no-any-return]
        own = (
            self[name][start:end][: 4 * _SNIPPET]
            for name in fields
            for start, end in self._own(name, self[name])
        )
        return " ".join(" ".join(own).split())[:_SNIPPET], []

    def highlights(
        self, fieldname: str, text: str | None = None, *rest: Any, **options: Any
    ) -> Any:
        """Snippets of the document's own text, or of the template if nothing else matches."""
        text = self.get(fieldname) if text is None else text
        if isinstance(text, str) and (own := self._own(fieldname, text)) != [(0, len(text))]:
            highlighter = copy.copy(self.results.highlighter)
            score = highlighter.scorer
            highlighter.scorer = lambda fragment: (
                score(fragment) if _clip(fragment, own) else -np.inf
            )
            if snippets := highlighter.highlight_hit(self, fieldname, text, *rest, **options):
                return snippets
        return super().highlights(fieldname, text, *rest, **options)

    def _own(self, fieldname: str, text: str) -> list[tuple[int, int]]:
        """The stretches of a text between its templates, unless the query is for a template."""
        view, edges = self.searcher.views.get(fieldname), [0]
        if view and isinstance(view.kept, Prose) and self.results.kind is not Kind.WORDING:
            edges += chain.from_iterable(view.kept.matcher.spans(text))
        return list(batched([*edges, len(text)], 2, strict=True))


def _clip(fragment: Any, own: list[tuple[int, int]]) -> bool:
    """Narrow a fragment to the own text around its real matches, if it has any.

    A match in a label stays with the value that follows it on the same line.
    """
    text = fragment.text
    homes = [
        (start, end)
        for token in fragment.matches
        for start, end in own[: bisect_right(own, (token.startchar, len(text)))][-1:]
        if token.startchar < end
    ]
    if not homes:
        return False
    start, end = homes[0][0], min(homes[-1][1], fragment.endchar)
    for token in reversed(fragment.matches):
        if token.startchar < start and not re.search(r"\w|\n", text[token.endchar : start]):
            start = token.startchar
    start = max(start, fragment.startchar)
    stretch = text[start:end]
    fragment.startchar = start = end - len(stretch.lstrip())
    fragment.endchar = end = start + len(stretch.strip())
    fragment.matches = [token for token in fragment.matches if start <= token.startchar < end]
    return True


class Results(searching.Results):
    """`template_only` holds the numbers of all documents that match only through a template."""

    def __init__(self, results: Any, q: Any) -> None:
        self.__dict__.update(vars(results), q=q)
        ranked = results.q if isinstance(results.q, Ranked) else None
        self.template_only: Ints = ranked.template_only if ranked else np.empty(0, np.int64)
        self.kind = ranked.intent.kind if ranked else Kind.SHORT

    def __getitem__(self, n: int | slice) -> Any:
        found = super().__getitem__(n)
        return list(map(self._ours, found)) if isinstance(n, slice) else self._ours(found)

    def __iter__(self) -> Iterator[Hit]:
        return map(self._ours, super().__iter__())

    @cached_property
    def hidden(self) -> int:
        """How many documents `hide` left out, of those that the search's filter and mask allow."""
        if self.searcher.templates != "hide":
            return 0
        documents = self.template_only.tolist()
        for limit, wanted in (("allowed", True), ("restricted", False)):
            if given := getattr(self, limit, None):
                members = self.searcher._filter_to_comb(given)
                documents = [number for number in documents if (number in members) == wanted]
        return len(documents)

    @property
    def note(self) -> str | None:
        """Why there are no hits, where templates or stop words are the cause."""
        if not self.is_empty():
            return None
        if self.q is query.NullQuery:
            return "The query has no terms: the analyzer drops each of its words."
        terms = sorted(self.q.iter_all_terms(), key=str)
        if self.hidden:
            views, reader = self.searcher.views, self.searcher.reader()
            found = self.q.existing_terms(reader, expand=True)
            real = any(name not in views or views[name].real_df(term) for name, term in found)
            cause = (
                "matches only through templates"
                if real
                else "has words that occur only in templates"
            )
            return f"The query {cause}, in {self.hidden:,} document{'s' * (self.hidden > 1)}."
        removed = self.searcher.removed
        if gone := [
            word for name, word in terms if name in removed and word in removed[name].terms
        ]:
            return f"Templates that were removed from this index held: {', '.join(gone)}."
        return None

    def key_terms(
        self,
        fieldname: str,
        docs: int = 10,
        numterms: int = 5,
        model: Any = classify.Bo1Model,
        normalize: bool = True,
    ) -> Any:
        numbers = [number for _, number in self.top_n[:docs]]
        return self.searcher.key_terms(numbers, fieldname, numterms, model, normalize)

    def _ours(self, hit: Any) -> Hit:
        return Hit(self, hit.docnum, hit.pos, hit.score)


class _Line(highlight.Formatter):
    """The first fragment as one line, with the places of its matches instead of markup."""

    def format(self, fragments: list[Any], replace: bool = False) -> Any:
        if not fragments:
            return None
        text, at, line, marks = fragments[0].text, fragments[0].startchar, "", []
        for token in fragments[0].matches:
            if token.startchar >= at:
                line += re.sub(r"\s+", " ", text[at : token.startchar])
                marks.append((len(line), len(line) + token.endchar - token.startchar))
                line, at = line + text[token.startchar : token.endchar], token.endchar
        return line + re.sub(r"\s+", " ", text[at : fragments[0].endchar]), marks
