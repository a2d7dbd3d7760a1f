"""Mail, PDFs and workbooks."""

import gzip
import logging
import mailbox

import pytest

from docfreq_index.errors import InputError
from docfreq_index.sources import Document, file, read_documents, workbooks
from tests.sources.files import fill, mbox, message, pdf, workbook

TEXT = "Grüße aus Köln.\nFrom now on we meet at nine."


def alternative():
    mail = message(TEXT, "Café")
    mail.add_alternative("<p>other</p>", subtype="html")
    mail.add_attachment("attached", filename="a.txt")
    return mail


MESSAGES = {
    "8bit": bytes(message(TEXT, "Café")),
    "crlf": bytes(message(TEXT, "Café")).replace(b"\n", b"\r\n"),
    "base64": bytes(message(TEXT, "Café", cte="base64")),
    "latin-1": bytes(message(TEXT, "Café", charset="latin-1", cte="quoted-printable")),
    "html": bytes(message(TEXT.replace("\n", "<br>"), "Café", subtype="html")),
    "alternative": bytes(alternative()),
    "undeclared": f"Subject: Café\n\n{TEXT}".encode(),
    "unknown": f"Subject: Café\nContent-Type: text/plain; charset=x\n\n{TEXT}".encode(),
}


@pytest.mark.parametrize("name", MESSAGES)
def test_a_message_however_it_is_encoded(read, name):
    found = read("a.eml", MESSAGES[name]) + read("a.mbox", mbox(*[MESSAGES[name]] * 2))
    assert [(each.text, each.title) for each in found] == [(TEXT, "Café")] * 3


def test_every_inline_part_is_read(read):
    mail = message("before")
    mail.add_attachment(b"", maintype="image", subtype="png", disposition="inline")
    mail.add_attachment("after", disposition="inline")
    assert read("a.eml", bytes(mail))[0].text.split() == ["before", "after"]


def test_mailboxes_as_the_standard_library_writes_them(tmp_path):
    spool, folder = mailbox.mbox(tmp_path / "Inbox"), mailbox.Maildir(tmp_path / "mail")
    for box in spool, spool, folder, folder.add_folder("Sent"):
        box.add(message(TEXT))
    spool.close()
    packed = gzip.compress((tmp_path / "Inbox").read_bytes())
    fill(tmp_path, {"old.gz": packed, "mail/tmp/1": "half", "mail/dovecot-uidlist": "3 V1"})
    for name in "Inbox", "old.gz", "mail":
        assert [each.text for each in read_documents(tmp_path / name)] == [TEXT] * 2
    assert [each.id for each in read_documents(tmp_path)][:2] == ["Inbox#1", "Inbox#2"]


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n", b"\r"])
def test_an_mbox_with_any_line_ends(tmp_path, line_end):
    data = mbox(message("One\n>From here"), message("Two")).replace(b"\n", line_end)
    found = read_documents(fill(tmp_path, {"a.mbox": data}) / "a.mbox")
    assert [each.text for each in found] == ["One\nFrom here", "Two"]


def test_a_damaged_message_loses_no_other(read, caplog):
    cut_short = bytes(alternative()).partition(b"<p>")[0]
    found = read("a.mbox", mbox(b"\x00\x01 no headers", cut_short, message("last")))
    assert [each.text for each in found] == [TEXT, "last"]
    assert "a.mbox, message 1: damaged" in caplog.text
    assert "a.mbox, message 2: damaged or cut short" in caplog.text


@pytest.mark.parametrize("name", ["a.pdf", "download"])
def test_a_pdf_keeps_its_lines_and_page_breaks(read, name):
    pages = pdf(["Header", "one frag-", "ment"], [], ["Header", "two"])
    assert read(name, pages)[0].text == "Header\none fragment\n\fHeader\ntwo"


ROWS = [["id", "text", "Title"], [7, "a\nb", "T"], [], [8, 12, None]]


def test_a_workbook(read, caplog):
    sheets = {"Totals": [["sum"], [1]], "Data": [[], ["Export"], *ROWS], "Old": ROWS, "Empty": []}
    content = workbook(hidden=["Old"], **sheets)
    expected = [Document("7", "a\nb", "T"), Document("8", "12")]
    assert read("a.xlsx", content) == read("a.xlsx", content, records="old") == expected
    assert "took row 3 as the header" in caplog.text
    assert "sheet 'Totals', row 1: no text field among 'sum'" in caplog.text
    with pytest.raises(InputError, match="no sheet 'New' among 'Totals', 'Data'"):
        read("a.xlsx", content, records="New")
    with pytest.raises(InputError, match="sheet 'B', row 2: duplicate id '7'"):
        read("a.xlsx", workbook(A=ROWS, B=ROWS))


@pytest.mark.parametrize(
    ("suffix", "good", "bad", "cause"),
    [
        ("pdf", pdf(["text"]), pdf(["text"])[:60], "damaged"),
        ("pdf", pdf(["text"]), pdf([]), "has no text layer"),
        ("xlsx", workbook(A=ROWS[:2]), workbook(A=ROWS)[:999], "damaged"),
        ("eml", bytes(message("text")), b"", "damaged"),
    ],
    ids=["pdf", "scan", "workbook", "message"],
)
def test_an_unreadable_file_is_named_and_loses_no_other(tmp_path, caplog, suffix, good, bad, cause):
    fill(tmp_path, {f"bad.{suffix}": bad, f"good.{suffix}": good})
    for sources in tmp_path, sorted(tmp_path.iterdir()):
        caplog.clear()
        with caplog.at_level(logging.WARNING):
            assert len(list(read_documents(sources))) == 1
        assert f"bad.{suffix}: {cause}" in caplog.text
    with pytest.raises(InputError, match=f"bad.{suffix}: {cause}"):
        list(read_documents(tmp_path / f"bad.{suffix}"))


def test_the_limit_applies_to_what_a_file_unpacks_to(read, monkeypatch):
    for module in file, workbooks:
        monkeypatch.setattr(module, "MAX_BYTES", 20_000)
    for name, content in {
        "a.pdf.gz": gzip.compress(bytes(30_000)),
        "a.xlsx": workbook(A=[["text"], ["a" * 30_000]]),
    }.items():
        with pytest.raises(InputError, match="over the limit of 20,000 bytes"):
            read(name, content)
