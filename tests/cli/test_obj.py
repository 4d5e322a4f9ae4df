from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from shape_style.algorithm import InputError
from shape_style.algorithm.geometry.mesh import join
from shape_style.cli.files import Saver, read_mesh, write_mesh
from shape_style.cli.files.formats import read_model
from shape_style.cli.files.materials import GLOSSY, TRANSFORM, base_color_map, file_material
from shape_style.cli.files.paint import Paint
from shape_style.cli.files.results import encode_unchanged
from shape_style.cli.files.textures import Texture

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
        ("v 1 2\nf 1 2 5", "line 5: a vertex is not three"),
        ("v 1 2 -1.#IND\nf 1 2 5", "line 5: .* .NaN"),
        ("f 1 2 x", "line 5"),
        ("f -9 1 2", "line 5"),
        ("f 1 2 9", "vertex that the file does not have"),
        ("f 0 1 2", "vertex that the file does not have"),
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


@pytest.mark.parametrize(
    "text",
    [
        f"{POINTS}vn -nan(ind) 1.#QNAN nan\nf 1//1 2//1 3//1 4//1\n",
        f"{POINTS}vt -1.#IND00 inf\nf 1/1 2/1 3/1 4/1\n",
        f"{POINTS}f 1/1/1 2/2/2 3/-3/-3 4/4/4\n",
        f"{POINTS}vt 0 0\nvn 0 0 1\nf 1/1/1 2/2/2 3/3/3 4/4/4\n",
        f"{POINTS}v 1.#INF 0\nvt\nf 1 2 3 4\n",
        POINTS.replace("1", "1,0") + "f 1 2 3 4\n",
        POINTS.replace("\n", " nan nan nan\n") + "f 1 2 3 4\n",
    ],
)
def test_flaws_that_leave_the_shape_whole_are_mended(text):
    mesh = model(text)
    assert mesh.points.tolist() == [[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]]
    assert not mesh.main_uvs.any() and np.allclose(mesh.corner_normals, (0, 0, 1))
    assert all((layer == 1).all() for layer in mesh.colors.values())


def test_an_odd_broken_face_is_left_out(caplog):
    assert model(POINTS + "f 1 2 3\n" * 10 + "f 1 2 9\n").face_count == 10
    assert "line 15" in caplog.text


@pytest.mark.parametrize(
    "text",
    [
        POINTS.replace("\n", " 255 0 128\n"),
        POINTS.replace("\n", " 1 0 0.502\n"),
        f"{POINTS}#MRGB {'ffff0080' * 4}\n",
    ],
)
def test_spellings_of_one_vertex_color(text):
    colors = model(f"{text}f 1 2 3 4\n").colors["Color"]
    assert colors[0] == pytest.approx([1, 0, 0.216, 1], abs=0.001)


@pytest.mark.parametrize(
    ("statements", "color"),
    [
        ("Kd 1 0 0\nd -halo 0.5", (1, 0, 0, 0.5)),
        ("Kd spectral oak.rfl\nNs -1.#IND", (0.8, 0.8, 0.8, 1)),
        ("Kd xyz 0,5 0,25 nan", (0.5, 0.25, 0.8, 1)),
        ("Kd 255 51 0\nTr 1", (1, 0.2, 0, 1)),
        ("Kd\nd\nKe x", (0.8, 0.8, 0.8, 1)),
    ],
)
def test_an_odd_value_costs_only_itself(statements, color):
    assert painted(statements).materials[0].color == pytest.approx(color)


def test_a_renamed_library_is_found_by_the_models_name():
    Path("model.mtl").write_text("newmtl Oak\nKd 1 0 0\n")
    assert model(f"mtllib old.mtl\n{POINTS}usemtl Oak\nf 1 2 3\n").materials[0].color[1] == 0


@pytest.mark.parametrize("ending", ["obj", "glb"])
@pytest.mark.parametrize(
    ("names", "code"),
    [(("Дерево", "Металл"), "cp1251"), (("木表", "鉄能"), "shift_jis"), (("a\\", "b\\"), "ascii")],
)
def test_materials_stay_apart_whatever_their_names(names, code, ending):
    red, blue = names
    Path("a.mtl").write_text(f"newmtl {red}\nKd 1 0 0\nnewmtl {blue}\nKd 0 0 1\n", code)
    Path("a.obj").write_text(
        f"mtllib a.mtl\n{POINTS}usemtl {red}\nf 1 2 3\nusemtl {blue}\nf 1 3 4\n", code
    )
    Saver().save(encode_unchanged(read_model("a.obj"), Path(f"same/a.{ending}")))
    for mesh in (through(read_mesh("a.obj"), ending), read_mesh(f"same/a.{ending}")):
        colors = [mesh.materials[slot].color for slot in mesh.face_materials]
        assert colors == [(1, 0, 0, 1), (0, 0, 1, 1)]
    for path in (*Path().glob("*/*.obj"), *Path().glob("*/*.mtl")):
        assert b"\\\n" not in path.read_bytes()


