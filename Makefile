PYTHON ?= python3
PIP = .venv/bin/python -m pip install --quiet --constraint constraints.txt

.PHONY: run test lint

run: .venv/app
	.venv/bin/costlib

test: .venv/dev
	.venv/bin/pytest --numprocesses 2 --dist loadfile

# mypy needs Spark's own types. Once Spark is installed, `make test` runs its tests too.
lint: .venv/dev .venv/spark
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports

.venv/bin/python:
	$(PYTHON) -m venv .venv

.venv/app: pyproject.toml constraints.txt | .venv/bin/python
	$(PIP) --editable .
	touch $@

.venv/dev .venv/spark: pyproject.toml constraints.txt | .venv/bin/python
	$(PIP) --editable '.[$(@F)]'
	touch $@ .venv/app
