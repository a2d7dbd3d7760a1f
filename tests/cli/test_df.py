import csv
import json

import pytest


def test_df_sets_observed_counts_beside_the_models(run, corpus_file):
    outcome = run("df", corpus_file, "Confidential", "recipient", "--format", "json")
    rows = {(*row["terms"], row["occurrences"]): row for row in json.loads(outcome.out)}
    pair = rows["confidential", "recipient", "any"]
    assert pair["observed"] == rows["confidential", "recipient", "1 and 1"]["observed"] == 30
    assert rows["confidential", "recipient", "3 in all"]["observed"] == 0
    assert pair["independence"] == pytest.approx(30 * 30 / 300)
    assert pair["independence"] < pair["mixture"] < 30


def test_df_does_not_depend_on_the_order_of_documents(run, corpus_file):
    before = run("df", corpus_file, "privacy", "--format", "csv").out
    corpus_file.write_text("".join(reversed(corpus_file.read_text().splitlines(keepends=True))))
    assert run("df", corpus_file, "privacy", "--format", "csv").out == before
    assert next(csv.DictReader(before.splitlines()))["observed"] == "156"


def test_df_options_change_the_mixture(run, corpus_file):
    options = [], ["--mean-length"], ["--components", 2]
    tables = {run("df", corpus_file, "privacy", *option).out for option in options}
    assert len(tables) == 3
    assert all("independence" in table for table in tables)


@pytest.mark.parametrize("command", ["df", "related"])
def test_an_unknown_term_is_named(run, corpus_file, command):
    outcome = run(command, corpus_file, "privacyy")
    assert (outcome.code, outcome.out) == (1, "")
    assert "'privacyy' is not in the corpus; did you mean 'privacy'?" in outcome.err
