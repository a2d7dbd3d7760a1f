"""How much template text goes when pages are stripped before they are split, and after."""

from collections import Counter
from statistics import mean

from langchain_core.documents import Document
from langchain_text_splitters import RecursiveCharacterTextSplitter

from benchmarks.harness import data_folder, header, records, row
from docfreq_langchain import TemplateStripper

SPLITTER = RecursiveCharacterTextSplitter(chunk_size=1000, chunk_overlap=0)


def recall(pages: list[dict[str, str]], stripped: list[Document]) -> float:
    """The part of the known template words that is gone."""
    cut = [Counter(page["text"].split()) for page in pages]
    for piece in stripped:
        cut[piece.metadata["page"]].subtract(piece.page_content.split())
    known = [Counter(page["template"].split()) for page in pages]
    found = sum((gone & template).total() for gone, template in zip(cut, known, strict=True))
    return found / sum(template.total() for template in known)


def main() -> None:
    header(
        "Site", "Stripped, then split", "Split, then stripped", "Split, then fitted and stripped"
    )
    results = []
    for site in sorted((data_folder() / "web").iterdir()):
        if site.name.endswith("-ja"):
            continue
        pages = records(f"web/{site.name}")
        whole = [Document(page["text"], metadata={"page": n}) for n, page in enumerate(pages)]
        chunks, stripper = SPLITTER.split_documents(whole), TemplateStripper.fit(whole)
        ways = [(stripper, whole), (stripper, chunks), (TemplateStripper.fit(chunks), chunks)]
        results.append([recall(pages, way.transform_documents(pieces)) for way, pieces in ways])
        row(site.name, *(f"{value:.2f}" for value in results[-1]))
    row("Mean", *(f"{mean(column):.2f}" for column in zip(*results, strict=True)))


if __name__ == "__main__":
    main()
