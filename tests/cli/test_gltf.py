import json
from base64 import b64decode, b64encode
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from shape_style.algorithm import InputError
from shape_style.algorithm.geometry.mesh import join
from shape_style.cli.files import read_mesh, write_mesh

SQUARE = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0]], dtype="<f4")


def embedded(data):
    return "data:application/octet-stream;base64," + b64encode(data).decode()


def scene(data=SQUARE.tobytes(), primitive=(), **tables):  # noqa: B008
    """Reads a unit square, as a strip of two triangles, with any table replaced."""
    document = {
        "asset": {"version": "2.0"},
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 5, **dict(primitive)}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "buffers": [{"byteLength": len(data), "uri": embedded(data)}],
        **tables,
    }
    Path("scene.gltf").write_text(json.dumps(document))
    return read_mesh("scene.gltf", up="z")


def textured(*uris, **material):
    return scene(
        primitive={"material": 0},
        materials=[{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}, **material}],
        textures=[{"source": number, "sampler": 0} for number in range(len(uris))],
        samplers=[{"magFilter": 9728, "wrapS": 33071}],
        images=[{"uri": uri} for uri in uris],
    )


def written(mesh):
    write_mesh(mesh, "out.gltf")
    document = json.loads(Path("out.gltf").read_text())
    return document, b64decode(document["buffers"][0]["uri"].partition(",")[2])


def test_instances_are_placed_and_mirrored_ones_face_outward():
    quarter_turn = [0, 0, 0.5**0.5, 0.5**0.5]
    mesh = scene(
        nodes=[
            {"children": [1, 2, 3], "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 7, 1]},
            {"mesh": 0, "rotation": quarter_turn, "scale": [2, 1, 1], "translation": [5, 0, 0]},
            {"mesh": 0, "scale": [-1, 1, 1]},
            {"mesh": 0, "scale": [0, 0, 0]},
            {"mesh": 0, "name": "in no scene"},
        ],
        scenes=[{"nodes": [0]}],
    )
    assert mesh.select(np.arange(2)).bounds == pytest.approx(np.array([[4, 0, 7], [5, 2, 7]]))
    assert mesh.select(np.arange(2, 4)).bounds == pytest.approx(np.array([[-1, 0, 7], [0, 1, 7]]))
    assert mesh.face_normals == pytest.approx(np.tile([0, 0, 1], (4, 1)))


def test_gpu_instances_are_placed():
    instancing = {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}}
    mesh = scene(nodes=[{"mesh": 0, "extensions": instancing}])
    assert (mesh.face_count, mesh.bounds[1].tolist()) == (8, [2, 2, 0])


def test_quantized_interleaved_and_sparse_positions():
    data = (np.c_[SQUARE, np.ones(4)] * 255).astype("u1").tobytes() + bytes([3, 255, 255, 51])
    sparse = {
        "count": 1,
        "indices": {"bufferView": 1, "componentType": 5121},
        "values": {"bufferView": 1, "byteOffset": 1},
    }
    accessor = {"bufferView": 0, "componentType": 5121, "count": 4, "type": "VEC3"}
    mesh = scene(
        data,
        accessors=[{**accessor, "normalized": True, "sparse": sparse}],
        bufferViews=[
            {"buffer": 0, "byteLength": 16, "byteStride": 4},
            {"buffer": 0, "byteOffset": 16, "byteLength": 4},
        ],
    )
    assert mesh.vertices.tolist() == [[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0.2]]


@pytest.mark.parametrize("name", ["KHR_draco_mesh_compression", "EXT_meshopt_compression"])
def test_compression_is_named(name):
    with pytest.raises(InputError, match=f"compressed with {name}"):
        scene(extensionsRequired=[name])


def test_lines_are_not_faces():
    with pytest.raises(InputError, match="no faces"):
        scene(primitive={"mode": 1})


def test_a_loop_of_nodes_is_refused():
    with pytest.raises(InputError, match="not a readable glTF"):
        scene(nodes=[{"mesh": 0, "children": [0]}], scenes=[{"nodes": [0]}])


def test_the_thumbnail_is_small_linear_and_has_v_up(image):
    (material,) = textured(embedded(image((255, 0, 0), (0, 128, 0)))).materials
    assert material.texture.shape == (64, 64, 3)
    assert material.texture[-1, 0] == pytest.approx([1, 0, 0])
    assert material.texture[0, 0] == pytest.approx([0, 0.216, 0], abs=0.001)


def test_the_finish_is_the_mean_of_its_map(image):
    pbr = {"metallicRoughnessTexture": {"index": 0}, "roughnessFactor": 0.5}
    (material,) = textured(embedded(image((0, 102, 204))), pbrMetallicRoughness=pbr).materials
    assert (material.metallic, material.roughness) == pytest.approx((0.8, 0.2))


