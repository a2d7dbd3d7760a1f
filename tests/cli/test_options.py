import pytest

from docfreq_index import Settings, loading


@pytest.mark.parametrize("command", ["analyze", "report", "strip"])
@pytest.mark.parametrize("option", ["--config", "--terms"])
def test_no_input_is_written_over(run, corpus_file, tmp_path, command, option):
    given = tmp_path / "given"
    given.write_text("sample: 900\n")
    assert "is an input too" in run(command, corpus_file, option, given, "-o", given).err
    assert given.read_text() == "sample: 900\n"


@pytest.mark.parametrize("command", ["analyze", "report"])
def test_only_a_result_of_the_same_kind_is_replaced(run, corpus_file, tmp_path, command):
    for name, content in {"more.jsonl": '{"text": "a"}', "index.html": "<title>Home"}.items():
        (tmp_path / name).write_text(content)
        assert "exists, and is not" in run(command, corpus_file, "-o", tmp_path / name).err
        assert (tmp_path / name).read_text() == content
    assert [run(command, corpus_file, "-o", tmp_path / "out").code for _ in range(2)] == [0, 0]


@pytest.mark.parametrize("command", ["analyze", "report"])
def test_a_folder_is_not_taken_for_a_file(run, corpus_file, tmp_path, command):
    assert run(command, corpus_file, "-o", f"{tmp_path}/new/").code == 2
    assert not (tmp_path / "new").exists()


def test_a_flag_at_its_default_overrides_a_saved_analysis(run, corpus_file, tmp_path):
    saved = tmp_path / "saved"
    loading.load_analysis(
        corpus_file, Settings(method="shingles", max_real_use=1, min_share=0.5)
    ).save(saved)
    assert "made with method 'shingles'" in run("analyze", saved, "--method", "templates").err
    loose = run("stoplist", saved).out.split()
    assert set(run("stoplist", saved, "--max-real-use", "0.01").out.split()) < set(loose)


@pytest.mark.parametrize("command", [[], ["strip"], ["index"]])
def test_help_is_plain(run, command):
    shown = run(*command, "--help").out
    assert "--help" in shown
    assert "bool" not in shown
    assert "list[" not in shown
    assert "{" not in shown
