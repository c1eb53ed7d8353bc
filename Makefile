VERSION := $(shell cat .python-version)
BIN := .venv/bin
INSTALLED := .venv/installed-$(VERSION)
IS_RIGHT_VERSION := -c 'import platform, sys; sys.exit(not platform.python_version().startswith("$(VERSION)."))'

.PHONY: run test lint bench

run: $(INSTALLED)
	$(BIN)/treeward train $(ARGS)

test: $(INSTALLED)
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder $(ARGS)

bench: $(INSTALLED)
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[bench]'
	$(BIN)/python -m benchmarks $(ARGS)

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(INSTALLED): pyproject.toml constraints.txt
	@$(BIN)/python $(IS_RIGHT_VERSION) 2>/dev/null || { \
		python=$$(PYTHON='$(PYTHON)' sh .ci/find-python $(VERSION)) && \
		{ "$$python" $(IS_RIGHT_VERSION) || { echo "$$python is not Python $(VERSION)." >&2; false; }; } && \
		"$$python" -m venv --clear .venv; }
	@echo "Installing into .venv. The first time takes a few minutes."
	$(BIN)/pip install --quiet --no-compile --constraint constraints.txt --editable '.[dev]'
	@# pip would compile on one core, and the libraries' own tests too. A few files are templates, and fail.
	@$(BIN)/python -m compileall -qq -j0 -x '/(tests?|testing|examples)/' .venv/lib 2>/dev/null || true
	@touch $@
