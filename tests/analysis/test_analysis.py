"""Applying, adjusting, explaining and saving an analysis."""

import io
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from docfreq_index import Analysis, Counts, InputError, analyze
from docfreq_index.errors import SettingsError, StoredFileError
from tests.corpora import FOOTER, HEADER, NOTICE, prose, site

PIECES = [FOOTER, HEADER, NOTICE, "privacy", "Real Words", "\n", " ", ", ", "İ", "猫", "the"]


@pytest.fixture(scope="module")
def analysis(corpus):
    return analyze(Counts.from_texts(corpus.texts, corpus.ids))


def adjusted(analysis, **changes):
    return analysis.with_settings(analysis.settings.replace(**changes))


@pytest.mark.parametrize("order", [True, False])
def test_unseen_documents_are_stripped_one_at_a_time(corpus, order):
    fitted, unseen = analyze(Counts.from_texts(corpus.texts, order=order)), site(40, seed=5)
    assert [fitted.strip(text).strip() for text in unseen.texts] == unseen.bodies


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=8).map(" ".join), max_size=4))
def test_stripping_only_cuts_and_never_empties(analysis, texts):
    stripped = analysis.strip_all(texts)
    assert stripped == [analysis.strip(text) for text in texts]
    for before, after in zip(texts, stripped, strict=True):
        letters = iter(before)
        assert all(letter in letters for letter in after if not letter.isspace())
        terms, mask = (
            analysis.analyzer.terms(before),
            analysis.match(Counts.from_texts([before])).mask,
        )
        kept = [term for term, cut in zip(terms, mask, strict=True) if not cut]
        assert analysis.analyzer.terms(after) == kept
        assert kept or not terms


def test_a_match_of_counts_alone_agrees_with_the_ordered_one(analysis):
    texts = site(60, seed=3).texts
    ordered, bags = (analysis.match(Counts.from_texts(texts, order=o)) for o in (True, False))
    assert ordered.matrix.sum() > 0
    assert (ordered.matrix != bags.matrix).nnz == 0


def test_the_figures_of_a_suspect_are_exact(analysis, corpus):
    suspect = next(each for each in analysis.suspects if each.term == "newsletter")
    cf = " ".join(corpus.texts).count("newsletter")
    assert (suspect.df, suspect.cf, suspect.real_df) == (150, cf, 6)
    assert (suspect.share, suspect.kind) == (pytest.approx(150 / cf), "wording")


def test_a_word_with_real_uses_is_held_back_from_the_stoplist(analysis):
    real = {"privacy", "newsletter"}
    assert {each.term for each in analysis.held_back()} == real
    assert set(analysis.stoplist()) == set(f"{HEADER} {FOOTER} {NOTICE}".split()) - real
    assert real <= set(adjusted(analysis, max_real_use=0.05).stoplist())


def test_settings_protect_add_and_disable(analysis, corpus):
    body, notice = corpus.bodies[5], analysis.templates[1].name
    assert adjusted(analysis, protect=["Sender"]).strip(corpus.texts[5]).split()[-1] == "sender"
    assert adjusted(analysis, disable=[notice]).strip(corpus.texts[5]) == corpus.texts[5]
    word = body.split()[0]
    added = adjusted(analysis, add=[word])
    assert word in added.stoplist()
    assert word not in added.strip(body).split()
    with pytest.raises(SettingsError, match=f"did you mean '{notice}'"):
        adjusted(analysis, disable=[notice[:-1]])


def test_a_template_keeps_its_name_in_another_sample(analysis):
    other = analyze(Counts.from_texts(site(200, seed=9).texts))
    names = [each.name for each in other.templates if each.status == "filtered"]
    assert names == [each.name for each in analysis.templates]


def test_a_stem_from_the_output_can_be_protected():
    texts = [f"{body} {NOTICE} additionally" for body in prose(60)]
    analysis = analyze(Counts.from_texts(texts, analyzer="stemming"), protect=["addition"])
    assert analysis.analyzer.terms("addition") != ["addition"]
    assert analysis.strip(texts[0]).split()[-1] == "additionally"


def test_an_explanation_sets_the_counts_beside_both_models(analysis, corpus):
    word = Counter(" ".join(corpus.bodies).split()).most_common(1)[0][0]
    counts = np.array([text.split().count(word) for text in corpus.texts])
    explanation = analysis.explain(word.upper())
    assert explanation.observed == np.bincount(counts.clip(max=8), minlength=9).tolist()
    df = np.count_nonzero(counts)
    katz = df * stats.geom(df / counts.sum()).pmf(np.arange(1, 8))
    assert explanation.katz[1:8] == pytest.approx(katz)
    assert explanation.polya == pytest.approx(explanation.observed, abs=25)
    assert explanation.sentence.endswith("it repeats as natural words do, and no template has it.")
    assert "real use in 6 of its 156 documents" in analysis.explain("privacy").sentence


def test_an_explanation_names_the_setting_that_spares_a_word(analysis):
    name = analysis.templates[0].name
    assert "settings protect it" in adjusted(analysis, protect=["login"]).explain("login").sentence
    sentence = adjusted(analysis, disable=[name]).explain("login").sentence
    assert f"a disabled template ({name})" in sentence


def test_a_saved_analysis_opens_whole(analysis, corpus, tmp_path):
    analysis = adjusted(analysis, protect=["login"])
    analysis.save(tmp_path / "saved")
    loaded = Analysis.load(tmp_path / "saved")
    assert (loaded.templates, loaded.suspects) == (analysis.templates, analysis.suspects)
    assert (loaded.settings, loaded.ids) == (analysis.settings, corpus.ids)
    assert loaded.strip_all(corpus.texts) == analysis.strip_all(corpus.texts)
    assert loaded.explain("privacy") == analysis.explain("privacy")


def test_a_damaged_analysis_is_named(analysis):
    analysis.save(whole := io.BytesIO())
    for size in range(0, whole.tell(), whole.tell() // 40):
        with pytest.raises(StoredFileError, match="damaged, or not a saved analysis"):
            Analysis.load(io.BytesIO(whole.getvalue()[:size]))


def test_a_custom_analyzer_must_be_given_again(corpus, tmp_path):
    analyze(Counts.from_texts(corpus.texts, analyzer=str.split)).save(tmp_path / "saved")
    with pytest.raises(InputError, match="custom analyzer"):
        Analysis.load(tmp_path / "saved")
    with pytest.raises(InputError, match="another analyzer"):
        Analysis.load(tmp_path / "saved", lambda text: text.lower().split())
    assert "copyright" in Analysis.load(tmp_path / "saved", str.split).stoplist()


def test_an_analysis_of_bare_counts_says_that_it_cannot_read_text(corpus):
    counts = Counts.from_texts(corpus.texts)
    with pytest.raises(InputError, match="bare counts"):
        analyze(Counts(counts.matrix, counts.terms)).strip(corpus.texts[0])


def test_a_notebook_shows_markup_as_text():
    texts = [f"{body} {NOTICE} <script>" for body in prose(60)]
    shown = analyze(Counts.from_texts(texts, analyzer="whitespace"))._repr_html_()
    assert "&lt;script&gt;" in shown
    assert "<script>" not in shown
