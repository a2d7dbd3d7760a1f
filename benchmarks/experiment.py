"""Search quality on the judged collections, as the tables of docs/results.md, and then the speed.

Add `--write` to put the tables into that page, `--all` to print every system on every collection,
or `--speed` for the speed alone.
"""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from whoosh import fields, index, query

from benchmarks.harness import DOCFREQ, best_times, data_folder, header, records, row
from docfreq_index import Settings
from docfreq_index.experiment import Experiment, Plan, run_experiment
from docfreq_index.experiment.significance import compare
from docfreq_index.loading import load_counts
from docfreq_index.sources import read_qrels, read_queries

SITES = [
    f"web/{name}"
    for name in (
        *("buildbot", "cargo", "cmake", "eigen", "erlang", "groonga"),
        *("gtk4", "junit", "rust-example", "scrapy", "twisted"),
    )
]
BUGS = ["bugs-seamonkey", "bugs-hadoop", "bugs-eclipse"]
PLANTED = ["cranfield-planted", "cisi-planted", "med-planted"]
CLEAN = ["cranfield", "cisi", "med", "cacm", "jsquad"]
GROUPS = {
    "11 sites": SITES,
    **{name: [name] for name in BUGS},
    "3 planted": PLANTED,
    "5 clean": CLEAN,
}
SYSTEMS = ["keep", "demote", "cut", "shingles", "katz-paper"]
B_VALUES = [0, 0.15, 0.3, 0.45, 0.6, 0.75, 0.9, 1]
MEASURE = "nDCG@10"
PAGE = Path(__file__).parents[1] / "docs" / "results.md"
MARKER = "<!-- Below this line: the output of the benchmark. -->\n"


def run(name: str, plan: Plan) -> Experiment:
    folder = data_folder() / name
    settings = Settings(analyzer="japanese") if name == "jsquad" else Settings()
    return run_experiment(
        load_counts([folder / "docs.jsonl.gz"], settings),
        read_queries(folder / "queries.tsv"),
        read_qrels(folder / "qrels.txt"),
        plan.replace(leave_out_own=name in BUGS),
        settings,
    )


def table(title: str, rows: list[dict[str, str]]) -> str:
    lines = [list(rows[0]), ["---"] * len(rows[0]), *(cells.values() for cells in rows)]
    return f"\n## {title}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines)


def scores(name: str) -> dict[str, np.ndarray]:
    """Each query's score by system, and for keep and demote at the `b` that suits each best."""
    print(name, file=sys.stderr)
    sweeps = [{"templates": mode, "sweep": {"b": B_VALUES}} for mode in SYSTEMS[:2]]
    result = run(name, Plan([*SYSTEMS, *sweeps], [MEASURE], depth=10))
    found = {system: by_measure[MEASURE] for system, by_measure in result.scores.items()}
    return {system: found[system] for system in SYSTEMS} | {
        f"{mode}, best B": max((found[f"{mode} b={b}"] for b in B_VALUES), key=np.mean)
        for mode in SYSTEMS[:2]
    }


def quality() -> str:
    found = {name: scores(name) for names in GROUPS.values() for name in names}
    systems = list(found[BUGS[0]])

    def means(label: str, names: list[str]) -> dict[str, str]:
        table = {s: np.array([found[name][s].mean() for name in names]) for s in systems}
        worst = (table["demote"] - table["keep"]).min()
        cells = {system: f"{values.mean():.3f}" for system, values in table.items()}
        return {"Collections": label, **cells, "Least gain": f"{worst:+z.3f}"}

    def pooled(system: str, baseline: str) -> dict[str, str]:
        ours, theirs = (
            np.concatenate([found[n][s] for n in SITES + BUGS]) for s in (system, baseline)
        )
        [test] = compare(theirs, ours[None])
        return {
            "System": system,
            "Against": baseline,
            "Change (95% interval)": f"{test.change:+z.3f} ({test.low:+z.3f} to {test.high:+z.3f})",
            "Better, worse": f"{test.better:,}, {test.worse:,}",
            "p": "<0.001" if test.p < 0.001 else f"{test.p:.3f}",
        }

    groups = {name: [name] for name in found} if "--all" in sys.argv else GROUPS
    pairs = [("demote", other) for other in ("keep", "cut", "shingles")]
    n_queries = sum(len(found[name]["keep"]) for name in SITES + BUGS)
    return table(f"Mean {MEASURE}", [means(*group) for group in groups.items()]) + table(
        f"The {n_queries:,} queries of the sites and bug trackers, in paired t-tests",
        [pooled(*pair) for pair in [*pairs, ("demote, best B", "keep, best B")]],
    )


def with_whoosh(name: str, depth: int) -> None:
    """One index and one search for each query, with nothing scored against judgments."""
    schema = fields.Schema(id=fields.ID(stored=True), text=fields.TEXT)
    with TemporaryDirectory() as folder:
        ix = index.create_in(folder, schema)
        with ix.writer() as writer:
            for record in records(name):
                writer.add_document(id=record["id"], text=record["text"])
        with ix.searcher() as searcher:
            for text in read_queries(data_folder() / name / "queries.tsv").values():
                words = dict.fromkeys(schema["text"].process_text(text, mode="query"))
                searcher.search(query.Or([query.Term("text", w) for w in words]), limit=depth)


def with_command(name: str) -> None:
    folder = data_folder() / name
    files = "--queries", folder / "queries.tsv", "--qrels", folder / "qrels.txt"
    subprocess.run([DOCFREQ, "experiment", folder, *files], check=True, capture_output=True)


def speed(name: str = "cranfield-planted") -> None:
    jobs = {
        "Stock Whoosh: index once, search once": lambda: with_whoosh(name, Plan().depth),
        "Nine systems, from Python": lambda: run(name, Plan()).verdict,
        "Nine systems, the whole command": lambda: with_command(name),
    }
    times = best_times(*jobs.values())
    header(name, "Seconds", "Speed-up")
    for job, seconds in zip(jobs, times, strict=True):
        row(job, f"{seconds:.2f}", f"{times[0] / seconds:.1f}×")


def main() -> None:
    if "--speed" not in sys.argv:
        tables = quality()
        print(tables, end="")
        if "--write" in sys.argv:
            introduction = PAGE.read_text("utf-8").partition(MARKER)[0]
            PAGE.write_text(introduction + MARKER + tables, "utf-8")
            return
    speed()


if __name__ == "__main__":
    main()
