"""An analysed index that goes on being written to, refitted and harmed."""

import errno
import multiprocessing
import os
import subprocess
import sys
import threading

import pytest
from whoosh import analysis, fields, index, multiproc, scoring
from whoosh.filedb.filestore import FileStorage, copy_to_ram

from benchmarks import whoosh_stress
from docfreq_index.analysis import fitting
from docfreq_index.errors import DocfreqError, InputError, StoredFileError
from docfreq_index.whoosh import attach, open_index
from docfreq_index.whoosh.store import counting, kept_analysis, postings, template_marks
from tests.corpora import FOOTER, HEADER, NOTICE, prose

FORK = multiprocessing.get_context("fork")
NEW = [f"{HEADER}\n{body}\n{FOOTER}" for body in prose(70, seed=1, length=30)]


def hidden(ix, word="copyright"):
    with ix.searcher("hide") as searcher:
        return searcher.find("text", word).hidden


def afresh(folder):
    """The index as a new process would open it."""
    kept_analysis.shared_keeper.cache_clear()
    return open_index(folder)


def broken(*arguments, **options):
    raise RuntimeError("a failure of ours")


@pytest.mark.parametrize("options", [{}, {"procs": 2, "batchsize": 9, "multisegment": True}])
def test_new_documents_are_matched_as_they_are_committed(ix, folder, fill, monkeypatch, options):
    monkeypatch.setattr(fitting, "analyze", broken)
    fill(ix, NEW[:30], start=300, **options)
    monkeypatch.setattr(template_marks.Marks, "find", broken)
    assert hidden(afresh(folder)) == 180


def test_a_small_commit_is_matched_once_by_the_next_searcher(ix, folder, fill, monkeypatch):
    assert hidden(fill(ix, NEW[:1], start=300)) == 151
    monkeypatch.setattr(template_marks.Marks, "find", broken)
    assert hidden(afresh(folder)) == 151


def test_other_writers_documents_are_matched_too(ix, folder, fill):
    fill(index.open_dir(str(folder)), NEW[:2], start=300)
    assert hidden(ix) == 152
    index.open_dir(str(folder)).optimize()
    assert hidden(ix) == 152


def test_committing_and_searching_never_load_the_compiler(folder):
    script = """if True:
        import sys
        from docfreq_index.whoosh import open_index
        ix = open_index(sys.argv[1])
        with ix.writer() as writer:
            writer.add_document(id="new", text=sys.argv[2])
        ix.optimize()
        searcher = ix.searcher()
        searcher.search(searcher.any_of(sys.argv[2]))[0].highlights("text")
        searcher.similar("new")
        print("numba" in sys.modules)"""
    done = subprocess.run([sys.executable, "-c", script, folder, NEW[0]], capture_output=True)
    assert done.stdout == b"False\n", done.stderr


def test_with_no_analysis_ranking_is_stock_and_one_line_says_so(create, fill, tmp_path, caplog):
    stock = fill(create(tmp_path), NEW[:30])
    for _ in range(2):
        ix = attach(stock)
        found = [list(each.searcher().find("text", "home").items()) for each in (ix, stock)]
        assert found[0] == found[1]
    assert ["no analysis" in message for message in caplog.messages] == [True]
    assert ix.analysis() is None
    assert ix.refit_due()


def test_an_empty_index(create, tmp_path, analysis):
    ix = attach(create(tmp_path), remove=analysis)
    with ix.searcher() as searcher:
        assert len(searcher.find("text", "word OR prefix*")) == len(ix.counts(order=True)) == 0


def test_a_fit_needs_no_write_lock(ix):
    writer = ix.writer()
    assert ix.analyze().n_documents == 300
    writer.cancel()


def test_refresh_keeps_the_attachment_and_sees_commits_and_refits(ix, fill):
    weighting = scoring.BM25F(B=0.2)
    searcher = ix.refresh().searcher("hide", weighting=weighting)
    assert searcher.refresh() is searcher
    fill(ix, NEW[:1], start=300)
    searcher = searcher.refresh()
    assert (searcher.find("text", "copyright").hidden, searcher.weighting) == (151, weighting)
    ix.analyze(protect=["copyright"])
    assert searcher.find("text", "copyright").hidden == 151
    assert not searcher.up_to_date()
    assert len(searcher.refresh().find("text", "copyright")) == 151


def test_a_redesign_makes_a_refit_due_which_retires_the_old_template(ix, corpus, folder, caplog):
    def rewrite(old, new):
        with ix.writer() as writer:
            for id, text in zip(corpus.ids[::2], corpus.texts[::2], strict=True):
                writer.update_document(id=id, text=text.replace(old, new))

    rewrite(FOOTER, FOOTER)
    ix.optimize()
    assert not ix.refit_due()
    rewrite(FOOTER, "powered by widgets incorporated follow our feed get mobile app legal imprint")
    assert ix.refit_due()
    assert hidden(ix, "widgets") == hidden(ix, "widgets") == 0
    assert sum("refit is due" in message for message in caplog.messages) == 1
    terms = {term for template in ix.analyze().templates for term in template.terms}
    assert "copyright" not in terms
    assert (hidden(ix, "widgets"), ix.refit_due()) == (150, False)
    assert len(list(folder.glob("*.marks-*"))) == len(ix._segments())


