"""Text to counts, beside bm25s, tantivy's indexer, and each analyzer by itself."""

import string
from collections.abc import Callable, Mapping
from functools import partial

import bm25s
import fugashi
import ipadic
import tantivy
from icu4py.breakers import WordBreaker
from whoosh.analysis import StemmingAnalyzer

from benchmarks.harness import best_times, cpu_seconds, header, row, texts
from docfreq_index import Counts
from docfreq_index.text import as_analyzer

CYRILLIC = "абцдефгхийклмнопярстувшжыз"


def with_bm25s(corpus: list[str]) -> None:
    """Its tokenizer alone, which stops short of a matrix."""
    bm25s.tokenize(corpus, stopwords="en", show_progress=False)


def with_tantivy(corpus: list[str]) -> None:
    """In memory, with positions as ours has word order, on all cores."""
    schema = tantivy.SchemaBuilder().add_text_field("text").build()
    writer = tantivy.Index(schema).writer()
    for text in corpus:
        writer.add_document(tantivy.Document(text=text))
    writer.commit()
    writer.wait_merging_threads()


def with_whoosh_stemmer(corpus: list[str]) -> None:
    analyzer = StemmingAnalyzer()
    for text in corpus:
        [token.text for token in analyzer(text)]


def with_mecab(corpus: list[str]) -> None:
    tagger = fugashi.GenericTagger(f"{ipadic.MECAB_ARGS} -Owakati")
    for text in corpus:
        [word for line in text.splitlines() for word in tagger.parse(line).split()]


def with_icu(corpus: list[str]) -> None:
    for text in corpus:
        list(WordBreaker(text, ""))


def count_unchecked(corpus: list[str]) -> None:
    """`from_texts` refuses Japanese under the standard analyzer, and this does not."""
    Counts.from_tokens(as_analyzer("standard").tokenize(corpus))


def compare(
    name: str,
    corpus: list[str],
    ours: Callable[[list[str]], object],
    peers: Mapping[str, Callable[[list[str]], object]],
) -> None:
    megabytes = sum(len(text.encode()) for text in corpus) / 1e6
    ours(corpus[:1])  # load the compiled loop
    jobs = (partial(job, corpus) for job in (ours, *peers.values()))
    own, *others = best_times(*jobs, clock=cpu_seconds)
    for peer, seconds in zip(peers, others, strict=True):
        speeds = (f"{megabytes / time:.0f}" for time in (own, seconds))
        row(name, peer, *speeds, f"{seconds / own:.1f}×")


def main() -> None:
    english, japanese = texts("reuters"), texts("livedoor")
    letters = str.maketrans(string.ascii_letters, CYRILLIC + CYRILLIC.upper())
    cyrillic = [text.translate(letters) for text in english]
    standard = partial(Counts.from_texts, analyzer="standard")
    unicode = partial(Counts.from_texts, analyzer="unicode")
    stem = partial(Counts.from_texts, analyzer="stemming")
    segment = partial(Counts.from_texts, analyzer="japanese")

    header("Text and analyzer", "Peer", "Ours, MB a CPU second", "Peer's", "Speed-up")
    peers = {"bm25s": with_bm25s, "tantivy": with_tantivy}
    compare("Reuters, standard", english, standard, peers)
    compare("Reuters, standard, no order", english, partial(standard, order=False), peers)
    compare("Reuters in Cyrillic letters, standard", cyrillic, standard, peers)
    for name, corpus in ("Reuters", english), ("Reuters in Cyrillic letters", cyrillic):
        compare(f"{name}, unicode", corpus, unicode, {"Our standard": standard})
    compare("livedoor, unicode", japanese, unicode, {"ICU alone": with_icu})
    compare("livedoor, standard", japanese, count_unchecked, {"bm25s": with_bm25s})
    compare("Reuters, stemming", english, stem, {"Whoosh's analyzer alone": with_whoosh_stemmer})
    compare("livedoor, japanese", japanese, segment, {"MeCab alone": with_mecab})


if __name__ == "__main__":
    main()
