"""Records in the shapes that other programs export."""

import io
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from docfreq_index.errors import InputError
from docfreq_index.settings import Settings
from docfreq_index.sources import Document
from docfreq_index.sources.file import File
from docfreq_index.sources.reading import read_batches
from docfreq_index.sources.writing import write_batches

LONG = "word " * 200


def wordpress(text):
    content = {"rendered": text, "protected": False}
    return [{"id": 1, "title": {"rendered": "Q&amp;A"}, "content": content, "tags": [3]}]


def zendesk(text):
    comments = [{"id": 8, "body": text, "public": True}, {"id": 9, "body": text}]
    ticket = {"id": 1, "subject": "List<T>", "comments": comments}
    return {"tickets": [ticket], "users": [{"id": 5, "name": "n"}], "next_page": None}


def jira(text):
    fields = {"summary": "S", "description": text, "status": {"description": "Open"}}
    return {"startAt": 0, "issues": [{"id": "1", "fields": fields}], "total": 1}


def jira_cloud(text):
    paragraph = {"type": "paragraph", "content": [{"type": "text", "text": text}]}
    return jira({"type": "doc", "version": 1, "content": [paragraph, {"type": "rule"}]})


def discourse(text):
    return {"post_stream": {"posts": [{"id": 1, "cooked": text}], "stream": [1]}, "title": "T"}


def mkdocs(text):
    return {"config": {"lang": ["en"]}, "docs": [{"location": "", "title": "T", "text": text}]}


SHAPES = [
    (wordpress, "<p>a</p>\n<p>b</p>\n", {}, Document("1", "a\nb", "Q&A")),
    (wordpress, "a", {"text_field": "content.rendered"}, Document("1", "a", "Q&amp;A")),
    (zendesk, "a", {"text_field": "comments.body"}, Document("1", "a\n\fa", "List<T>")),
    (zendesk, "a<br>b", {"text_field": "comments"}, Document("1", "a\nb\n\fa\nb", "List<T>")),
    (jira, "a", {"title_field": "fields.summary"}, Document("1", "a", "S")),
    (jira_cloud, "a", {}, Document("1", "a")),
    (discourse, "<p>a</p>", {}, Document("1", "a")),
    (mkdocs, "a", {}, Document("1", "a", "T")),
]


def rewritten(path, **settings):
    out, batches = io.BytesIO(), read_batches([File.named(path)], Settings(**settings))
    write_batches((each.with_pieces(["new"] * len(each.pieces()[0])) for each in batches), out)
    return out.getvalue()


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize(("shape", "text", "settings", "document"), SHAPES)
def test_a_shape_is_read_and_written_back(read, tmp_path, shape, text, settings, document, indent):
    assert read("a.json", json.dumps(shape(text), indent=indent), **settings) == [document]
    assert json.loads(rewritten(tmp_path / "a.json", **settings)) == shape("new")


def test_one_of_several_arrays_must_be_chosen(read):
    page = json.dumps({"posts": [{"text": "a"}], "more": {"replies": [{"text": "b"}]}})
    with pytest.raises(InputError, match=r"any of 'posts', 'more\.replies'; choose with --records"):
        read("a.json", page)
    with pytest.raises(InputError, match="no array 'post' among"):
        read("a.json", page, records="post")
    pages = read("a.jsonl", f"{page}\n{page}", records="more.replies")
    assert pages == [Document("1", "b"), Document("2", "b")]


def test_a_single_record_is_no_wrapper(read):
    assert read("a.json", '{"text": "a", "replies": [{"text": "b"}]}') == [Document("1", "a")]


def test_lists_in_parquet(tmp_path, read):
    def table(text):
        return pa.table({"text": [[text, None, text], []], "n": [1, 2]})

    stream = io.BytesIO()
    pq.write_table(table("a"), stream)
    assert [each.text for each in read("a.parquet", stream.getvalue())] == ["a\n\fa", ""]
    assert pq.read_table(io.BytesIO(rewritten(tmp_path / "a.parquet"))) == table("new")


def test_columns_of_one_name_are_all_read(read, tmp_path, caplog):
    content = "id,Comment,Comment,Comment\n1,a,,c\n"
    assert read("a.csv", content, text_field="comment") == [Document("1", "a\n\fc")]
    assert "read the text from 'Comment' (3 columns), the id from 'id'" in caplog.text
    assert rewritten(tmp_path / "a.csv", text_field="Comment").endswith(b"t\n1,new,new,new\n")


@pytest.mark.parametrize("name", ["markdown", "page_content"])
def test_a_crawlers_text_outranks_its_description(read, name):
    assert read("a.jsonl", json.dumps({"description": "a b", name: LONG}))[0].text == LONG


@pytest.mark.parametrize("rival", [LONG, "長い文章です。" * 50, [{"note": LONG}]])
def test_a_fallback_beside_a_much_longer_field_is_not_taken(read, rival):
    with pytest.raises(InputError, match=r"could be 'description', but 'story.*much longer"):
        read("a.jsonl", json.dumps({"description": "a b", "story": rival}) + "\n{}")
    assert read("a.jsonl", json.dumps({"description": LONG, "story": rival}))[0].text == LONG


def texts(read, cells, **settings):
    rows = json.dumps([{"text": cell} for cell in cells])
    return [document.text for document in read("a.json", rows, **settings)]


def test_html_in_cells_is_noticed(read, caplog):
    cells = ["<p>a &amp; b</p><ul><li>c</li></ul>", "d<br>e", "plain\nList<T>"]
    assert texts(read, cells) == ["a & b\nc", "d\ne", "plain\nList<T>"]
    assert "from 'text' as HTML" in caplog.text
    assert texts(read, cells, html=False) == cells


def test_text_that_talks_of_tags_keeps_them(read):
    cells = [
        "Use <br> here",
        "It fails:\n\n```\n<div>x</div>\n```\n",
        "<details>log</details>\n\nSteps\n1. List<T>\n\n<b>end</b>",
        "<details>a\n\n### Steps\n\nnone</details>",
        "plain",
    ]
    assert texts(read, [*cells, "<div>A mail</div>"]) == [*cells, "A mail"]
