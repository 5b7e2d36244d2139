# ONNX Runtime has no build for Python 3.15 yet.
PYTHON ?= python$(shell cat .python-version)
TORCH ?= torch==2.13.0
BIN := .venv/bin
# An inherited timeout of over 24 days overflows in the Hub's HTTP client.
export HF_HUB_ETAG_TIMEOUT := 3600

.PHONY: demo install dev test test-ray lint

demo: install
	$(BIN)/absa analyze examples/reviews.csv

install: .venv/installed
dev: .venv/developing

test: dev
	$(BIN)/pytest

# Ray starts in a network namespace that has only loopback, so that it can contact nothing else.
test-ray: dev
	$(BIN)/pip install --quiet --editable ".[ray]"
	unshare --map-root-user --net sh -c 'ip link set lo up && ABSA_TEST_RAY=1 $(BIN)/pytest -m ray'

# mypy reads an installed copy, since the top-level folders are one package only once installed.
lint: dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	rm -rf build
	$(BIN)/pip install --quiet --no-deps --target build/typed .
	MYPYPATH=build/typed $(BIN)/mypy

.venv/pyvenv.cfg: .python-version
	$(PYTHON) -m venv --clear .venv

.venv/installed: .venv/pyvenv.cfg pyproject.toml setup.py
	$(BIN)/pip install --quiet "$(TORCH)"
	$(BIN)/pip install --quiet --editable .
	touch $@

# spaCy's English model is not on PyPI: it comes from conda-forge, or else from spaCy's makers.
.venv/developing: .venv/installed
	$(BIN)/pip install --quiet --editable ".[dev]"
	$(BIN)/pip show --quiet en_core_web_sm 2>/dev/null || { \
	  command -v micromamba >/dev/null \
	  && micromamba create --quiet --yes --no-deps --prefix "$(CURDIR)/.venv/spacy-model" \
	       --channel conda-forge spacy-model-en_core_web_sm=3.8 \
	  && cp -R .venv/spacy-model/en_core_web_sm* .venv/lib/python3*/site-packages/; \
	} || $(BIN)/python -m spacy download en_core_web_sm
	touch $@
