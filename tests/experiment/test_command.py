import csv
import json
import runpy

import ir_measures
import pytest

from docfreq_index import Counts
from docfreq_index.experiment import Plan, run_experiment, save_experiment
from docfreq_index.experiment.measures import parse_measure


def rescored(folder, qrels):
    """Each system's saved row, and what ir_measures makes of its saved run."""
    record = json.loads((folder / "experiment.json").read_text("utf-8"))
    measures = list(map(parse_measure, record["measures"]))
    for row in record["systems"]:
        run = ir_measures.read_trec_run(str(folder / record["runs"][row["system"]]))
        yield row, ir_measures.calc(measures, ir_measures.read_trec_qrels(str(qrels)), run)


def test_figures_agree_with_ir_measures_on_the_saved_runs(run, files, tmp_path):
    with files[2].open("a") as queries, files[4].open("a") as qrels:
        queries.write("gone\tsitemap\n")  # hide finds nothing for it
        qrels.write("gone 0 d2 1\n")
    measures = "nDCG@10", "AP", "RR@5", "P(rel=2)@3", "Judged@10"
    flags = [f"--measure={measure}" for measure in measures]
    printed = run("experiment", *files, *flags, "--format", "json", "-o", tmp_path / "out")
    lines = map(json.loads, (tmp_path / "out/scores.jsonl").read_text().splitlines())
    saved = {(line["system"], line["query"]): line for line in lines}
    systems = list(rescored(tmp_path / "out", files[4]))
    assert [row for row, _ in systems] == json.loads(printed.out)["systems"]
    assert (len(systems), len(saved)) == (9, 9 * 61)
    for row, (means, metrics) in systems:
        assert {m: row[m] for m in measures} == pytest.approx({str(m): means[m] for m in means})
        for query, measure, value in metrics:
            assert saved[row["system"], query][str(measure)] == value


def test_a_saved_folder_repeats_the_experiment(run, files, tmp_path):
    plan = tmp_path / "plan.yaml"
    plan.write_text("systems: [keep, {name: ../x, sweep: {b: [0.2, 1], add: [[no, bada]]}}]")
    first, second = tmp_path / "first", tmp_path / "second"
    run("experiment", *files, "--plan", plan, "--depth", 20, "--protect", "policy", "-o", first)
    names = "queries.jsonl", "qrels.txt", "plan.yaml", "config.yaml"
    again = [f"--{name.partition('.')[0]}={first / name}" for name in names]
    run("experiment", files[0], *again, "-o", second)
    contents = [{path.name: path.read_text() for path in f.rglob("*.*")} for f in (first, second)]
    assert contents[0] == contents[1]
    assert len(list(first.glob("runs/*.run"))) == 3
    record = json.loads(contents[0]["experiment.json"])
    assert record["versions"]["ir-measures"] == ir_measures.__version__


def test_ids_with_spaces_survive_in_saved_runs(corpus, tmp_path):
    counts = Counts.from_texts(corpus.texts, ["my page", "my%20page", *corpus.ids[2:]])
    qrels = {"q 1": {"my%20page": 1}}
    result = run_experiment(counts, {"q 1": "privacy"}, qrels, Plan(["keep", "hide"], ["AP"]))
    save_experiment(result, tmp_path)
    for row, (means, _) in rescored(tmp_path, tmp_path / "qrels.txt"):
        assert row["AP"] == means[ir_measures.AP] > 0
    assert "too few" in result.verdict


def test_a_folder_in_use_is_left_alone(run, files, tmp_path):
    before = files[4].read_text()
    outcome = run("experiment", *files, "-o", tmp_path)
    assert (outcome.code, files[4].read_text()) == (1, before)
    assert "is in use" in outcome.err


def test_the_table_and_csv(run, files, result):
    outcome = run("experiment", *files)
    demote = outcome.out.splitlines()[3].split()
    assert demote[:2] == ["demote", f"{result.rows[1]['nDCG@10']:.3f}"]
    assert " ".join(outcome.out.split()).endswith(result.verdict)
    assert all("read the text from" in line for line in outcome.err.splitlines())
    outcome = run("experiment", *files, "--format", "csv")
    rows = list(csv.DictReader(outcome.out.splitlines()))
    assert [float(row["AP"]) for row in rows] == [row["AP"] for row in result.rows]
    assert result.verdict in outcome.err


def test_a_beir_folder(run, corpus, queries, qrels, result, tmp_path):
    for name, texts in (
        ("corpus", dict(zip(corpus.ids, corpus.texts, strict=True))),
        ("queries", queries),
    ):
        lines = (json.dumps({"_id": id, "text": text}) + "\n" for id, text in texts.items())
        (tmp_path / f"{name}.jsonl").write_text("".join(lines))
    (tmp_path / "qrels").mkdir()
    lines = (f"{q}\t{id}\t{grade}\n" for q in qrels for id, grade in qrels[q].items())
    (tmp_path / "qrels/test.tsv").write_text("query-id\tcorpus-id\tscore\n" + "".join(lines))
    assert json.loads(run("experiment", tmp_path, "--format", "json").out)["systems"] == result.rows


def test_a_folder_with_queries_and_judgments(run, files, result, tmp_path):
    (folder := tmp_path / "collection").mkdir()
    for name, file in zip(("docs.jsonl", "queries.tsv", "qrels.txt"), files[::2], strict=True):
        (folder / name).write_bytes(file.read_bytes())
    assert json.loads(run("experiment", folder, "--format", "json").out)["systems"] == result.rows


def test_an_index_gives_what_its_documents_do(run, files, result, tmp_path):
    run("index", files[0], tmp_path / "index")
    outcome = run("experiment", tmp_path / "index", *files[1:], "--format", "json")
    assert json.loads(outcome.out)["systems"] == result.rows


def test_with_only_queries(run, corpus_file, tmp_path):
    (tmp_path / "log.tsv").write_text("1\tsitemap \x1b[2J\n2\totter\n")
    outcome = run("experiment", corpus_file, "--queries", tmp_path / "log.tsv", "--changes", "hide")
    assert "The searches that hide changes most" in outcome.out
    assert "1: sitemap \\u001b[2J" in outcome.out
    assert "Queries that match no document: 1 of 2" in outcome.err


def test_with_only_a_corpus(run, corpus_file):
    found = json.loads(run("experiment", corpus_file, "--limit", 1, "--format", "json").out)
    assert [change["query"] for change in found["changes"]] == ["privacy"]


def test_changes_as_csv(run, files, result):
    printed = run("experiment", *files, "--changes", "hide", "--limit", 3, "--format", "csv").out
    entered = [row["entered"].split(", ") for row in csv.DictReader(printed.splitlines())]
    assert entered == [change.entered for change in result.changes("hide")[:3]]


def test_options_that_need_others(run, files):
    assert "give --queries" in run("experiment", files[0], *files[3:]).err
    assert "give --qrels" in run("experiment", *files[:3], "--measure", "AP").err
    assert "did you mean 'hide'" in run("experiment", *files, "--changes", "hid").err


def test_the_demo(capsys, pytestconfig):
    result = runpy.run_path(pytestconfig.rootpath / "demo/experiment.py")["result"]
    assert len(result.queries) > 100
    assert min(row["nDCG@10"] for row in result.rows) > 0.2
    assert capsys.readouterr().out.endswith(f"{result.verdict}\n")
