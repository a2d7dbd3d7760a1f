"""The hook's cost to a build and to a commit, reading an index's counts, and removal."""

import logging
import shutil
import time
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory

from scipy.sparse import csc_array
from whoosh import fields, index

from benchmarks.harness import best_times, header, row, texts
from docfreq_index import Counts, analyze
from docfreq_index.whoosh import attach


def create(folder: Path):
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    schema = fields.Schema(id=fields.ID(stored=True, unique=True), text=fields.TEXT(stored=True))
    return index.create_in(str(folder), schema)


def fill(ix, documents: list[str], start: int = 0, **options):
    writer = ix.writer()
    for number, text in enumerate(documents, start):
        writer.add_document(id=str(number), text=text)
    writer.commit(**options)
    return ix


def by_matchers(ix) -> Counts:
    """What `counts()` gives, by Whoosh's public calls."""
    with ix.reader() as reader:
        ids = {reader.first_id("id", term): term.decode() for term in reader.lexicon("id")}
        terms = list(reader.field_terms("text"))
        rows, counts, ends = [], [], [0]
        for term in terms:
            for number, count in reader.postings("text", term).items_as("frequency"):
                rows.append(number)
                counts.append(count)
            ends.append(len(rows))
    return Counts(csc_array((counts, rows, ends)), terms, [ids[n] for n in range(len(ids))])


def megabytes(folder: Path, ours: bool = False) -> float:
    files = [file for file in folder.iterdir() if ("docfreq" in file.name) == ours]
    return sum(file.stat().st_size for file in files) / 1e6


def builds(scratch: Path, documents: list[str]) -> None:
    def removing() -> None:
        analysis = analyze(Counts.from_texts(documents))
        fill(attach(create(scratch / "removed"), remove=analysis), documents)

    jobs = {
        "stock": lambda: fill(create(scratch / "stock"), documents),
        "hook": lambda: fill(attach(create(scratch / "hook")), documents),
        "removed": removing,
    }
    seconds = best_times(*jobs.values(), rounds=1, clock=time.process_time)
    header("Build", "CPU seconds", "Against stock", "Whoosh's files, MB", "Ours, MB")
    for name, time_ in zip(jobs, seconds, strict=True):
        sizes = (f"{megabytes(scratch / name, ours):.1f}" for ours in (False, True))
        row(name, f"{time_:.2f}", f"{time_ / seconds[0] - 1:+.1%}", *sizes)


def reading(scratch: Path) -> None:
    stock = index.open_dir(str(scratch / "stock"), readonly=True)
    hooked = index.open_dir(str(scratch / "hook"))
    jobs = {
        "Whoosh's matchers": lambda: by_matchers(stock),
        "counts(), no cache": lambda: attach(stock).counts(),
        "counts(), cached": lambda: attach(hooked).counts(),
    }
    seconds = best_times(*jobs.values(), clock=time.process_time)
    header("Reading", "CPU seconds", "Times faster")
    for name, time_ in zip(jobs, seconds, strict=True):
        row(name, f"{time_:.3f}", f"{seconds[0] / time_:.1f}")


def commits(scratch: Path, documents: list[str]) -> None:
    """One document at a time, with Whoosh's default merging, into an analysed index."""
    indexes = [index.open_dir(str(scratch / name)) for name in ("stock", "hook")]
    indexes[1] = attach(indexes[1])
    indexes[1].analyze()
    times: list[list[float]] = [[], []]
    for number, text in enumerate(documents[:200], len(documents)):
        for ix, taken in zip(indexes, times, strict=True):
            start = time.process_time()
            fill(ix, [text], number)
            taken.append(1000 * (time.process_time() - start))
    header("One-document commit", "Stock, CPU ms", "Attached, CPU ms", "Ratio")
    for name, average in (("mean, with merges", mean), ("median", median)):
        stock, ours = map(average, times)
        row(name, f"{stock:.1f}", f"{ours:.1f}", f"{ours / stock:.2f}")

    # So small a segment is matched by the first searcher to meet it.
    for text in documents[:50]:
        for ix, taken in zip(indexes, times, strict=True):
            start = time.process_time()
            fill(ix, [text], len(taken) + len(documents))
            ix.searcher().close()
            taken.append(1000 * (time.process_time() - start))
    stock, ours = (mean(taken[-50:]) for taken in times)
    row("mean, and then a new searcher", f"{stock:.1f}", f"{ours:.1f}", f"{ours / stock:.2f}")


def main() -> None:
    logging.disable(logging.WARNING)
    documents = texts("reuters")
    with TemporaryDirectory() as folder:
        builds(Path(folder), documents)
        reading(Path(folder))
        commits(Path(folder), documents)


if __name__ == "__main__":
    main()
