"""A real Django project, run in a process of its own."""

import json
import os
import subprocess
import sys

import pytest

from tests.corpora import NOTICE

pytest.importorskip("django")

PROJECT = {
    "settings.py": """
SECRET_KEY = "test"
INSTALLED_APPS = ["haystack", "docfreq_haystack", "pages"]
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}}
DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
HAYSTACK_SIGNAL_PROCESSOR = "haystack.signals.RealtimeSignalProcessor"
OURS = {"ENGINE": "docfreq_haystack.backend.DocfreqEngine", "SILENTLY_FAIL": False}
HAYSTACK_CONNECTIONS = {
    "default": OURS | {"PATH": "index"},
    "hide": OURS | {"STORAGE": "ram", "TEMPLATES": "hide", "DOCFREQ": {"protect": ["careers"]}},
    "stock": {"ENGINE": "haystack.backends.whoosh_backend.WhooshEngine", "PATH": "index"},
}
""",
    "pages/__init__.py": "",
    "pages/models.py": """
from django.db import models

class Page(models.Model):
    body = models.TextField()
""",
    "pages/search_indexes.py": """
from haystack import indexes
from pages.models import Page

class PageIndex(indexes.SearchIndex, indexes.Indexable):
    text = indexes.CharField(document=True, model_attr="body")
    auto = indexes.EdgeNgramField(model_attr="body")

    def get_model(self):
        return Page
""",
    "visit.py": """
import json, os, pathlib, django
os.environ["DJANGO_SETTINGS_MODULE"] = "settings"
django.setup()
from django.core.management import CommandError, call_command
from haystack import connections
from haystack.query import SearchQuerySet
from pages.models import Page

def keys(results):
    return [int(result.pk) for result in results]

def search(words, using="default"):
    return keys(SearchQuerySet(using).auto_query(words))

def like(key, using):
    return keys(SearchQuerySet(using).more_like_this(Page.objects.get(pk=key))[:10])

seen, texts = {}, json.loads(pathlib.Path("texts.json").read_text())
call_command("migrate", run_syncdb=True, verbosity=0)
Page.objects.bulk_create(Page(pk=key, body=text) for key, text in enumerate(texts, 1))
try:
    call_command("refit_index")
except CommandError as error:
    seen["empty"] = str(error)
call_command("update_index", using=["default", "hide"], verbosity=0)
call_command("refit_index")
for using in ("default", "hide", "stock"):
    seen[using] = search("newsletter", using)
    seen[f"like {using}"] = like(len(texts), using)
    seen[f"auto {using}"] = keys(SearchQuerySet(using).autocomplete(auto="newsl"))
    seen[f"spelt {using}"] = connections[using].get_backend().create_spelling_suggestion("sitemop")
seen["protected"] = search("careers", "hide")
Page.objects.create(pk=500, body=texts[0] + " newsletter")
Page.objects.create(pk=501, body=texts[0])
Page.objects.get(pk=3).delete()
seen["edited"] = search("newsletter")
with connections["default"].get_backend().index.writer() as writer:
    writer.add_document(id="gone.page.7", django_ct="gone.page", django_id="7", text="newsletter")
seen["counted"] = [SearchQuerySet(u).auto_query("newsletter").count() for u in ("default", "stock")]
call_command("clear_index", interactive=False, using=["default"], verbosity=0)
seen["cleared"] = search("newsletter")
call_command("rebuild_index", interactive=False, using=["default"], verbosity=0)
seen["rebuilt"] = search("newsletter")
pathlib.Path("seen.json").write_text(json.dumps(seen))
""",
}
REAL = {3, 53, 103}  # the pages that use "newsletter" outside the footer


@pytest.fixture(scope="module")
def seen(corpus, tmp_path_factory):
    project = tmp_path_factory.mktemp("site")
    (project / "pages").mkdir()
    for name, content in PROJECT.items():
        (project / name).write_text(content)
    twin = "otters hunt fish"
    texts = [*corpus.texts[:120], twin, f"{twin} {twin} {NOTICE}"]
    (project / "texts.json").write_text(json.dumps(texts))
    (project / "tmp").mkdir()
    environment = os.environ | {"TMPDIR": str(project / "tmp")}
    done = subprocess.run(
        [sys.executable, "visit.py"], cwd=project, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return json.loads((project / "seen.json").read_text()) | {"out": done.stdout}


def test_the_same_pages_match_and_real_uses_come_first(seen):
    assert sorted(seen["default"]) == sorted(seen["stock"])
    assert set(seen["default"][:3]) == REAL < set(seen["default"])


def test_a_connections_options(seen):
    assert set(seen["hide"]) == REAL
    assert len(seen["protected"]) == 60


def test_autocomplete_and_spelling_follow_the_mode(seen):
    assert set(seen["auto hide"]) == set(seen["auto default"][:3]) == REAL
    assert len(seen["auto default"]) == len(seen["auto stock"]) == 60
    assert (seen["spelt stock"], seen["spelt hide"]) == ("sitemap", "")


def test_more_like_this_goes_by_a_pages_own_words(seen):
    assert seen["like default"] == seen["like hide"] == [121]
    assert len(seen["like stock"]) == 10


def test_saved_and_deleted_pages(seen):
    assert set(seen["edited"][:3]) == {53, 103, 500}
    assert 501 in seen["edited"]
    assert 3 not in seen["edited"]


def test_a_model_that_is_no_longer_registered_stays_out(seen):
    assert seen["counted"] == [len(seen["edited"])] * 2


def test_the_analysis_outlasts_a_rebuild(seen):
    assert seen["cleared"] == []
    assert set(seen["rebuilt"][:3]) == {53, 103, 500}


def test_what_refit_index_says(seen):
    assert seen["empty"].startswith("default: too few documents")
    assert [line.split(":")[0] for line in seen["out"].splitlines()] == ["default", "hide"]
