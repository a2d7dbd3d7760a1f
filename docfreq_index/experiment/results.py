"""A finished experiment: its table, its verdict, and the searches that changed."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from docfreq_index.arrays import Floats
from docfreq_index.counts import Counts
from docfreq_index.errors import InputError, did_you_mean
from docfreq_index.experiment.changes import PAGE, Change
from docfreq_index.experiment.engines import Run
from docfreq_index.experiment.judging import Qrels
from docfreq_index.experiment.plan import Plan
from docfreq_index.experiment.significance import LEVEL, Difference, compare
from docfreq_index.settings import Settings

Row = dict[str, Any]


@dataclass(frozen=True, repr=False)
class Experiment:
    """What `run_experiment` found.

    Attributes:
        queries, terms: The text and the terms of each query that was run, by its id.
        qrels: The judgments of those queries; empty if there are none.
        runs: By system, the baseline first. A system that refused the corpus has none.
        scores: By system and then measure, an array with a score for each of `queries`.
        notes: Ids that did not match, and systems that were left out.
    """

    counts: Counts
    plan: Plan
    settings: Settings
    queries: dict[str, str]
    terms: dict[str, list[str]]
    qrels: Qrels
    runs: dict[str, Run]
    scores: dict[str, dict[str, Floats]]
    notes: list[str]

    def __repr__(self) -> str:
        return f"<Experiment: {self.verdict}>"

    @property
    def baseline(self) -> str:
        return next(iter(self.runs))

    @property
    def measures(self) -> list[str]:
        return list(self.scores.get(self.baseline, ()))

    @cached_property
    def rows(self) -> list[Row]:
        """One for each system, as `pandas.DataFrame` takes them."""
        rows: list[Row] = [{"system": name} for name in self.runs]
        for measure in self.measures:
            scores = np.array([self.scores[name][measure] for name in self.runs])
            differences = [None, *compare(scores[0], scores[1:])]
            for row, own, difference in zip(rows, scores, differences, strict=True):
                row[measure] = float(own.mean())
                for field in Difference._fields:
                    row[f"{measure} {field}"] = getattr(difference, field, None)
        for row, (name, run) in zip(rows, self.runs.items(), strict=True):
            moves = self._moves(name).values()
            row["searches changed"] = len(moves)
            row["documents replaced"] = sum(max(map(len, move)) for move in moves)
            row["postings removed"] = int(run.removed.sum()) / self.counts.matrix.nnz
        return rows

    @property
    def verdict(self) -> str:
        """What is significant, and what is not, in plain words."""
        rows, size = self.rows[1:], len(self.queries)
        if not self.qrels:
            name, changed = rows[0]["system"], rows[0]["searches changed"]
            return (
                f"Against {self.baseline}, {name} changes the first {PAGE} documents in "
                f"{changed:,} of {size:,} searches."
                + " It takes judgments to tell whether that is for the better."
                * bool(changed)
            )
        if size < 2:
            return "One query is too few to tell any difference from chance."
        measure, groups = self.measures[0], defaultdict(list)
        for row in rows:
            significant = row[f"{measure} p_holm"] < LEVEL
            groups[np.sign(row[f"{measure} change"]) * significant].append(row["system"])
        findings = {1: "significantly better", -1: "significantly worse"}
        findings[0] = "not significantly different"
        clauses = [f"{_subject(groups[key])} {findings[key]}" for key in findings if groups[key]]
        return (
            f"Against {self.baseline}, in {measure} over {size:,} queries, {'; '.join(clauses)} "
            f"(paired t-tests with Holm's correction, at {LEVEL})."
        )

    def changes(self, system: str | None = None) -> list[Change]:
        """The searches whose first page a system changes, by default the one after the baseline.

        Those to which it brings the most documents with a real match come first.
        """
        system = system or list(self.runs)[1]
        if system not in self.runs:
            raise InputError(f"no system is called {system!r}{did_you_mean(system, self.runs, 0)}")
        run, counts, ranked = self.runs[system], self.counts, []
        mostly = {counts.terms[n] for n in np.flatnonzero(2 * run.removed >= counts.term_df)}
        for query, (entered, left) in self._moves(system).items():
            before, after = self.runs[self.baseline].rankings[query], run.rankings[query]
            change = Change(
                query,
                self.queries[query],
                [term for term in dict.fromkeys(self.terms[query]) if term in mostly],
                before.n_hits,
                after.n_real,
                [counts.ids[row] for row in entered],
                [counts.ids[row] for row in left],
            )
            risen = set(after.rows[: min(after.n_real, PAGE)].tolist()).intersection(entered)
            ranked.append(((len(risen), len(left), before.n_hits - after.n_real), change))
        return [change for _, change in sorted(ranked, key=lambda pair: pair[0], reverse=True)]

    def to_json(self) -> dict[str, Any]:
        return {
            "baseline": self.baseline,
            "measures": self.measures,
            "queries": len(self.queries),
            "systems": self.rows,
            "verdict": self.verdict,
            "notes": self.notes,
        }

    def _moves(self, system: str) -> dict[str, tuple[list[int], list[int]]]:
        """The rows that enter and leave the first page, for each query where any do."""
        moves = {}
        for query in self.queries:
            before, after = (
                self.runs[name].rankings[query].rows[:PAGE].tolist()
                for name in (self.baseline, system)
            )
            if set(before) != set(after):
                entered = [row for row in after if row not in before]
                moves[query] = entered, [row for row in before if row not in after]
        return moves


def _subject(names: list[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} and {last} are" if others else f"{last} is"
