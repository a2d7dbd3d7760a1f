"""Matching judgments to the queries and the corpus, and scoring rankings with ir_measures."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import islice
from typing import Any

import numpy as np

from docfreq_index.arrays import Floats
from docfreq_index.errors import InputError, SettingsError, did_you_mean, needs_extra
from docfreq_index.experiment.engines import Run

type Qrels = dict[str, dict[str, int]]

_BATCH = 500  # queries; ir_measures wants each hit as a Python object


def match_ids(
    qrels: Qrels, queries: Collection[str], documents: Collection[str]
) -> tuple[Qrels, list[str]]:
    """The judgments of the queries that are given, and a note on each kind of mismatch."""
    kept = {query: qrels[query] for query in queries if qrels.get(query)}
    if not kept:
        raise InputError(
            f"none of the {len(qrels):,} judged query ids ({_some(qrels)}) "
            f"is among the {len(queries):,} queries ({_some(queries)})"
        )
    judged = dict.fromkeys(id for grades in kept.values() for id in grades)
    missing = [id for id in judged if id not in documents]
    if len(missing) == len(judged):
        raise InputError(
            f"none of the {len(judged):,} judged document ids ({_some(judged)}) is among the "
            f"corpus's {len(documents):,} ({_some(documents)}); --id-field names the field of ids"
        )
    textless = [query for query in qrels if query not in queries]
    unjudged = [query for query in queries if query not in kept]
    hopeless = [
        query
        for query, grades in kept.items()
        if not any(grade > 0 and id in documents for id, grade in grades.items())
    ]
    return kept, [
        *counted("Judged queries that are not among the queries, left out", textless, qrels),
        *counted("Queries with no judgments, left out", unjudged, queries),
        *counted("Judged documents that are not in the corpus, so never found", missing, judged),
        *counted("Queries with no relevant document in the corpus, scored 0", hopeless, kept),
    ]


def counted(what: str, ids: Collection[str], among: Collection[str]) -> list[str]:
    """A note on some ids, if there are any."""
    return [f"{what}: {len(ids):,} of {len(among):,} ({_some(ids)})."] if ids else []


def _some(ids: Iterable[str]) -> str:
    first = [repr(id) for id in islice(ids, 4)]
    return ", ".join(first if len(first) < 4 else [*first[:3], "..."])


class Judge:
    """Scores runs against judgments."""

    def __init__(self, qrels: Qrels, measures: Sequence[str], ids: Sequence[str]) -> None:
        with needs_extra("experiment"):
            import ir_measures

        self._measures = list(dict.fromkeys(_measure(name, ir_measures) for name in measures))
        self._ids = np.array(ids, object)
        self._queries = list(qrels)
        self._evaluators = [
            ir_measures.evaluator(self._measures, {query: qrels[query] for query in batch})
            for batch in (self._queries[n : n + _BATCH] for n in range(0, len(qrels), _BATCH))
        ]

    def scores(self, run: Run) -> dict[str, Floats]:
        """For each measure, the score of each query. One that finds nothing scores 0."""
        found: dict[Any, dict[str, float]] = {measure: {} for measure in self._measures}
        for evaluator in self._evaluators:
            for metric in evaluator.iter_calc(self._hits(run, evaluator.qrel_qids)):
                found[metric.measure][metric.query_id] = metric.value
        return {
            str(measure): np.array([values[query] for query in self._queries], float)
            for measure, values in found.items()
        }

    def _hits(self, run: Run, queries: Iterable[str]) -> Mapping[str, Mapping[str, float]]:
        return {
            query: dict(zip(self._ids[found.rows].tolist(), found.scores.tolist(), strict=True))
            for query in queries
            if len((found := run.rankings[query]).rows)
        }


def _measure(name: str, ir_measures: Any) -> Any:
    try:
        measure = ir_measures.parse_measure(name)
        supported = ir_measures.DefaultPipeline.supports(measure)
    except NameError as error:
        known = {known.lower(): known for known in reversed(ir_measures.measures.registry)}
        stem = name.partition("@")[0]
        hint = did_you_mean(stem, known)
        if stem.lower() in known:
            hint = f"; write it {known[stem.lower()]}{name.removeprefix(stem)}"
        raise SettingsError(f"ir_measures has no measure {name!r}{hint}") from error
    except (ValueError, AssertionError, KeyError) as error:  # it checks parameters by assert
        raise SettingsError(f"measure {name!r}: {error}") from error
    if not supported:
        raise SettingsError(f"measure {name!r}: no installed provider of ir_measures computes it")
    for parameter in "cutoff", "rel":  # trec_eval aborts the process, or raises, on these
        if not 0 < measure.params.get(parameter, 1) < 2**31:
            raise SettingsError(f"measure {name!r}: {parameter} is out of range")
    if not isinstance(measure.aggregator(), ir_measures.MeanAgg):
        raise SettingsError(f"measure {name!r}: is a total, and the tests compare means")
    return measure
