import json
from math import log2

import pytest

from tests.corpora import NOTICE


def test_related_finds_the_rest_of_a_notice(run, corpus_file):
    rows = json.loads(run("related", corpus_file, "Sender", "--format", "json").out)
    assert {row["term"] for row in rows} == set(NOTICE.split()) - {"sender"}
    assert rows[0] == {
        "term": "confidential",
        "mi_df": pytest.approx(log2(10)),
        "pair_df": 30,
        "df": 30,
    }
    assert "3.32" in run("related", corpus_file, "sender", "--limit", 1).out


def test_no_partner_is_frequent_enough(run, corpus_file):
    outcome = run("related", corpus_file, "sender", "--min-cf", 10**6, "--format", "csv")
    assert (outcome.code, outcome.out) == (0, "term,mi_df,pair_df,df\n")
    assert "No other term" in outcome.err