def test_settings_come_from_outside_the_index(ix, tmp_path, caplog):
    (tmp_path / "config.yaml").write_text("protect: [Copyright]\n")
    attach(ix, tmp_path / "config.yaml").analyze()
    assert hidden(ix) == 0
    ix.analyze()
    assert "The last fit had protect: Copyright" in caplog.text
    assert hidden(ix) == 150


def test_each_prose_field_has_its_own_analysis(create, corpus, tmp_path):
    ix = attach(create(tmp_path, text=fields.TEXT(), reply=fields.TEXT(), title=fields.TEXT()))
    with ix.writer() as writer:
        for n in range(80):
            reply = f"{corpus.bodies[-n - 1][:200]} {NOTICE * (n % 2)}"
            writer.add_document(id=f"d{n}", text=corpus.texts[n], reply=reply, title=HEADER)
    ix.analyze()
    assert ix.analysis("title") is None
    with ix.searcher("hide") as searcher:
        assert searcher.find("reply", "confidential").hidden == 40
        assert searcher.find("text", "home").hidden == 40
        assert len(searcher.find("title", "home")) == 80


def test_a_changed_analyzer_is_noticed(ix, folder, caplog):
    schema = ix.schema
    schema["text"].analyzer = analysis.StandardAnalyzer(minsize=3)
    assert schema == ix.schema
    changed = attach(index.open_dir(str(folder), schema=schema))
    assert hidden(changed) == 0
    assert "another analyzer" in caplog.text
    with pytest.raises(InputError, match="another analyzer"):
        changed.analysis()


def test_create_in_clears_the_analysis(ix, folder, analysis, create, fill):
    attach(ix, remove=analysis)
    again = fill(attach(create(folder)), NEW[:3])
    assert again.analysis() is None
    assert again.counts().df("copyright") == 3


def test_ram_storage_keeps_an_analysis(folder, fill):
    (folder / "_MAIN_docfreq.text.fitted").unlink()
    storage = copy_to_ram(FileStorage(str(folder)))
    attach(storage.open_index()).analyze()
    assert hidden(fill(attach(storage.open_index()), NEW[:1], start=300)) == 151


def test_threads_search_during_commits_and_refits(ix, fill):
    seen, done = [], threading.Event()

    def search():
        while not done.wait(0.005):
            try:
                seen.append(hidden(ix))
            except Exception as error:
                seen.append(error)

    threads = [threading.Thread(target=search) for _ in range(2)]
    for thread in threads:
        thread.start()
    try:
        for number in range(3):
            fill(ix, NEW[number : number + 1], start=300 + number)
            ix.analyze()
    finally:
        done.set()
        for thread in threads:
            thread.join()
    assert set() < set(seen) <= {150, 151, 152, 153}


@pytest.mark.parametrize(
    ("owner", "name"),
    [
        (postings.PostingsBuilder, "add"),
        (postings.PostingsBuilder, "build"),
        (template_marks.Marks, "find"),
    ],
)
def test_a_failure_of_ours_loses_no_document(ix, fill, monkeypatch, caplog, owner, name):
    with monkeypatch.context() as patch:
        patch.setattr(owner, name, broken)
        fill(ix, NEW[:30], start=300)
        with ix.searcher() as searcher:
            assert len(searcher.find("text", "copyright")) == 180
    assert "a failure of ours" in caplog.text
    assert hidden(ix) == ix.counts().df("copyright") == 180


def test_a_failed_refit_leaves_the_last_analysis(ix, folder, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(OSError, match="No space"):
        ix.analyze(protect=["copyright"])
    assert hidden(afresh(folder)) == 150


def test_a_damaged_analysis_is_named_and_set_aside(ix, folder, fill, caplog):
    file = folder / "_MAIN_docfreq.text.fitted"
    file.write_bytes(file.read_bytes()[:999])
    assert hidden(fill(ix, NEW[:1], start=300)) == 0
    assert f"{file}: damaged" in caplog.text
    with pytest.raises(StoredFileError):
        ix.analysis()
    ix.analyze()
    assert hidden(ix) == 151


def test_a_lost_cache_is_made_again(ix, folder, monkeypatch):
    before = ix.counts(order=True)
    for file in folder.glob("*.docfreq.*"):
        file.unlink()
    ix.counts(order=True)
    monkeypatch.setattr(counting, "read_postings", lambda *arguments: broken())
    after = counting.cached_postings(ix.keeper.files, ix.reader(), "text", positions=True)
    assert (after.terms, len(after.positions)) == (before.terms, len(before.order))


@pytest.mark.parametrize("trial", whoosh_stress.TRIALS)
def test_stress(trial, folder):
    trial(folder, rounds=3)


@pytest.mark.filterwarnings("ignore:This process .* is multi-threaded")
@pytest.mark.parametrize("batchsize", [1, 100])  # with 1, the queue of jobs fills up
def test_dead_workers_commit_nothing_and_say_so(ix, fill, monkeypatch, batchsize):
    monkeypatch.setattr(multiproc.SubWriterTask, "_Popen", staticmethod(FORK.Process._Popen))
    monkeypatch.setattr(multiproc.SubWriterTask, "_start_method", "fork", raising=False)
    monkeypatch.setattr(multiproc.SubWriterTask, "run", lambda task: os._exit(3))

    def write():
        with ix.writer(procs=2, batchsize=batchsize) as writer:
            writer.delete_by_term("id", "d0")
            for text in NEW:
                writer.add_document(text=text)

    with pytest.raises(DocfreqError, match=r"exit codes 3.*nothing was committed"):
        write()
    assert fill(ix, NEW[:1], start=300).doc_count() == 301
