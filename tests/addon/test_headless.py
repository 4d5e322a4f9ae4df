"""`blender --command shape_style`, in a Blender of its own, from the installed zip."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

RAW = Path(__file__).resolve().parents[3] / "shared" / "corpus" / "raw"
NO_CHANGE = ("--class", "vessel", "--exemplar-class", "table", "--materials", "own", "-j", 0)
RED, GREEN, BLUE = np.eye(3)
# As a module, Blender can hang on its way out once it has seen a driver.
AS_MODULE = """
import bpy, importlib, os, sys
bpy.ops.preferences.addon_enable(module=sys.argv[1])
bpy.context.preferences.filepaths.use_scripts_auto_execute = True
print("Started", flush=True)
os._exit(importlib.import_module(f"{sys.argv[1]}.headless").run(sys.argv[2:]))
"""


@pytest.fixture
def command(bpy, addon, tmp_path, monkeypatch):
    """The user allows scripts in their own files."""
    (tmp_path / "models").mkdir()
    monkeypatch.chdir(tmp_path / "models")
    start = [sys.executable, "-c", AS_MODULE, addon().__name__]
    if bpy.app.binary_path:
        bpy.context.preferences.filepaths.use_scripts_auto_execute = True
        bpy.ops.wm.save_userpref()
        bpy.context.preferences.filepaths.use_scripts_auto_execute = False
        start = [bpy.app.binary_path, "--command", "shape_style"]

    def run(*arguments):
        words = [*start, *map(str, arguments)]
        done = subprocess.run(words, capture_output=True, text=True, timeout=120)
        errors = [line for line in done.stderr.splitlines() if line.startswith("shape-style:")]
        assert "Traceback" not in done.stderr, done.stderr
        out = done.stdout.rpartition("Started\n")[2]  # Unlike --command, the module starts loudly.
        return SimpleNamespace(status=done.returncode, out=out, errors=errors)

    return run


@pytest.fixture
def save(bpy):
    """Writes the scene's objects to a file, and empties the scene."""

    def to(name):
        path = Path(name).absolute()
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.suffix == ".blend":
            bpy.ops.wm.save_as_mainfile(filepath=str(path), copy=True)
        elif path.suffix == ".gltf":
            options = {"export_format": "GLTF_SEPARATE", "export_keep_originals": True}
            bpy.ops.export_scene.gltf(filepath=str(path), **options)
        else:
            exporters = {".fbx": bpy.ops.export_scene.fbx, ".obj": bpy.ops.wm.obj_export}
            exporters[path.suffix](filepath=str(path))
        bpy.ops.wm.read_homefile(use_empty=True)

    return to


@pytest.fixture
def opened(bpy, addon):
    def mesh_of(name):
        bpy.ops.wm.read_homefile(use_empty=True)
        importing = addon("scene.convert.importing")
        objects = importing.load(str(Path(name).absolute()))
        return importing.joined(objects, addon("scene.convert.materials").MaterialReader())

    return mesh_of


def paint(bpy, model, name, path, color):
    """Gives `model` a material with a new image file."""
    image = bpy.data.images.new(name, 8, 8)
    image.pixels = [*color, 1] * 64
    image.filepath_raw, image.file_format = str(Path(path).absolute()), "PNG"
    image.save()
    material = bpy.data.materials.new(name)
    material.use_nodes = True
    nodes = material.node_tree.nodes
    texture = nodes.new("ShaderNodeTexImage")
    texture.image = bpy.data.images.load(image.filepath_raw)
    material.node_tree.links.new(texture.outputs[0], nodes["Principled BSDF"].inputs[0])
    model.data.materials.clear()
    model.data.materials.append(material)


