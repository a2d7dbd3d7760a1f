"""The command as a process of its own, in unkind surroundings."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.harness import DOCFREQ
from tests.corpora import NOTICE, prose, write_jsonl

PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


def imported_by(*arguments):
    done = subprocess.run([sys.executable, "-X", "importtime", *arguments], check=True, **PIPES)
    return {line.split("|")[-1].strip() for line in done.stderr.decode().splitlines()}


@pytest.mark.parametrize("arguments", [["-c", "import docfreq_index"], [DOCFREQ, "--help"]])
def test_starting_loads_nothing_heavy(arguments):
    modules = imported_by(*arguments)
    assert "docfreq_index" in modules
    assert not {"numba", "scipy"} & modules


def test_a_saved_analysis_and_an_index_need_no_compiler(run, corpus_file, tmp_path):
    run("analyze", corpus_file, "-o", tmp_path / "saved")
    run("index", corpus_file, tmp_path / "index")
    assert "numba" not in imported_by(DOCFREQ, "explain", tmp_path / "saved", "privacy")
    assert "numba" not in imported_by(DOCFREQ, "search", tmp_path / "index", "privacy")


@pytest.mark.parametrize("command", ["strip", "suspects", "stoplist"])
def test_a_closed_pipe_is_no_error(corpus_file, command):
    with subprocess.Popen([DOCFREQ, command, corpus_file], **PIPES) as process:
        process.stdout.close()
        errors = process.stderr.read().decode()
    assert process.returncode in (0, 1)
    assert "broken" not in errors.lower()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_being_stopped_is_quiet_and_leaves_no_file(corpus_file, tmp_path, stop):
    command = [DOCFREQ, "strip", "-", "-o", tmp_path / "out.jsonl"]
    env = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen(command, stdin=subprocess.PIPE, env=env, **PIPES) as process:
        process.stdin.write(corpus_file.read_bytes())  # more than a pipe holds, so it is reading
        process.send_signal(stop)
        _, errors = process.communicate()
    assert (process.returncode, errors.strip()) == (128 + stop, b"")
    assert list(tmp_path.iterdir()) == [corpus_file]


def test_an_ascii_locale_changes_nothing(tmp_path):
    write_jsonl(tmp_path / "docs.jsonl", ({"text": f"{body} {NOTICE} café"} for body in prose(60)))
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    for command in ("analyze", "stoplist"):
        done = subprocess.run([DOCFREQ, command, tmp_path], env=ascii_only, check=True, **PIPES)
        assert "café" in done.stdout.decode()


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("command", ["strip", "stoplist"])
def test_a_full_disk_is_one_line(corpus_file, command):
    with Path("/dev/full").open("wb") as full:
        done = subprocess.run([DOCFREQ, command, corpus_file], stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 1
    assert done.stderr.decode().splitlines()[-1] == "docfreq: No space left on device"
