import numpy as np
import pytest

from docfreq_index import Counts, Settings, analyze
from docfreq_index.errors import CorpusTooSmallError, InputError, SettingsError
from docfreq_index.experiment import Plan, engines, judging, run_experiment
from tests import corpora

TWO = Plan(["keep", "hide"], ["RR"])


def test_the_usual_systems_and_the_verdict(result):
    assert len(result.rows) == 9
    assert result.rows[0]["nDCG@10 p"] is None
    demote = result.rows[1]
    assert demote["nDCG@10 change"] == pytest.approx(demote["nDCG@10"] - result.rows[0]["nDCG@10"])
    assert demote["nDCG@10 p"] < demote["nDCG@10 p_holm"] < 0.05
    better, *_ = result.verdict.split(";")
    assert better.startswith("Against keep, in nDCG@10 over 60 queries, demote, hide")
    assert "are significantly better" in better


def test_the_verdict_names_losses_and_draws(counts, queries, qrels):
    result = run_experiment(counts, queries, qrels, Plan(["demote", "keep", "hide"]))
    assert "keep is significantly worse; hide is not significantly different" in result.verdict


def test_postings_removed_are_those_that_the_bodies_lack(result, corpus):
    bodies = Counts.from_texts(corpus.bodies).matrix.nnz
    removed = [row["postings removed"] for row in result.rows[:2]]
    assert removed == pytest.approx([0, 1 - bodies / result.counts.matrix.nnz], abs=0.002)


def test_a_query_with_no_results_scores_zero(counts):
    queries = {1: "privacy", 2: "the", 3: "sitemap"}
    result = run_experiment(
        counts, queries, {q: {f"d{n}": 1 for n in range(300)} for q in queries}, TWO
    )
    assert result.scores["keep"]["RR"].tolist() == [1, 0, 1]
    assert result.rows[1]["RR"] == pytest.approx(1 / 3)
    assert result.notes == ["Queries that match no document: 1 of 3 ('2')."]


def test_scores_do_not_depend_on_batches(result, counts, queries, qrels, monkeypatch):
    monkeypatch.setattr(judging, "_BATCH", 7)
    batched = run_experiment(counts, queries, qrels, Plan(["keep", "hide"]))
    assert np.array_equal(batched.scores["hide"]["AP"], result.scores["hide"]["AP"])


@pytest.mark.parametrize("measure", ["RR", "RR@10"])  # two providers, which break ties differently
def test_tied_documents_are_scored_in_the_order_of_the_ranking(corpus, measure):
    counts = Counts.from_texts([*corpus.texts, *["otter"] * 3], [*corpus.ids, "b", "c", "a"])
    qrels = {id: {id: 1} for id in "bca"}
    result = run_experiment(
        counts, dict.fromkeys(qrels, "otter"), qrels, TWO.replace(measures=measure)
    )
    assert result.scores["keep"][measure] == pytest.approx([1, 1 / 2, 1 / 3])


def test_leaving_out_a_querys_own_document(counts, corpus):
    queries = {f"d{n}": corpus.bodies[n] for n in range(5)}
    whole = run_experiment(counts, queries, plan=TWO.replace(depth=6))
    assert "--leave-out-own would drop: 5 of 5" in whole.notes[0]
    result = run_experiment(counts, queries, plan=TWO.replace(depth=5, leave_out_own=True))
    assert not result.notes
    for query, found in result.runs["hide"].rankings.items():
        assert found.rows.tolist() == whole.runs["hide"].rankings[query].rows[1:].tolist()


def test_ids_that_do_not_match_are_counted(counts):
    queries = dict.fromkeys(["a", "b", "unjudged"], "privacy")
    qrels = {"a": {"d1": 1, "D2": 1}, "b": {"D3": 1}, "textless": {"d1": 1}}
    result = run_experiment(counts, queries, qrels, TWO)
    assert list(result.queries) == ["a", "b"]
    assert [note.partition(": ")[2] for note in result.notes] == [
        "1 of 3 ('textless').",
        "1 of 3 ('unjudged').",
        "2 of 3 ('D2', 'D3').",
        "1 of 2 ('b').",
    ]


