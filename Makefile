# Each target installs what it needs: with apt on Debian 12 or Ubuntu 24.04 and later, or not at all
# inside the conda environment of environment.yml. Python tools go in .venv.

.PHONY: build python demo report reproduce test test-install test-lowest wheel sanitize coverage docs lint \
  format bench fuzz clean
.NOTPARALLEL:

PYTHON ?= python3
VENV := .venv/bin
# With UNITY=OFF each file is compiled alone: slower at first, and faster after a small edit.
UNITY ?= ON
CONFIGURE := cmake -S . -G Ninja --log-level=WARNING -DNODEKIN_UNITY=$(UNITY)

# Another conda environment, such as base, lacks our libraries and must not lend CMake its own.
ifneq ($(wildcard $(CONDA_PREFIX)/conda-meta/cli11-*),)
  INSTALL := @true
  CONFIGURE += -DCMAKE_PREFIX_PATH="$(CONDA_PREFIX)"
else
  INSTALL := @scripts/install-packages
  CONFIGURE += $(if $(CONDA_PREFIX),-DCMAKE_IGNORE_PREFIX_PATH="$(CONDA_PREFIX)")
endif

# The package is built in build/python, from the same objects as the program.
WITH_PYTHON := -DNODEKIN_PYTHON=ON -DPython_EXECUTABLE="$(CURDIR)/$(VENV)/python"

CXX_FILES = $(shell find $(wildcard include src cli python tests bench fuzz examples) -name '*.[ch]pp')

# $(call python_tools,LIST) installs requirements/LIST.txt.
define python_tools
	@test -x $(VENV)/pip || $(PYTHON) -m venv .venv
	@$(VENV)/pip install --quiet --disable-pip-version-check -r requirements/$(1).txt
endef

build:
	$(INSTALL) build
	$(CONFIGURE) -B build
	cmake --build build --target nodekin_program

# The package in build/python, which also gives build/nodekin its `report` and `--scheduler`.
python:
	$(INSTALL) build python
	$(call python_tools,package)
	$(CONFIGURE) -B build $(WITH_PYTHON)
	cmake --build build --target nodekin_program _core

demo: build
	@printf '\nWho plays a part like Valjean'\''s in Les Misérables?\n'
	build/nodekin similar examples/les-miserables.csv --node Valjean -k 5
	@printf '\nWhich characters never meet, but move in the same circles?\n'
	build/nodekin predict examples/les-miserables.csv --top 5

# make report GRAPH=edges.csv OPTIONS=--directed reports on your own graph.
GRAPH := examples/les-miserables.csv
report: python
	build/nodekin report "$(GRAPH)" $(OPTIONS) -o report.html

# make reproduce DATA=folder reruns the two papers' experiments on the networks in that folder.
reproduce: $(if $(DATA),python)
	$(if $(DATA),,$(error give the networks' folder, as in DATA=networks; see docs/reproduction.md))
	PYTHONPATH=build/python $(VENV)/python -m reproduce "$(DATA)" $(OPTIONS)

test:
	$(INSTALL) build test python browser
	$(call python_tools,test)
	$(CONFIGURE) -B build -DNODEKIN_TESTS=ON $(WITH_PYTHON)
	cmake --build build
	ctest --test-dir build --verbose --no-tests=error --parallel $$(nproc)
	$(if $(CI),$(MAKE) sanitize)
	$(VENV)/pytest --numprocesses auto --maxprocesses 8 --dist loadfile

# pip install from the folder, from git and from the wheel, each into a clean environment.
test-install: wheel
	$(call python_tools,test)
	$(VENV)/pytest -m install tests/test_pip.py

# The package's tests at the lowest versions that pyproject.toml declares. PYTHON must be 3.11, the
# lowest too, since not all of those have wheels for a later one.
test-lowest: python
	$(INSTALL) browser
	scripts/test-lowest build-lowest

# A wheel in dist/ that carries its shared libraries. Needs Debian or Ubuntu, outside conda.
wheel:
	@scripts/install-packages build python wheel
	$(call python_tools,wheel)
	PATH="$(CURDIR)/$(VENV):$$PATH" scripts/build-wheel

# The C++ tests under AddressSanitizer and UndefinedBehaviorSanitizer.
sanitize:
	$(INSTALL) build test
	$(CONFIGURE) -B build-sanitize -DNODEKIN_TESTS=ON -DNODEKIN_SANITIZE=ON
	cmake --build build-sanitize --target tests/all
	ctest --test-dir build-sanitize --output-on-failure --no-tests=error --parallel $$(nproc)

# Inlining would hide lines, so this is built with little optimisation.
coverage:
	$(INSTALL) build test python
	$(call python_tools,coverage)
	$(CONFIGURE) -B build-coverage -DNODEKIN_TESTS=ON -DCMAKE_CXX_FLAGS_RELEASE="-Og --coverage"
	cmake --build build-coverage --target tests/all
	find build-coverage -name '*.gcda' -delete
	ctest --test-dir build-coverage --output-on-failure --no-tests=error --parallel $$(nproc)
	$(VENV)/gcovr build-coverage/CMakeFiles/nodekin.dir -j $$(nproc)

docs: build
	$(PYTHON) scripts/measures_table.py > build/measures.md
	mv build/measures.md docs/measures/README.md

# mypy reads the built package, since the build generates part of it.
lint:
	$(INSTALL) build test python lint
	$(call python_tools,lint)
	@clang-format-19 --dry-run --Werror $(CXX_FILES)
	$(VENV)/ruff format --check
	$(VENV)/ruff check
	$(CONFIGURE) -B build -DNODEKIN_TESTS=ON -DNODEKIN_BENCH=ON $(WITH_PYTHON)
	cmake --build build --target _core
	$(VENV)/mypy
	@$(VENV)/python scripts/tidy $(filter %.cpp,$(CXX_FILES))

format:
	$(INSTALL) python lint
	$(call python_tools,lint)
	@clang-format-19 -i $(CXX_FILES)
	$(VENV)/ruff format

# make bench SUITES="--quick overlap" runs less.
bench:
	$(INSTALL) build python
	$(call python_tools,bench)
	$(CONFIGURE) -B build -DNODEKIN_BENCH=ON $(WITH_PYTHON)
	cmake --build build --target nodekin_program _core \
	  bench_simulated $(patsubst bench/%.cpp,bench_%,$(wildcard bench/*.cpp))
	$(VENV)/python -m bench $(SUITES)

# Ten minutes a parser; make fuzz FUZZ="-s 60 gml" runs less.
fuzz:
	$(INSTALL) build fuzz
	fuzz/run.sh $(FUZZ)

clean:
	rm -rf build build-coverage build-sanitize build-fuzz build-lowest build-wheel dist .venv
