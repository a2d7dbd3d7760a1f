import json
import pickle
import sys
from dataclasses import replace
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from whoosh import analysis, fields, qparser
from whoosh.filedb.filestore import RamStorage

from docfreq_index.errors import InputError, MissingExtraError, SettingsError
from docfreq_index.text import as_analyzer, japanese, restore_analyzer
from tests.text.fuzzing import by_text, with_whoosh

BUILT_IN = [
    *map(as_analyzer, ["standard", "stemming", "whitespace", "cjk", "unicode", "japanese"]),
    as_analyzer("japanese", "nouns"),
    as_analyzer("japanese", "proper-nouns"),
]
PIECES = [*"猫がのーｶﾞ。・　 \t\n\r\0_.Ａ１aΣİ한😀\ud800\x1f\u3099", "東京", "ジョン", "見た"]
TEXTS = st.lists(st.lists(st.sampled_from(PIECES) | st.text(max_size=2)).map("".join), max_size=3)
SENTENCE = "田中は東京の銀行で、猫とＩＢＭのﾊﾟｿｺﾝを２０台見た。"


@pytest.mark.parametrize(
    ("analyzer", "text", "expected"),
    [
        (["japanese"], SENTENCE, "田中 は 東京 の 銀行 で 猫 と ibm の パソコン を 20 台 見 た"),
        (["japanese", "nouns"], SENTENCE, "田中 東京 銀行 猫 ibm パソコン 20 台"),
        (["japanese", "proper-nouns"], "田中は東京の銀行で猫を見た。", "田中 東京"),
        (["japanese"], "猫\0犬\ud800鳥", "猫 犬 鳥"),
        (["cjk"], "東京都の猫、犬 ＰＣで2台", "東京 京都 都の の猫 犬 pc で 2 台"),
        (["cjk"], "ｶﾞｽ ガス ｶﾞ 한국어 中文 Café", "ガス ガス ガ 한국 국어 中文 café"),
        (["whitespace"], "猫　が 。 ＡＢＣ\tC++ -- _ the\nNew_York", "猫 が abc c++ the new_york"),
    ],
    ids=lambda value: "-".join(value) if isinstance(value, list) else "",
)
def test_terms(analyzer, text, expected):
    assert as_analyzer(*analyzer).terms(text) == expected.split()


@pytest.mark.parametrize("name", ["japanese", "cjk", "whitespace", "unicode"])
def test_offsets_point_at_the_text_as_written(name):
    text = "　\0。 ＩＢＭ\r\n猫 ﾊﾟﾝ "
    written = [text[start:end] for _, start, end in as_analyzer(name).spans(text)]
    assert written == ["ＩＢＭ", "猫", "ﾊﾟﾝ"]


@pytest.mark.parametrize("analyzer", BUILT_IN[2:], ids=repr)
@given(texts=TEXTS)
def test_every_route_agrees(analyzer, texts):
    expected = [analyzer.spans(text) for text in texts]
    assert with_whoosh(analyzer.whoosh, texts) == expected
    placed, plain = analyzer.tokenize(texts, spans=True), analyzer.tokenize(texts)
    assert by_text(placed) == expected
    assert by_text(replace(plain, spans=placed.spans)) == expected
    assert [analyzer.terms(text) for text in texts] == [[t[0] for t in row] for row in expected]


def test_a_huge_japanese_line_loses_nothing():
    analyzer = as_analyzer("japanese")
    assert analyzer.terms("猫を見た。" * 50_000) == ["猫", "を", "見", "た"] * 50_000
    assert "".join(analyzer.terms("ア" * 9_000)) == "ア" * 9_000


@pytest.mark.parametrize(
    ("version", "need"), [((3, 14), r"\[japanese\]"), ((3, 15), "needs Python 3.14")]
)
def test_a_missing_fugashi_is_explained(monkeypatch, version, need):
    monkeypatch.setitem(sys.modules, "fugashi", None)
    monkeypatch.setattr(japanese, "sys", SimpleNamespace(version_info=version))
    japanese._tagger.cache_clear()
    with pytest.raises(MissingExtraError, match=need):
        as_analyzer("japanese").terms("猫")


