PYTHON ?= python3
BIN := .venv/bin
VSCODE := editors/vscode

.PHONY: demo test lint lock setup vsix check-vscode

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

lock: setup
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-annotate \
		--custom-compile-command "make lock" --group dev pyproject.toml -o requirements-dev.txt

vsix: $(VSCODE)/node_modules/.package-lock.json
	cd $(VSCODE) && npm run --silent package

check-vscode: $(VSCODE)/node_modules/.package-lock.json
	cd $(VSCODE) && npm run --silent lint && npm test --silent

$(VSCODE)/node_modules/.package-lock.json: $(VSCODE)/package.json $(VSCODE)/package-lock.json
	cd $(VSCODE) && npm ci

setup: .venv/installed
	@$(BIN)/python -m compileall -q linter rules

# pip installs, since it follows whatever mirror and certificates the machine has set for it.
.venv/installed: pyproject.toml requirements-dev.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -r requirements-dev.txt -e .
	@touch $@
