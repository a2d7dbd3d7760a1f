PYTHON ?= python3

.PHONY: demo test lint browser

demo: .venv/.core
	.venv/bin/docfreq demo

test: lint browser
	.venv/bin/pytest -n auto

lint: .venv/.test
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy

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
