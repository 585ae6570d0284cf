PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --no-compile --editable

# Compiling only the modules that get imported saves most of the install's time.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint bench faults

demo: .venv/product
	$(BIN)/paraph demo

test: .venv/tools
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses=auto --dist=loadgroup --no-loadscope-reorder --durations=15

lint: .venv/tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/tools
	$(BIN)/python -m benchmarks $(if $(CORPUS),--corpus $(CORPUS)) $(PARTS)

faults: .venv/tools
	$(BIN)/python -m benchmarks.faults

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/product: pyproject.toml | $(BIN)/pip
	$(INSTALL) .
	touch $@

.venv/tools: pyproject.toml | $(BIN)/pip
	$(INSTALL) '.[dev,train]'
	touch $@ .venv/product
