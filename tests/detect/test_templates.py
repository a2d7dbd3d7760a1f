"""The default method, on generated text in which each template is known."""

from collections import Counter

import numpy as np
import pytest

from docfreq_index import CorpusTooSmallError, Counts, analyze
from tests.corpora import FOOTER, HEADER, NOTICE, prose, site

both_ways = pytest.mark.parametrize("order", [True, False], ids=["order", "counts"])


def fit(texts, order=True, **settings):
    return analyze(Counts.from_texts(texts, order=order), **settings)


def cut_from(analysis, row):
    cells = analysis.matrix[[row]].tocoo()
    return Counter({analysis.terms[c]: n for c, n in zip(cells.col, cells.data, strict=True)})


def f1(texts, bodies, order=True):
    analysis = fit(texts, order)
    right = total = 0
    for row, (text, body) in enumerate(zip(texts, bodies, strict=True)):
        truth = Counter(analysis.analyzer.terms(text)) - Counter(analysis.analyzer.terms(body))
        cut = cut_from(analysis, row)
        right, total = right + (cut & truth).total(), total + cut.total() + truth.total()
    return 2 * right / total


def kinds(analysis):
    return {suspect.term: suspect.kind for suspect in analysis.suspects}


@both_ways
def test_exactly_the_template_occurrences_are_found(corpus, order):
    assert f1(corpus.texts, corpus.bodies, order) == 1


@both_ways
def test_a_header_and_its_footer_are_one_template(corpus, order):
    page, notice = fit(corpus.texts, order).templates
    assert page.terms == dict.fromkeys(f"{HEADER} {FOOTER}".split(), 1)
    assert page.documents == [str(number) for number in range(0, 300, 2)]
    assert (set(notice.terms), len(notice.documents)) == (set(NOTICE.split()), 30)
    assert notice.example == (NOTICE if order else None)


@both_ways
@pytest.mark.parametrize(("size", "length"), [(50, 90), (1000, 90), (500, 10), (25, 3000)])
def test_natural_text_has_no_templates(size, length, order):
    analysis = fit(prose(size, seed=size, length=length), order)
    assert (analysis.n_template_tokens, analysis.stoplist()) == (0, [])


@both_ways
def test_fifty_documents_are_enough(order):
    small = site(50)
    assert f1(small.texts, small.bodies, order) > 0.95  # all but a notice that five of them have


@both_ways
def test_a_template_in_one_document_of_a_hundred(order):
    bodies = prose(1500)
    texts = [f"{body} {NOTICE}" if n % 100 == 0 else body for n, body in enumerate(bodies)]
    assert f1(texts, bodies, order) == 1


def test_a_template_made_of_common_words():
    bodies = prose(600)
    common = [word for word, _ in Counter(" ".join(bodies).split()).most_common(60)][::4]
    texts = [f"{body} {' '.join(common)}" if n % 5 == 0 else body for n, body in enumerate(bodies)]
    assert f1(texts, bodies) > 0.98


def test_a_word_that_signs_off_every_document():
    bodies = prose(300)
    analysis = fit([f"{body} newswire" for body in bodies])
    assert analysis.stoplist() == ["newswire"]
    assert "once-each" in analysis.suspects[0].evidence


def test_a_notice_on_some_pages_is_not_merged_with_the_footer_below_it():
    bodies = prose(400)
    endings = {0: f"{NOTICE} {FOOTER}", 2: FOOTER, 4: FOOTER}
    texts = [f"{body} {endings.get(n % 6, '')}" for n, body in enumerate(bodies)]
    assert f1(texts, bodies) == 1
    assert [each.example for each in fit(texts).templates] == [FOOTER, NOTICE]


def test_a_short_header_in_many_documents():
    bodies, line = prose(500), "advertisement scroll continue reading"
    texts = [f"{line} {body}" if n % 6 == 0 else body for n, body in enumerate(bodies)]
    assert f1(texts, bodies) == 1


def test_a_footer_that_is_quoted_and_wrapped_several_times():
    bodies, words = prose(300), NOTICE.split()
    quoted = f"> {' '.join(words[:4])}\n> {' '.join(words[4:])}"
    texts = [
        f"{body}\n{quoted}\n{bodies[n - 1][:30]}\n{NOTICE}" if n % 3 == 0 else f"{body}\n{NOTICE}"
        for n, body in enumerate(bodies)
    ]
    stripped = " ".join(fit(texts).strip_all(texts))
    assert not set(words) & set(stripped.split())


def test_a_score_table_loses_its_labels_and_keeps_its_teams():
    rng, teams = np.random.default_rng(0), [f"team{letter}" for letter in "abcdefghijklmnop"]

    def table():
        rows = rng.choice(teams, rng.integers(4, 12), replace=False)
        numbers = (rng.integers(10, 99, 3) for _ in rows)
        return " ".join(
            "{} won {} lost {} points {}".format(team, *three)
            for team, three in zip(rows, numbers, strict=True)
        )

    texts = [f"{body} {table()}" if n % 5 == 0 else body for n, body in enumerate(prose(600))]
    analysis = fit(texts)
    assert set(analysis.stoplist()) == {"won", "lost", "points"}
    assert {kinds(analysis)[team] for team in teams} == {"value"}
    assert " ".join(analysis.strip_all(texts)).count("team") == " ".join(texts).count("team")


def test_teams_that_every_table_has_are_kept_since_they_change_places():
    rng, teams = np.random.default_rng(0), [f"team{letter}" for letter in "abcdefgh"]

    def table():
        rows = (f"{team} {rng.integers(10, 99)}" for team in rng.permutation(teams))
        return f"{NOTICE} {' '.join(rows)}"

    texts = [f"{body} {table()}" if n % 4 == 0 else body for n, body in enumerate(prose(400))]
    assert set(fit(texts).stoplist()) == set(NOTICE.split())


