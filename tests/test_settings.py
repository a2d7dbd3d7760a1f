from pathlib import Path

import msgspec
import pytest
import yaml

from docfreq_index import Settings
from docfreq_index.errors import SettingsError
from docfreq_index.settings import Group

CONFIG = Path(__file__).parents[1] / "config.yaml"


def test_the_config_file_has_every_setting_with_its_default_and_description():
    lines = CONFIG.read_text(encoding="utf-8").splitlines()
    fields = msgspec.inspect.type_info(Settings).fields
    assert list(yaml.safe_load("\n".join(lines))) == [field.name for field in fields]
    assert Settings.load(CONFIG) == Settings()
    for field in fields:
        at = next(n for n, line in enumerate(lines) if line.startswith(f"{field.name}:"))
        assert lines[at - 1] == f"# {field.type.extra_json_schema['description']}"


def test_the_config_files_headings_are_the_groups():
    sections = (part.split("\n", 1) for part in CONFIG.read_text("utf-8").split("\n## ")[1:])
    found = {heading: tuple(yaml.safe_load(lines)) for heading, lines in sections}
    assert found == {group.value: group.names for group in Group}


def test_settings_are_read_as_people_write_them(tmp_path):
    path = tmp_path / "config.yaml"
    path.write_text("Min-Share: 0.9\nprotect: no\nanalyzer: Stemming\nhtml: yes\nadd:\n")
    assert Settings.load(path) == Settings(
        min_share=0.9, protect=("no",), analyzer="stemming", html=True
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("min_shar: 0.5", "unknown setting 'min_shar'; did you mean 'min_share'"),
        ("min_share: 95", "min_share cannot be"),
        ("analyzer: klingon", "Expected one of unicode, standard"),
        ("- a list", "expected lines of the form"),
    ],
)
def test_a_mistake_is_named_with_its_file(tmp_path, text, message):
    (tmp_path / "config.yaml").write_text(text)
    with pytest.raises(SettingsError, match=rf"config\.yaml: .*{message}"):
        Settings.load(tmp_path / "config.yaml")


@pytest.mark.parametrize("wrong", [{"min_share": 95}, {"analyzer": "klingon"}, {"protect": [1]}])
def test_the_constructor_checks_too(wrong):
    with pytest.raises(SettingsError, match=f"{next(iter(wrong))} cannot be"):
        Settings(**wrong)


def test_a_flag_at_its_default_is_asked_for():
    settings = Settings(sample=9).with_flags(min_share=0.95).replace(html=True)
    assert settings.asked() == {"sample": 9, "min_share": 0.95, "html": True}
    assert settings == Settings(sample=9, html=True)
