# The version in .python-version where the machine has it, since it can run every analyzer.
WANTED := python$(shell cat .python-version)
PYTHON ?= $(shell $(WANTED) -c '' 2>/dev/null && echo $(WANTED) || echo python3)

FORKS = whoosh-reloaded-2.7.5 whoosh3-3.54.0

export DOCFREQ_ENGINES ?= .venv-engines

.PHONY: demo test test-forks test-engines engines lint browser api

demo: .venv/.core
	.venv/bin/docfreq demo

test: lint browser
	.venv/bin/pytest -n auto

test-forks: $(FORKS:%=.venv-%/.ready)
	for fork in $(FORKS); do .venv-$$fork/bin/pytest -n auto tests/whoosh || exit; done

test-engines: engines browser .venv/.pagefind
	.venv/bin/pytest engines

engines: $(DOCFREQ_ENGINES)/.ready

lint: .venv/.test
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports --no-cache

api: .venv/.test
	.venv/bin/python docs/make_api.py

# The report's browser test is skipped where Chromium is missing and cannot be installed.
browser:
	@command -v chromium >/dev/null || ! command -v apt-get >/dev/null || [ "$$(id -u)" != 0 ] \
		|| (apt-get update -qq && apt-get install -y -qq chromium >/dev/null)

.venv/.core: pyproject.toml
	$(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet --editable .
	@touch $@

.venv/.test: .venv/.core
	.venv/bin/pip install --quiet --editable ".[test]"
	@touch $@

.venv/.pagefind: .venv/.test
	.venv/bin/pip install --quiet "pagefind[bin]"
	@touch $@

$(DOCFREQ_ENGINES)/.ready:
	@command -v micromamba >/dev/null || { echo "Install micromamba first: it fetches the servers."; exit 1; }
	micromamba create --quiet --yes --prefix $(abspath $(@D)) -c conda-forge \
		opensearch meilisearch postgresql sqlite curl jq
	@touch $@

# A fork installs under Whoosh's name, so Whoosh has to go first.
.venv-%/.ready: pyproject.toml
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --quiet --editable ".[japanese]" hypothesis pytest pytest-xdist
	$(@D)/bin/pip uninstall --quiet --yes whoosh
	$(@D)/bin/pip install --quiet "$$(echo $* | sed -E 's/-([0-9.]+)$$/==\1/')"
	@touch $@
