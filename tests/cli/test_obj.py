from pathlib import Path

import numpy as np
import pytest
from shape_style.algorithm import InputError
from shape_style.algorithm.geometry.mesh import join
from shape_style.cli.files import read_mesh, write_mesh
from shape_style.cli.files.paint import Paint

POINTS = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"


def model(text):
    Path("model.obj").write_text(text, encoding="utf-8")
    return read_mesh("model.obj", up="z")


def painted(statements):
    Path("my set.mtl").write_text(f"\ufeffnewmtl Oak #2\n{statements}\n", encoding="utf-8")
    return model(f"mtllib my set.mtl\n{POINTS}usemtl Oak #2\nf 1 2 3 4\n")


def through(mesh, ending):
    write_mesh(mesh, f"out/copy.{ending}")
    return read_mesh(f"out/copy.{ending}")


@pytest.mark.parametrize(
    "text",
    [
        f"\ufeff{POINTS}f 1 2 3 4",
        f"{POINTS}f -4 -3 -2 -1\nv 9 9 9\n",
        f"{POINTS}  f\t1 2 \\\n3 4 # a square\nl 1 2\nf 1 2\n",
        f"{POINTS}vn 0 0 1\nf 1//1 2//1 3//1 4//1\n",
        f"{POINTS}vt 0.5\nf 1/1 2/1 3/1 4/1\n",
        POINTS.replace("\n", " 1.0\r\n") + "f 1 2 3 4\r\n",
    ],
)
def test_spellings_of_one_square(text):
    mesh = model(text)
    assert mesh.points.tolist() == [[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]]
    assert mesh.face_sizes.tolist() == [4]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("v 1 2", "line 5"),
        ("v 0,5 1 2", "line 5"),
        ("f 1 2 x", "line 5"),
        ("f -9 1 2", "line 5"),
        ("f 1 2 9", "vertex that the file does not have"),
        ("f 0 1 2", "vertex that the file does not have"),
        ("f 1/1 2/1 3/1", "UV that the file does not have"),
    ],
)
def test_a_bad_line_is_explained(line, cause):
    with pytest.raises(InputError, match=cause):
        model(f"{POINTS}{line}\nf 1 2 3 4\n")


@pytest.mark.parametrize(
    ("second", "normal"), [("1", [-(0.5**0.5), 0, 0.5**0.5]), ("2", [0, 0, 1])]
)
def test_smoothing_groups_give_normals(second, normal):
    mesh = model(f"{POINTS}v 0 0 -1\nv 0 1 -1\ns 1\nf 1 2 3 4\ns {second}\nf 1 4 6 5\n")
    assert mesh.normals[0] == pytest.approx(normal)


def test_a_missing_mtl_is_a_warning_and_the_names_stay(caplog):
    mesh = model(f"mtllib gone.mtl\n{POINTS}f 1 2 3\nusemtl Oak\nf 1 3 4\n")
    assert [mesh.materials[slot].name for slot in mesh.face_materials] == ["Material", "Oak"]
    assert "gone.mtl" in caplog.text


@pytest.mark.parametrize(
    ("written", "actual"),
    [
        ("oak grain.png", "oak grain.png"),
        ("-bm 1 -clamp on maps\\oak.png", "maps/oak.png"),
        ("C:\\Users\\Me\\oak.tga", "oak.tga"),
        ("../textures/oak.png", "../textures/oak.png"),
    ],
)
def test_textures_are_found_where_artists_keep_them(image, written, actual):
    Path(actual).parent.mkdir(exist_ok=True)
    Path(actual).write_bytes(image((0, 255, 0), kind=actual[-3:]))
    (material,) = through(painted(f"map_Kd {written}"), "glb").materials
    assert material.texture[0, 0] * material.color[:3] == pytest.approx([0, 1, 0])


def test_every_statement_and_image_survives(image):
    Path("shine.jpg").write_bytes(image((5, 5, 5), kind="JPEG"))
    through(painted("Ks 0.1 0.2 0.3\nNi 1.45\nmap_Ks -s 2 2 1 shine.jpg"), "obj")
    (copy,) = Path("out").glob("*.jpg")
    assert copy.read_bytes() == Path("shine.jpg").read_bytes()
    assert Path("out/copy.mtl").read_text().splitlines()[1:] == [
        "Ks 0.1 0.2 0.3",
        "Ni 1.45",
        f"map_Ks -s 2 2 1 {copy.name}",
    ]


def test_two_materials_of_one_name_stay_two():
    back = through(join([painted("Kd 1 0 0"), painted("Kd 0 0 1")]), "obj")
    colors = [back.materials[slot].color for slot in back.face_materials]
    assert colors == [(1, 0, 0, 1), (0, 0, 1, 1)]


def test_maps_keep_their_meaning_through_gltf_and_back(image):
    Path("color.png").write_bytes(image((255, 0, 0), (0, 0, 255)))
    Path("mask.png").write_bytes(image((0, 0, 0), (255, 255, 255)))
    Path("rough.png").write_bytes(image((51, 51, 51)))
    Path("normal.png").write_bytes(image((128, 128, 255)))
    mesh = painted(
        "map_Kd -s 1 2 1 -o 0 0.25 0 color.png\nmap_d mask.png\nmap_Pr rough.png\nbump normal.png"
    )
    for ending in ("glb", "obj"):
        mesh = through(mesh, ending)
        (material,) = mesh.materials
        seen = Paint.of(material).at(np.array([[0.5, 0.05], [0.5, 0.2], [0.5, 0.45]]))
        assert seen == pytest.approx(np.array([[0, 0, 1, 1], [1, 0, 0, 0], [0, 0, 1, 1]]))
        assert (material.metallic, material.roughness) == pytest.approx((0, 0.2))
        assert "normalTexture" in material.definition


@pytest.mark.parametrize("last", ["f 1//1 2//1", "f 1//1 2//1 3//1 4", "v 1 1 1\nf 1 2 3"])
def test_a_last_line_that_was_cut_is_refused(last):
    with pytest.raises(InputError, match="cut short"):
        model(f"{POINTS}vn 0 0 1\nf 1 2 3 4\n{last}")


def test_a_stray_vertex_and_no_last_line_break_are_no_cut():
    assert model(f"{3 * POINTS}f 1 2 3 4\nf 5 6 7 8\nf 9 10 11").face_count == 3
