"""From counts, queries and judgments to a finished experiment."""

import logging
from collections.abc import Mapping
from itertools import groupby
from typing import Any

from docfreq_index import progress
from docfreq_index.analysis import Analysis
from docfreq_index.counts import Counts
from docfreq_index.errors import CorpusTooSmallError, InputError, SettingsError
from docfreq_index.experiment.changes import trial_words
from docfreq_index.experiment.engines import Engine, Fits, Run
from docfreq_index.experiment.judging import Judge, Qrels, counted, match_ids
from docfreq_index.experiment.plan import Plan, System
from docfreq_index.experiment.results import Experiment
from docfreq_index.settings import Settings

log = logging.getLogger(__name__)


def run_experiment(
    counts: Counts,
    queries: Mapping[Any, str] | None = None,
    qrels: Mapping[Any, Mapping[Any, int]] | None = None,
    plan: Plan | None = None,
    settings: Settings | None = None,
) -> Experiment:
    """Search a corpus with each system of a plan, and compare each with the first.

    Args:
        queries: Each one's text by its id. With none, single words of the corpus are tried.
        qrels: Each judged document's grade, by query. With none, only the changes are counted.
        settings: What each system starts from.
    """
    plan, settings = plan or Plan(), settings or Settings()
    rows = {id: row for row, id in enumerate(counts.ids)}
    texts = {str(id): text for id, text in (queries or {}).items()}
    if not texts and (queries is not None or qrels is not None or plan.leave_out_own):
        raise InputError("there are no queries; judgments and leaving out a document need them")

    judged: Qrels = {}
    notes: list[str] = []
    if qrels is not None:
        given = {str(q): {str(id): int(qrels[q][id]) for id in qrels[q]} for q in qrels}
        judged, notes = match_ids(given, texts, rows)
        texts = {query: texts[query] for query in judged}
    judge = Judge(judged, plan.measures, counts.ids) if judged else None

    analyses = _analyses(counts, plan.systems, settings, notes)
    systems = [system for system in plan.systems if system.name in analyses]
    if texts:
        split = counts.analyzer.terms if counts.analyzer else str.split
        terms = {query: split(text) for query, text in texts.items()}
    else:
        texts = {word: word for word in trial_words(counts, analyses[systems[1].name])}
        terms = {word: [word] for word in texts}
        notes.append(f"With no queries given, {len(texts):,} common or template words were tried.")

    own = rows if plan.leave_out_own else {}
    runs = {}
    with progress.task("Searching", len(systems) * len(terms)) as advance:
        for made_of, alike in groupby(systems, lambda each: (each.weighing, analyses[each.name])):
            engine = Engine(counts, *made_of, terms)
            for system in alike:
                rankings = {}
                for query in terms:
                    rankings[query] = engine.search(query, system, plan.depth, own.get(query))
                    advance(1)
                runs[system.name] = Run(rankings, engine.removed)
            del engine  # before the next takes as much memory again
    scores = {name: judge.scores(run) for name, run in runs.items()} if judge else {}

    if queries:
        notes += _remarks(runs[systems[0].name], rows, plan.leave_out_own)
    for note in notes:
        log.warning("%s", note)
    return Experiment(counts, plan, settings, texts, terms, judged, runs, scores, notes)


def _analyses(
    counts: Counts, systems: list[System], settings: Settings, notes: list[str]
) -> dict[str, Analysis | None]:
    """By system. One that refuses the corpus is noted and left out, while a comparison remains."""
    fits, left = Fits(counts), len(systems)
    analyses: dict[str, Analysis | None] = {}
    for system in systems:
        try:
            unfiltered = system.templates == "keep"
            analyses[system.name] = None if unfiltered else fits[system.settings(settings)]
        except SettingsError as error:
            raise SettingsError(f"system {system.name!r}: {error}") from error
        except (InputError, CorpusTooSmallError) as error:
            left -= 1
            if system is systems[0] or left < 2:
                raise
            notes.append(f"The system {system.name!r} is left out: {error}.")
    return analyses


def _remarks(baseline: Run, rows: Mapping[str, int], leave_out_own: bool) -> list[str]:
    """What the baseline's rankings show to be amiss with the queries."""
    rankings = baseline.rankings
    empty = [query for query, found in rankings.items() if not found.n_hits]
    notes = counted("Queries that match no document", empty, rankings)
    if leave_out_own:
        strangers = [query for query in rankings if query not in rows]
        return notes + counted("Queries with no document of their own id", strangers, rankings)
    mirrors = [q for q, found in rankings.items() if rows.get(q) in found.rows[:1].tolist()]
    if len(mirrors) > len(rankings) / 2:  # fewer may be ids that coincide
        what = "Queries that find their own id first, which --leave-out-own would drop"
        notes += counted(what, mirrors, rankings)
    return notes
