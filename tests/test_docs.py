"""The Python examples of each page run, in order, in a folder that holds `docs.jsonl`.

The folder also has `my_index`, a Whoosh index of the same documents.
"""

import re
import runpy
from pathlib import Path

import pytest
from typer.main import get_command

from docfreq_index import cli, read_documents
from docfreq_index.whoosh import build_index

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.name)
def test_the_examples_run(page, corpus_file, monkeypatch):
    monkeypatch.chdir(corpus_file.parent)
    if "my_index" in page.read_text("utf-8"):
        build_index(read_documents(corpus_file), "my_index")
    script = Path("examples.py")
    script.write_text("\n".join(blocks(page, "python")), "utf-8")
    runpy.run_path(str(script))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_options_and_links_exist(page):
    text, commands = page.read_text("utf-8"), get_command(cli.app).commands
    for name, rest in re.findall(r"(?:^|`|\| |    )docfreq ([a-z]+)([^`\n#|]*)", text, re.M):
        known = {option for parameter in commands[name].params for option in parameter.opts}
        assert set(re.findall(r"(?<= )--?[a-z][\w-]*", rest)) <= known | {"--help"}
    for target in re.findall(r"\]\((?!http|#)([^)#]+)", text):
        assert (page.parent / target).exists()


def test_the_api_page_is_what_the_docstrings_give():
    made = runpy.run_path(str(ROOT / "docs/make_api.py"))["page"]()
    written = (ROOT / "docs/api.md").read_text("utf-8")
    assert written == made, "docs/api.md is out of date; run: python docs/make_api.py"