def test_ids_that_never_match_stop_it(counts):
    with pytest.raises(InputError, match=r"1 judged query ids \('01'\) .* queries \('1'\)"):
        run_experiment(counts, {"1": "privacy"}, {"01": {"d1": 1}})
    with pytest.raises(InputError, match=r"document ids \('1'\) .* 300 \('d0', 'd1'"):
        run_experiment(counts, {"1": "privacy"}, {"1": {"1": 1}})


@pytest.mark.parametrize(
    ("measure", "message"),
    [
        ("ndcg@10", "write it nDCG@10"),
        ("P", "measure 'P'"),
        ("P@0", "out of range"),
        ("AP(rel=0)", "out of range"),
        ("P@1.5", "cutoff"),
        ("P@", "must be in format"),
        ("NumRet", "is a total"),
        ("Accuracy", "undefined for some rankings"),
        ("P@True", "out of range"),
        ("P(2)@5", "must be in format"),
        ("P(rel=print())@5", "must be in format"),
        ("P(size=2)@5", "unsupported params"),
        ("IPrec@1.5", "out of range"),
        ("nDCG(gains={1: 0.5})", "out of range"),
        ("nDCG(gains={1: 4294967296})", "out of range"),
    ],
)
def test_a_bad_measure_is_explained(counts, queries, qrels, measure, message):
    with pytest.raises(SettingsError, match=message):
        run_experiment(counts, queries, qrels, Plan(measures=[measure]))


def test_a_system_that_refuses_the_corpus_is_left_out(counts, queries, qrels):
    bags = Counts(counts.matrix, counts.terms, counts.ids)
    result = run_experiment(bags, queries, qrels, Plan(["keep", "shingles", "demote"]))
    assert list(result.runs) == ["keep", "demote"]
    assert "'shingles' is left out: the shingles method needs word order" in result.notes[0]
    with pytest.raises(InputError, match="needs word order"):
        run_experiment(bags, queries, qrels, Plan(["shingles", "keep", "demote"]))
    with pytest.raises(CorpusTooSmallError):
        run_experiment(counts.take(slice(5)))


def test_each_distinct_fit_is_made_once(counts, monkeypatch):
    fits = []
    monkeypatch.setattr(engines, "analyze", lambda *given: fits.append(0) or analyze(*given))
    sweep = {"min_documents": [5, 40], "protect": [[], ["sitemap"]], "b": [0.5, 1]}
    plan = Plan(["keep", {"templates": "hide", "sweep": sweep}])
    result = run_experiment(counts, {"footer": "sitemap", "notice": "confidential"}, plan=plan)
    assert len(fits) == 2
    found = [[len(each.rows) for each in run.rankings.values()] for run in result.runs.values()]
    assert found[1::2] == [[0, 0], [150, 0], [0, 30], [150, 30]]


def test_a_disabled_template_does_not_trouble_other_methods(counts):
    settings = Settings(disable=tuple(each.name for each in analyze(counts).templates))
    result = run_experiment(counts, plan=Plan(["keep", "demote", "shingles"]), settings=settings)
    assert [row["postings removed"] > 0 for row in result.rows] == [False, False, True]


def test_with_only_a_corpus_the_words_that_templates_drown_come_first(counts):
    result = run_experiment(counts, plan=Plan(["keep", "demote"]))
    change = result.changes()[0]
    assert (change.query, change.hits, change.real_hits) == ("privacy", 156, 6)
    assert change.template_words == ["privacy"]
    assert len(change.entered) == len(change.left)
    assert {f"d{n}" for n in range(1, 300, 50)} & set(change.entered)
    assert result.rows[1]["searches changed"] == len(result.changes())


def test_with_no_templates_no_search_changes():
    result = run_experiment(Counts.from_texts(corpora.prose(200)), plan=Plan(["keep", "hide"]))
    assert result.changes() == []
    assert result.verdict.endswith("in 0 of 500 searches.")