@pytest.mark.parametrize("analyzer", BUILT_IN, ids=repr)
def test_a_built_in_is_recognised_in_a_schema_and_in_a_saved_file(analyzer):
    schema = pickle.loads(pickle.dumps(fields.Schema(text=fields.TEXT(analyzer.whoosh))))
    restored = restore_analyzer(json.loads(json.dumps(analyzer.describe())))
    for twin in (as_analyzer(schema["text"].analyzer), restored):
        assert [other for other in BUILT_IN if other == twin] == [analyzer]


@pytest.mark.parametrize("analyzer", BUILT_IN[:3], ids=repr)
def test_a_schema_holds_only_stock_classes(analyzer):
    assert b"docfreq" not in pickle.dumps(analyzer.whoosh)


@pytest.mark.parametrize("name", ["japanese", "cjk", "unicode"])
@pytest.mark.parametrize("query", ["東京", '"東京の銀行"', "ibm", "ＩＢ*"])
def test_whoosh_searches_with_it(name, query):
    schema = fields.Schema(text=fields.TEXT(as_analyzer(name).whoosh, stored=True))
    ix = RamStorage().create_index(schema)
    with ix.writer() as writer:
        writer.add_document(text="大阪の銀行")
        writer.add_document(text=SENTENCE)
    with ix.searcher() as searcher:
        hits = searcher.search(qparser.QueryParser("text", schema).parse(query))
        assert [hit["text"] for hit in hits] == [SENTENCE]
        assert "<b" in hits[0].highlights("text")


@pytest.mark.parametrize(
    "stock",
    [
        analysis.StandardAnalyzer(maxsize=5),
        analysis.StandardAnalyzer(stoplist=["ponies"]),
        analysis.StandardAnalyzer(gaps=True),
        analysis.StemmingAnalyzer(ignore=["ponies"]),
        analysis.StandardAnalyzer() | analysis.StemFilter(lang="de"),
        analysis.FancyAnalyzer(),
        analysis.NgramAnalyzer(3),
    ],
)
def test_any_other_whoosh_analyzer_stands_in(stock):
    analyzer, texts = as_analyzer(stock), ["The ponies run PowerShot", "", "Häuser"]
    assert analyzer.name == "custom"
    assert by_text(analyzer.tokenize(texts, spans=True)) == with_whoosh(stock, texts)


def test_stop_words_and_stems():
    custom = as_analyzer(analysis.StemmingAnalyzer(stoplist=["the"]))
    assert custom.stop_words == {"the"}
    for analyzer in (custom, as_analyzer("stemming")):
        assert analyzer.stems
        assert analyzer.terms("the ponies") == ["poni"]


def test_a_function_has_offsets_only_if_it_gives_them():
    assert as_analyzer(lambda text: [(text[1:], 1, 3)]).spans("abc") == [("bc", 1, 3)]
    assert as_analyzer(str.split).terms("A b") == ["A", "b"]
    with pytest.raises(InputError, match="no character offsets"):
        as_analyzer(str.split).spans("A b")


def test_a_whoosh_analyzer_with_no_offsets():
    with pytest.raises(InputError, match="no character offsets"):
        as_analyzer(analysis.PathTokenizer()).spans("/a/b")


@pytest.mark.parametrize("wrong", [str.lower, len, lambda text: [1], analysis.RegexTokenizer, 3])
def test_what_is_no_analyzer(wrong):
    with pytest.raises(InputError, match=r"analyzer must|expected a name"):
        as_analyzer(wrong).terms("A b")


def test_a_custom_analyzer_is_asked_for_and_checked():
    saved = as_analyzer(analysis.StandardAnalyzer(stoplist=["acme"])).describe()
    again = restore_analyzer(saved, analysis.StandardAnalyzer(stoplist=["acme"]))
    assert again.terms("the acme") == ["the"]
    with pytest.raises(InputError, match="custom analyzer"):
        restore_analyzer(saved)
    for other in (analysis.StandardAnalyzer(stoplist=["corp"]), str.split, "standard"):
        with pytest.raises(InputError, match="another analyzer"):
            restore_analyzer(saved, other)


@pytest.mark.parametrize("arguments", [["stem"], ["japanese", "verbs"], ["cjk", "nouns"]])
def test_unknown_choices(arguments):
    with pytest.raises(SettingsError):
        as_analyzer(*arguments)
