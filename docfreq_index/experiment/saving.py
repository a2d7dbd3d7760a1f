"""A folder with an experiment's runs and scores, and all that it takes to repeat it."""

import hashlib
import json
import os
import platform
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib.metadata import distributions
from pathlib import Path
from typing import Any
from urllib.parse import quote

import msgspec
import yaml

from docfreq_index.counts import Counts
from docfreq_index.errors import InputError
from docfreq_index.experiment.engines import Run
from docfreq_index.experiment.results import Experiment
from docfreq_index.storage import replacing

_VERSION = 1
_PACKAGES = (
    *("docfreq-index", "numpy", "scipy", "numba", "whoosh", "icu4py", "fugashi", "ipadic"),
    *("ir-measures", "pytrec-eval-terrier"),
)


def check_unused(folder: str | os.PathLike[str]) -> None:
    if Path(folder).is_file() or any(Path(folder).glob("[!.]*")):
        raise InputError(f"{folder}: is in use; give a new or empty folder for the experiment")


def save_experiment(
    experiment: Experiment, folder: str | os.PathLike[str], sources: Sequence[str] = ()
) -> None:
    """Write to a new or empty folder. `sources` records where the corpus came from."""
    check_unused(folder)
    Path(folder, "runs").mkdir(parents=True)

    def write(name: str, lines: Iterable[str]) -> None:
        with replacing(Path(folder, name)) as file:
            file.writelines(line.encode(errors="backslashreplace") for line in lines)

    judged = [(q, id, n) for q, grades in experiment.qrels.items() for id, n in grades.items()]
    word = _trec_words([*experiment.counts.ids, *experiment.queries, *(id for _, id, _ in judged)])
    ids, files = list(map(word, experiment.counts.ids)), {}
    for number, (name, run) in enumerate(experiment.runs.items(), 1):
        tag = f"{number:02}-" + re.sub(r"[^\w.=-]+", "_", name)[:60]
        files[name] = f"runs/{tag}.run"
        write(files[name], _run_lines(run, ids, word, tag))
    if judged:
        write("qrels.txt", (f"{word(query)} 0 {word(id)} {n}\n" for query, id, n in judged))
        write("scores.jsonl", map(_json_line, _score_rows(experiment)))
    queries = ({"id": id, "text": text} for id, text in experiment.queries.items())
    write("queries.jsonl", map(_json_line, queries))
    write("plan.yaml", [_yaml(experiment.plan.to_json())])
    write("config.yaml", [_yaml(experiment.settings)])
    record = {
        "version": _VERSION,
        **experiment.to_json(),
        "runs": files,
        "corpus": {"sources": list(sources), **_describe(experiment.counts)},
        "versions": _versions(),
    }
    write("experiment.json", [json.dumps(record, ensure_ascii=False, indent=1), "\n"])


def _trec_words(ids: list[str]) -> Callable[[str], str]:
    """TREC's columns part at white space, so if any id holds some, ids are percent-encoded."""
    if any(re.search(r"\s", id) for id in ids):
        return lambda id: re.sub(r"[\s%]", lambda found: quote(found[0]), id)
    return str


def _run_lines(run: Run, ids: list[str], word: Callable[[str], str], tag: str) -> Iterator[str]:
    for query, found in run.rankings.items():
        name, hits = word(query), zip(found.rows.tolist(), found.scores.tolist(), strict=True)
        yield "".join(
            f"{name} Q0 {ids[row]} {rank} {score:.9g} {tag}\n"  # nine digits fix a float32
            for rank, (row, score) in enumerate(hits, 1)
        )


def _score_rows(experiment: Experiment) -> Iterator[dict[str, Any]]:
    for system, scores in experiment.scores.items():
        for number, query in enumerate(experiment.queries):
            own = {measure: float(values[number]) for measure, values in scores.items()}
            yield {"system": system, "query": query} | own


def _json_line(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False) + "\n"


def _yaml(value: Any) -> str:
    return yaml.safe_dump(msgspec.to_builtins(value), allow_unicode=True, sort_keys=False)


def _describe(counts: Counts) -> dict[str, Any]:
    digest = hashlib.sha256(json.dumps(counts.ids).encode())
    for field in filter(None, (counts, counts.titles)):
        digest.update(field.content_hashes.astype("<u8").tobytes())
    return {
        "documents": len(counts),
        "analyzer": counts.analyzer and counts.analyzer.describe(),
        "fingerprint": digest.hexdigest(),
    }


def _versions() -> dict[str, str]:
    installed = {name: each.version for name in _PACKAGES for each in distributions(name=name)}
    return {"python": platform.python_version(), **installed}
