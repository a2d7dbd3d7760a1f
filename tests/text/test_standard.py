import os
import subprocess
import sys

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from whoosh.analysis import STOP_WORDS, StandardAnalyzer, StemmingAnalyzer

from docfreq_index.text import as_analyzer, lexicon
from docfreq_index.text.standard import Standard
from tests.text.fuzzing import PIECES, by_text, random_texts, with_whoosh

STANDARD = as_analyzer("standard")
TEXTS = st.lists(st.lists(st.sampled_from(PIECES) | st.text(max_size=3)).map("".join), max_size=5)


@pytest.mark.parametrize(
    ("name", "stock"), [("standard", StandardAnalyzer()), ("stemming", StemmingAnalyzer())]
)
@given(texts=TEXTS)
@example(texts=["ΟΔΟΣ οδος οδοσ ΑΣ.Α ΑΣ1 1Σ Σ", "İ İS I", "", "a.b a..b .a. x", "ab\ud800cd THE"])
def test_every_route_gives_whooshs_terms_and_offsets(name, stock, texts):
    analyzer, expected = as_analyzer(name), with_whoosh(stock, texts)
    assert by_text(analyzer.tokenize(texts, spans=True)) == expected
    assert [analyzer.spans(text) for text in texts] == expected
    assert [analyzer.terms(text) for text in texts] == [[t[0] for t in row] for row in expected]


def test_every_code_point_alone_and_beside_a_letter_or_a_sigma():
    everything = list(map(chr, range(sys.maxunicode + 1)))
    letters = [character for character in everything if character.isalnum()]
    texts = [" ".join(everything), " x".join(everything), "Σ ".join(letters)]
    tokens = STANDARD.tokenize(texts)
    expected = [token.text for text in texts for token in StandardAnalyzer()(text)]
    assert [tokens.terms[number] for number in tokens.order] == expected
    assert tokens.terms == list(dict.fromkeys(expected))


def test_stop_words_are_whooshs():
    assert STANDARD.stop_words == STOP_WORDS


@pytest.mark.parametrize("analyzer", ["standard", "stemming"])
def test_batches_and_a_growing_table_do_not_change_the_terms(analyzer, monkeypatch):
    monkeypatch.setattr(Standard, "_batch_characters", 200)
    monkeypatch.setattr(lexicon, "_STEP", 7)
    analyzer, texts = as_analyzer(analyzer), random_texts(1, 400)
    tokens = analyzer.tokenize(iter(texts), spans=True)
    assert by_text(tokens) == with_whoosh(analyzer.whoosh, texts)
    assert len(set(tokens.terms)) == len(tokens.terms)


def test_words_stay_apart_when_every_hash_collides(monkeypatch):
    monkeypatch.setattr(lexicon, "_MULTIPLIER", 0)
    texts = [" ".join("x" * size for size in [*range(40, 0, -1), *range(40)]), *random_texts(2, 99)]
    assert by_text(STANDARD.tokenize(texts, spans=True)) == with_whoosh(StandardAnalyzer(), texts)


def test_kernels_stay_within_bounds(tmp_path):
    # A cache of its own, or numba would load the unchecked code.
    checked = os.environ | {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(tmp_path)}
    command = [sys.executable, "-m", "tests.text.fuzzing", "1000"]
    done = subprocess.run(command, env=checked, capture_output=True, text=True)
    assert done.stdout == "1000 rounds agree with Whoosh\n", done.stderr


@pytest.mark.parametrize(
    ("work", "unwanted"),
    [
        ("[as_analyzer(n).spans('ab') for n in ('standard', 'stemming', 'cjk')]", "numba"),
        ("as_analyzer('standard').tokenize(['ab'])", "whoosh"),
    ],
)
def test_only_what_is_needed_is_imported(work, unwanted):
    script = f"import sys; from docfreq_index.text import *; {work}; print(*sys.modules)"
    assert (
        unwanted not in subprocess.check_output([sys.executable, "-c", script], text=True).split()
    )
