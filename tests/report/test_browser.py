"""Finding one's way about the report, in a real Chromium."""

import pytest

from docfreq_index import Counts, Settings
from docfreq_index.loading import load_analysis
from docfreq_index.report import Plots
from tests import corpora
from tests.report import reviewing
from tests.report.reviewing import column, download, open_template, row, tick

NOTICE = "solely named"
MARKUP = ["</script><b>bold</b>", "<i>slanted</i>", "<!--<script>", "&amp;", '"no":', "#a\\\x7f"]


def focused(page):
    return page.evaluate("document.activeElement.textContent")


def test_sorting_searching_and_opening_a_term(open_report, corpus_file):
    page = open_report(corpus_file)
    suspects = load_analysis([corpus_file], Settings()).suspects
    assert column(page, 1) == [each.term for each in suspects[:15]]

    df = sorted(each.df for each in suspects)
    for expected in df[::-1], df:
        page.get_by_role("button", name="Documents").click()
        assert list(map(int, column(page, 4))) == expected[:15]
    page.get_by_role("button", name="Term", exact=True).click()
    page.get_by_label("Show more suspects").press("Enter")
    terms = sorted(each.term for each in suspects)
    assert (column(page, 1), focused(page)) == (terms[:45], terms[15])

    page.get_by_label("Search suspects").fill("NEWSL")
    assert column(page, 1)[0] == "newsletter"
    share = column(page, 3)[0]
    page.get_by_role("link", name="newsletter", exact=True).click()
    page.wait_for_selector("#distribution .bars .point", state="attached")
    assert "'newsletter' is template wording" in page.locator("#verdict").inner_text()
    assert f" {share} of its occurrences" in page.locator("#verdict").inner_text()
    assert page.locator("#repeats .legendtext").all_text_contents() == ["Observed", "Katz"]
    assert page.evaluate("distribution.data[0].y.slice(0, 3)") == [150, 144, 6]
    page.keyboard.press("Escape")
    page.wait_for_selector("#term", state="hidden")

    page.get_by_role("link", name="Models").click()
    page.wait_for_selector("#scatter .point", state="attached")
    label = page.locator("#pair option").last.text_content()
    page.locator("#pair").select_option(label)
    assert page.locator("#modelled .xtitle").text_content() == f"Occurrences of {label.split()[0]}"
    assert page.locator("#scatter .point").count() > 100


def test_search_covers_every_kind_and_only_the_corpus(open_report, write):
    footer = "Printed copyrights, recopy and copy notices belong to the publisher"
    page = open_report(write(f"{t}\n{footer}" if NOTICE in t else t for t in reviewing.texts()))
    page.locator("#templates label", has_text="Templates").click()
    search = page.get_by_label("Search templates")
    search.fill("teach  VISITING pupils")
    assert "shared content" in page.locator("article").inner_text()
    for label in "documents", "tokens", "shared":
        search.fill(label)
        assert page.locator("#templates-count").inner_text() == "Nothing matches."

    page.get_by_role("button", name="Documents").click()
    page.get_by_label("Search suspects").fill("copy")
    assert column(page, 1)[:4] == ["copy", "copyright", "copyrights", "recopy"]


def test_a_template_is_a_place_in_the_history(open_report, corpus_file):
    page = open_report(corpus_file)
    link = row(page, NOTICE).get_by_role("link")
    name = link.inner_text()
    link.press("Enter")
    page.wait_for_selector("#before .own")
    assert focused(page) == name
    assert page.locator("#wordings li").inner_text().split("\n") == [corpora.NOTICE, "30 documents"]
    page.get_by_label("Next document").click()
    assert page.locator("#document-id").input_value() == "d15"

    page.go_back()
    page.wait_for_selector("#template", state="hidden")
    assert link.evaluate("link => link === document.activeElement")
    page.go_forward()
    page.reload()
    page.wait_for_selector("#before .own")
    assert page.locator("#document-id").input_value() == "d15"
    page.locator("#template").get_by_role("checkbox").uncheck()
    assert corpora.NOTICE in page.locator("#after").inner_text()
    page.get_by_label("Previous template").click()
    assert page.locator("#template-name").inner_text() != name
    page.get_by_role("button", name="Close").click()
    assert not row(page, NOTICE).get_by_role("checkbox").is_checked()

    page.locator("a.term").first.click()
    page.wait_for_selector("#term")
    page.go_back()
    page.wait_for_selector("#term", state="hidden")
    assert page.locator("h1").is_visible()