def test_a_library_of_fbx_and_blend_files(command, furniture, save, opened):
    furniture("Ornate", style=1)
    save("ornate.blend")
    for name in ("in/Stół 1.fbx", "in/more/desk.blend"):
        furniture("Plain", width=0.8).location = (3, 2, 0)
        save(name)
    Path("in/cut.blend").write_bytes(Path("ornate.blend").read_bytes()[:900])

    done = command("transfer", "ornate.blend", "in", "-o", "out", "--json", "--jobs", 1)
    assert (done.status, len(done.errors)) == (2, 1)
    report = json.loads(done.out)
    assert [each["status"] for each in report["targets"]] == ["changed", "failed", "changed"]
    assert Path(report["sheet"]).is_file()
    for each in report["targets"][::2]:
        plain, styled = opened(each["target"]), opened(each["output"])
        assert styled.triangle_count == each["alternatives"][0]["triangles"]
        assert styled.face_areas.sum() != pytest.approx(plain.face_areas.sum())
        assert styled.bounds == pytest.approx(plain.bounds, abs=0.1)
        assert np.mean(styled.face_sizes == 4) > 0.5


def test_own_textures_come_along_and_foreign_ones_do_not(command, bpy, cube, save, opened):
    cube("Exemplar")
    save("cube.blend")
    names = [f"model.{ending}" for ending in ("blend", "fbx", "gltf", "obj")]
    for name in names:
        paint(bpy, cube("Own"), "Oak", "oak.png", (1, 0, 0))
        paint(bpy, cube("Foreign", location=(2, 0, 0)), "Photo", "../photo.png", (0, 1, 0))
        save(name)

    done = command("transfer", "cube.blend", *names, "-o", "out", *NO_CHANGE)
    assert (done.status, len(done.errors)) == (0, len(names))
    assert all("photo.png is not in the model's folder" in line for line in done.errors)
    Path("oak.png").unlink()
    for name in names:
        textures = {each.name: each.texture for each in opened(f"out/{name}").materials}
        assert textures["Oak"][0, 0] == pytest.approx([1, 0, 0]), name
        assert textures["Photo"] is None, name


def tiled(bpy, model, pattern, colors):
    """Gives `model` a UDIM image with a file for each tile, and puts its faces on the first two."""
    for name, color in colors.items():
        paint(bpy, model, "Tiles", name, color)
    image = model.data.materials[0].node_tree.nodes["Image Texture"].image
    image.source, image.filepath = "TILED", str(Path(pattern).absolute())
    image.reload()
    for corner in model.data.uv_layers[0].uv[:12]:
        corner.vector.x += 1
    return image


def test_a_blend_keeps_its_unit_its_look_in_renders_and_its_tiles(command, bpy, cube, save, opened):
    cube("Exemplar")
    save("cube.blend")
    model, units = cube("Table", size=128), bpy.context.scene.unit_settings
    units.scale_length, units.length_unit = 0.01, "CENTIMETERS"
    smooth = model.modifiers.new("For renders", "SUBSURF")
    smooth.subdivision_type, smooth.show_viewport, smooth.render_levels = "SIMPLE", False, 2
    model.modifiers.new("For the viewport", "ARRAY").show_render = False
    tiled(bpy, model, "oak.<UDIM>.png", {"oak.1001.png": RED, "oak.1002.png": GREEN})
    save("table.blend")
    tiled(bpy, cube("Stool"), "ash_<UVTILE>.png", {"ash_u1_v1.png": RED, "ash_u2_v1.png": BLUE})
    save("stool.blend")
    Path("ash_u1_v1.png").unlink()
    tiles = {name: Path(name).read_bytes() for name in ("oak.1001.png", "oak.1002.png")}

    done = command("transfer", "cube.blend", "table.blend", "stool.blend", "-o", "out", *NO_CHANGE)
    assert (done.status, len(done.errors)) == (0, 1)
    assert "ash_u1_v1.png is not in the model's folder" in done.errors[0]
    for ending in ("fbx", "glb", "obj"):
        command("transfer", "cube.blend", "table.blend", "-o", f"{ending}/new.{ending}", *NO_CHANGE)
        assert np.ptp(opened(f"{ending}/new.{ending}").bounds, axis=0) == pytest.approx([1.28] * 3)
        written = b"".join(each.read_bytes() for each in Path(ending).iterdir())
        assert ending == "glb" or all(each in written for each in tiles.values())

    def reopened(name):
        bpy.ops.wm.open_mainfile(filepath=str(Path(name).absolute()))
        (scene,) = (each for each in bpy.data.scenes if each.objects)
        (image,) = bpy.data.images
        packed = {each.tile_number: each.packed_file.data for each in image.packed_files}
        assert image.source == "TILED" and [each.number for each in image.tiles] == [*packed]
        return scene.objects[0], scene.unit_settings, packed

    model, units, packed = reopened("out/table.blend")
    assert (units.scale_length, units.length_unit) == (pytest.approx(0.01), "CENTIMETERS")
    assert np.ptp([each.co for each in model.data.vertices], axis=0) == pytest.approx([128] * 3)
    assert len(model.data.polygons) == 6 * 16
    assert [*packed.values()] == [*tiles.values()]
    _, units, packed = reopened("out/stool.blend")
    assert (units.scale_length, [*packed]) == (1, [1002])


