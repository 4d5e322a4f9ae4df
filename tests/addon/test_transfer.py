"""The whole path, with the real worker and the wheels from the zip."""

import subprocess
import sys
import tomllib
from pathlib import Path
from zipfile import ZipFile

import bpy
import pytest

ROOT = Path(__file__).parents[2]
ZIPS = sorted((ROOT / "dist").glob("*.zip"))


@pytest.fixture
def worker(addon):
    return addon("scene.jobs.client").worker


@pytest.fixture
def pair(select, small_set):
    """The small set's first target and its exemplar, selected."""
    exemplar, target, *_ = small_set
    select(target, exemplar)
    return target, exemplar


def content(model):
    return (
        [each.co[:] for each in model.data.vertices],
        [(each.vertices[:], each.material_index) for each in model.data.polygons],
        [(each.name, each.diffuse_color[:]) for each in model.data.materials],
        model.data.attributes.keys(),
        model.matrix_world.copy(),
    )


def test_a_cancelled_run_leaves_nothing_and_the_next_one_works(addon, pair, worker):
    target, _ = pair
    bpy.context.scene.shape_style.alternatives = 1
    before, height = [content(each) for each in pair], target.dimensions.z
    job = addon("scene.jobs.transfer").TransferJob(bpy.context)
    while not job.step():
        pass
    cancelled = worker.process
    job.cancel()
    assert cancelled.poll() is not None and job.finish(bpy.context) is None

    assert bpy.ops.shape_style.transfer() == {"FINISHED"}
    best = bpy.context.scene.shape_style.results[0].alternatives[0]
    (made,) = best.collection.objects
    assert 0 < best.gain <= 1 and best.changes
    assert content(made)[0] != before[0][0] and made == target
    assert made.dimensions.z == pytest.approx(height, rel=0.25)
    assert set(made.data.materials) & set(pair[1].data.materials)
    bpy.ops.shape_style.show_alternative(rank=0)
    assert [content(each) for each in pair] == before
    assert not {"scipy", "embreex"} & sys.modules.keys()


@pytest.mark.parametrize("path", ZIPS, ids=lambda path: path.stem)
def test_each_zip_is_valid_and_small_enough(path):
    validator = Path(sys.modules["bl_pkg"].__file__).parent / "cli" / "blender_ext.py"
    subprocess.run([sys.executable, validator, "validate", path], check=True)
    assert path.stat().st_size < 100e6
    with ZipFile(path) as archive:
        wheels = tomllib.loads(archive.read("blender_manifest.toml").decode())["wheels"]
        assert {each.removeprefix("./") for each in wheels} < set(archive.namelist())
        presets = {each for each in archive.namelist() if each.startswith("presets/")}
    shipped = (each for each in (ROOT / "presets").rglob("*") if each.is_file())
    assert presets == {each.relative_to(ROOT).as_posix() for each in shipped}
    libraries = sorted(Path(each).name.split("-")[0] for each in wheels)
    algorithm = ["embreex", "fast_simplification", "mapbox_earcut", "networkx", "scipy"]
    commands = ["platformdirs", "plyfile", "tqdm", *["colorama"] * ("windows" in path.stem)]
    assert libraries == sorted([*algorithm, "pillow", *commands])
