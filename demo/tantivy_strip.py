"""`strip` in front of tantivy: index the text without its templates, and store it whole.

pip install tantivy
python demo/tantivy_strip.py docs.jsonl "a query"
"""

import sys

import tantivy

from docfreq_index import Counts, analyze
from docfreq_index.sources import Document, read_documents


def build(documents: list[Document], searched: list[str]) -> tantivy.Index:
    schema = tantivy.SchemaBuilder()
    schema.add_text_field("id", stored=True, tokenizer_name="raw")
    schema.add_text_field("text")
    schema.add_bytes_field("original", stored=True)
    index = tantivy.Index(schema.build())
    writer = index.writer()
    for document, text in zip(documents, searched, strict=True):
        original = document.text.encode()
        writer.add_document(tantivy.Document(id=document.id, text=text, original=original))
    writer.commit()
    index.reload()
    return index


def main(source: str, query: str) -> None:
    documents = list(read_documents(source))
    texts = [document.text for document in documents]
    analysis = analyze(Counts.from_documents(documents))

    for label, searched in ("As written", texts), ("Stripped", analysis.strip_all(texts)):
        index = build(documents, searched)
        searcher = index.searcher()
        results = searcher.search(index.parse_query(query, ["text"]), limit=5)
        best = [searcher.doc(address)["id"][0] for _, address in results.hits]
        print(f"{label}: {results.count} documents match; the best are {', '.join(best)}")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
