# Every target first makes the environment, if it is missing or out of date.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALLED := $(VENV)/.installed
# UV may name a uv program, which installs several times faster but ignores pip's settings.
INSTALL := $(if $(UV),$(UV) pip install --python $(BIN)/python,$(BIN)/python -m pip install)

# The problems are small: threads inside BLAS only slow them down.
export OMP_NUM_THREADS ?= 1
export OPENBLAS_NUM_THREADS ?= 1

.PHONY: help book test lint pytest html pages package lowest lab refresh notebooks lock

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z]+:.*## / {printf "make %-10s %s\n", $$1, $$2}' Makefile

book: $(INSTALLED) ## Execute the chapters and build _build/html
	$(BIN)/python book/tools/build_book.py

test: lint pytest html ## Run the next three

lint: $(INSTALLED) ## Check style, docstrings, the order of imports, and types
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/lint-imports --no-cache --no-logo
	$(BIN)/mypy

pytest: $(INSTALLED) ## Run the tests, and compare every chapter with its stored outputs
	$(BIN)/pytest --numprocesses logical --maxprocesses 4 --dist loadfile

html: $(INSTALLED) ## Build _build/html from the stored outputs, with warnings as errors
	rm -rf _build book/*.ipynb
	$(BIN)/jupyter-book build . --warningiserror --nitpick --keep-going -q

pages: html ## Check the built pages in Chromium, offline, after taking their screenshot anew
	$(BIN)/python book/tools/screenshot.py _build/html/_images/review.png
	$(BIN)/python book/tools/check_pages.py _build/html

package: ## Install the last commit in a new environment, and use it
	bash .ci/check-install git

lowest: ## Likewise, with the oldest libraries that pyproject.toml allows
	bash .ci/check-install lowest

lab: $(INSTALLED) ## Open the readers' notebooks in JupyterLab
	$(BIN)/jupyter-lab --LabApp.default_url=/lab/tree/book/notebooks/index.ipynb

refresh: $(INSTALLED) ## Store new outputs for every chapter, or for CHAPTERS="setting weights"
	$(BIN)/python book/tools/refresh.py $(CHAPTERS)

notebooks: $(INSTALLED) ## Update the prose of book/notebooks, executing nothing
	$(BIN)/python book/tools/refresh.py --no-execute

lock: $(BIN)/uv ## Pin requirements.in into requirements.txt
	$(BIN)/uv pip compile requirements.in --output-file requirements.txt --quiet \
		--python-version 3.11 --no-annotate --custom-compile-command "make lock"

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 14))' || \
		{ echo "Python 3.11, 3.12 or 3.13 is needed. Name one: make book PYTHON=python3.12"; exit 1; }
	$(PYTHON) -m venv $(VENV) || { rm -f $@; exit 1; }

$(BIN)/uv: | $(BIN)/python
	$(BIN)/python -m pip install --quiet uv

$(INSTALLED): requirements.txt pyproject.toml | $(BIN)/python
	$(INSTALL) --quiet --requirement requirements.txt
	touch $@
