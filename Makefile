PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench docs

run: .venv/.run $(if $(filter --discord,$(ARGS)),.venv/.discord)
	$(BIN)/grail serve --demo --open $(ARGS)

# The tests start the program hundreds of times, also where Python is told to keep no bytecode.
test: .venv/.dev
	$(BIN)/python -m compileall -q api domain projections replays
	$(BIN)/pytest -n 2 --dist worksteal $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.dev
	$(BIN)/python -m benchmarks $(ARGS)

docs: .venv/.dev
	$(BIN)/python -m docs.generate

.venv/.run: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -c constraints.txt -e .
	touch $@

.venv/.discord: .venv/.run
	$(BIN)/pip install --quiet -c constraints.txt -e '.[discord]'
	touch $@

.venv/.dev: .venv/.run
	$(BIN)/pip install --quiet -c constraints.txt -e '.[dev]'
	touch $@
