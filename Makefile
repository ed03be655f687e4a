PYTHON ?= python3
UV := .tools/bin/uv
BIN := .venv/bin

.PHONY: demo test lint lock setup

demo: setup
	$(BIN)/speclint check fixtures/sample --exit-zero

test: setup
	$(BIN)/pytest -q -n auto

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	MYPYPATH=scripts:benchmarks $(BIN)/mypy scripts/*.py benchmarks/*.py
	$(BIN)/lint-imports

lock: $(UV)
	$(UV) pip compile --quiet --universal --python-version 3.11 --upgrade --no-annotate \
		--custom-compile-command "make lock" --group dev pyproject.toml -o requirements-dev.txt

setup: .venv/installed
	@$(BIN)/python -m compileall -q linter rules

.venv/installed: pyproject.toml requirements-dev.txt | $(UV)
	$(UV) venv --quiet --allow-existing --python $(PYTHON) .venv
	$(UV) pip install --quiet --python .venv --compile-bytecode -r requirements-dev.txt -e .
	@touch $@

$(UV):
	$(PYTHON) -m venv .tools
	.tools/bin/pip install --quiet --disable-pip-version-check uv
