"""A site whose footer has the words on which tokenizers disagree."""

from tests.corpora import prose

FOOTER = (
    "Copyright 2024 GitHub Café. Please don't copy Acme's ΟΔΟΣ İstanbul livedoorニュース हिन्दी "
    "pages. Privacy policy, sign-up, info@acme.com"
)
FOOTER_WORDS = [word.strip(".,") for word in FOOTER.split()]

IDS = [f"d{number}" for number in range(240)]
CARRIERS = set(IDS[:200])
REAL = set(IDS[5::40])  # these use "privacy" in their own text, and one of them has no footer

BODIES = {
    id: body.replace(" ", " privacy ", 1) if id in REAL else body
    for id, body in zip(IDS, prose(len(IDS)), strict=True)
}
RECORDS = [
    {"id": id, "text": f"{body}\n{FOOTER}" if id in CARRIERS else body}
    for id, body in BODIES.items()
]

# For comparing our tokenizers with the engines' own.
AWKWARD = """
    don't acme’s ΟΔΟΣ İstanbul livedoorニュース हिन्दी sign-up info@acme.com v1.x 3.11 1,000 a:b a_b
    __init__ 目次 のは 한국어abc ภาษาไทย x² ＡＢＣ１２ l·l GitHub my-site.com 2020-2024 covid-19
    mp3-player a-b-c 1.2.3 and/or /usr/bin index.html e.g. U.S.A. café.com first.last@acme.co.uk
    www.acme.com/a/b?c=1 2nd 12.5kg C++ $5 a=b ｶﾀｶﾅ up-2-date 3-way co\xadop (one), "two".
    https://acme.com/about
"""


def assert_demoted(search):
    """`search` gives the ids of all the pages that it finds for a word, the best first."""
    found = search("privacy")
    assert set(found[: len(REAL)]) == REAL
    assert set(found) == REAL | CARRIERS
    assert set(search("copyright")) == CARRIERS


def assert_stopped(search):
    """Of the footer's words, only the one with real uses still finds anything."""
    searchable = list(filter(search, FOOTER_WORDS))
    assert searchable == ["Privacy"], searchable
    assert set(search("privacy")) == REAL | CARRIERS
