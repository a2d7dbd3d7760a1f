"""An analysed index under kills, concurrent searches, a full disk and damaged files.

Each trial takes the folder of an analysed index of `tests.corpora.site()`, and raises
AssertionError if anything is lost or wrong. The tests run a few rounds of each.
"""

import errno
import gc
import logging
import multiprocessing
import os
import random
import shutil
import sys
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock
from zipfile import ZipFile

from whoosh.filedb.filestore import FileStorage

from benchmarks.harness import header, row
from docfreq_index.sources import Document
from docfreq_index.whoosh import build_index, open_index
from docfreq_index.whoosh.store.kept_analysis import shared_keeper
from tests.corpora import FOOTER, HEADER, prose, site

BODIES = prose(100, seed=2, length=40)
SITE = site()
FORK = multiprocessing.get_context("fork")


def page(number: int) -> str:
    return f"{HEADER}\n{BODIES[number % len(BODIES)]} page{number}\n{FOOTER}"


def commit(ix, number: int) -> None:
    """Add a page, and now and then many edits, so that segments of all sizes get merged."""
    if number % 2 and not ix.searcher().document_number(id=f"p{number}"):
        ix.add_documents([{"id": f"p{number}", "text": page(number)}])
        return
    with ix.writer() as writer:
        writer.update_document(id=f"p{number}", text=page(number))
        for earlier in range(max(number - 30, 0), number) if number % 10 == 8 else ():
            writer.update_document(id=f"p{earlier}", text=page(earlier))


def check(folder: Path, committed: int, analysed: bool = True) -> None:
    """Every committed page is there, the counts are exact, and the footer is known."""
    shared_keeper.cache_clear()  # as in a new process
    ix = open_index(folder)
    texts = {document.id: document.text for document in ix.documents()}
    assert all(texts[f"p{number}"] == page(number) for number in range(committed))
    counts = ix.counts(order=True)
    words = [word for id in counts.ids for word in texts[id].split()]
    assert counts.ids == list(texts)
    assert [counts.terms[column] for column in counts.order] == words
    assert dict(zip(counts.terms, counts.term_cf, strict=True)) == Counter(words)
    with ix.searcher("hide") as searcher:
        results = searcher.find("text", "copyright")
        carriers = sum(FOOTER in text for text in texts.values())
        assert (results.hidden, len(results)) == ((carriers, 0) if analysed else (0, carriers))


def rebuild(folder: Path, pages: int = 0) -> None:
    """Replace the index with one of the same site, and some pages."""
    added = [Document(f"p{number}", page(number)) for number in range(pages)]
    documents = [*map(Document, SITE.ids, SITE.texts, strict=True), *added]
    build_index(documents, folder, overwrite=True)


def strays(folder: Path) -> list[Path]:
    """Folders, and files of segments that the index does not have."""
    ours = ("_MAIN_", "MAIN_WRITELOCK", *(s.segment_id() for s in open_index(folder)._segments()))
    return [file for file in folder.iterdir() if not file.name.startswith(ours)]


def killed_build(folder: Path, rounds: int) -> str:
    def build() -> None:
        while True:
            rebuild(folder, 5)

    rng = random.Random(0)
    rebuild(folder, 5)
    for _ in range(rounds):
        builder = FORK.Process(target=build)
        builder.start()
        time.sleep(rng.uniform(0, 0.5))
        assert builder.is_alive()
        builder.kill()
        builder.join()
        check(folder, 5)
        open_index(folder).writer().commit()
        assert not strays(folder)
    return f"{rounds} kills"


def full_disk_in_bulk(folder: Path, rounds: int) -> str:
    """The disk fills while a segment is written, in a build or a bulk call."""

    def create_file(storage, name, **options):
        file = create(storage, name, **options)
        if name.endswith(ending):
            file.write = mock.Mock(side_effect=OSError(errno.ENOSPC, os.strerror(errno.ENOSPC)))
        return file

    create, ix = FileStorage.create_file, open_index(folder)
    jobs = [lambda: rebuild(folder, 1), lambda: ix.add_documents([{"id": "p0", "text": page(0)}])]
    for number in range(rounds):
        ending = [".pst", ".seg", "_len.col"][number % 3]
        for job in jobs:
            with mock.patch.object(FileStorage, "create_file", create_file), suppress(OSError):
                job()
                raise AssertionError("documents that were not saved passed for added")
            assert (ix.doc_count(), len(list(folder.glob("*.seg")))) == (300, 1)
    jobs[1]()
    check(folder, 1)
    assert not strays(folder)
    return f"{rounds} builds and bulk calls"


