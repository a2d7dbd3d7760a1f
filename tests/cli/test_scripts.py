"""With no --analyzer, each command serves a corpus in any script or mix of scripts."""

import json
import random
from dataclasses import dataclass

import pytest

from tests.corpora import FOOTER, prose, write_jsonl


@dataclass
class Language:
    words: str
    gap: str
    stop: str
    footer: str
    in_footer: str  # a word of the footer
    rare: str  # a word that is nowhere else

    def body(self, rng, *planted):
        sentences = [rng.choices(self.words.split(), k=rng.randint(5, 11)) for _ in range(6)]
        sentences[2][2:2] = planted
        return "".join(self.gap.join(sentence) + self.stop for sentence in sentences).strip()


LANGUAGES = {
    "hindi": Language(
        "पानी किताब नदी पहाड़ बच्चे स्कूल गाँव शहर किसान खेत बारिश सूरज रात सुबह खाना दूध रोटी "
        "बाज़ार सड़क गाड़ी दोस्त परिवार कहानी संगीत खेल मौसम पेड़ फूल चिड़िया समुद्र",
        " ",
        "। ",
        "सर्वाधिकार सुरक्षित हमारी गोपनीयता नीति पढ़ें और समाचार पत्रिका की सदस्यता लें संपर्क करें",
        "गोपनीयता",
        "बिल्ली",
    ),
    "thai": Language(
        "น้ำ หนังสือ ภูเขา เด็ก โรงเรียน เมือง ชาวนา ฝน อาหาร นม ข้าว ตลาด ถนน เพื่อน ครอบครัว "
        "นิทาน ดนตรี กีฬา อากาศ ต้นไม้ ดอกไม้ นก ทะเล ปลา ครู หมอ เรือ ช้าง สวน กาแฟ",
        "",
        " ",
        "สงวนลิขสิทธิ์ทั้งหมด โปรดอ่านนโยบายและเงื่อนไขของบริษัท สมัครรับข่าวสารหรือติดต่อเรา",
        "นโยบาย",
        "กระต่าย",
    ),
    "japanese": Language(
        "水を 本を 山の 子供が 学校で 町の 雨が 朝に 夜は 牛乳を 市場で 道を 友達と 家族が 物語を "
        "音楽を 天気は 花が 鳥が 海で 魚を 先生が 医者は 船で 庭の 見た 読む 歩く 食べる 聞く",
        "",
        "。",
        "無断転載を禁じます。利用規約と個人情報の保護方針をお読みください。お問い合わせはこちらから。",
        "規約",
        "銀行",
    ),
}


CHANCE = pytest.mark.xfail(reason="runs that a small minority shares by chance hide its footer")
CORPORA = [("hindi", 0), ("thai", 0), ("japanese", 0), pytest.param("japanese", 200, marks=CHANCE)]


def written(folder, language, n_english):
    """The file, and its texts without their footers. Documents 8 and 10 have a planted word."""
    rng, planted = random.Random(0), {7: [language.rare], 9: [language.in_footer]}
    bodies = [language.body(rng, *planted.get(number, ())) for number in range(60)]
    bodies += prose(n_english)
    footers = [language.footer] * 30 + [""] * 30 + [FOOTER, ""] * (n_english // 2)
    rows = ({"text": f"{body}\n{footer}"} for body, footer in zip(bodies, footers, strict=True))
    return write_jsonl(folder / "docs.jsonl", rows), bodies


@pytest.mark.parametrize(("name", "n_english"), CORPORA)
def test_analyze_and_strip(run, tmp_path, name, n_english):
    source, bodies = written(tmp_path, LANGUAGES[name], n_english)
    assert run("analyze", source, "-o", tmp_path / "saved").code == 0
    stripped = run("strip", source, "--using", tmp_path / "saved").out.splitlines()
    assert [json.loads(line)["text"].strip() for line in stripped] == bodies


@pytest.mark.parametrize(("name", "n_english"), CORPORA)
def test_index_and_search(run, tmp_path, name, n_english):
    def found(*query):
        hits = run("search", tmp_path / "index", *query, "--format", "json", "--limit", 99).out
        return [hit["id"] for hit in json.loads(hits)]

    language = LANGUAGES[name]
    assert run("index", written(tmp_path, language, n_english)[0], tmp_path / "index").code == 0
    assert found(language.rare) == ["8"]
    assert found(language.in_footer, "--templates", "hide") == ["10"]
    assert (found(language.in_footer)[0], len(found(language.in_footer))) == ("10", 30)
