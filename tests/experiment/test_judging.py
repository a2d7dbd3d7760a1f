import ir_measures
import numpy as np
import pytest

from docfreq_index.errors import InputError, SettingsError
from docfreq_index.experiment.engines import Ranking, Run
from docfreq_index.experiment.judging import Judge
from docfreq_index.experiment.measures import parse_measure

IDS = ["a page", "x-1", "x-01", "nul\0one", "nul\0two", "\ud800", "日本", "none"]
QUERIES = ["q-1", "r-1", "01", "1", "two words", "a,b"]


def judged(qrels, rankings, measures):
    found = {
        query: Ranking(np.array(rows, int), -np.arange(len(rows), dtype=float), 0, 0)
        for query, rows in rankings.items()
    }
    return list(Judge(qrels, measures, IDS).scores(Run(found, None)).values())


def ndcg(found, every, gain=lambda grade: grade):
    def dcg(gains):
        return sum(max(each, 0) / np.log2(rank) for rank, each in enumerate(gains[:3], 2))

    best = dcg(sorted(map(gain, every), reverse=True))
    return best and dcg([0 if grade is None else gain(grade) for grade in found]) / best


def err(found, every):
    stops = [(2 ** max(grade or 0, 0) - 1) / 16 for grade in found[:3]]
    return sum(p / (n + 1) * np.prod(1 - np.array(stops[:n])) for n, p in enumerate(stops))


def precision(found, least, depth):
    return sum((grade or 0) >= least for grade in found[:depth]) / depth


BY_DEFINITION = {
    "nDCG(gains={1: 9, 2: -1})@3": lambda *both: ndcg(*both, lambda n: {1: 9, 2: -1}.get(n, n)),
    "nDCG@3": ndcg,
    "nDCG(judged_only=True)@3": lambda found, every: ndcg(
        [grade for grade in found if grade is not None and grade >= 0], every
    ),
    "nDCG(dcg='exp-log2')@3": lambda *both: ndcg(*both, lambda n: 2 ** max(n, 0) - 1),
    "ERR@3": err,
    "P(rel=2)@2": lambda found, every: precision(found, 2, 2),
    "P@5": lambda found, every: precision(found, 1, 5),
}


@pytest.mark.parametrize("seed", range(8))
def test_measures_agree_with_their_definitions_whatever_the_ids_and_grades(seed):
    rng = np.random.default_rng(seed)
    qrels, rankings = {}, {}
    for query in QUERIES:
        ids = [[*IDS, "absent"][n] for n in rng.permutation(9)[: rng.integers(1, 6)]]
        qrels[query] = {id: int(rng.choice([-(2**70), -2, -1, 0, 1, 2, 4])) for id in ids}
        rankings[query] = rng.permutation(len(IDS))[: rng.integers(7)]
    scores = judged(qrels, rankings, list(BY_DEFINITION))
    for own, define in zip(scores, BY_DEFINITION.values(), strict=True):
        expected = [
            define([grades.get(IDS[row]) for row in rankings[query]], list(grades.values()))
            for query, grades in qrels.items()
        ]
        assert own == pytest.approx(expected, abs=1e-5)


def test_every_measure_is_refused_or_scores_only_negative_grades_and_empty_rankings():
    qrels = {"bad": {"x-1": -2}, "empty": {"x-1": 1}, "good": {"x-1": 1}}
    scored = set()
    for name in (stem + at for stem in ir_measures.measures.registry for at in ("", "@2")):
        try:
            (scores,) = judged(qrels, {"bad": [0, 1], "empty": [], "good": [1]}, [name])
        except SettingsError:
            continue
        scored.add(name)
        assert scores[2] > scores[1] == 0, name
        assert scores[0] == 0 or name.startswith("Judged"), name
    assert scored >= {"AP", "Bpref", "infAP", "ERR@2", "RR@2", "Compat", "SetF"}


@pytest.mark.parametrize(("measure", "most"), [("nDCG@3", 1000), ("ERR@3", 4)])
def test_a_grade_above_the_limit_is_named(measure, most):
    (scores,) = judged({"q": {"x-1": most, "x-01": 1}}, {"q": [2, 1]}, [measure])
    assert scores == pytest.approx([BY_DEFINITION[measure]([1, most], [1, most])], abs=1e-5)
    with pytest.raises(InputError, match=f"'x-1' the grade {most + 1} for query 'q'.* to {most}"):
        judged({"q": {"x-1": most + 1}}, {"q": [1]}, ["AP", measure])


def test_names_take_parameters_and_a_cutoff():
    assert parse_measure(" P(rel=2) @ 5") == ir_measures.P(rel=2) @ 5
    assert parse_measure("IPrec@0.5") == ir_measures.IPrec(recall=0.5)
    assert parse_measure("MAP") == ir_measures.AP
