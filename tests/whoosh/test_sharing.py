"""Searchers that share their segments, against stock Whoosh's, which share nothing."""

import gc
import os
import random
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from whoosh import fields, index, query, reading

from docfreq_index.errors import StoredFileError
from docfreq_index.whoosh import attach, open_index


def answers(ix, word):
    with ix.searcher() as searcher:
        hits = searcher.search(query.Term("text", word), sortedby="tag", limit=None)
        vectors = [list(searcher.vector_as("positions", hit.docnum, "text")) for hit in hits[:3]]
        phrase = searcher.search(query.Phrase("text", ["privacy", "policy"]), limit=None)
        return [hit.fields() for hit in hits], vectors, list(phrase.items())


@pytest.mark.parametrize("compound", [True, False])
def test_threads_read_what_stock_whoosh_reads(create, tmp_path, corpus, compound):
    stock = create(tmp_path, text=fields.TEXT(vector=True), tag=fields.ID(sortable=True))
    for part in (range(40), range(40, 60)):
        with stock.writer(compound=compound) as writer:
            for n in part:
                writer.add_document(id=f"d{n}", text=corpus.texts[n], tag=f"t{n % 7}{n}")
    ours, words = attach(stock), corpus.bodies[0].split()[:12]
    answers(ours, "home")
    stock.delete_by_term("id", "d2")
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(4) as pool:
            found = list(pool.map(lambda word: answers(ours, word), words * 3))
    finally:
        sys.setswitchinterval(interval)
    assert found == [answers(stock, word) for word in words] * 3


def test_a_segment_is_opened_once(ix, folder, fill, monkeypatch):
    ix.searcher().close()
    opened, segment = [], type(ix._segments()[0])
    open_ = segment.open_compound_file
    fill(ix, ["new words"], start=300)
    monkeypatch.setattr(segment, "open_compound_file", lambda *a: opened.append(a) or open_(*a))
    assert [open_index(folder).doc_count() for _ in range(3)] == [301] * 3
    assert len(opened) == 1


def test_a_searcher_keeps_its_commit_whatever_others_do(ix):
    old, other = ix.searcher(), ix.searcher()
    other.close()
    with pytest.raises(reading.ReaderClosed):
        other.stored_fields(0)
    ix.delete_by_term("id", "d0")
    assert (old.doc_count(), ix.doc_count()) == (300, 299)
    ix.optimize()
    assert (len(old.find("text", "copyright")), old.stored_fields(0)["id"]) == (150, "d0")


def test_a_new_index_with_the_same_file_names_is_seen(create, fill, tmp_path):
    state = random.getstate()
    for text in ("first", "second"):
        shutil.rmtree(tmp_path / "ix", ignore_errors=True)
        random.seed(0)  # Whoosh names its segments with this
        ix = attach(fill(create(tmp_path / "ix"), [text]))
        assert ix.document("d0").text == text
    random.setstate(state)


@pytest.mark.skipif(not Path("/proc/self/maps").exists(), reason="reads Linux's list of mappings")
@pytest.mark.parametrize("by_us", [True, False])
def test_a_segment_that_is_merged_away_is_let_go(ix, folder, fill, by_us):
    with ix.searcher() as searcher:
        searcher.find("text", "privacy")[0].fields()
    [segment] = map(str, folder.glob("*.seg"))
    assert segment in Path("/proc/self/maps").read_text()
    fill(ix, ["new words"], start=300)
    (ix if by_us else index.open_dir(str(folder))).optimize()
    if not by_us:
        ix.searcher().close()
    gc.collect()
    assert segment not in Path("/proc/self/maps").read_text()


@pytest.mark.parametrize("share", [0, 0.0001, 0.5, 0.9999])
def test_a_truncated_segment_is_named(folder, run, share):
    [segment] = folder.glob("*.seg")
    os.truncate(segment, int(share * segment.stat().st_size))
    with pytest.raises(StoredFileError, match="cut short"):
        open_index(folder).searcher()
    outcome = run("search", folder, "privacy")
    assert (outcome.code, outcome.err.count("\n"), segment.name in outcome.err) == (1, 1, True)