def steady_use(folder: Path, rounds: int) -> str:
    """A commit and a request, over and over, leave no more files open or memory in use."""

    def in_use() -> tuple[int, int]:
        gc.collect()
        return len(list(Path("/dev/fd").iterdir())), sys.getallocatedblocks()

    ix, used = open_index(folder), []
    for number in range(rounds):
        commit(ix, number % 20)
        with ix.searcher() as searcher:
            assert searcher.find("text", "newsletter")[0]["id"]
        if (number + 1) % (rounds // 3) == 0:
            ix.optimize()
            ix.searcher().close()
            used.append(in_use())
    (files, blocks), (files_after, blocks_after) = used[1], used[2]
    assert files_after <= files
    assert blocks_after < blocks + 1000
    return f"{rounds:,} commits: {files_after - files:+} files, {blocks_after - blocks:+} objects"


def killed_writer(folder: Path, rounds: int) -> str:
    def write() -> None:
        ix = open_index(folder)
        while True:
            commit(ix, committed.value)
            committed.value += 1
            if committed.value % 7 == 0:
                ix.analyze()

    rng, committed = random.Random(0), FORK.RawValue("i", 0)
    open_index(folder).analyze()  # so that each child starts with everything loaded
    rebuild(folder.with_name("warm"))
    for _ in range(rounds):
        writer = FORK.Process(target=write)
        writer.start()
        time.sleep(rng.uniform(0, 0.3))
        assert writer.is_alive()
        writer.kill()
        writer.join()
        check(folder, committed.value)
    return f"{rounds} kills, {committed.value} commits"


def concurrent_searchers(folder: Path, rounds: int) -> str:
    def search(slot: int) -> None:
        searcher = ix.searcher("hide")
        while not done.is_set():
            searcher = searcher.refresh() if slot % 2 else ix.searcher("hide")
            results = searcher.find("text", "copyright")
            assert (len(results), results.hidden) == (0, searcher.doc_count() - 150)
            searches[slot] += 1
            time.sleep(0.005)

    ix, done, searches = open_index(folder), FORK.Event(), FORK.RawArray("i", 4)
    searchers = [FORK.Process(target=search, args=[slot]) for slot in range(4)]
    for process in searchers:
        process.start()
    try:
        for number in range(rounds):
            commit(ix, number)
            if number % 3 == 0:
                ix.analyze(protect=[f"word{number}"])  # each refit differs from the last
    finally:
        done.set()
        for process in searchers:
            process.join()
    assert [process.exitcode for process in searchers] == [0] * 4
    assert all(searches)
    check(folder, rounds)
    return (
        f"{sum(searches):,} searches during {rounds} commits and {len(range(0, rounds, 3))} refits"
    )


def full_disk(folder: Path, rounds: int) -> str:
    """The disk fills as soon as Whoosh has committed, so that each file of ours is cut short."""

    def create_file(storage, name, **options):
        file = create(storage, name, **options)
        if "docfreq" in name:
            write = file.write
            file.write = lambda data: full(write(data[: rng.randrange(len(data))]))
        return file

    def full(_) -> None:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    rng, create, ix = random.Random(0), FileStorage.create_file, open_index(folder)
    for number in range(rounds):
        with mock.patch.object(FileStorage, "create_file", create_file):
            commit(ix, number)
            with mock.patch("os.fsync", full):
                try:
                    ix.analyze(protect=["copyright"])
                except OSError:
                    check(folder, number + 1)
                else:
                    raise AssertionError("a refit that was not saved passed for done")
    check(folder, rounds)
    return f"{rounds} commits and refits"


def damaged_files(folder: Path, rounds: int) -> str:
    """Every file of ours is in turn cut short, altered, and dated to a later release."""

    def truncate(file: Path) -> None:
        os.truncate(file, rng.randrange(file.stat().st_size))

    def overwrite(file: Path) -> None:
        with file.open("r+b") as stream:
            stream.seek(file.stat().st_size // 2)
            stream.write(rng.randbytes(64))

    def postdate(file: Path) -> None:
        with ZipFile(file) as archive:
            members = {name: archive.read(name) for name in archive.namelist()}
        members["docfreq.json"] = members["docfreq.json"].replace(
            b'"version": ', b'"version": 9', 1
        )
        with ZipFile(file, "w") as archive:
            for name, content in members.items():
                archive.writestr(name, content)

    rng, files = random.Random(0), sorted(folder.glob("*docfreq*"))
    for number in range(rounds):
        for file in files:
            whole = file.read_bytes()
            [truncate, overwrite, postdate][number % 3](file)
            check(folder, 0, analysed=file.suffix != ".fitted")
            file.write_bytes(whole)
    return f"{rounds * len(files)} damaged files"


TRIALS = {
    killed_writer: 200,
    concurrent_searchers: 150,
    full_disk: 30,
    damaged_files: 60,
    killed_build: 100,
    full_disk_in_bulk: 30,
    steady_use: 1000,
}


def main() -> None:
    logging.disable(logging.WARNING)
    header("Trial", "Survived")
    with TemporaryDirectory() as scratch:
        rebuild(Path(scratch, "index"))
        for trial, rounds in TRIALS.items():
            folder = shutil.copytree(Path(scratch, "index"), Path(scratch, trial.__name__))
            row(trial.__name__.replace("_", " "), trial(folder, rounds))


if __name__ == "__main__":
    main()
