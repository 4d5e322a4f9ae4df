"""A glTF result keeps all that its target's file held, and passes the Khronos validator."""

import json
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.spatial import cKDTree
from shape_style.algorithm import Alternative, Material
from shape_style.algorithm.demo import furniture_set
from shape_style.algorithm.demo.modelling import board
from shape_style.algorithm.geometry.mesh import join
from shape_style.algorithm.geometry.origins import Origins
from shape_style.cli.files import FORMATS, Saver, gltf, read_mesh, write_mesh
from shape_style.cli.files.formats import read_model
from shape_style.cli.files.gltf.document import Document
from shape_style.cli.files.results import encode_moved, encode_result, encode_unchanged
from shape_style.cli.files.source import Source

from .gltf_tables import (
    FEATURES,
    FEET,
    LEGS,
    TOP,
    VARIANTS,
    Table,
    bystanders,
    layers,
    morph,
    pivots,
    pointer,
    skin,
    variants,
)

VALIDATOR = Path(__file__).parents[2] / "build" / "validator"


def reread(name, up=None):
    return read_model(name, up, output=Path("out.glb"))


def saved(*features, name="table.gltf"):
    table = Table()
    for add in features:
        add(table)
    Path(name).write_text(json.dumps(table))
    return reread(name)


def exchanged(target, legs=(0,), as_one=False, removed=()):
    """A result with stouter brass legs for some, whatever the algorithm would have done."""
    mesh, brass = target.mesh, Material("Brass", (0.8, 0.6, 0.2, 1))
    owner = np.arange(mesh.face_count) // 12 - 1
    gone = np.isin(owner, [*legs, *removed])
    boxes = [mesh.select(owner == leg).bounds + np.outer([-1, 1], [0.02, 0.02, 0]) for leg in legs]
    boxes = [(np.min(boxes, axis=(0, 1)), np.max(boxes, axis=(0, 1)))] if as_one else boxes
    parts = [mesh.select(~gone), *(board(*box, brass, 0.01) for box in boxes)]
    whole, (old,) = join(parts), np.nonzero(gone[mesh.corner_faces])
    (own,) = np.nonzero(~gone[mesh.corner_faces])
    corners = np.append(own, old[cKDTree(mesh.points[old]).query(whole.points[len(own) :])[1]])
    weights = np.tile([1.0, 0, 0], (len(corners), 1))
    origins = Origins(corners[whole.face_starts] // 3, corners[:, None].repeat(3, 1), weights)
    face_parts = np.repeat(np.arange(len(parts)), [each.face_count for each in parts])
    return Alternative(whole, 0.5, (), ("Body", *["Leg"] * len(boxes)), face_parts, origins=origins)


def written(target, result, name="out.gltf", **options):
    Saver().save(encode_result(target, result, Path(name), **options))
    return Document(Source(Path(name), set()))


def assert_shows(name, mesh):
    """The same triangles, facing the same way and shaded alike, in any order."""
    ours, theirs = mesh.triangulated(), read_mesh(name)
    rows = [
        np.hstack([it.face_centers, it.face_normals, it.face_means(it.corner_normals)])
        for it in (ours, theirs)
    ]
    assert len(rows[0]) == len(rows[1])
    assert cKDTree(rows[0]).query(rows[1])[0].max() < 1e-3


def brass_after(edit):
    """The box round the borrowed faces of out.gltf, with Y up, once its tables are edited."""
    tables = json.loads(Path("out.gltf").read_text())
    edit(tables)
    Path("posed.gltf").write_text(json.dumps(tables))
    mesh = read_mesh("posed.gltf", up="z")
    return mesh.select(
        np.array([it.name == "Brass" for it in mesh.materials])[mesh.face_materials]
    ).bounds


def primitives(document, node):
    return document.tables["meshes"][document.tables["nodes"][node]["mesh"]]["primitives"]


@pytest.mark.parametrize("name", FEATURES)
@pytest.mark.parametrize("as_parts", [False, True])
def test_the_file_shows_the_result(name, as_parts):
    target = saved(FEATURES[name])
    result = exchanged(target, legs=(0, 3))
    written(target, result, "out.glb", as_parts=as_parts)
    assert_shows("out.glb", result.mesh)


def test_nodes_and_all_that_hangs_on_them_stay():
    target = saved(pivots, bystanders)
    before, after = json.loads(target.source.data), written(target, exchanged(target)).tables
    for table in ("scenes", "cameras", "extensions", "extensionsUsed"):
        assert after[table] == before[table]
    assert [{**it, "mesh": 0} for it in after["nodes"]] == [
        {**it, "mesh": 0} for it in before["nodes"]
    ]
    assert after["animations"][0]["channels"] == before["animations"][0]["channels"]
    assert [each.get("mode") for each in after["meshes"][0]["primitives"]] == [None, 1]
    assert [after["nodes"][leg]["mesh"] for leg in LEGS] == [2, 1, 1, 1]
    assert (after["meshes"][2]["name"], after["meshes"][2]["extras"]) == ("Post", {"price": 3})


def test_a_new_lightmap_is_on_every_primitive_though_some_are_otherwise_unchanged():
    target = saved()
    result = exchanged(target)
    lit = replace(result.mesh, uvs={**result.mesh.uvs, "Lightmap": result.mesh.main_uvs})
    document = written(target, replace(result, mesh=lit))
    found = [it["attributes"] for node in (TOP, *LEGS) for it in primitives(document, node)]
    assert len(found) == 5 and all("TEXCOORD_1" in each for each in found)


def test_hidden_nodes_are_no_part_of_the_model():
    assert saved(bystanders).mesh.face_count == 60


def test_a_borrowed_part_moves_whole_with_one_node():
    target = saved()
    written(target, exchanged(target, legs=(0, 1, 2, 3), as_one=True))
    nodes = json.loads(Path("out.gltf").read_text())["nodes"]
    (holder,) = (leg for leg in LEGS if "mesh" in nodes[leg])
    lifted = np.add(nodes[holder]["translation"], (0, 1, 0)).tolist()
    after = brass_after(lambda tables: tables["nodes"][holder].update(translation=lifted))
    assert after - brass_after(id) == pytest.approx(np.array([[0, 1, 0]] * 2))


def test_a_borrowed_part_follows_the_joints_of_what_it_replaced():
    target = saved(skin)
    written(target, exchanged(target, legs=(3,)))
    after = brass_after(lambda tables: tables["nodes"][-1].update(translation=[0, 1.7, 0]))
    assert after - brass_after(id) == pytest.approx(np.array([[0, 0, 0], [0, 1, 0]]), abs=1e-5)


def test_a_borrowed_part_takes_the_morphs_of_what_it_replaced():
    target = saved(morph)
    assert target.mesh.select(np.arange(12, 24)).bounds[:, 0] == pytest.approx([-0.48, -0.42])
    written(target, exchanged(target))
    after = brass_after(lambda tables: tables["nodes"][2].update(weights=[1]))
    assert after - brass_after(id) == pytest.approx(np.array([[0.05, 0, 0]] * 2), abs=1e-6)


def test_weights_between_joints_are_blended():
    target = saved(skin)
    foot, head = target.mesh.points[-36:, 2].argsort()[[0, -1]] + len(target.mesh.corners) - 36
    result = exchanged(target, legs=(3,))
    result.origins.corners[144:], result.origins.weights[144:] = (foot, head, foot), (0.5, 0.3, 0.2)
    document = written(target, result)
    attributes = primitives(document, 2)[0]["attributes"]
    assert (document.array(attributes["JOINTS_0"]) == (0, 1, 0, 0)).all()
    assert np.allclose(document.array(attributes["WEIGHTS_0"]), (0.7, 0.3, 0, 0), atol=1e-5)


def test_variants_dress_a_borrowed_part():
    target = saved(variants)
    document = written(target, exchanged(target))
    (new,), (old,) = primitives(document, 2), primitives(document, 3)
    names = [
        [
            document.tables["materials"][it["material"]]["name"]
            for it in each["extensions"][VARIANTS]["mappings"]
        ]
        for each in (new, old)
    ]
    assert names == [["Brass", "Carved"], ["Pine", "Carved"]]
    assert "TANGENT" in new["attributes"] and "TANGENT" in old["attributes"]


def test_every_layer_follows_a_moved_vertex():
    target = saved(layers)
    stretched = replace(target.mesh, vertices=target.mesh.vertices * (1, 1, 2))
    Saver().save(encode_moved(target, stretched, Path("out.glb")))
    document = Document(Source(Path("out.glb"), set()))
    found = {
        name: document.array(it) for name, it in primitives(document, 2)[0]["attributes"].items()
    }
    was = found["POSITION"] / (1, 2, 1)
    assert found["TEXCOORD_2"] == pytest.approx(was[:, :2] + 2, abs=1e-6)
    assert found["COLOR_1"][:, :3] == pytest.approx(np.abs(was), abs=1e-6)
    assert found["_WEAR"] == pytest.approx(was[:, 1:2], abs=1e-6)
    assert (found["_TAGS"] == 7).all()
    assert set(primitives(document, TOP)[0]["attributes"]) == {"POSITION", "NORMAL", "TEXCOORD_0"}


@pytest.mark.parametrize("mirrored", [False, True])
def test_tangents_follow_the_normal_maps_uvs(mirrored):
    mesh = saved(lambda table: table["materials"][0].update(normalTexture={"index": 0})).mesh
    flat = mesh.select(mesh.face_centers[:, 2] > 0.749)
    write_mesh(replace(flat, uvs={"UVMap": flat.points[:, :2] * (1 - 2 * mirrored, 1)}), "out.glb")
    document = Document(Source(Path("out.glb"), set()))
    tangents = document.array(primitives(document, 0)[0]["attributes"]["TANGENT"])
    assert np.allclose(tangents, np.multiply((1, 0, 0, 1), 1 - 2 * mirrored))


def test_what_only_replaced_faces_used_is_left_out():
    target = saved(morph)
    tables = written(target, exchanged(target, legs=(1, 2, 3), removed=(0,))).tables
    assert [each["name"] for each in tables["materials"]] == ["Slate", "Brass"]
    assert not {"images", "textures", "animations"} & set(tables)
    assert len(tables["bufferViews"]) == len(tables["accessors"])
    assert tables["nodes"][2] == {"name": "Leg 0", "translation": list(FEET[0])}


def test_an_animated_material_keeps_its_number():
    target = saved(pointer)
    tables = written(target, exchanged(target, legs=(0, 1, 2, 3))).tables
    assert [each["name"] for each in tables["materials"]] == ["Slate", "Pine", "Brass"]


def test_parts_hang_on_the_nodes_that_they_stand_in_for():
    target = saved()
    nodes = written(target, exchanged(target), as_parts=True).tables["nodes"]
    (leg,) = (nodes[child] for child in nodes[2]["children"])
    assert (leg["name"], nodes[nodes[TOP]["children"][0]]["name"]) == ("Leg", "Body")
    assert leg["translation"] == pytest.approx([0, 0.35, 0], abs=1e-6)


def test_another_up_axis_turns_the_scene():
    saved(pivots)
    target = reread("table.gltf", up="z")
    result = exchanged(target)
    written(target, result, "out.glb")
    assert_shows("out.glb", result.mesh)


def test_a_node_with_two_parents_gives_a_plain_result():
    target = saved(lambda table: table.node(translation=[0, 2, 0], children=[TOP]))
    result = exchanged(target)
    assert len(written(target, result).tables["nodes"]) == 1
    assert_shows("out.gltf", result.mesh)


def test_the_commands_keep_the_scene(run):
    saved(pivots, bystanders)
    write_mesh(furniture_set()["Chair"], "chair.obj")
    assert run("transfer", "chair.obj", "table.gltf", "-o", "styled.gltf").status == 0
    assert run("deform", "table.gltf", "--set", "sturdy=1", "-o", "stout.gltf").status == 0
    files = [json.loads(Path(f"{it}.gltf").read_text()) for it in ("table", "styled", "stout")]
    kept = [([node["name"] for node in it["nodes"]], it["asset"]["copyright"]) for it in files]
    assert kept[0] == kept[1] == kept[2]


def test_another_codec_lends_only_its_materials(monkeypatch):
    """As inside Blender, which holds the exemplar's materials and alone can write them."""

    def encode(mesh, path, parts):
        return gltf.encode(replace(mesh, materials=(Material("Exported"),) * 3), path, parts)

    monkeypatch.setitem(sys.modules, "other_codec", SimpleNamespace(encode=encode))
    for ending in ("glb", "gltf"):
        monkeypatch.setitem(FORMATS, ending, replace(FORMATS[ending], module="other_codec"))
    target = saved()
    result = exchanged(target)
    held = (*result.mesh.materials[:-1], Material("Brass", key="41"))
    tables = written(target, replace(result, mesh=replace(result.mesh, materials=held))).tables
    assert [each["name"] for each in tables["materials"]] == ["Slate", "Pine", "Exported"]
    assert len(tables["nodes"]) == 6


def test_both_models_are_credited_once():
    target = saved()
    credit = {"version": "2.0", "extras": {"author": "Ann", "license": "CC-BY"}}
    exemplar = saved(lambda table: table.update(asset=credit), name="chair.gltf")
    for name in ("once.glb", "twice.gltf"):
        document = written(target, exchanged(target), name, exemplar=exemplar)
        assert document.tables["asset"]["copyright"] == "The studio; Ann, CC-BY"
        target = reread(name)


def test_an_unchanged_target_loses_nothing():
    target = saved(pivots, bystanders, layers, morph, variants, skin)
    assert encode_unchanged(target, Path("out.gltf")) == {Path("out.gltf"): target.source.data}
    Saver().save(encode_unchanged(target, Path("out.glb")))
    before, after = (Document(Source(Path(it), set())) for it in ("table.gltf", "out.glb"))
    for table in before.tables.keys() - {"buffers", "bufferViews", "images"}:
        assert after.tables[table] == before.tables[table]
    for index in range(len(before.tables["accessors"])):
        assert np.array_equal(after.array(index), before.array(index))


@pytest.mark.parametrize("there", [True, False])
def test_an_image_beside_the_target_is_taken_in_or_left_out(image, there):
    if there:
        Path("oak.png").write_bytes(image((9, 0, 0)))
    target = saved(lambda table: table.update(images=[{"uri": "oak.png"}]))
    (data,) = encode_unchanged(target, Path("out/new.glb")).values()
    assert (image((9, 0, 0)) in data, b"images" in data, b"oak.png" in data) == (
        there,
        there,
        False,
    )


@pytest.mark.skipif(
    not (VALIDATOR.is_dir() and shutil.which("node")), reason="see .ci/run for the validator"
)
def test_results_pass_the_validator_as_their_targets_do(run, image):
    Path("bump.webp").write_bytes(image((128, 128, 255), kind="WEBP"))
    write_mesh(replace(furniture_set()["Chair"], normals=None, uvs={}), "chair.obj")
    names = [line for line in Path("chair.mtl").read_text().splitlines() if "newmtl" in line]
    Path("chair.mtl").write_text("".join(f"{it}\nnorm bump.webp\n" for it in names))
    write_mesh(read_mesh("chair.obj"), "chair.glb")

    mixes = {name: [add] for name, add in FEATURES.items()}
    mixes["all"] = [pivots, layers, morph, variants, skin, bystanders]
    targets = {"chair.glb": None}
    for name, features in mixes.items():
        target = saved(*features, name=f"{name}.gltf")
        files = encode_unchanged(target, Path(f"{name}-same.glb"))
        results = {"one": exchanged(target), "few": exchanged(target, (1, 2, 3), True, (0,))}
        for kind, result in results.items():
            files |= encode_result(target, result, Path(f"{name}-{kind}.gltf"))
            files |= encode_result(target, result, Path(f"{name}-{kind}.glb"), as_parts=True)
        Saver().save(files)
        targets |= dict.fromkeys(map(str, files), f"{name}.gltf")
    assert run("transfer", "chair.glb", "all.gltf", "-o", "real.glb").status == 0
    targets["real.glb"] = "all.gltf"

    command = ["node", Path(__file__).with_name("validate_gltf.js"), *Path().glob("*.gl*")]
    issues = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    codes = {name: {each.split()[0] for each in found} for name, found in issues.items()}
    warned = {"MESH_PRIMITIVE_GENERATED_TANGENT_SPACE"}
    assert {name: codes[f"{name}.gltf"] - warned for name in mixes} == {
        name: set() for name in mixes
    }
    for name, target in targets.items():
        allowed = codes[target] if "same" in name else set()
        # --parts puts each part under a node, skinned or not.
        assert codes[name] <= allowed | {"NODE_SKINNED_MESH_NON_ROOT"}, (name, issues[name])
