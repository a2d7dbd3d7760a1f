"""Every method on every judged collection, as the tables of docs/results.md, and then the speed.

Add `--write` to put the tables into that page, or `--speed` for the speed alone.
"""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from whoosh import fields, index, query

from benchmarks.harness import DOCFREQ, best_times, data_folder, header, records, row
from docfreq_index import Settings
from docfreq_index.experiment import Experiment, Plan, run_experiment
from docfreq_index.experiment.significance import LEVEL
from docfreq_index.loading import load_counts
from docfreq_index.sources import read_qrels, read_queries

COLLECTIONS = (
    *("bugs-seamonkey", "bugs-hadoop", "cacm"),
    *("cranfield-planted", "cisi-planted", "med-planted"),
    *("cranfield", "cisi", "med", "jsquad"),
)
MEASURE = "nDCG@10"
PAGE = Path(__file__).parents[1] / "docs" / "results.md"
MARKER = "<!-- Below this line: the output of the benchmark. -->\n"


def run(name: str) -> Experiment:
    folder = data_folder() / name
    settings = Settings(analyzer="japanese" if name == "jsquad" else "standard")
    return run_experiment(
        load_counts([folder / "docs.jsonl.gz"], settings),
        read_queries(folder / "queries.tsv"),
        read_qrels(folder / "qrels.txt"),
        Plan(leave_out_own=name.startswith("bugs-")),
        settings,
    )


def table(title: str, rows: list[dict[str, str]]) -> str:
    lines = [list(rows[0]), ["---"] * len(rows[0]), *(cells.values() for cells in rows)]
    return f"\n## {title}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines)


def marked(system: dict, measure: str) -> str:
    p = system[f"{measure} p_holm"]
    mark = "" if p is None or p >= LEVEL else " ▲" if system[f"{measure} change"] > 0 else " ▼"
    return f"{system[measure]:.3f}{mark}"


def default_row(name: str, result: Experiment) -> dict[str, str]:
    keep, demote = result.rows[:2]
    keys = "change", "low", "high", "better", "worse", "p_holm"
    change, low, high, better, worse, p = (demote[f"{MEASURE} {key}"] for key in keys)
    finding = "no significant change" if p >= LEVEL else "helps" if change > 0 else "hurts"
    ahead = [each["system"] for each in result.rows if each[MEASURE] >= demote[MEASURE] + 0.001]
    return {
        "Collection": name,
        "Queries": f"{len(result.queries):,}",
        "keep": f"{keep[MEASURE]:.3f}",
        "demote": f"{demote[MEASURE]:.3f}",
        "Change (95% interval)": f"{change:+z.3f} ({low:+z.3f} to {high:+z.3f})",
        "Better, worse": f"{better:,}, {worse:,}",
        "p": "<0.001" if p < 0.001 else f"{p:.3f}",
        "Finding": finding if demote["postings removed"] else "nothing filtered",
        "Ahead of demote by 0.001 or more": ", ".join(ahead) or "none",
    }


def quality() -> str:
    defaults, systems = [], {}
    for name in COLLECTIONS:
        print(name, file=sys.stderr)
        result = run(name)
        defaults.append(default_row(name, result))
        systems[name] = result.rows

    def by_system(title, cell):
        rows = [
            {"Collection": name} | {each["system"]: cell(each) for each in systems[name]}
            for name in COLLECTIONS
        ]
        return table(title, rows)

    return "".join(
        [
            table(f"The default against no filter, in {MEASURE}", defaults),
            *(by_system(m, lambda each, m=m: marked(each, m)) for m in Plan().measures),
            by_system("Postings removed", lambda each: f"{each['postings removed']:.1%}"),
        ]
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
        "Eight systems, from Python": lambda: run(name).verdict,
        "Eight systems, the whole command": lambda: with_command(name),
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
