PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# Python makes bytecode of the modules that are imported, which are about a quarter of them.
INSTALL = $(BIN)/pip install --no-compile --disable-pip-version-check $(PIP_FLAGS)
# tests/conftest.py says which tests share a process.
SPREAD := --numprocesses auto --maxprocesses 4 --dist loadgroup --no-loadscope-reorder

# The tests start Python many times, and each would otherwise compile our modules again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: play check test test-lowest lint lint-python bench docs pictures

play: $(VENV)/has-video
	$(BIN)/gridarium play

check: lint-python
	$(BIN)/python -m pytest $(SPREAD) -m 'not slow'

# The wheel comes first, because the other tests run on its code.
test: $(VENV)/has-test node_modules
	$(BIN)/python -m pytest tests/test_packaging.py
	$(BIN)/python -m pytest $(SPREAD) --ignore tests/test_packaging.py
	NUMBA_BOUNDSCHECK=1 $(BIN)/python -m pytest $(SPREAD) -m kernel

# In an environment of its own, with the oldest version of each dependency that we declare.
test-lowest:
	mkdir -p .venv-lowest
	grep -oE '[a-z-]+>=[0-9.]+' pyproject.toml | sed 's/>=/==/' > .venv-lowest/versions.txt
	$(MAKE) test VENV=.venv-lowest PIP_FLAGS='--constraint .venv-lowest/versions.txt'

lint: lint-python node_modules
	npx biome check
	npx tsc

lint-python: $(VENV)/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/has-test
	$(BIN)/python -m benchmarks

# Any warning is an error, so a broken link to a page, a heading or a file fails the build.
docs: $(VENV)/has-docs
	$(BIN)/sphinx-build --quiet --fail-on-warning --fresh-env docs site
	@echo 'The manual is in site/index.html'

pictures: $(VENV)/has-test
	$(BIN)/python docs/illustrate.py
	$(BIN)/gridarium life gosper-gun --size 50x50 --edges dead --steps 149 --scale 4 --fps 20 -o docs/pictures/life.gif
	$(BIN)/gridarium sand volcano --size 100x100 --seed 1 --steps 480 --every 12 --scale 2 --fps 10 -o docs/pictures/sand.gif
	$(BIN)/gridarium rabbits foxes --size 50x50 --pairs 20 --fox-return --steps 100 --every 2 --scale 4 --fps 10 -o docs/pictures/rabbits.gif
	$(BIN)/gridarium wfc islands --size 50x50 --seed 3 --every 20 --scale 4 --fps 10 -o docs/pictures/wfc.gif

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Gridarium needs Python 3.11 or newer; name one with: make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)

# Each marker file stands for the package installed with one extra.
$(VENV)/has-%: pyproject.toml | $(BIN)/pip
	$(INSTALL) --editable '.[$*]'
	@touch $@

# mypy reads what the tests need too, and one install is much quicker than two.
$(VENV)/has-lint: pyproject.toml | $(BIN)/pip
	$(INSTALL) --editable '.[test,lint,docs]'
	@touch $@ $(VENV)/has-test $(VENV)/has-docs

node_modules: package.json
	npm install --no-audit --no-fund
	@touch $@