def test_nodes_and_curves_are_read_as_they_render(bpy, addon, cube):
    bpy.ops.curve.primitive_bezier_circle_add()
    ring = bpy.context.object
    ring.data.extrude, ring.data.resolution_u, ring.data.render_resolution_u = 0.1, 1, 5
    model = cube("Draft")
    bpy.ops.node.new_geometry_nodes_modifier()
    tree = model.modifiers[0].node_group
    kinds = ("GeometryNodeIsViewport", "GeometryNodeDeleteGeometry")
    asking, deleting = (tree.nodes.new(kind) for kind in kinds)
    tree.links.new(tree.nodes["Group Input"].outputs[0], deleting.inputs[0])
    tree.links.new(asking.outputs[0], deleting.inputs[1])
    tree.links.new(deleting.outputs[0], tree.nodes["Group Output"].inputs[0])
    addon("headless.rendered").show_as_rendered()
    graph = bpy.context.evaluated_depsgraph_get()
    assert [len(each.evaluated_get(graph).to_mesh().polygons) for each in (ring, model)] == [20, 6]


def test_a_format_that_this_blender_lacks_is_not_offered(bpy, addon, monkeypatch):
    monkeypatch.setitem(addon("scene.models.files").IMPORTERS, ".stl", "wm.absent_import")
    assert addon("headless.takeover").missing_formats() == ["stl"]


def test_a_model_runs_no_code_and_links_nothing_foreign(command, bpy, cube, save):
    cube("Private")
    save("../private.blend")
    with bpy.data.libraries.load(str(Path("../private.blend").resolve()), link=True) as (_, linked):
        linked.meshes = ["Cube"]
    cube("Link").data = linked.meshes[0]
    save("linked.blend")
    driver = cube("Driven").driver_add("location", 0).driver
    driver.expression = "open('ran', 'w').write('!')"
    save("driven.blend")

    done = command("transfer", "driven.blend", "linked.blend", "-o", "new.blend")
    assert (done.status, len(done.errors)) == (2, 1)
    assert "private.blend, outside its folder" in done.errors[0]
    assert sorted(each.name for each in Path().iterdir()) == ["driven.blend", "linked.blend"]


@pytest.mark.skipif(not RAW.is_dir(), reason="../shared/corpus is absent")
def test_artists_original_files_come_through(command, bpy, cube, save, opened):
    cube("Exemplar")
    save("cube.blend")
    for folder in (*RAW.glob("*_fbx"), *RAW.glob("*_blend")):
        shutil.copytree(folder, Path("in", folder.name))
    # Nothing to transfer.
    options = ["--exemplar-class", "vessel", "--materials", "own", "--json", "--jobs", 0]
    report = json.loads(command("transfer", "cube.blend", "in", "-o", "out", *options).out)
    assert len(report["targets"]) == 5
    for each in report["targets"]:
        before, after = opened(each["target"]), opened(each["output"])
        assert sorted(after.face_sizes) == sorted(before.face_sizes), each
        assert after.bounds == pytest.approx(before.bounds, abs=1e-4), each


