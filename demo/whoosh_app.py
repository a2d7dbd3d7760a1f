"""A small Whoosh application, before and after `attach`.

python demo/whoosh_app.py docs.jsonl "a query"
"""

import sys
from tempfile import TemporaryDirectory

from whoosh import fields, index

from docfreq_index.sources import read_documents
from docfreq_index.whoosh import attach


def search(ix: index.Index, query: str) -> str:
    """The application's own search code, which does not change."""
    with ix.searcher() as searcher:
        results = searcher.find("text", query, limit=5)
        return f"{len(results)} documents, first {', '.join(hit['id'] for hit in results)}"


def main(source: str, query: str) -> None:
    schema = fields.Schema(id=fields.ID(stored=True, unique=True), text=fields.TEXT)
    with TemporaryDirectory() as folder:
        ix = index.create_in(folder, schema)
        with ix.writer() as writer:
            for document in read_documents([source]):
                writer.add_document(id=document.id, text=document.text)
        print("Stock:", search(ix, query))

        ix = attach(ix)
        ix.analyze()
        print("Demoted:", search(ix, query))
        print("Hidden:", search(attach(ix, templates="hide"), query))


if __name__ == "__main__":
    main(*sys.argv[1:])
