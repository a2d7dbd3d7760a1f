import random
import unicodedata

import pytest
from icu4py.breakers import WordBreaker
from whoosh import fields, qparser
from whoosh.analysis import StandardAnalyzer
from whoosh.filedb.filestore import RamStorage

from docfreq_index import Analysis, Counts, analyze
from docfreq_index.errors import InputError
from docfreq_index.parallel import local
from docfreq_index.text import as_analyzer, restore_analyzer, segmentation
from docfreq_index.text.standard import Standard, one_letter_advice
from tests.text.fuzzing import HARD_PIECES, by_text, random_texts, with_whoosh

UNICODE, STANDARD = as_analyzer("unicode"), as_analyzer("standard")
SENTENCES = {
    "बिल्ली दूध पीती है।": "बिल्ली दूध पीती है",
    "பூனை பால் குடிக்கிறது": "பூனை பால் குடிக்கிறது",
    "แมวกินน้ำ": "แมว กิน น้ำ",
    "猫はＩＢＭのﾊﾟｿｺﾝで寝る。": "猫 は ibm の パソコン で 寝る",
    "我们喜欢𠮷和音乐": "我们 喜欢 𠮷 和 音乐",
    "새 책 GTK를 읽는다": "새 책 gtk 를 읽는다",
    "شَرِبَ القِطُّ الحَلِيـــبَ": "شرب القط الحليب",
    "ﺳﻼﻡ کتاب\u200cها": "سلام کتاب ها",
    "שָׁלוֹם עוֹלָם": "שלום עולם",
    "Моло\u0301ко и ча\u0438\u0306": "молоко чай",
    "The cafe\u0301's ﬁle, a\u0300 Sil\u00adben m²": "café file silben m²",
    "ශ්\u200dරී 葛\U000e0100城 ⼈ 1\ufe0f\u20e3": "ශ්රී 葛城 人",
}


@pytest.mark.parametrize(("text", "expected"), SENTENCES.items(), ids=range(len(SENTENCES)))
def test_words_of_each_script_however_they_are_composed(text, expected):
    for form in (text, unicodedata.normalize("NFD", text), unicodedata.normalize("NFC", text)):
        assert UNICODE.terms(form) == expected.split()
        written = [form[start:end] for _, start, end in UNICODE.spans(form)]
        assert [UNICODE.terms(word) for word in written] == [[term] for term in expected.split()]


@pytest.mark.parametrize("text", list(SENTENCES)[:3], ids=range(3))
def test_the_cuts_are_icus(text):
    assert UNICODE.terms(text) == [word for word in WordBreaker(text, "") if word[0].isalpha()]


@pytest.mark.parametrize("word", ["セパレータ", "フォルダー", "パディング", "インジケータ"])
def test_a_loanword_is_cut_alike_whatever_stands_around_it(word):
    alone = UNICODE.terms(word)
    assert "".join(alone) == word
    assert not any(term.startswith("ー") for term in alone)
    assert UNICODE.terms(f"猫の{word}名")[2:-1] == alone


def test_worker_processes_give_the_same_terms(monkeypatch):
    monkeypatch.setattr(Standard, "_batch_characters", 50)
    monkeypatch.setattr(local, "_SECONDS_TO_START_PROCESSES", 0)
    found = by_text(UNICODE.tokenize(SENTENCES, spans=True))
    assert found == list(map(UNICODE.spans, SENTENCES))


def test_whoosh_finds_each_sentence_by_each_of_its_words():
    schema = fields.Schema(text=fields.TEXT(UNICODE.whoosh, stored=True))
    ix = RamStorage().create_index(schema)
    with ix.writer() as writer:
        for text in SENTENCES:
            writer.add_document(text=text)
    parse = qparser.QueryParser("text", schema).parse
    with ix.searcher() as searcher:
        for text, terms in SENTENCES.items():
            for query in [*terms.split(), f'"{terms}"', f"{terms.split()[-1]}*"]:
                assert [hit["text"] for hit in searcher.search(parse(query))] == [text], query


@pytest.mark.parametrize("seed", range(60))
def test_terms_depend_on_neither_route_batch_nor_neighbours(seed, monkeypatch):
    monkeypatch.setattr(Standard, "_batch_characters", random.Random(seed).choice([1, 99, 9999]))
    texts = random_texts(seed, 20, HARD_PIECES)
    expected = [UNICODE.spans(text) for text in texts]
    assert by_text(UNICODE.tokenize(texts, spans=True)) == expected
    assert with_whoosh(UNICODE.whoosh, texts) == expected
    for text, spans in zip(texts, expected, strict=True):
        terms = [term for term, _, _ in spans]
        assert terms == UNICODE.terms(text) == UNICODE.terms(f"猫 {text} 猫")[1:-1]
        assert terms == [term for piece in text.split() for term in UNICODE.terms(piece)]
        edges = [edge for _, *span in spans for edge in span]
        assert edges == sorted(edges)
        stock = [token.text for token in StandardAnalyzer()(text)]
        assert UNICODE.equals_standard_on([text]) == (terms == stock)


def test_every_character_that_is_not_hard_is_cut_as_whoosh_cuts_it():
    assigned = [c for c in map(chr, range(0x20000)) if unicodedata.category(c) != "Cn"]
    hard = set(segmentation.hard_places("".join(assigned)).tolist())
    easy = [character for place, character in enumerate(assigned) if place not in hard]
    assert {*"éßЖωبאა²µ’—€😀\u200c"} < {*easy}
    text = " x".join(easy)
    assert UNICODE.spans(f"{text} 猫")[:-1] == with_whoosh(StandardAnalyzer(), [text])[0]


def test_when_the_stock_analyzer_may_stand_in():
    easy = ["It's 3,000 m² – “naïve”", "Привет, мир ❤\ufe0f", "\u200eمرحبا", ""]
    assert UNICODE.equals_standard_on(iter(easy))
    assert not UNICODE.equals_standard_on([*easy, "one 猫"])
    assert STANDARD.equals_standard_on(["猫"])
    assert not as_analyzer("stemming").equals_standard_on(["cat"])


@pytest.mark.parametrize(("made", "used"), [(UNICODE, STANDARD), (STANDARD, UNICODE)], ids=repr)
def test_an_analysis_serves_the_other_of_standard_and_unicode(made, used, corpus, tmp_path):
    analysis = analyze(Counts.from_texts(corpus.texts, analyzer=made))
    analysis.save(tmp_path / "saved")
    loaded = Analysis.load(tmp_path / "saved", analyzer=used.whoosh)
    assert loaded.analyzer == used != made
    assert loaded.strip(corpus.texts[0]) == analysis.strip(corpus.texts[0]) != corpus.texts[0]
    assert made.is_interchangeable_with(used)
    with pytest.raises(InputError, match="another analyzer"):
        restore_analyzer(made.describe(), "stemming")


@pytest.mark.parametrize("query", ["C", "r", "(R OR python)", "learn C++", "text:C", '"plan B"'])
def test_a_dropped_letter_gets_advice_that_works(query):
    assert "--analyzer cjk" in one_letter_advice(query, UNICODE)
    for advised in (as_analyzer("cjk"), as_analyzer(StandardAnalyzer(minsize=1))):
        assert one_letter_advice(query, advised) is None
        assert {"c", "r"} < {*advised.terms("We use C, not R.")}


@pytest.mark.parametrize("query", ["a cat", "don't", "e-mail", "猫", "c*", "U.S.", "top 5", ""])
def test_other_queries_get_none(query):
    assert one_letter_advice(query, UNICODE) is None
