import os
import signal
import socket
from collections import Counter

import psutil
import pytest

from docfreq_index import Settings, parallel
from docfreq_index.loading import Inputs, load_analysis, save_stripped
from tests.scale.cluster import HOST, loopback_client

distributed = pytest.importorskip("distributed")

SETTINGS = Settings(sample=150)
FITTING = "counted", "count", "look"  # the tasks that count terms, count passages and measure them


@pytest.fixture(scope="module")
def loopback_only():
    """Refuse any connection from this process to another host, and fail if one was tried."""
    connect, refused = socket.socket.connect, []

    def guarded(self, address):
        if self.family != socket.AF_UNIX and address[0] != HOST:
            refused.append(address)
            raise PermissionError(address)
        return connect(self, address)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(socket.socket, "connect", guarded)
        yield
    assert refused == []


@pytest.fixture(scope="module")
def client(loopback_only, tmp_path_factory):
    with loopback_client(tmp_path_factory.mktemp("dask")) as client:
        yield client


def tasks_run(client):
    prefixes = client.cluster.scheduler.task_prefixes
    run = Counter({name: each.state_counts["memory"] for name, each in prefixes.items()})
    del run["itself"]  # which only sends a function
    return run


def test_the_cluster_listens_on_loopback_alone(client):
    processes = map(psutil.Process, [os.getpid(), *client.run(os.getpid).values()])
    sockets = [each for process in processes for each in process.net_connections()]
    assert {each.laddr.ip for each in sockets} == {HOST}


@pytest.mark.parametrize("sample", [150, 50_000])
def test_a_client_gives_the_local_analysis(client, large, assert_same, sample):
    settings, before = Settings(sample=sample), tasks_run(client)
    assert_same(load_analysis(large, settings, scheduler=client), load_analysis(large, settings))
    assert set(tasks_run(client) - before) == {*FITTING, "of"}


@pytest.mark.parametrize("command", ["analyze", "suspects", "stoplist", "strip"])
def test_an_address_gives_the_local_output(run, client, large, command):
    before = tasks_run(client)
    remote = run(command, large, "--sample", 150, "--scheduler", client.scheduler.address)
    assert (remote.code, remote.out) == (0, run(command, large, "--sample", 150).out)
    last = "strip" if command == "strip" else "of"
    assert set(tasks_run(client) - before) == {*FITTING, last}


def test_the_address_is_not_a_setting(run, client, large, tmp_path):
    run("analyze", large, "-o", tmp_path / "remote", "--scheduler", client.scheduler.address)
    assert HOST not in repr(load_analysis(tmp_path / "remote").settings)
    (tmp_path / "a.yaml").write_text(f"scheduler: {client.scheduler.address}\n")
    assert "unknown setting" in run("analyze", large, "--config", tmp_path / "a.yaml").err


def test_a_worker_reports_bad_input_as_the_local_path_does(run, client, large, tmp_path):
    load_analysis(large).save(tmp_path / "saved")
    (tmp_path / "a.jsonl").write_text('{"text": "a"}\n{"other": "b"}\n')
    command = ("strip", tmp_path / "a.jsonl", "--using", tmp_path / "saved")
    outcome = run(*command, "--scheduler", client.scheduler.address)
    assert outcome.code == 1
    assert "line 2: no field" in outcome.err
    assert run(*command).err.splitlines()[-1] in outcome.err


def test_few_batches_are_in_flight(client):
    numbers = iter(range(100))
    with parallel.using(client):
        assert next(parallel.spread(str, numbers)) == "0"
    assert next(numbers) == 6


@pytest.mark.parametrize("address", ["", HOST])
def test_an_incomplete_address_is_refused(run, large, address, monkeypatch):
    monkeypatch.setattr(distributed, "Client", lambda *_, **__: pytest.fail("connected"))
    outcome = run("analyze", large, "--scheduler", address)
    assert outcome.code == 2
    assert "Expected tcp://HOST:PORT" in outcome.err


def test_killed_workers_change_nothing(client, large, tmp_path, assert_same, monkeypatch):
    local = load_analysis(large, SETTINGS)
    save_stripped(large, tmp_path / "local.jsonl", local)
    read, killed = Inputs.batches, set()

    def batches(corpus):
        for number, batch in enumerate(read(corpus)):
            if number == 9:
                client.wait_for_workers(2, timeout=60)
                killed.add(pid := min(client.run(os.getpid).values()))
                os.kill(pid, signal.SIGKILL)
            yield batch

    monkeypatch.setattr(Inputs, "batches", batches)
    assert_same(load_analysis(large, SETTINGS, scheduler=client), local)
    save_stripped(large, tmp_path / "remote.jsonl", local, scheduler=client)
    assert (tmp_path / "remote.jsonl").read_bytes() == (tmp_path / "local.jsonl").read_bytes()
    assert len(killed) == 2  # while counting, and while stripping
