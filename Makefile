PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# The package allows any recent torch. This pin lets pip take a CPU build where one is offered.
TORCH := torch==2.13.0

.PHONY: demo test lint wordnet

demo: $(VENV)/core.installed wordnet
	$(BIN)/swarmwsd tag "She fished for bass from the bank."
	$(BIN)/swarmwsd evaluate examples/corpus/demo.data.xml

# Two workers, one thread each.
test: lint wordnet
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -q -n 2 --dist loadfile

lint: $(VENV)/dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# `data get` does nothing if a copy is installed. Debian's packages serve where NLTK's site cannot
# be reached. Answers need neither, so the demo goes on without definitions if both fail.
wordnet: $(VENV)/core.installed
	@$(BIN)/swarmwsd data get wordnet || { \
		echo "Installing Debian's WordNet instead."; \
		root=$$([ "$$(id -u)" = 0 ] || echo sudo); \
		command -v apt-get >/dev/null && $$root apt-get update -qq && \
		$$root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends \
			wordnet-base wordnet-sense-index; \
	} || echo "WordNet could not be installed, so definitions are left out."

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/core.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q -e .
	touch $@

$(VENV)/dev.installed: $(VENV)/core.installed
	$(BIN)/pip install -q $(TORCH) -e ".[dev]"
	touch $@