def test_markup_stays_text(open_report, write, tmp_path):
    wording = " ".join(MARKUP * 2)
    texts = [
        f"<u>lined</u>{number} {text}\n{wording}" if number % 3 else text
        for number, text in enumerate(corpora.prose(120, length=40))
    ]
    page = open_report(
        write(texts, "<u>.jsonl", id="<u>{}"), "--analyzer", "whitespace", "--no-html"
    )
    open_template(page, MARKUP[1])
    assert page.locator("u, b b, mark *, td b, .preview *, li div *").count() == 0
    assert page.locator("script").count() == 5
    assert wording in page.locator("#before mark").last.text_content()
    assert page.locator("#document-id").input_value() == "<u>1"
    page.go_back()
    assert set(column(page, 1)) >= set(MARKUP)

    page.get_by_role("link", name="Models").click()
    page.wait_for_selector("#scatter .point", state="attached")
    for number, label in enumerate(page.locator("#pair option").all_text_contents()):
        page.locator("#pair").select_option(index=number)
        assert page.locator("#observed .xtitle").text_content().split()[-1] == label.split()[0]
    assert label.split()[0] in MARKUP

    for term in MARKUP:
        tick(page, "Keep", term)
    page.locator("a.term").first.click()
    page.wait_for_selector("#term")
    assert page.locator("#term-name").text_content() == MARKUP[-1]
    page.get_by_role("button", name="Close").click()
    settings = Settings.load(download(page, "docfreq.yaml", tmp_path))
    assert (settings.analyzer, list(settings.protect)) == ("whitespace", MARKUP)


def test_a_corpus_with_no_template(open_report, write, tmp_path):
    texts = corpora.prose(40)
    page = open_report(write(texts))
    assert page.locator("h1").text_content() == "Nothing is cut"
    assert "suspect" not in page.locator("header").inner_text()
    assert "No term is safe to drop" in page.locator("#review").inner_text()
    assert page.locator("#download-stoplist").is_hidden()

    words = " ".join(texts).split()
    word = max(set(words), key=words.count)
    page = open_report(write(texts), "--add", word)
    share = words.count(word) / len(words)
    assert page.locator("h1").text_content() == f"{share:.1%} of the tokens are cut"
    assert "0.0%" not in page.locator("header").inner_text()
    assert download(page, "stoplist.txt", tmp_path).read_text() == f"{word}\n"


@pytest.mark.parametrize("options", [[], ["--no-text"]])
def test_the_page_fits_a_phone(open_report, write, options):
    long = "internationalizations"
    texts = (text.replace("copyright", long) for text in corpora.site().texts)
    page = open_report(write(texts, id="https://example.org/" + "a" * 80 + "{}"), *options)
    page.set_viewport_size({"width": 320, "height": 700})
    page.get_by_label("Search suspects").fill(long)
    assert page.locator("a.term").first.evaluate("link => link.getClientRects().length") == 1
    for place in "article", "td":
        target = page.locator(f"{place} .tick").first.bounding_box()
        assert min(target["width"], target["height"]) >= 44
    page.wait_for_function("() => document.documentElement.scrollWidth === 320")
    page.locator("a.main").first.click()
    page.wait_for_selector("#template-facts .tag")
    assert page.locator("#template").evaluate("dialog => dialog.scrollWidth") == 320


def test_a_plot_has_no_button_that_uploads_it(page, corpus, tmp_path):
    Plots(Counts.from_texts(corpus.texts)).term_df("sitemap").write_html(tmp_path / "plot.html")
    page.goto((tmp_path / "plot.html").as_uri())
    buttons = page.locator(".modebar-btn").evaluate_all("all => all.map((b) => b.dataset.title)")
    assert "Zoom" in buttons
    assert not any("Share" in title for title in buttons)
