import pytest

from docfreq_index.errors import InputError
from docfreq_index.sources import read_qrels, read_queries, read_words


@pytest.fixture
def saved(tmp_path):
    def saved(text, encoding="utf-8"):
        (tmp_path / "file").write_bytes(text.encode(encoding))
        return tmp_path / "file"

    return saved


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        '1\tcafé, "a", "b", c\r\n\r\n52\t"heat" flow\r\n',
        'My queries\n\nQuery;QID\n"café, ""a"", ""b"", c";1\n"""heat"" flow";52\n',
        r'{"_id": 1, "text": "café, \"a\", \"b\", c"} {"_id": "52", "text": "\"heat\" flow"}',
        '<top>\n<num> Number: 001\n<title> Topic: café, "a",\n"b", c\n<desc> More\n</top>\n'
        '<TOP><NUM>52</NUM><TITLE>"heat" flow</TITLE></TOP>',
    ],
)
def test_queries(saved, text, encoding):
    assert read_queries(saved(text, encoding)) == {"1": 'café, "a", "b", c', "52": '"heat" flow'}


@pytest.mark.parametrize(
    "text",
    [
        "1 0 a 2\n1  0 b -1\r\n\n2 Q0 a 1\n2 Q0 a 1",
        "1\t0\ta\t2\n1\t0\tb\t-1\n2\t0\ta\t1\n",
        "query-id\tcorpus-id\tscore\n1\ta\t2\n1\tb\t-1\n2\ta\t1\n",
        "Judged in May,,\nGrade,Doc ID,Query ID\n2.0,a,1\n-1,b,1\n,,\n1,a,2\n",
    ],
)
def test_qrels(saved, text):
    assert read_qrels(saved(text)) == {"1": {"a": 2, "b": -1}, "2": {"a": 1}}


@pytest.mark.parametrize(
    ("read", "text", "message"),
    [
        (read_queries, "", "holds no queries"),
        (read_queries, "1\ta\n1\tb\n", "line 2: duplicate query id"),
        (read_queries, "1\ta\nno tab\n", "line 2: expected a query's id"),
        (read_queries, "A title\t\n1\ta\n", "line 1: the query has no text"),
        (read_queries, "<top><num>1</top>", "topic 1: no <title>"),
        (read_qrels, "1 0 a 1\n1 0 b high\n", "line 2: the grade 'high'"),
        (read_qrels, "1 0 a 1\n1 0 a 2\n", "line 2: a second, different grade"),
        (read_qrels, "1 Q0 a 1 9.5 run\n", "line 1: expected a query's id"),
        (read_qrels, "1 0 a 1\n1 0 7\n", "line 2: expected a query's id"),
        (read_qrels, "1\ta\t1\nTotal\t\t1\n", "line 2: an id is empty"),
    ],
)
def test_bad_files(saved, read, text, message):
    with pytest.raises(InputError, match=message):
        read(saved(text))


def test_words(saved):
    assert read_words(saved("# list\r\n café \r\n\r\nno\r\nno", "utf-16")) == ["café", "no"]
