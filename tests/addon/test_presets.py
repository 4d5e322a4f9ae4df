"""Learning a preset, keeping it, and choosing it."""

import json
import os
import runpy
import subprocess
import sys
from pathlib import Path

import bpy
import pytest

HERE = Path(__file__).parent
operators = bpy.ops.shape_style


@pytest.fixture
def presets(addon):
    return addon("scene.presets")


@pytest.fixture
def untrained(addon):
    return (Path(addon().__file__).parent / "presets" / "untrained.json").read_text()


@pytest.fixture
def sets(addon):
    parent = bpy.data.collections.new("Catalog")
    bpy.context.scene.collection.children.link(parent)
    runpy.run_path(str(HERE / "furniture.py"))["add_sets"](addon().__name__, parent)
    return parent


def test_a_preset_is_learned_saved_and_used(sets, presets, untrained, select, notices):
    bpy.data.objects["Table 00"].data.clear_geometry()
    presets.save("Studio", "An earlier preset")
    assert operators.learn(name="Studio", collection="Catalog") == {"FINISHED"}
    assert notices() == [
        "Studio exists and was kept. The new preset is Studio 2",
        "Skipped Table 00: the model has no faces",
    ]
    assert presets.path_of("Studio").read_text() == "An earlier preset"
    stored = json.loads(presets.path_of("Studio 2").read_text())
    assert stored["compatibility"]["general"] != json.loads(untrained)["compatibility"]["general"]
    assert "11 models in 3 sets" in stored["note"] and "Catalog" in stored["command"]
    assert bpy.context.scene.shape_style.preset == "user:Studio 2"
    select(bpy.data.objects["Table 01"], bpy.data.objects["Table 21"])
    assert operators.transfer() == {"FINISHED"}


def test_the_sets_are_the_selections_collections(addon, sets, select, echo):
    sets_of = addon("scene.models.selection").sets_of
    assert list(sets_of(bpy.context, None)) == ["Catalog"]
    select(bpy.data.objects["Table 00"], bpy.data.objects["Table 21"])
    operators.transfer()
    select(*bpy.context.visible_objects)
    sizes = {title: len(models) for title, models in sets_of(bpy.context, None).items()}
    assert sizes == {"Set 0": 4, "Set 1": 4, "Set 2": 4}


def test_too_little_data_is_refused_with_what_is_missing(cube, presets):
    with pytest.raises(RuntimeError, match="at least 2 sets, and found 0"):
        operators.learn()
    with pytest.raises(RuntimeError, match="no collection named Absent"):
        operators.learn(collection="Absent")
    for title in "AB":
        collection = bpy.data.collections.new(title)
        bpy.context.scene.collection.children.link(collection)
        for size in (1, 2):
            collection.objects.link(cube(title, size=size))
    bpy.ops.object.select_all(action="SELECT")
    with pytest.raises(RuntimeError, match="parts that recur"):
        operators.learn()
    assert not presets.path_of("My Preset").exists()


def test_a_cancelled_run_saves_nothing(addon, sets, presets):
    job = addon("scene.jobs.learn").LearnJob(bpy.context, "Studio", sets)
    while job.status.done == 0 and not job.done:
        job.step()
    job.cancel()
    assert addon("scene.jobs.client").worker.process is None
    assert job.finish(bpy.context) is None and not presets.path_of("Studio").exists()


@pytest.mark.parametrize("name", ["../up", "a/b\\c", "50%2F*?", "CON", ".hidden", "Eiche ☃: 2.0"])
def test_a_name_stays_text(addon, presets, name):
    assert presets.save(name, "{}") == name
    settings = bpy.context.scene.shape_style
    settings.preset = f"user:{name}"
    (path,) = addon("scene.folders").presets_folder().iterdir()
    assert presets.for_worker(settings.preset_id) == str(path)
    assert not set(path.name) & set("\\:*?") and path.stem != "CON"


def test_the_choice_holds_as_presets_come_and_go(presets, echo, cube, select):
    select(cube("Table"), cube("Chair"))
    settings = bpy.context.scene.shape_style
    assert settings.preset == "AUTOMATIC"
    operators.transfer()
    settings.preset = "shipped:untrained"
    presets.save("Added", "{}")
    operators.transfer()
    assert [each.settings.preset for each in echo.requests] == [None, "untrained"]
    settings.preset = "user:Added"
    presets.path_of("Added").unlink()
    assert settings.preset == "user:Added"
    assert presets.menu_items(settings, None)[-1][1] == "Added (missing)"


@pytest.mark.parametrize("operator", ["transfer", "pick_target"])
@pytest.mark.parametrize(
    ("text", "message"),
    [("{", "is damaged"), ('{"format": 99}', "has format 99"), (None, "cannot be")],
)
def test_a_bad_preset_is_named_once(presets, cube, select, notices, operator, text, message):
    select(cube("Table"), cube("Desk"), cube("Chair"))
    if text:
        presets.save("Mine", text)
    bpy.context.scene.shape_style.preset_id = "user:Mine"
    with pytest.raises(RuntimeError, match=f"Mine: the preset {message}"):
        getattr(operators, operator)()
    assert len(notices()) == 1


def test_the_menus_offer_what_the_algorithm_has(addon, presets):
    """Blender's process cannot import these lists, which bring SciPy with them."""
    code = (
        "from algorithm.measures.parameters import preset_names;"
        "from algorithm.pipeline.picking import KINDS;"
        "print(*KINDS); print(*preset_names())"
    )
    paths = os.pathsep.join([str(Path(addon().__file__).parent), *sys.path])
    environment = {**os.environ, "PYTHONPATH": paths}
    printed = subprocess.check_output(
        [sys.executable, "-P", "-c", code], env=environment, text=True
    )
    kinds, names = map(str.split, printed.splitlines())
    assert kinds == list(presets.KINDS)
    items = presets.menu_items(bpy.context.scene.shape_style, None)
    assert {presets.for_worker(item[0]) or "learned" for item in items} == set(names)


@pytest.mark.skipif(
    bpy.app.version < (4, 3) and not bpy.app.binary_path,
    reason="After a second install, the bpy 4.2 module crashes as Python exits",
)
def test_presets_survive_an_upgrade_and_uninstalling(addon, presets, untrained):
    """Those of the first release are moved out of harm's way, and never over another."""
    presets.save("Mine", untrained)
    presets.save("Same", "same")
    old = addon("scene.folders").user_folder("presets")
    old.mkdir(parents=True)
    for stem, text in (("Mine", "other"), ("Same", "same"), ("A%2FB", "old")):
        (old / f"{stem}.json").write_text(text)
    install = runpy.run_path(str(HERE / "installation.py"))["install"]
    install()
    repository = Path(addon().__file__).parents[1]
    bpy.ops.extensions.package_uninstall(repo_directory=str(repository), pkg_id="shape_style")
    assert not old.exists()
    install()
    items = addon("scene.presets").menu_items(bpy.context.scene.shape_style, None)
    names = [item[1] for item in items if item[0].startswith("user:")]
    texts = {name: addon("scene.presets").path_of(name).read_text() for name in names}
    assert texts == {"Mine": untrained, "Mine 2": "other", "Same": "same", "A/B": "old"}
