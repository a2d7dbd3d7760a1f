import os
import subprocess
import sys
import threading
import time
from itertools import count, islice

import pytest

from docfreq_index.parallel import batched, local, map_in_processes, map_in_threads
from docfreq_index.text import as_analyzer


@pytest.fixture(autouse=True)
def workers_at_once(monkeypatch):
    monkeypatch.setenv("NUMBA_NUM_THREADS", "2")
    monkeypatch.setattr(local, "_SECONDS_TO_START_PROCESSES", 0)


def test_batches_are_bounded_even_of_empty_items():
    assert list(batched(["ab", "c", "defghi", *[""] * 6], len, 5)) == [
        ["ab", "c"],
        ["defghi"],
        [""] * 5,
        [""],
    ]


@pytest.mark.parametrize("lazy_map", [map_in_threads, map_in_processes])
def test_a_stream_is_read_in_order_by_the_caller_and_not_far_ahead(lazy_map):
    readers = []
    numbers = (readers.append(threading.get_ident()) or number for number in count())
    assert list(islice(lazy_map(str, numbers), 20)) == list(map(str, range(20)))
    assert set(readers) == {threading.get_ident()}
    assert len(readers) <= 25


def test_only_long_work_leaves_the_process(monkeypatch):
    assert set(map_in_processes(lambda _: os.getpid(), range(5))) > {os.getpid()}
    monkeypatch.setattr(local, "_SECONDS_TO_START_PROCESSES", 60)
    assert set(map_in_processes(lambda _: os.getpid(), range(5))) == {os.getpid()}


def test_maps_that_run_at_once_share_their_processes():
    maps = [map_in_processes(lambda _: time.sleep(0.05) or os.getpid(), range(6)) for _ in range(3)]
    workers = {pid for pids in zip(*maps, strict=True) for pid in pids} - {os.getpid()}
    assert 1 <= len(workers) <= 2


@pytest.mark.parametrize("name", ["japanese", "stemming"])
def test_workers_give_the_same_terms(name, monkeypatch):
    if name == "japanese":
        pytest.importorskip("fugashi")
    analyzer = as_analyzer(name)
    monkeypatch.setattr(type(analyzer), "_batch_characters", 100)
    texts = [f"猫 を {number} 匹 見た ponies{number % 50}s" for number in range(200)]
    tokens = analyzer.tokenize(texts)
    expected = [term for text in texts for term in analyzer.terms(text)]
    assert [tokens.terms[number] for number in tokens.order] == expected


def test_an_unguarded_script_runs_once_with_threads_and_daemons(tmp_path):
    script = tmp_path / "script.py"
    script.write_text("""
import multiprocessing, threading
from docfreq_index.parallel import local

def work():
    print(sum(local.map_in_processes(abs, range(10))), end=" ", flush=True)

local._SECONDS_TO_START_PROCESSES = 0
print("start", flush=True)
daemon = multiprocessing.get_context("fork").Process(target=work, daemon=True)
daemon.start()
daemon.join()
threads = [threading.Thread(target=work) for _ in range(2)]
[thread.start() for thread in threads]
[thread.join() for thread in threads]
""")
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=120)
    assert ("".join(done.stdout.split()), done.stderr) == ("start454545", "")