def test_a_folder_becomes_a_kit_with_its_pivots_lods_and_hulls(
    command, bpy, addon, furniture, cube, save, opened
):
    paint(bpy, furniture("Ornate", style=1), "Oak", "oak.png", RED)
    save("ornate.blend")
    for ending in ("fbx", "gltf"):
        desk = furniture("Desk", width=0.8)
        lod, hull = furniture("Desk_LOD1", width=0.8), cube("UCX_Desk", scale=(0.48, 0.28, 0.32))
        lod.modifiers.new("Fewer", "DECIMATE").ratio = 0.5
        lod.data = bpy.data.meshes.new_from_object(
            lod.evaluated_get(bpy.context.evaluated_depsgraph_get())
        )
        lod.modifiers.clear()
        lod.parent = hull.parent = desk
        desk.location, hull.location.z = (3, 2, 0), 0.32
        save(f"in/desk.{ending}")

    options = "--bake", "--atlas-size", 128, "--max-triangles", 600, "-j", 1
    done = command("transfer", "ornate.blend", "in", "-o", "out", *options)
    assert (done.status, done.errors) == (0, [])
    read = addon("scene.convert.meshes").read_data
    for ending in ("fbx", "gltf"):
        look, objects = opened(f"out/desk.{ending}"), bpy.data.objects
        (material,) = look.materials
        assert {"color", "normal", "roughness", "metallic"} <= material.maps.keys()
        assert np.median(material.texture, axis=(0, 1)) == pytest.approx(RED, abs=0.02)
        assert 500 < look.triangle_count <= 600
        nodes = objects["Desk"].data.materials[0].node_tree.nodes
        (normal_map,) = (each for each in nodes if each.type == "NORMAL_MAP")
        bumps = normal_map.inputs["Color"].links[0].from_node.image
        assert np.reshape(bumps.pixels[:], (-1, 4))[:, :2].std() > 0.01  # The lost detail.
        assert objects["Desk"].matrix_world.translation[:] == pytest.approx((3, 2, 0), abs=1e-5)
        assert {each.name for each in objects["Desk"].children} == {"Desk_LOD1", "UCX_Desk"}
        coarse = objects["Desk_LOD1"].data
        assert read(coarse).triangle_count / look.triangle_count == pytest.approx(0.5, abs=0.03)
        assert coarse.materials[:] == objects["Desk"].data.materials[:]
        box = read(objects["UCX_Desk"].data).transformed(np.array(objects["UCX_Desk"].matrix_world))
        assert box.bounds == pytest.approx(look.bounds, abs=1e-4)


def test_an_unchanged_target_is_baked_too(command, bpy, cube, save, opened):
    cube("Exemplar")
    save("cube.blend")
    paint(bpy, cube("Red"), "Oak", "oak.png", RED)
    paint(bpy, cube("Green", location=(2, 0, 0)), "Ash", "ash.png", GREEN)
    save("pair.gltf")
    command(
        "transfer",
        "cube.blend",
        "pair.gltf",
        "-o",
        "new.glb",
        "--bake",
        "--atlas-size",
        64,
        *NO_CHANGE,
    )
    mesh = opened("new.glb")
    (material,) = mesh.materials
    columns, rows = (mesh.face_means(mesh.main_uvs) * 64).astype(int).T
    wanted = np.where(mesh.face_centers[:, :1] > 1.001, GREEN, RED)
    clear = np.abs(mesh.face_centers[:, 0] - 1) > 0.01
    assert material.texture[rows, columns][clear] == pytest.approx(wanted[clear], abs=0.02)
