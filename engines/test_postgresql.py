import json

from docfreq_index.export.hosts import HOSTS
from engines import pages
from engines.recipes import block, follow

LOAD = "CREATE TABLE pages AS SELECT * FROM json_to_recordset($${}$$) AS _(id text, text text)"
SEARCH = """
    SELECT id FROM pages WHERE to_tsvector('templates', text) @@ plainto_tsquery('templates', :'q')
"""


def test_the_stoplist(postgresql, folder):
    follow("stoplists.md", "PostgreSQL", folder)
    postgresql.sql(block("stoplists.md", "PostgreSQL", "sql"))
    postgresql.sql(LOAD.format(json.dumps(pages.RECORDS)))
    pages.assert_stopped(lambda query: postgresql.sql(SEARCH, q=query))


def test_we_find_the_words_that_it_finds(postgresql):
    host, text = HOSTS["postgresql"], pages.AWKWARD
    tokens = "SELECT lower(token) FROM ts_debug('english', :'text') WHERE dictionaries <> '{}'"
    ours = [host.fold(text[start:end]) for start, end in host.tokenizer(text)]
    assert ours == postgresql.sql(tokens, text=text)
