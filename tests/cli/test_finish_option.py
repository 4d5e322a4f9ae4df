"""Swatches in files, and materials in place of the exemplar's."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from shape_style.algorithm import Map, Material
from shape_style.algorithm.demo import furniture_set
from shape_style.algorithm.style.texels import Texels, encoded
from shape_style.cli.files import read_mesh, write_mesh
from shape_style.cli.files.materials import file_material
from shape_style.cli.files.textures import Texture
from shape_style.cli.main import main

ALONE = ("transfer", "chair.glb", "table.glb", "-o", "out.glb", "--edits", "finish")


@pytest.fixture(autouse=True)
def models(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    made = furniture_set()
    for name in ("Chair", "Table", "Nightstand"):
        write_mesh(made[name], f"{name.lower()}.glb")
    return made


def flat(*color):
    return encoded(np.full((4, 4, 3), color, np.uint8))


def seen(material, name):
    return Texels().at(material.maps[name], np.full((1, 2), 0.5))[0]


@pytest.mark.parametrize("ending", ["glb", "obj"])
def test_a_swatch_is_written_with_all_its_maps(models, ending):
    data = {0: flat(255, 51, 0)}
    maps = {"color": Map({0: flat(255, 0, 0)}), "roughness": Map(data), "metallic": Map(data)}
    swatch = Material(
        "Oak", texture=np.ones((1, 1, 3)), maps={**maps, "normal": Map({0: flat(128, 128, 255)})}
    )
    write_mesh(replace(models["Table"], materials=(swatch,)), f"swatch.{ending}")
    (back,) = read_mesh(f"swatch.{ending}").materials
    assert seen(back, "color") == pytest.approx((1, 0, 0))
    assert seen(back, "roughness") == pytest.approx(0.2) and not seen(back, "metallic").any()
    assert seen(back, "normal") == pytest.approx((0.5, 0.5, 1), abs=0.01)


def test_a_files_factors_placement_glass_and_glow_are_known():
    moved = {"KHR_texture_transform": {"scale": [2, 2], "texCoord": 1}}
    reference = {"index": Texture.of(flat(255, 255, 255).tobytes()), "extensions": moved}
    pbr = {"baseColorTexture": reference, "baseColorFactor": [0.5, 0.25, 1, 1]}
    material = file_material({"pbrMetallicRoughness": pbr})
    assert seen(material, "color") == pytest.approx((0.5, 0.25, 1)) and material.is_solid
    assert material.maps["color"].uv_map == "UVMap.001"
    assert np.allclose(material.maps["color"].placement[:2], 2 * np.eye(2))
    glass = {"extensions": {"KHR_materials_transmission": {"transmissionFactor": 1}}}
    assert not any(file_material(each).is_solid for each in (glass, {"emissiveFactor": [1, 1, 0]}))


def test_a_finish_can_be_a_color_an_image_or_a_models_material():
    Image.new("RGB", (8, 8), (0, 0, 255)).save("blue.png")
    assert main([*ALONE, "--finish", "frame=#ff0000", "--finish", "surface=blue.png"]) == 0
    found = {each.name: each for each in read_mesh("out.glb").materials}
    assert found["#ff0000"].color == (1, 0, 0, 1)
    assert seen(found["blue"], "color") == pytest.approx((0, 0, 1))
    Path("out.glb").unlink()
    assert main([*ALONE, "--finish", "frame=nightstand.glb:Steel"]) == 0
    assert {each.name for each in read_mesh("out.glb").materials} == {"Steel", "Walnut"}


@pytest.mark.parametrize(
    ("source", "words"),
    [("chair.glb:Oak", "only Walnut"), ("gone.png", "cannot be read"), ("note.txt", "an image")],
)
def test_a_bad_finish_is_refused_before_any_work(source, words, capsys):
    Path("note.txt").write_text("oak")
    assert main([*ALONE, "--finish", f"frame={source}"]) == 2
    assert words in capsys.readouterr().err and not Path("out.glb").exists()


def test_parts_keep_their_finish_by_role(capsys):
    assert main([*ALONE, "--keep-finish", "top", "--keep-shape", "leg"]) == 0
    mesh = read_mesh("out.glb")
    highest, lowest = mesh.face_materials[np.argsort(mesh.face_centers[:, 2])[[-1, 0]]]
    assert (mesh.materials[highest].name, mesh.materials[lowest].name) == ("Pine", "Walnut")
    assert main([*ALONE, "--keep-finish", "roof"]) == 2 and "leg" in capsys.readouterr().err


def test_an_exemplars_finishes_are_listed_drawn_and_saved(capsys):
    assert main(["finishes", "chair.glb", "-o", "all.png", "-o", "all.glb", "--json"]) == 0
    listed = json.loads(capsys.readouterr().out)["finishes"]
    assert [each["source"] for each in listed] == ["own", "own", "own", "quiet"]
    assert {e.name for e in read_mesh("all.glb").materials} == {e["material"] for e in listed}
    with Image.open("all.png") as sheet:
        assert f"#{bytes(sheet.getpixel((10, 10))).hex()}" == listed[0]["color"]
