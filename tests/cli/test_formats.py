"""What every format keeps, and how each refuses a bad file."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import trimesh
from shape_style.algorithm import InputError, Mesh
from shape_style.cli.files import FORMATS, read_mesh, write_mesh
from shape_style.cli.files.slivers import without_area

every_format = pytest.mark.parametrize("ending", FORMATS)


def round_trip(mesh, ending):
    write_mesh(mesh, f"Stół nr 2.{ending}")
    return read_mesh(f"Stół nr 2.{ending}")


def by_triangle(mesh, values):
    return values[mesh.triangle_corners]


@every_format
@pytest.mark.parametrize("case", [str.lower, str.upper])
def test_geometry_survives(box, ending, case):
    back = round_trip(box, case(ending))
    assert by_triangle(back, back.points) == pytest.approx(by_triangle(box, box.points), abs=1e-6)


@pytest.mark.parametrize("ending", ["glb", "gltf", "obj", "ply"])
def test_uvs_and_normals_survive(box, ending):
    back = round_trip(box, ending)
    for ours, theirs in ((box.normals, back.normals), (box.uvs["UVMap"], back.uvs["UVMap"])):
        assert by_triangle(back, theirs) == pytest.approx(by_triangle(box, ours), abs=1e-5)


@pytest.mark.parametrize("ending", ["glb", "gltf", "obj"])
def test_colors_and_plain_materials_survive(box, ending):
    back = round_trip(box, ending)
    ours, theirs = (by_triangle(mesh, mesh.colors["Color"][:, :3]) for mesh in (box, back))
    assert theirs == pytest.approx(ours, abs=1e-5)
    (material,) = back.materials
    assert material.color == pytest.approx((0.5, 0.1, 0, 1))
    assert (material.metallic, material.roughness) == (0.25, 0.75)


def test_ply_takes_the_material_into_its_colors(box):
    expected = box.colors["Color"] * (0.5, 0.1, 0, 1)
    assert round_trip(box, "ply").colors["Color"] == pytest.approx(expected, abs=0.005)


@pytest.mark.parametrize("ending", ["obj", "ply"])
def test_polygons_survive(box, ending):
    assert round_trip(box, ending).face_sizes.tolist() == box.face_sizes.tolist()


@every_format
@pytest.mark.parametrize("points", [5, 200])
def test_a_concave_face_keeps_its_area(ending, points):
    angles = np.arange(2 * points) * np.pi / points
    radii = np.tile([1, 0.5], points)
    outline = np.c_[radii * np.cos(angles), radii * np.sin(angles), 0 * angles]
    back = round_trip(Mesh.from_faces(outline, [range(2 * points)]), ending)
    assert back.face_areas.sum() == pytest.approx(points * 0.5 * np.sin(np.pi / points), rel=1e-5)


@every_format
def test_another_reader_finds_the_usual_axes(box, ending):
    write_mesh(box, f"box.{ending}")
    expected = [[1, 2, 3], [2, 4, 6]] if ending in ("ply", "stl") else [[1, 3, -4], [2, 6, -2]]
    assert trimesh.load(f"box.{ending}").bounds == pytest.approx(np.array(expected))


@every_format
def test_another_writers_file_is_read(ending):
    trimesh.creation.box((1, 2, 3)).export(f"box.{ending}")
    mesh = read_mesh(f"box.{ending}", up="z")
    assert np.ptp(mesh.bounds, axis=0) == pytest.approx([1, 2, 3])
    assert mesh.face_areas.sum() == pytest.approx(22)


@pytest.mark.parametrize(
    ("ending", "options"),
    [
        ("ply", {"encoding": "ascii"}),
        ("stl", {"file_type": "stl_ascii"}),
        ("obj", {}),
        ("gltf", {}),
    ],
)
def test_text_saved_on_windows_is_read(ending, options):
    path = Path(f"box.{ending}")
    trimesh.creation.box((1, 2, 3)).export(path, **options)
    clean = read_mesh(path)
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert np.array_equal(read_mesh(path).points, clean.points)


@every_format
@pytest.mark.parametrize("share", [0, 0.01, 0.2, 0.5, 0.9])
def test_a_file_cut_short_is_refused(box, ending, share):
    path = Path(f"cut.{ending}")
    write_mesh(box, path)
    data = path.read_bytes()
    path.write_bytes(data[: int(share * len(data))].rstrip())
    with pytest.raises(InputError, match=f"^cut.{ending}: "):
        read_mesh(path)


@every_format
def test_noise_is_refused(ending):
    Path(f"noise.{ending}").write_bytes(np.random.default_rng(1).bytes(3000))
    with pytest.raises(InputError, match=f"^noise.{ending}: "):
        read_mesh(f"noise.{ending}")


@every_format
def test_a_nan_vertex_is_refused(box, ending):
    vertices = box.vertices.copy()
    vertices[3, 1] = np.nan
    with pytest.raises(InputError, match="NaN"):
        round_trip(replace(box, vertices=vertices), ending)


def test_a_nan_normal_becomes_its_faces(box):
    back = round_trip(replace(box, normals=box.normals * np.nan), "ply")
    assert back.normals == pytest.approx(box.face_normals[box.corner_faces], abs=1e-5)


def test_ply_with_a_texture_and_uvs_per_face(image):
    Path("dąb.png").write_bytes(image((255, 0, 0)))
    Path("scan.ply").write_text(
        "ply\nformat ascii 1.0\ncomment TextureFile dąb.png\nelement vertex 3\n"
        "property float x\nproperty float y\nproperty float z\nelement face 1\n"
        "property list uchar int vertex_index\nproperty list uchar float texcoord\nend_header\n"
        "0 0 0\n1 0 0\n0 1 0\n3 0 1 2 6 0 0 0.5 0 0 1\n",
        encoding="utf-8",
    )
    mesh = round_trip(read_mesh("scan.ply"), "ply")
    assert mesh.uvs["UVMap"].tolist() == [[0, 0], [0.5, 0], [0, 1]]
    assert mesh.materials[0].texture[0, 0] == pytest.approx([1, 0, 0])


def test_artists_original_files_survive(corpus):
    paths = [path for ending in ("obj", "gltf", "stl") for path in corpus.rglob(f"*.{ending}")]
    assert paths
    for path in paths:
        mesh = read_mesh(path)
        back = round_trip(mesh, path.suffix[1:])
        if not without_area(mesh).any():
            assert sorted(back.face_sizes) == sorted(mesh.face_sizes), path
        assert back.face_areas.sum() == pytest.approx(mesh.face_areas.sum(), rel=1e-5), path
        looks = [[(it.color, it.texture is None) for it in each.materials] for each in (mesh, back)]
        assert looks[0] == looks[1], path


@pytest.mark.parametrize("ending", ["glb", "stl"])
def test_a_cut_binary_file_is_called_that(box, ending):
    write_mesh(box, f"cut.{ending}")
    Path(f"cut.{ending}").write_bytes(Path(f"cut.{ending}").read_bytes()[:-30])
    with pytest.raises(InputError, match="cut short"):
        read_mesh(f"cut.{ending}")


def test_an_stl_solid_may_be_named_in_any_encoding():
    text = trimesh.creation.box().export(file_type="stl_ascii")
    Path("box.stl").write_text(text.replace("solid", "solid Küche", 1), encoding="cp1252")
    assert read_mesh("box.stl").face_count == 12


def test_a_material_file_is_found_in_any_case(box):
    write_mesh(box, "box.obj")
    Path("box.mtl").rename("BOX.MTL")
    assert read_mesh("box.obj").materials[0].color == pytest.approx((0.5, 0.1, 0, 1))


def test_a_file_that_is_held_for_a_moment_is_still_saved(box, monkeypatch):
    refusals, rename = [PermissionError(13, "In use")] * 2, Path.replace

    def held(draft, path):
        if refusals:
            raise refusals.pop()
        return rename(draft, path)

    monkeypatch.setattr(Path, "replace", held)
    assert round_trip(box, "stl").face_count == box.triangle_count
