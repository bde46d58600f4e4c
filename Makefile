# Each target makes .venv if need be. For another build of torch, see the README.
PYTHON ?= python3
TORCH ?= torch==2.13.0

BIN := .venv/bin
# Python compiles the modules that it really imports; compiling all of them doubles the wait.
INSTALL := $(BIN)/python -m pip install --no-compile
unexport PYTHONDONTWRITEBYTECODE
DEMO := results/demo
DATA ?= data
REPEATS ?= 3
LPP := results/lpp
VARIANTS := full fast

.PHONY: demo test lint format install bench bench-scaling bench-gpu

demo: .venv/installed
	$(BIN)/snakemake --cores all --rerun-incomplete --quiet rules host -- $(DEMO)/full/scores.json
	@printf '\nThree new sentences:\n\n'
	@printf '%s\n' 'The boy must not go.' 'Maria wants to visit Paris in 2027.' \
		'The teacher bought three books.' | $(BIN)/amrpipe parse --model $(DEMO)/full/seed-1/model
	@printf '\nThe test split (%s also has dev):\n\n' $(DEMO)/full/scores.json
	@$(BIN)/amrpipe score $(DEMO)/full/seed-1/test.amr $(DEMO)/data/test.gold.amr

test: lint
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/snakefmt --check Snakefile rules
	$(BIN)/snakemake --lint
	$(BIN)/mypy

format: .venv/installed-dev
	$(BIN)/ruff format .
	$(BIN)/snakefmt Snakefile rules

install: .venv/installed

bench: .venv/installed-dev
	$(BIN)/snakemake --cores all --rerun-incomplete --quiet rules host --config data_dir=$(DATA) \
		-- $(VARIANTS:%=$(LPP)/%/scores.json)
	$(BIN)/python -m benchmarks.parsing $(LPP) $(VARIANTS) --repeats $(REPEATS)
	$(BIN)/python -m benchmarks.training $(LPP) --repeats $(REPEATS)
	$(BIN)/python -m benchmarks.scoring $(LPP)/full/seed-1/test.amr $(LPP)/data/test.gold.amr \
		--repeats $(REPEATS)
	$(BIN)/python -m benchmarks.memory $(LPP) $(VARIANTS)

bench-scaling: .venv/installed-dev
	$(BIN)/snakemake --cores all --rerun-incomplete --quiet rules host --config data_dir=$(DATA) \
		-- $(LPP)/fast/scores.json
	$(BIN)/python -m benchmarks.scaling $(LPP) fast

# Installs nothing, since GPU nodes are often offline: PYTHON must have the libraries already.
bench-gpu:
	$(PYTHON) -c 'import sys, torch; torch.cuda.is_available() or sys.exit("Torch finds no GPU.")'
	$(PYTHON) -m pytest -m cuda tests/model/test_cuda.py
	$(PYTHON) -m benchmarks.gpu --repeats $(REPEATS)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo 'amrpipe needs Python 3.11 or later. Name one: make PYTHON=python3.11' >&2; exit 1; }
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(INSTALL) '$(TORCH)' --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(INSTALL) '$(TORCH)' --editable '.[dev]'
	touch $@ .venv/installed
