"""A corpus with something of each kind to review, and a reader's moves on its report."""

from tests import corpora

ADVERT = (
    "We are hiring a beekeeper for our orchard near Tromsø. You will tend forty hives, "
    "harvest honey in August and teach visiting pupils about pollination."
)


def texts():
    """The site, and an advert: many times with a word more, and once alone, never to be cut."""
    adverts = [f"{ADVERT}\n{word}" for word in corpora.prose(1, seed=3)[0].split()[:14]]
    site = corpora.site().texts
    site[4] = site[4].replace("\n", "\n🐝 𝒳 " + " ".join(corpora.prose(5, seed=4)) + " ", 1)
    return [*site, *adverts, ADVERT]


def row(page, wording):
    return page.locator("article", has_text=wording)


def tick(page, verb, term):
    page.get_by_label("Search suspects").fill(term)
    page.get_by_label(f"{verb} {term}", exact=True).click()


def download(page, name, folder):
    with page.expect_download() as started:
        page.get_by_role("button", name=f"Download {name}").click()
    started.value.save_as(folder / started.value.suggested_filename)
    return folder / name


def open_template(page, wording):
    row(page, wording).get_by_role("link").click()
    page.wait_for_selector("#before .own")


def column(page, number):
    return page.locator(f"#suspects td:nth-child({number})").all_text_contents()
