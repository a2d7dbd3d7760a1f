"""What every benchmark shares: the data folder, timing, and a table of results."""

import gzip
import json
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

DOCFREQ = Path(sys.executable).with_name("docfreq")

# A process starts with its parent's peak memory, so a small one has to stand in between.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss)
"""
_MEGABYTES_A_UNIT = (1 if sys.platform == "darwin" else 1024) / 1e6


class Usage(NamedTuple):
    """Wall time, CPU time on all cores, and the peak resident memory of the largest process."""

    seconds: float
    cpu: float
    megabytes: float


def data_folder() -> Path:
    """The folder named on the command line, which holds `<corpus>/docs.jsonl.gz`."""
    if len(sys.argv) < 2:
        sys.exit("Give the folder of corpora that docs/benchmarks.md describes.")
    return Path(sys.argv[1])


def records(corpus: str) -> list[dict[str, str]]:
    with gzip.open(data_folder() / corpus / "docs.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def texts(corpus: str) -> list[str]:
    return [record["text"] for record in records(corpus)]


def cpu_seconds() -> float:
    """Of this process, and of its children that have ended."""
    return sum(os.times()[:4])


def best_times(
    *jobs: Callable[[], object], rounds: int = 3, clock: Callable[[], float] = time.perf_counter
) -> list[float]:
    """Each job's least time. The jobs take turns, so a slow spell hits them all."""
    best = [float("inf")] * len(jobs)
    for _ in range(rounds):
        for index, job in enumerate(jobs):
            start = clock()
            job()
            best[index] = min(best[index], clock() - start)
    return best


def usage(*command: object) -> Usage:
    """Of a whole command."""
    launch = [sys.executable, "-c", _LAUNCHER, *map(str, command)]
    done = subprocess.run(launch, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    seconds, cpu, peak = map(float, done.stdout.split())
    return Usage(seconds, cpu, peak * _MEGABYTES_A_UNIT)


def own_usage() -> tuple[float, float]:
    """The CPU time and the peak megabytes of this process."""
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return time.process_time(), peak * _MEGABYTES_A_UNIT


def header(*columns: str) -> None:
    """Start a Markdown table."""
    print()
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)
