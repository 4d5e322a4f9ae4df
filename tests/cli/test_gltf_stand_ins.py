"""A glTF target's LODs and collision hulls are not restyled, but remade for the result."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from shape_style.algorithm import Material
from shape_style.algorithm.assembly.game.baked import on_atlas
from shape_style.algorithm.assembly.game.hulls import is_convex, outside, refitted
from shape_style.algorithm.demo.modelling import turned
from shape_style.cli.files import Saver, read_mesh
from shape_style.cli.files.results import encode_result
from shape_style.cli.main import main

from .gltf_tables import FEET, VARIANTS, cuboid, variants
from .test_gltf_results import exchanged, reread, saved


def add_mesh(table, *boxes):
    table["meshes"].append({"primitives": [table.primitive(cuboid(each), 0) for each in boxes]})
    return len(table["meshes"]) - 1


TOP = (-0.6, 0.7, -0.4), (0.6, 0.75, 0.4)
SLABS = [((x - 0.03, 0, -0.33), (x + 0.03, 0.7, 0.33)) for x in (-0.5, 0.5)]


def named(table):
    table.node(name="Table_LOD1", mesh=add_mesh(table, TOP, *SLABS))
    table.node(name="UCX_Table_00", mesh=add_mesh(table, TOP))
    for number, foot in enumerate(FEET, start=1):
        table.node(name=f"UBX_Table_0{number}", mesh=1, translation=foot)


def by_extension(table):
    table["nodes"].append({"name": "Far", "mesh": add_mesh(table, TOP, *SLABS)})
    table["nodes"][0]["extensions"] = {"MSFT_lod": {"ids": [len(table["nodes"]) - 1]}}
    table.uses("MSFT_lod")


def objects_of(name):
    layout = reread(name).layout
    found = (layout.mesh.select(layout.owners == each) for each in range(len(layout.nodes)))
    return {node.name: mesh for node, mesh in zip(layout.nodes, found, strict=True)}


@pytest.mark.parametrize("as_parts", [False, True])
@pytest.mark.parametrize(("feature", "lod"), [(named, "Table_LOD1"), (by_extension, "Far")])
def test_a_lod_is_no_part_of_the_model_and_keeps_its_name_and_ratio(feature, lod, as_parts):
    target = saved(feature)
    assert target.mesh.triangle_count == 60
    result = exchanged(target, legs=range(4))
    Saver().save(encode_result(target, result, Path("out.glb"), as_parts=as_parts))
    look, coarse = read_mesh("out.glb"), objects_of("out.glb")[lod]
    assert look.triangle_count == result.mesh.triangle_count
    assert coarse.triangle_count / look.triangle_count == pytest.approx(36 / 60, abs=0.03)
    assert {coarse.materials[each].name for each in coarse.face_materials} == {"Slate", "Brass"}
    assert coarse.bounds == pytest.approx(look.bounds, abs=1e-3)


def test_each_hull_follows_the_part_that_it_held():
    target = saved(named)
    result, before = exchanged(target), objects_of("table.gltf")
    Saver().save(encode_result(target, result, Path("out.glb")))
    after = objects_of("out.glb")
    leg = result.mesh.select(result.face_parts == 1)
    assert after["UBX_Table_01"].triangle_count == 12
    assert after["UBX_Table_01"].bounds == pytest.approx(leg.bounds, abs=0.03)
    assert after["UBX_Table_01"].bounds[0, :2] == pytest.approx(leg.bounds[0, :2], abs=1e-5)
    for name in ("UCX_Table_00", "UBX_Table_04"):
        assert after[name].bounds == pytest.approx(before[name].bounds, abs=0.03)


def test_other_formats_have_them_as_objects_or_not_at_all():
    target = saved(named)
    result = exchanged(target)
    for name in ("out.obj", "out.stl"):
        Saver().save(encode_result(target, result, Path(name)))
    assert "o Table_LOD1\n" in Path("out.obj").read_text()
    assert read_mesh("out.stl").triangle_count == result.mesh.triangle_count


@pytest.mark.parametrize("seed", range(5))
def test_a_refitted_hull_is_convex_closed_and_holds_all_its_points(seed):
    random = np.random.default_rng(seed)
    profile = np.array([(0, 0.6), (0.5, 1), (1, 0.3)])
    old = turned((0, 0, 0), (0, 0, 1), profile, Material(), int(random.integers(4, 40)))
    points = random.normal(size=(500, 3)) * random.uniform(0.2, 2, 3)
    hull = refitted(old, points)
    assert is_convex(hull) and outside(hull, points).max() < 1e-6 and hull.triangle_count < 255
    assert np.abs(hull.face_vectors.sum(axis=0)).max() < 1e-6
    assert hull.bounds == pytest.approx(np.array([points.min(axis=0), points.max(axis=0)]))


@pytest.mark.parametrize(
    ("option", "advice"), [("--bake", "blender --command"), ("--atlas-size=256", "needs --bake")]
)
def test_baking_without_blender_says_what_to_do(capsys, option, advice):
    saved()
    assert main(["transfer", "table.gltf", "table.gltf", "-o", "new.glb", option]) == 2
    assert advice in capsys.readouterr().err and not Path("new.glb").exists()


def test_a_baked_result_has_one_primitive_for_each_node_and_no_variants():
    target = saved(variants)
    result = exchanged(target)
    mesh = on_atlas(result.mesh, result.mesh.main_uvs, Material("Atlas"))
    Saver().save(encode_result(target, replace(result, mesh=mesh), Path("out.gltf"), baked=True))
    tables = json.loads(Path("out.gltf").read_text())
    assert [each["name"] for each in tables["materials"]] == ["Atlas"]
    assert all(len(each["primitives"]) == 1 for each in tables["meshes"])
    assert VARIANTS not in json.dumps(tables)