def test_the_messages_of_a_log_are_left_whole():
    messages = [" ".join(f"{kind}{n}" for n in range(9)) for kind in "abcde"]
    texts = [f"level info host web{n % 31} ticket{n} {messages[n % 5]}" for n in range(1000)]
    stripped = fit(texts).strip_all(texts)
    assert all(messages[n % 5] in text for n, text in enumerate(stripped))


def test_a_passage_in_a_few_pages_on_one_topic_is_left_whole():
    words = prose(1, seed=4, length=300)[0].split()
    shuffled = (np.random.default_rng(n).permutation(words)[:80] for n in range(6))
    related = [" ".join([*own[:40], NOTICE, *own[40:]]) for own in shuffled]
    analysis = fit([*related, *prose(70)])
    assert [each.status for each in analysis.templates] == ["shared"]


def test_a_site_on_one_topic_loses_its_header_though_others_share_its_footer():
    own, others = prose(60, seed=1, n_topics=1), prose(1400)
    footer = "copyright 2023 created using sphinx generator"
    texts = [f"{NOTICE} {body} {footer}" for body in own]
    texts += [f"{body} {footer}" for body in others[:150]] + others[150:]
    assert fit(texts).strip(texts[0]).split() == own[0].split()


def test_a_form_keeps_even_its_commonest_values():
    rng = np.random.default_rng(0)
    texts = [
        f"ticket severity {rng.choice(['normal', 'major'], p=[0.75, 0.25])} current status "
        f"{rng.choice(['closed forever', 'pending'], p=[0.8, 0.2])} problem description {body} "
        "submitted through helpdesk portal"
        for body in prose(300)
    ]
    analysis = fit(texts)
    assert {kinds(analysis)[word] for word in ("severity", "status", "portal")} == {"wording"}
    assert {kinds(analysis)[word] for word in ("normal", "closed", "forever")} == {"value"}
    assert not {"normal", "closed"} & {analysis.terms[column] for column in analysis.matrix.indices}


def test_a_form_is_found_without_its_optional_heading():
    def report(number, body):
        words = body.split()
        labels = ["steps reproduce", "actual outcome", "expected behaviour"]
        answers = (" ".join(words[start::3]) for start in range(3))
        form = " ".join(f"{label} {answer}" for label, answer in zip(labels, answers, strict=True))
        return f"{words[0]} {FOOTER} {form}" if number % 10 < 3 else f"{words[0]} {form}"

    texts = [report(n, body) if n % 10 < 4 else body for n, body in enumerate(prose(600))]
    assert "reproduce" not in " ".join(fit(texts).strip_all(texts))


def test_the_middle_of_a_very_long_document_is_matched_though_not_fitted():
    texts = site(100).texts
    half = " ".join(prose(60, seed=1))
    analysis = fit([*texts, f"{half} {NOTICE} {half}"])
    assert cut_from(analysis, 100) == Counter(NOTICE.split())


def variants():
    article, *others = prose(41, seed=7, length=200)
    return [f"{article} {' '.join(other.split()[:12])}" for other in others]


@both_ways
def test_variants_are_reported_and_left_whole(order):
    shared = variants()
    analysis = fit([*shared, *site().texts], order)
    assert analysis.matrix[: len(shared)].sum() == 0
    assert "shared" in {template.status for template in analysis.templates}


@both_ways
def test_copies_of_a_document_are_no_evidence(order):
    texts = [f"{prose(1, seed=7)[0]} {NOTICE}"] * 500 + prose(100)
    assert fit(texts, order).strip_all(texts) == texts


@both_ways
def test_each_message_of_a_thread_keeps_its_own_words(order):
    question, *others = prose(16, seed=7, length=200)
    own = [question, *(" ".join(other.split()[:25]) for other in others)]
    thread = [" ".join(own[depth::-1]) for depth in range(16)]
    stripped = fit([*thread, *site().texts], order).strip_all(thread)
    assert all(map(str.__contains__, stripped, own, strict=True))


def test_shared_content_can_be_enabled():
    texts = [*variants(), *prose(200)]
    [shared] = fit(texts).templates
    enabled = fit(texts, enable=[shared.name])
    assert len(enabled.strip(texts[0]).split()) <= 12
    assert (enabled.templates[0].status, enabled.templates[0].reason) == ("filtered", "copies")


@both_ways
def test_the_result_is_the_same_in_any_order_and_on_one_thread(corpus, order, monkeypatch):
    def result(rows):
        counts = Counts.from_texts([corpus.texts[row] for row in rows], rows, order=order)
        analysis = analyze(counts)
        templates = [(each.name, each.terms, set(each.documents)) for each in analysis.templates]
        return templates, [(each.term, each.share, each.evidence) for each in analysis.suspects]

    forwards = result(range(300))
    monkeypatch.setenv("NUMBA_NUM_THREADS", "1")
    assert result(np.random.default_rng(0).permutation(300)) == forwards


@both_ways
@pytest.mark.parametrize(
    "texts",
    [["same words here"] * 30, [f"unique{n}" for n in range(30)], [*[""] * 30, *prose(20)]],
    ids=["identical", "nothing-shared", "mostly-empty"],
)
def test_degenerate_corpora_lose_nothing(texts, order):
    assert fit(texts, order).strip_all(texts) == texts


@pytest.mark.parametrize("texts", [[], ["one document"], [""] * 100, prose(19)])
def test_a_corpus_too_small_to_judge_is_refused(texts):
    with pytest.raises(CorpusTooSmallError, match="it takes 20"):
        fit(texts)
