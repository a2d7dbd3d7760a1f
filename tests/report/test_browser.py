"""The report in a real Chromium."""

import shutil

import pytest

from docfreq_index import Settings
from docfreq_index.loading import load_analysis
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
MARKUP = ["</script><b>bold</b>", "<i>slanted</i>", "<!--<script>", "&amp;", '"no":', "#a\\\x7f"]

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="no chromium on PATH")


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture
def report(browser, run, tmp_path):
    """Make a report and open it. The test fails on any message or request from the page."""
    path, page, trouble = tmp_path / "report.html", browser.new_page(), []
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", trouble.append)
    page.on("request", lambda request: request.url == path.as_uri() or trouble.append(request.url))

    def report(*arguments):
        assert run("report", *arguments, "-o", path).code == 0
        page.goto(path.as_uri())
        return page

    yield report
    page.close()
    assert trouble == []


def write(path, texts, id="{}"):
    rows = ({"id": id.format(number), "text": text} for number, text in enumerate(texts))
    return corpora.write_jsonl(path, rows)


def column(page, number):
    return page.locator(f"#suspects td:nth-child({number})").all_text_contents()


def download(page, name, folder):
    with page.expect_download() as started:
        page.get_by_role("button", name=f"Download {name}").click()
    started.value.save_as(folder / started.value.suggested_filename)
    return folder / name


def tick(page, verb, term):
    page.get_by_label("Search suspects").fill(term)
    page.get_by_label(f"{verb} {term}", exact=True).click()


def test_sorting_searching_and_opening_a_term(report, corpus_file):
    page = report(corpus_file)
    suspects = load_analysis([corpus_file], Settings()).suspects
    assert column(page, 1) == [each.term for each in suspects[:15]]

    page.get_by_role("button", name="Docs").click()
    df = sorted(each.df for each in suspects)
    assert list(map(int, column(page, 4))) == df[::-1][:15]
    page.get_by_role("button", name="Docs").click()
    assert list(map(int, column(page, 4))) == df[:15]
    page.get_by_role("button", name="Term", exact=True).click()
    page.locator("#suspects-more").click()
    assert column(page, 1) == sorted(each.term for each in suspects)[:45]

    page.get_by_label("Search suspects").fill("NEWSL")
    assert column(page, 1) == ["newsletter"]
    page.get_by_role("button", name="newsletter").click()
    assert "'newsletter' is template wording" in page.locator("#verdict").inner_text()
    page.wait_for_selector("#distribution .bars .point", state="attached")
    assert page.locator("#repeats .legendtext").all_text_contents() == ["Observed", "Katz"]
    assert page.evaluate("distribution.data[0].y.slice(0, 3)") == [150, 144, 6]
    page.keyboard.press("Escape")
    assert not page.locator("dialog").is_visible()

    page.get_by_label("Search templates").fill("solely named")
    assert page.locator("article").count() == 1
    page.locator("a.main").first.click()
    assert corpora.FOOTER in page.locator("article[data-kind] mark:visible").all_text_contents()

    label = page.locator("#pair option").last.text_content()
    page.locator("#pair").select_option(label)
    assert page.locator("#modelled .xtitle").text_content() == f"Occurrences of {label.split()[0]}"
    assert page.locator("#scatter .point").count() > 100


def test_the_command_line_accepts_a_review(report, run, corpus_file, tmp_path):
    page = report(corpus_file, "--protect", "Careers", "--min-share", "0.9")
    before = run("stoplist", corpus_file, "--protect", "Careers", "--min-share", "0.9").out
    assert download(page, "stoplist.txt", tmp_path).read_text().split() == before.split()

    notice = page.locator("article", has_text="solely named")
    notice.get_by_role("checkbox").uncheck()
    tick(page, "Drop", "sitemap")
    tick(page, "Keep", "sitemap")
    tick(page, "Drop", "privacy")
    assert page.locator("#changes").text_content() == "3"

    config = download(page, "docfreq.yaml", tmp_path)
    settings = Settings.load(config)
    assert (settings.protect, settings.add) == (("Careers", "sitemap"), ("privacy",))
    assert (settings.disable, settings.min_share) == ((notice.locator("b").text_content(),), 0.9)
    stripped = run("strip", corpus_file, "--config", config).out
    left = [stripped.count(text) for text in (corpora.NOTICE, "sitemap", "privacy", "copyright")]
    assert left == [30, 150, 0, 0]
    after = run("stoplist", corpus_file, "--config", config).out
    listed = download(page, "stoplist.txt", tmp_path).read_text()
    assert sorted(listed.split()) == sorted(after.split())

    page = report(corpus_file, "--config", config)
    assert not notice.get_by_role("checkbox").is_checked()
    assert Settings.load(download(page, "docfreq.yaml", tmp_path)) == settings


def test_markup_stays_text(report, tmp_path):
    wording = " ".join(MARKUP * 2)
    texts = [
        f"<u>lined</u>{number} {text} {wording}" if number % 3 else text
        for number, text in enumerate(corpora.prose(120, length=15))
    ]
    source = write(tmp_path / "<u>.jsonl", texts, id="<u>{}")
    page = report(source, "--analyzer", "whitespace")
    assert page.locator("u, b b, mark *, td b, .preview *").count() == 0
    assert page.locator("script").count() == 3
    assert " ".join(MARKUP) in page.locator("blockquote mark").first.text_content()
    assert "In document <u>" in page.locator("details").first.inner_text()
    assert set(column(page, 1)) >= set(MARKUP)

    for number, label in enumerate(page.locator("#pair option").all_text_contents()):
        page.locator("#pair").select_option(index=number)
        assert page.locator("#observed .xtitle").text_content().split()[-1] == label.split()[0]
    assert label.split()[0] in MARKUP

    for term in MARKUP:
        tick(page, "Keep", term)
    page.get_by_label("Search suspects").fill(MARKUP[0])
    page.locator("button.term").click()
    assert page.locator("#term-name").text_content() == MARKUP[0]
    page.get_by_role("button", name="Close").click()
    settings = Settings.load(download(page, "docfreq.yaml", tmp_path))
    assert (settings.analyzer, list(settings.protect)) == ("whitespace", MARKUP)


def test_a_corpus_with_no_template(report, tmp_path):
    page = report(write(tmp_path / "plain.jsonl", corpora.prose(40)))
    assert page.locator("h1").text_content() == "No text is filtered"
    assert download(page, "stoplist.txt", tmp_path).read_text() == ""


def test_a_saved_analysis_fits_a_phone(report, corpus_file, tmp_path):
    load_analysis([corpus_file], Settings()).save(tmp_path / "saved")
    page = report(tmp_path / "saved", "--no-text")
    page.set_viewport_size({"width": 360, "height": 700})
    page.locator("button.term").first.click()
    assert page.locator("#distribution .legendtext").all_text_contents()[:2] == ["Observed", "Katz"]
    assert page.evaluate("document.documentElement.scrollWidth") == 360