def test_an_unchanged_file_keeps_its_groups_lines_and_comments(image):
    Path("oak.png").write_bytes(image((0, 255, 0)))
    Path("old.mtl").write_text("# By Ann\nnewmtl Oak\nmap_Kd -s 2 2 oak.png\nnewmtl Spare\n")
    body = f"# CC-BY\no Desk\ng top\n{POINTS}usemtl Oak\nf 1 2 3 4\nl 1 3\n"
    model(f"mtllib old.mtl\n{body}")
    Saver().save(encode_unchanged(read_model("model.obj"), Path("out/new.obj")))
    (copy,) = Path("out").glob("*.png")
    assert Path("out/new.obj").read_text() == f"mtllib new.mtl\n{body}"
    assert Path("out/new.mtl").read_text() == Path("old.mtl").read_text().replace(
        "oak.png", copy.name
    )


def dressed(**definition):
    """A square with two UV maps, whose material is glTF's."""
    square = model(f"{POINTS}f 1 2 3 4\n")
    uvs = {"UVMap": square.points[:, :2], "UVMap.001": square.points[:, 1::-1] / 2}
    return replace(square, uvs=uvs, materials=(file_material(definition),))


def seen(mesh, reference):
    """The referenced image's red at some points of the square."""
    shares = np.random.default_rng(0).dirichlet(np.ones(4), 200)
    paint = Paint(np.ones(4), reference["index"].pixels(128), reference, True)
    return paint.at(shares @ paint.uv(mesh))[:, 0]


@pytest.mark.parametrize(
    ("base", "glow"),
    [
        ({"rotation": 0.7, "scale": [2, 3], "offset": [0.1, 0.2]},) * 2,
        ({"rotation": np.pi / 2}, {"scale": [2, 2]}),
        ({}, {"rotation": 1}),
        ({"texCoord": 1}, {}),
    ],
)
def test_turned_textures_reach_obj_right(image, base, glow):
    texture = Texture.of(image((255, 0, 0), (0, 0, 255)))
    base, glow = ({"index": texture, "extensions": {TRANSFORM: it}} for it in (base, glow))
    mesh = dressed(pbrMetallicRoughness={"baseColorTexture": base}, emissiveTexture=glow)
    back = through(mesh, "obj")
    new = back.materials[0].definition
    assert seen(back, base_color_map(new)) == pytest.approx(seen(mesh, base))
    assert np.mean(seen(back, new["emissiveTexture"]) == seen(mesh, glow)) > 0.95


def test_specular_glossiness_reaches_obj(image):
    maps = {
        "diffuseTexture": image((0, 255, 0)),
        "specularGlossinessTexture": image((9, 9, 9, 204)),
    }
    glossy = {name: {"index": Texture.of(data)} for name, data in maps.items()}
    mesh = dressed(extensions={GLOSSY: {**glossy, "glossinessFactor": 0.5}})
    (material,) = through(mesh, "obj").materials
    assert mesh.materials[0].texture[0, 0] == pytest.approx([0, 1, 0])
    assert material.texture[0, 0] == pytest.approx([0, 1, 0])
    assert (material.metallic, material.roughness) == pytest.approx((0, 0.6))
    assert "map_Ks" in material.statements


def test_a_16k_texture_passes_through_whole():
    Image.new("1", (16384, 16384), 1).save("huge.png", compress_level=1)
    mesh = painted("map_Kd huge.png")
    write_mesh(mesh, "out.glb")
    assert mesh.materials[0].texture.min() == pytest.approx(1)
    assert Path("huge.png").read_bytes() in Path("out.glb").read_bytes()


def test_a_cut_texture_shows_what_there_is_of_it(image):
    Path("oak.png").write_bytes(image((255, 0, 0))[:-60])
    assert painted("map_Kd oak.png").materials[0].texture[-1, 0] == pytest.approx([1, 0, 0])
