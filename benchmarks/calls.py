"""The public Python calls, and the peers' scripts, for `benchmarks.wide` to run one at a time.

Each job prepares what it needs and returns the call to time. Its CPU seconds go to a file.
"""

import json
import sys
import time
from functools import cached_property
from pathlib import Path

import docfreq_index

QUERIES = ("oil prices", "bank rate", "wheat exports", "net profit", "trade japan") * 20


class Jobs:
    def __init__(self, folder: Path, analyzer: str) -> None:
        self.folder, self.analyzer = folder, analyzer

    @cached_property
    def texts(self) -> list[str]:
        return list(self._stream())

    @cached_property
    def counts(self):
        return docfreq_index.Counts.from_texts(self.texts, analyzer=self.analyzer)

    @cached_property
    def analysis(self):
        return docfreq_index.Analysis.load(self.folder / "saved")

    @cached_property
    def index(self):
        from docfreq_index.whoosh import open_index

        return open_index(self.folder / "index")

    def read_documents(self):
        read = docfreq_index.read_documents
        return lambda: sum(1 for _ in read(self.folder / "docs.jsonl"))

    def from_texts(self):
        texts, count = self.texts, docfreq_index.Counts.from_texts
        count(texts[:1], analyzer=self.analyzer)  # load the compiled loops
        return lambda: count(texts, analyzer=self.analyzer)

    def df(self):
        counts = self.counts
        terms = counts.terms[:101]
        return lambda: [counts.df(terms[0], term) for term in terms[1:]]

    def polya_fit(self):
        commonest = (-self.counts.term_df).argsort()[:20_000]
        matrix = self.counts.matrix[:, commonest]
        return lambda: docfreq_index.PolyaMixture(20, random_state=0).fit(matrix)

    def analyze(self):
        texts = self.texts
        return lambda: docfreq_index.analyze(texts, analyzer=self.analyzer).suspects

    def analyze_bags(self):
        counts = self.counts.without_order()
        return lambda: docfreq_index.analyze(counts).suspects

    def load(self):
        load = docfreq_index.Analysis.load
        return lambda: load(self.folder / "saved").stoplist()

    def match(self):
        analysis, counts = self.analysis, self.counts
        return lambda: analysis.match(counts)

    def strip_all(self):
        analysis, texts = self.analysis, self.texts
        return lambda: analysis.strip_all(texts)

    def strip(self):
        analysis, texts = self.analysis, self.texts[:1000]
        return lambda: [analysis.strip(text) for text in texts]

    def index_counts(self):
        return self.index.counts

    def search(self):
        return self._searching(self.index)

    def stock_search(self):
        from whoosh.index import open_dir

        return self._searching(open_dir(str(self.folder / "index")))

    def weighted_vectorizer(self):
        from docfreq_sklearn import WeightedVectorizer

        texts = self.texts
        return lambda: WeightedVectorizer().fit_transform(texts)

    def template_filter(self):
        from docfreq_sklearn import TemplateFilter

        matrix = self.counts.matrix
        return lambda: TemplateFilter().fit_transform(matrix)

    def template_stripper(self):
        from langchain_core.documents import Document

        from docfreq_langchain import TemplateStripper

        pages = [Document(text) for text in self.texts]
        return lambda: TemplateStripper.fit(pages).transform_documents(pages)

    def haystack(self):
        return self._updating("docfreq_haystack.backend.DocfreqEngine")

    def stock_haystack(self):
        return self._updating("haystack.backends.whoosh_backend.WhooshEngine")

    def count_vectorizer(self):
        from sklearn.feature_extraction.text import CountVectorizer

        return lambda: CountVectorizer(max_df=0.4).fit_transform(self._stream())

    def _stream(self):
        with (self.folder / "docs.jsonl").open(encoding="utf-8") as lines:
            yield from (json.loads(line)["text"] for line in lines)

    def _updating(self, engine: str):
        """With a twentieth of the texts, since Whoosh takes milliseconds for each."""
        import django
        from django.conf import settings

        connection = {"ENGINE": engine, "PATH": str(self.folder / engine), "SILENTLY_FAIL": False}
        settings.configure(
            INSTALLED_APPS=["haystack"], HAYSTACK_CONNECTIONS={"default": connection}
        )
        django.setup()
        from django.db import models
        from haystack import connections, indexes

        class Page(models.Model):
            body = models.TextField()

            class Meta:
                app_label = "pages"

        class PageIndex(indexes.SearchIndex, indexes.Indexable):
            text = indexes.CharField(document=True, model_attr="body")

            def get_model(self):
                return Page

        index, pages = PageIndex(), [Page(*each) for each in enumerate(self.texts[::20], 1)]
        connections["default"].get_unified_index().build([index])
        return lambda: connections["default"].get_backend().update(index, pages)

    def _searching(self, index):
        def search() -> None:
            for query in QUERIES:
                with index.searcher() as searcher:
                    searcher.find("text", query)

        return search


if __name__ == "__main__":
    job, folder, analyzer = sys.argv[1:]
    call = getattr(Jobs(Path(folder), analyzer), job)()
    start = time.process_time()
    call()
    Path(folder, "seconds").write_text(str(time.process_time() - start))
