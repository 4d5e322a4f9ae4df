PYTHON ?= python3.11
BIN := .venv/bin

# The `bpy` release that the add-on is tested in: 4.2 to 5.0 run on Python 3.11, later ones on 3.13.
BPY ?= 4.5
BPY_PYTHON ?= $(BIN)/python
BPY_ENV := .venv-bpy-$(BPY)
# A real Blender, 4.2.13 or later, whose Python has pytest.
BLENDER ?= blender
TESTS ?= tests/algorithm tests/cli
BLENDER_TESTS ?= tests/addon
CORPUS ?= ../shared/corpus

TEMPORARY = folder=$$(mktemp -d) && trap 'rm -rf "$$folder"' EXIT
# Keeps the tests out of your own Blender set-up.
SANDBOX = $(TEMPORARY) && BLENDER_USER_RESOURCES=$$folder

.PHONY: gallery pictures room setup demo test test-python test-addon test-blender test-window test-windows \
	zip lint bench bench-blender train-flows train-parts

# Where Python may not write bytecode, every process would spend a second compiling.
setup: .venv/ready
	@$(BIN)/python -m compileall -q __init__.py version.py algorithm cli

.venv/ready: pyproject.toml uv.lock Makefile
	test -x $(BIN)/uv || ($(PYTHON) -m venv .venv && $(BIN)/pip install --quiet uv)
	$(BIN)/uv sync --quiet --locked --inexact --compile-bytecode --python $(BIN)/python
	touch $@

# Holds only what Blender does, so the add-on must work from the wheels in its zip.
$(BPY_ENV)/ready: | setup
	$(BIN)/uv venv --quiet --clear --no-project --python $(BPY_PYTHON) $(BPY_ENV)
	$(BIN)/uv pip install --quiet --no-config --python $(BPY_ENV) "bpy==$(BPY).*" pytest \
		"numpy<2; python_version < '3.13'"
	touch $@

demo: setup
	$(BIN)/shape-style demo -o out/demo

test: test-python test-addon

test-python: setup
	$(BIN)/pytest

# These need only this operating system's zips.
test-addon test-blender test-window bench-blender room: ZIPS := --here

test-addon: zip $(BPY_ENV)/ready
	$(SANDBOX) $(BPY_ENV)/bin/pytest tests/addon

# Without the exit code, a Blender that lacks pytest reports success.
test-blender: zip
	$(SANDBOX) $(BIN)/pytest -p pytest-blender --blender-executable $(BLENDER) \
		$(BLENDER_TESTS) -- --python-exit-code 1

# Clicks through the add-on in a window, and leaves screenshots in out/window.
test-window: zip
	$(SANDBOX) timeout 900 \
		xvfb-run -a -s "-screen 0 1500x900x24 -nocursor -fbdir $$folder" \
		$(BLENDER) --factory-startup --enable-event-simulate --window-geometry 0 0 1500 900 \
		--python-exit-code 1 --python tests/addon/window_tour.py

# The algorithm and the command line, from the Windows zip under Wine. Needs wine and micromamba.
test-windows: setup
	$(BIN)/python tools/windows_tests.py $(TESTS)

pictures: test-window
	$(BIN)/python tests/addon/window_pictures.py

# The README's picture. ROOM="out/room.jpg --width 800 --samples 4" makes a quick trial.
ROOM ?= docs/images/room.jpg

room: zip $(BPY_ENV)/ready
	$(SANDBOX) $(BPY_ENV)/bin/python tools/render_room.py $(ROOM)

gallery: setup
	$(BIN)/python benchmarks/gallery.py $(CORPUS)

zip: setup
	$(BIN)/python tools/build_zips.py $(ZIPS)

bench: setup
	$(BIN)/python benchmarks/performance.py
	$(BIN)/python benchmarks/strength.py $(CORPUS)/showcase.csv
	$(BIN)/python benchmarks/refusals.py
	$(BIN)/python benchmarks/folder.py

bench-blender: zip $(BPY_ENV)/ready
	$(SANDBOX) $(BPY_ENV)/bin/python benchmarks/blender.py

# These retrain presets/flows and presets/parts.npz. Nothing else needs what they install.
TORCH := torch==2.13.0

train-flows: setup
	$(BIN)/pip install --quiet $(TORCH)
	$(BIN)/python -m shape_style.training $(CORPUS)

train-parts: setup
	$(BIN)/pip install --quiet $(TORCH) manifold3d==4.0.0
	$(BIN)/python -m shape_style.training.parts $(CORPUS)

# mypy needs the repository's root under the package's name.
lint: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(TEMPORARY) && ln -s "$(CURDIR)" $$folder/shape_style && MYPYPATH=$$folder $(BIN)/mypy
	$(BIN)/lint-imports --no-logo
