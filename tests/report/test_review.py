"""A review in a real Chromium, held against what the commands do with it."""

import json
import random

from docfreq_index import Settings
from docfreq_index.loading import load_analysis
from tests import corpora
from tests.report import reviewing
from tests.report.reviewing import ADVERT, download, open_template, row, tick

NOTICE, BEES = "solely named", "hiring a beekeeper"

# Step through the open template's documents, and read what each side shows.
READ_DOCUMENTS = """async () => {
  const [list, found] = [document.querySelector("#document-id"), {}];
  const read = (selector) => [...document.querySelectorAll(selector)].map((e) => e.textContent);
  for (const { value } of list.options) {
    list.value = value;
    list.dispatchEvent(new Event("change"));
    await new Promise(setTimeout);
    for (const fold of document.querySelectorAll("button.gap")) fold.click();
    found[value] = [read("#before"), read("#before mark"), read("#after")].map((t) => t.join(""));
  }
  return found;
}"""


def squeezed(text):
    return "".join(text.split())


def in_lines(text):
    return [line.split() for line in text.strip().splitlines()]


def ticks(page):
    boxes = "boxes => boxes.map((box) => [box.ariaLabel, box.checked])"
    return dict(page.locator("main .tick input").evaluate_all(boxes))


def test_a_review_goes_to_the_commands_and_back(open_report, run, write, tmp_path):
    source = write(reviewing.texts())
    page = open_report(source, "--protect", "Careers", "--min-share", "0.9")
    row(page, NOTICE).get_by_role("checkbox").uncheck()
    row(page, BEES).get_by_role("checkbox").check()
    tick(page, "Drop", "sitemap")
    tick(page, "Keep", "sitemap")
    assert "privacy" in page.locator("#held-back").inner_text()
    tick(page, "Drop", "privacy")
    assert "privacy" not in page.locator("#held-back").inner_text()
    assert page.locator("#changes").text_content() == "4"

    config = download(page, "docfreq.yaml", tmp_path)
    settings = Settings.load(config)
    assert (settings.protect, settings.add) == (("Careers", "sitemap"), ("privacy",))
    assert settings.min_share == 0.9
    assert settings.disable[0] in corpora.NOTICE
    assert settings.enable[0] in ADVERT
    stripped = run("strip", source, "--config", config).out
    words = (corpora.NOTICE, "sitemap", "privacy", "copyright", "beekeeper")
    assert list(map(stripped.count, words)) == [30, 150, 0, 0, 1]
    listed = download(page, "stoplist.txt", tmp_path).read_text().split()
    assert sorted(listed) == sorted(run("stoplist", source, "--config", config).out.split())
    assert "beekeeper" in listed

    page = open_report(source, "--config", config)
    assert not row(page, NOTICE).get_by_role("checkbox").is_checked()
    assert row(page, BEES).get_by_role("checkbox").is_checked()
    assert Settings.load(download(page, "docfreq.yaml", tmp_path)) == settings
    row(page, NOTICE).get_by_role("checkbox").check()
    assert Settings.load(download(page, "docfreq.yaml", tmp_path)).disable == ()
    assert "recipient" in download(page, "stoplist.txt", tmp_path).read_text().split()


def test_any_ticks_give_the_stoplist_of_their_settings(open_report, write, tmp_path):
    analysis = load_analysis([write(reviewing.texts())], Settings(add=["hives"]))
    analysis.save(tmp_path / "saved")
    page, rng, seen = open_report(tmp_path / "saved"), random.Random(0), set()
    for _ in range(30):
        boxes = page.locator(rng.choice(["article input", "article input", "td input"]))
        boxes.nth(rng.randrange(boxes.count())).dispatch_event("click")
        (tmp_path / "now.yaml").write_text(page.locator("#settings").text_content(), "utf-8")
        expected = analysis.with_settings(Settings.load(tmp_path / "now.yaml")).stoplist()
        assert sorted(page.locator("#stoplist").text_content().split()) == sorted(expected)
        seen.add(frozenset(expected))
    assert len(seen) > 10


