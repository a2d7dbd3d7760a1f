import pytest

from docfreq_index import Settings
from docfreq_index.errors import SettingsError
from docfreq_index.experiment import Plan


@pytest.fixture
def load(tmp_path):
    def load(text):
        (tmp_path / "plan.yaml").write_text(text)
        return Plan.load(tmp_path / "plan.yaml")

    return load


def test_systems_and_sweeps(load):
    plan = load("""
measures: P@5
depth: 50
leave_out_own: yes
systems:
  - Keep
  - {method: df-cutoff, templates: }
  - {name: careful, templates: hide, protect: [no, privacy], b: 0.5}
  - method: shingles
    sweep: {shingle_length: [4, 8], k1: [0.9, 2]}
""")
    assert (plan.measures, plan.depth, plan.leave_out_own) == (["P@5"], 50, True)
    keep, cutoff, careful, *swept = plan.systems
    assert (keep.templates, cutoff.changes) == ("keep", {"method": "df-cutoff"})
    assert (careful.name, careful.templates, careful.b) == ("careful", "hide", 0.5)
    assert careful.settings(Settings(sample=99)) == Settings(sample=99, protect=("no", "privacy"))
    assert swept[1].name == "shingles shingle_length=4 k1=2"
    found = [(system.changes["shingle_length"], system.k1) for system in swept]
    assert found == [(4, 0.9), (4, 2), (8, 0.9), (8, 2)]


HUGE = ", ".join(f"{key}: {list(range(2, 999))}" for key in ("sample", "min_documents", "k1"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("- keep", "expected lines of the form"),
        ("system: [keep, hide]", "unknown key 'system'"),
        ("systems: keep", "systems cannot be .*Expected `array`"),
        ("systems: [keep]", "at least one more"),
        ("systems: [keep, hide, hide]", "2 systems are called 'hide'"),
        ("systems: [keep, {min_document: 5}]", "system 2: .*did you mean 'min_documents'"),
        ("systems: [keep, {min_documents: 1}]", "system 2: .*min_documents"),
        ("systems: [keep, {templates: drop}]", "one of keep, demote, hide, cut, stoplist"),
        ("systems: [keep, {b: 2}]", "system 2: b cannot be"),
        ("systems: [keep, {analyzer: cjk}]", "counted once"),
        ("systems: [keep, {select: main}]", "counted once"),
        ("systems: [keep, {sweep: {b: 1}}]", "system 2: sweep cannot be .*Expected `array`"),
        ("systems: [keep, {sweep: {b: []}}]", "a list is empty"),
        (f"systems: [keep, {{sweep: {{{HUGE}}}}}]", "limit of 200 systems"),
        ("depth: 0", "depth cannot be"),
        ("measures: []", "at least one"),
    ],
    ids=lambda value: value[:40],
)
def test_a_bad_plan_is_explained(load, text, message):
    with pytest.raises(SettingsError, match=f"plan.yaml: .*{message}"):
        load(text)
