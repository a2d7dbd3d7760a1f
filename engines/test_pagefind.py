from html import escape
from urllib.parse import urlsplit

from playwright.sync_api import sync_playwright

from engines import pages
from engines.recipes import follow
from engines.servers import HOST
from tests.report.conftest import CHROMIUM, QUIET

PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>{id}</title>
<body><div>{body}</div>{footer}</body></html>"""
# Not a <footer>, which Pagefind would leave out by itself.
FOOTER = f'<div class="end"><p>{escape(pages.FOOTER)}</p></div>'
SEARCH = """async query => {
    const {results} = await (await import("/pagefind/pagefind.js")).search(query);
    return Promise.all(results.map(async result => (await result.data()).meta.title));
}"""


def test_only_real_uses_are_found(tmp_path):
    (tmp_path / "site").mkdir()
    for id, body in pages.BODIES.items():
        html = PAGE.format(id=id, body=body, footer=FOOTER * (id in pages.CARRIERS))
        (tmp_path / "site" / f"{id}.html").write_text(html, "utf-8")
    follow("engines.md", "Pagefind", tmp_path)
    marked = tmp_path / "marked"
    for original in (tmp_path / "site").iterdir():
        copy = (marked / original.name).read_bytes()
        assert copy.replace(b" data-pagefind-ignore", b"") == original.read_bytes()

    with sync_playwright() as playwright:
        context = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET).new_context()
        # Every request is answered from the folder, so no server is needed.
        context.route("**", lambda r: r.fulfill(path=marked / urlsplit(r.request.url).path[1:]))
        page = context.new_page()
        page.goto(f"http://{HOST}/d0.html")
        assert set(page.evaluate(SEARCH, "privacy")) == pages.REAL
        assert page.evaluate(SEARCH, "copyright") == []
