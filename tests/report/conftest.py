import shutil

import pytest

from tests import corpora

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("no chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture
def page(browser, tmp_path):
    """The test fails on any message from the page, or request for anything but the test's files."""
    page, trouble = browser.new_page(), []
    own = tmp_path.as_uri()
    page.set_default_timeout(15_000)
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("request", lambda request: request.url.startswith(own) or trouble.append(request.url))
    yield page
    page.close()
    assert trouble == []


@pytest.fixture
def open_report(page, run, tmp_path):
    def open_report(*arguments):
        path = tmp_path / "report.html"
        outcome = run("report", *arguments, "-o", path)
        assert outcome.code == 0, outcome.err
        page.goto("about:blank")
        page.goto(path.as_uri())
        return page

    return open_report


@pytest.fixture
def write(tmp_path):
    def write(texts, name="docs.jsonl", id="d{}"):
        rows = ({"id": id.format(number), "text": text} for number, text in enumerate(texts))
        return corpora.write_jsonl(tmp_path / name, rows)

    return write
