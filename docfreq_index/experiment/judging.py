"""Matching judgments to the queries and the corpus, and scoring rankings with ir_measures."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import batched, islice
from typing import Any

import numpy as np

from docfreq_index.arrays import Floats
from docfreq_index.errors import InputError
from docfreq_index.experiment.engines import Run
from docfreq_index.experiment.measures import max_grade, parse_measure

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
    """Scores runs against judgments.

    ir_measures sees numbers in place of ids, because its programs misread hyphens, spaces and
    more. It sees one measure at a time, because the parameters of one leak into the others.
    """

    def __init__(self, qrels: Qrels, measures: Sequence[str], ids: Sequence[str]) -> None:
        self._measures = list(dict.fromkeys(map(parse_measure, measures)))
        _check_grades(qrels, self._measures)
        numbers = {id: str(row) for row, id in enumerate(ids)}
        self._documents = np.array(list(numbers.values()), object)
        self._queries = list(qrels)
        numbered = {
            str(number): {numbers.setdefault(id, str(len(numbers))): n for id, n in grades.items()}
            for number, grades in enumerate(qrels.values())
        }
        self._batches = [
            [_evaluator(measure, dict(batch)) for measure in self._measures]
            for batch in batched(numbered.items(), _BATCH, strict=False)
        ]

    def scores(self, run: Run) -> dict[str, Floats]:
        """For each measure, the score of each query. One that finds nothing scores 0."""
        scores = np.zeros((len(self._measures), len(self._queries)))
        for evaluators in self._batches:
            hits = self._hits(run, evaluators[0].qrel_qids)
            for own, evaluator in zip(scores, evaluators, strict=True):
                for metric in evaluator.iter_calc(hits) if hits else ():
                    own[int(metric.query_id)] = metric.value
        return dict(zip(map(str, self._measures), scores, strict=True))

    def _hits(self, run: Run, numbers: Iterable[str]) -> Mapping[str, Mapping[str, float]]:
        return {
            number: dict(zip(self._documents[found.rows], found.scores.tolist(), strict=True))
            for number in numbers
            if len((found := run.rankings[self._queries[int(number)]]).rows)
        }


def _check_grades(qrels: Qrels, measures: Iterable[Any]) -> None:
    grade, query, id = max((n, query, id) for query in qrels for id, n in qrels[query].items())
    strictest = min(measures, key=max_grade)
    if grade > max_grade(strictest):
        raise InputError(
            f"the judgments give {id!r} the grade {grade} for query {query!r}, "
            f"and {strictest} takes grades up to {max_grade(strictest)}"
        )


def _evaluator(measure: Any, qrels: Qrels) -> Any:
    """One that is safe from negative grades, which all mean the same to trec_eval.

    It crashes on a query that has no others, so such a query gets a 0 for no real document.
    """
    gains = measure.params.get("gains", {})

    def safe(grades: dict[str, int]) -> dict[str, int]:
        worth = {id: max(gains.get(grade, grade), -1) for id, grade in grades.items()}
        return worth if max(worth.values()) >= 0 else worth | {"none": 0}

    plain = measure(gains={}) if gains else measure
    return plain.evaluator({query: safe(grades) for query, grades in qrels.items()})
