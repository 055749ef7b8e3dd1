PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo install test test-bounds lint settings lock

demo: install
	$(BIN)/snakemake --cores all

install: $(VENV)/installed

$(VENV)/installed: envs/requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit("Python 3.11 or later is needed; set PYTHON" * (sys.version_info < (3, 11)) or 0)'
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --constraint envs/requirements.txt --editable '.[dev]'
	touch $@

test: install
	$(BIN)/pytest --numprocesses 2 --dist loadgroup

# Numba checks no index unless it is asked to, so the kernels' tests run once more with checks.
KERNEL_TESTS = $(wildcard tests/learning tests/clauses tests/phrases tests/alignment/test_[dhps]*.py \
	tests/aep/test_[me]*.py tests/stored/test_stored_models.py tests/best/test_kernel_ridge.py \
	tests/roles/test_uniqueness.py tests/roles/test_joint.py tests/roles/test_spans.py \
	tests/roles/test_frames.py tests/syntax/test_eisner.py tests/corpus/test_conll.py)

test-bounds: install
	NUMBA_BOUNDSCHECK=1 $(BIN)/pytest $(KERNEL_TESTS)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/snakefmt --check Snakefile rules
	$(BIN)/snakemake --lint

settings: install
	$(BIN)/python -m clausewise.workflow.settings_page > docs/settings.md

# Needs uv.
lock:
	uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file envs/requirements.txt