def test_ticks_outlast_reload_back_and_forward(open_report, write, tmp_path):
    page = open_report(write(reviewing.texts()))
    untouched, term = ticks(page), page.locator("a.term").nth(3).inner_text()
    row(page, NOTICE).get_by_role("checkbox").uncheck()
    tick(page, "Keep", term)
    made = untouched | {f"Cut {row(page, NOTICE).locator('a').inner_text()}": False}
    made[f"Keep {term}"] = True
    file = download(page, "docfreq.yaml", tmp_path).read_text()

    for move in page.reload, lambda: (page.go_back(), page.go_forward()):
        move()
        assert ticks(page) == made
        assert download(page, "docfreq.yaml", tmp_path).read_text() == file

    assert open_report(write(corpora.site(seed=1).texts)).locator("#changes").is_hidden()
    page = open_report(write(reviewing.texts()))
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Undo all ticks").click()
    page.reload()
    assert ticks(page) == untouched


def test_the_marks_are_exactly_what_strip_cuts(open_report, run, write, tmp_path):
    texts = reviewing.texts()
    source = write(texts)
    page = open_report(source, "--protect", "careers", "--add", texts[0].split()[8])

    def compare(wording):
        config = download(page, "docfreq.yaml", tmp_path)
        out = run("strip", source, "--config", config, "--template-field", "cut").out
        rows = {each["id"]: each for each in map(json.loads, out.splitlines())}
        open_template(page, wording)
        shown = page.evaluate(READ_DOCUMENTS)
        page.go_back()
        assert set(shown) == {f"d{n}" for n, text in enumerate(texts) if wording in text}
        for id, (before, marked, after) in shown.items():
            assert before == texts[int(id[1:])]
            assert squeezed(marked) == squeezed(rows[id]["cut"])
            assert in_lines(after) == in_lines(rows[id]["text"])

    for wording in "copyright acme", NOTICE, BEES:
        compare(wording)
    for wording in NOTICE, BEES:
        row(page, wording).get_by_role("checkbox").click()
        compare(wording)


def test_a_tick_says_which_others_it_moves(open_report, run, write):
    short, long = "Privacy Policy", corpora.FOOTER
    forms = [f"## {short}\n{{}}", f"{{}}\n{long}", "{}", "{}"] * 40
    source = write(map(str.format, forms, corpora.prose(160), strict=True))
    page, name = open_report(source), "privacy-policy"
    other = row(page, long).locator("a").text_content()
    row(page, name).get_by_role("link").click()
    page.get_by_role("dialog").get_by_role("checkbox").uncheck()
    assert f"“{short}”, so its tick also moves {other}." in page.locator("#linked").inner_text()
    assert not row(page, long).locator("input").is_checked()
    assert f"would also apply to {other}." in run("explain", source, "--template", name).out


def test_a_review_of_most_of_a_corpus_holds_on_all_of_it(open_report, run, write, tmp_path):
    """The last twentieth brings a longer form of the notice, and a template of its own."""
    texts = reviewing.texts()
    later = [
        f"Posted from the mobile app\n{body}\nImportant warning: {corpora.NOTICE} without delay"
        for body in corpora.prose(len(texts) // 19, seed=9)
    ]
    page = open_report(write(texts, "most.jsonl"))
    row(page, NOTICE).get_by_role("checkbox").uncheck()
    row(page, BEES).get_by_role("checkbox").check()
    config = download(page, "docfreq.yaml", tmp_path)

    whole = write([*later, *texts])
    words = (corpora.NOTICE, "beekeeper", "copyright")
    assert list(map(run("strip", whole).out.count, words)) == [0, 15, 0]
    reviewed = run("strip", whole, "--config", config)
    assert list(map(reviewed.out.count, words)) == [30 + len(later), 1, 0]
    assert "no template" not in reviewed.err
