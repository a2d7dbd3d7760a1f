import pytest

from docfreq_index.errors import SettingsError
from docfreq_index.settings import Settings
from docfreq_index.yaml_file import read_yaml

EXPLODING = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))


@pytest.fixture
def saved(tmp_path):
    def saved(text, encoding="utf-8"):
        (tmp_path / "config.yaml").write_bytes(text.encode(encoding))
        return tmp_path / "config.yaml"

    return saved


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_words_stay_words_and_numbers_become_numbers(saved, encoding):
    text = "protect: [no, on, 2024, 1.10, null, é]\r\nhtml: true\r\nsample: 90\r\nid_field:\r\n"
    words = ("no", "on", "2024", "1.10", "null", "é")
    assert Settings.load(saved(text, encoding)) == Settings(protect=words, html=True, sample=90)


def test_aliases_and_merges(saved):
    found = read_yaml(saved("---\na: &a {x: 1, y: 2}\nb: {<<: *a, y: 3}\nc: 'null'\n---\n"))
    assert found == {"a": {"x": "1", "y": "2"}, "b": {"x": "1", "y": "3"}, "c": "null"}


BAD = {
    "line 2: 'a' is given twice": "a: 1\na: 2",
    "a second document": "a: 1\n---\na: 2",
    "line 1: tags are not read": "a: !word",
    "line 2: not valid YAML": "a: 1\n b: 2",
    "line 1: not valid YAML.*UTF-8": "a: \x00",
    "refers to nothing": "a: &a [*a]",
    "20 levels": "[" * 30 + "]" * 30,
    "line 1: .*nesting": "[" * 500_000,
    "100,000 values": EXPLODING,
    "1,000,000 bytes": "#" * 1_000_001,
}


@pytest.mark.parametrize("message", BAD)
def test_refusals(saved, message):
    with pytest.raises(SettingsError, match=message):
        read_yaml(saved(BAD[message]))
