PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# A folder that holds corpus/ (raw files with their right answers) and tools/ (the scorers).
SHARED ?= ../shared

.PHONY: demo test test-programs test-speech test-model test-install test-platforms lint score bench clean compiled

demo: $(VENV)/installed
	$(BIN)/vaultgraph sample_raw --vault demo_vault
	$(BIN)/vaultgraph query "How long must a tide gauge record be to separate M2 from S2?" --budget 350 --vault demo_vault
	$(BIN)/vaultgraph path fit_constituents "A Short Guide to the Main Tidal Constituents" --relation implements,cites --vault demo_vault
	@echo "Open demo_vault/ in Obsidian, or run: $(BIN)/vaultgraph tui --vault demo_vault"

test: compiled
	$(BIN)/pytest -q -n auto --dist loadfile -m "not programs"

# Needs Chromium and Node.js on PATH.
test-programs: compiled
	npm install --silent --no-package-lock --prefix tests/obsidian
	$(BIN)/pytest -q -n auto --dist loadfile -m programs

# Needs espeak-ng on PATH, and downloads openai/whisper-tiny.
test-speech: $(VENV)/installed-dev
	$(BIN)/pytest -q tests_models

# Needs llama.cpp, and downloads a small language model.
test-model: $(VENV)/installed-dev
	$(BIN)/python scripts/test_model.py

lint: $(VENV)/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	@# These two find a package by its folder's name, and tui/ is installed under another.
	@mkdir -p $(VENV)/linked && ln -sfn $(CURDIR)/tui $(VENV)/linked/vaultgraph_tui
	MYPYPATH=$(VENV)/linked $(BIN)/mypy
	PYTHONPATH=$(VENV)/linked $(BIN)/lint-imports

score: compiled
	$(BIN)/python benchmarks/score.py $(SHARED) $(FLAGS)

test-install: $(VENV)/installed-dev
	$(BIN)/python scripts/check_install.py

test-platforms: $(VENV)/installed-dev
	$(BIN)/python scripts/check_platforms.py

bench: compiled
	$(BIN)/python benchmarks/peer.py
	$(BIN)/python benchmarks/scale.py

clean:
	rm -rf $(VENV) demo_vault .bench build dist *.egg-info

# As an install does. Where Python may not write bytecode, each new process would compile anew.
compiled: $(VENV)/installed-dev
	$(BIN)/python -m compileall -q vaultgraph tui

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/installed-dev: $(VENV)/installed
	$(BIN)/python -m pip install --quiet --editable '.[dev,semantic,speech]'
	touch $@
