PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test wheel-test lint types bench load docs picture reference

run: .venv/app.stamp
	$(BIN)/descent-lab $(ARGS)

test: .venv/dev.stamp
	$(BIN)/pytest $(ARGS)

wheel-test: .venv/dev.stamp
	.ci/wheel

lint: types node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	npm run --silent check

# mypy and import-linter read the packages nested, as the wheel has them.
types: .venv/dev.stamp
	rm -rf build/nested/descent_lab && mkdir -p build/nested
	cp -Rp app.py pyproject.toml descent_lab build/nested
	cp -Rp optimizers surfaces build/nested/descent_lab
	cd build/nested && ../../$(BIN)/mypy && ../../$(BIN)/lint-imports

bench: .venv/peers.stamp
	$(BIN)/python -m benchmarks $(ARGS)

load: .venv/dev.stamp
	$(BIN)/python -m benchmarks.classroom $(ARGS)

docs: .venv/app.stamp
	$(BIN)/python docs/generate.py

picture: .venv/dev.stamp
	$(BIN)/python -m docs.record_picture

reference: .venv/peers.stamp
	$(BIN)/python -m tests.optimizers.make_reference

$(BIN)/python:
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Descent Lab needs Python 3.11+. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/app.stamp: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet -e .
	touch $@

.venv/dev.stamp: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet -e '.[dev]'
	touch $@ .venv/app.stamp

.venv/peers.stamp: .venv/dev.stamp
	$(BIN)/python -m pip install --quiet -e '.[peers]'
	touch $@

node_modules: package-lock.json
	npm ci --silent
	touch $@