def test_both_models_maps_come_out_byte_for_byte(image):
    images = [image((9, 0, 0), kind="JPEG"), image((0, 9, 0)), image((0, 0, 9), kind="WEBP")]
    Path("my wood.jpg").write_bytes(images[0])
    coat = {"KHR_materials_clearcoat": {"clearcoatFactor": 1, "clearcoatTexture": {"index": 1}}}
    first = textured("my%20wood.jpg", embedded(images[1]), name="Wood", extensions=coat)
    second = textured(embedded(images[2]), name="Wood", normalTexture={"index": 0, "scale": 0.5})
    document, data = written(join([second, first]))

    def content(reference):
        texture = document["textures"][reference["index"]]
        assert document["samplers"][texture["sampler"]] == {"magFilter": 9728, "wrapS": 33071}
        source = texture.get("extensions", {}).get("EXT_texture_webp", texture)["source"]
        view = document["bufferViews"][document["images"][source]["bufferView"]]
        return data[view["byteOffset"] :][: view["byteLength"]]

    bumpy, coated = document["materials"]
    assert content(coated["pbrMetallicRoughness"]["baseColorTexture"]) == images[0]
    assert content(coated["extensions"]["KHR_materials_clearcoat"]["clearcoatTexture"]) == images[1]
    assert (content(bumpy["normalTexture"]), bumpy["normalTexture"]["scale"]) == (images[2], 0.5)
    assert len(document["images"]) == 3
    assert document["extensionsUsed"] == ["EXT_texture_webp", "KHR_materials_clearcoat"]


def test_a_material_without_its_key_is_written_plain(image):
    mesh = textured(embedded(image((255, 0, 0))))
    plain = replace(mesh.materials[0], key=None, texture=None, color=(0, 0, 1, 1))
    document, _ = written(replace(mesh, materials=(plain,)))
    assert "images" not in document
    assert document["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"] == [0, 0, 1, 1]


@pytest.mark.parametrize("uri", ["../photo.png", "{parent}/photo.png", "notes.txt"])
def test_an_unrelated_file_is_not_taken_for_a_texture(image, tmp_path, caplog, uri):
    (tmp_path / "photo.png").write_bytes(image((1, 2, 3)))
    Path("notes.txt").write_text("Not an image")
    document, _ = written(textured(uri.format(parent=tmp_path)))
    assert "images" not in document
    assert "left out" in caplog.text


@pytest.mark.parametrize("name", ["../other.bin", "notes.txt"])
def test_an_unrelated_file_is_not_taken_for_geometry(name):
    Path(name).write_bytes(SQUARE.tobytes())
    with pytest.raises(InputError, match=r"not a \.bin file in the model's folder"):
        scene(buffers=[{"byteLength": 48, "uri": name}])


def positions(**changes):
    return [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3", **changes}]


@pytest.mark.parametrize(
    ("tables", "cause"),
    [
        ({"materials": [{"pbrMetallicRoughness": {"baseColorTexture": "a"}}]}, "baseColorTexture"),
        ({"materials": [{"normalTexture": 1}]}, "'materials.normalTexture' is not valid"),
        ({"materials": [{"normalTexture": {}}]}, "'texture.index' is missing"),
        ({"accessors": positions(count=True)}, "'accessors.count' is not valid"),
        ({"accessors": positions(count=5)}, "cut short"),
        ({"accessors": positions(type="VEC2")}, "POSITION cannot be of type VEC2"),
        ({"accessors": positions(bufferView=None, count=3_000_000)}, "no faces"),
        ({"animations": [{"channels": [{"target": {"extensions": 1.5}}]}]}, "target.extensions"),
        ({"nodes": [{"mesh": 7}]}, "one of its meshes that it does not have"),
        ({"nodes": {"mesh": 0}}, "'nodes' is not valid"),
        ({"asset": {"version": "1.0"}}, "glTF 1"),
    ],
)
def test_a_flaw_in_the_tables_is_named(tables, cause):
    with pytest.raises(InputError, match=cause):
        scene(**tables)


def test_an_image_that_cannot_be_decoded_is_left_out(image, caplog):
    damaged = image((255, 0, 0), kind="WEBP")[:30] + bytes(100)
    endless = image((255, 0, 0))[:-12] + b"\0\1\0\0IDAT"
    assert textured(embedded(damaged)).materials[0].texture is None
    assert "not a readable image" in caplog.text
    assert textured(embedded(endless)).face_count == 2


@pytest.mark.parametrize(
    "tables",
    [
        {"scenes": [{}], "scene": 0},
        {"primitive": {"material": None, "indices": None}},
        {"textures": [{"sampler": -1, "source": -1}]},
        {"nodes": [*({"children": [at + 1]} for at in range(2000)), {"mesh": 0}]},
    ],
    ids=["empty scene", "nulls", "minus one", "deep"],
)
def test_what_blender_lets_pass_is_read(tables):
    assert scene(**tables).face_areas.sum() == 1


def test_a_uv_that_is_nan_becomes_zero():
    uvs = {"bufferView": 0, "byteOffset": 48, "componentType": 5126, "count": 4, "type": "VEC2"}
    mesh = scene(
        SQUARE.tobytes() + np.full(8, np.nan, "<f4").tobytes(),
        {"attributes": {"POSITION": 0, "TEXCOORD_0": 1}},
        accessors=[*positions(), uvs],
    )
    assert (mesh.main_uvs == (0, 1)).all()


def test_either_container_is_read_under_either_name():
    write_mesh(scene(), "binary.glb")
    for old, new in (("scene.gltf", "text.glb"), ("binary.glb", "binary.gltf")):
        assert read_mesh(Path(old).rename(new)).face_count == 2
