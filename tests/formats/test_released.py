"""What a released version stored still opens, and gives what it gave. `v1` is commit 058adb8's."""

import json
import shutil
from pathlib import Path

import pytest
import yaml

from docfreq_index import Analysis
from docfreq_index.export import export_stoplist
from docfreq_index.whoosh import open_index
from tests.formats import freeze

V1 = Path(__file__).with_name("v1")
GIVEN = json.loads((V1 / "given.json").read_text())


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(V1, tmp_path / "v1")


@pytest.fixture(scope="module")
def now(tmp_path_factory):
    return freeze.describe(shutil.copytree(V1, tmp_path_factory.mktemp("formats") / "v1"))


@pytest.mark.parametrize("name", GIVEN)
def test_it_gives_what_it_gave(name, now):
    assert now[name] == GIVEN[name]


@pytest.mark.parametrize("name", freeze.ANALYSES)
def test_an_analysis_survives_being_saved_again(name, folder):
    Analysis.load(folder / f"{name}.docfreq").save(folder / "again.docfreq")
    again = Analysis.load(folder / "again.docfreq")
    assert freeze.describe_analysis(again, freeze.english()) == GIVEN[name]


@pytest.mark.parametrize(("kind", "parse"), [("json", json.loads), ("yaml", yaml.safe_load)])
def test_the_weights_are_written_as_they_were(kind, parse):
    written = export_stoplist(Analysis.load(V1 / "ordered.docfreq"), f"weights-{kind}")
    assert parse(written) == parse((V1 / f"weights.{kind}").read_text())


@pytest.mark.parametrize(("name", "found"), [("analysed", [True]), ("removed", [])])
def test_an_index_still_knows_its_templates_in_a_new_document(name, found, folder):
    ix = open_index(folder / name)
    with ix.writer() as writer:
        writer.add_document(id="new", text=freeze.english()[0])
    with ix.searcher() as searcher:
        hits = searcher.find("text", "sitemap", limit=None)
        assert [hit.template_only for hit in hits if hit.id == "new"] == found


def test_an_experiment_can_be_repeated_from_its_folder(folder, run, monkeypatch):
    monkeypatch.chdir(folder / "experiment")
    inputs = ("--queries", "queries.jsonl", "--qrels", "qrels.txt")
    settings = ("--plan", "plan.yaml", "--config", "config.yaml")
    outcome = run("experiment", "../docs.jsonl", *inputs, *settings, "-o", "../again")
    assert outcome.code == 0, outcome.err
    for name in "runs/01-keep.run", "qrels.txt", "queries.jsonl":
        assert Path("../again", name).read_text() == Path(name).read_text()
    before, after = (json.loads(Path(f, "experiment.json").read_text()) for f in (".", "../again"))
    assert after["corpus"]["fingerprint"] == before["corpus"]["fingerprint"]
    assert after["runs"] == before["runs"]


def test_an_index_of_the_first_format_says_that_a_refit_would_rank_better(folder, caplog):
    ix = open_index(folder / "analysed")
    ix.searcher().close()
    assert "a refit would rank better" in caplog.text
    ix.analyze()
    with ix.searcher() as searcher:
        assert not searcher.views["text"].kept.is_format_1
        assert 0.001 < searcher.find("text", "sitemap")[0].score < 1
