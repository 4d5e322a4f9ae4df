from pathlib import Path

import numpy as np
import pytest
from shape_style.algorithm import InputError
from shape_style.cli.files import read_mesh
from shape_style.cli.files.formats import read_model
from shape_style.cli.files.results import encode_unchanged

SQUARE = [[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]]
BINARY = np.array(SQUARE, "<f4").tobytes() + b"\4" + np.arange(4, dtype="<i4").tobytes()


def header(form="ascii", more=(), faces="face 1"):
    properties = "".join(f"property float {name}\n" for name in ("x", "y", "z", *more))
    return (
        f"ply\nformat {form} 1.0\nelement vertex 4\n{properties}element {faces}\n"
        "property list uchar int vertex_indices\nend_header\n"
    )


def rows(more="", faces="4 0 1 2 3\n"):
    return "".join(f"{x} {y} {z} {more}\n" for x, y, z in SQUARE) + faces


def model(data):
    Path("model.ply").write_bytes(data if isinstance(data, bytes) else data.encode())
    return read_mesh("model.ply")


@pytest.mark.parametrize(
    "data",
    [
        header("binary_little_endian").replace("\n", "\r\n").encode() + BINARY,
        header("binary_little_endian").replace("\n", "\r\n", 3).encode() + BINARY,
        header("binary_little_endian").replace("header\n", "header\r\n").encode() + BINARY,
        header().replace("element", "Made by a scanner\n\nelement", 1) + "\n" + rows(),
        header().replace("element", "comment no end_header yet\nelement", 1) + rows(),
        header(more=("nx", "ny", "nz")) + rows("-nan(ind) 1.#QNAN nan"),
        header(more=("s", "t")) + rows("nan inf"),
    ],
    ids=range(7),
)
def test_spellings_of_one_square(data):
    mesh = model(data)
    assert mesh.points.tolist() == SQUARE
    assert np.isfinite(mesh.main_uvs).all() and np.allclose(mesh.corner_normals, (0, 0, 1))


def test_strips_are_triangles_that_face_one_way():
    mesh = model(header(faces="tristrips 1") + rows(faces="8 0 1 2 -1 0 1 3 2\n"))
    assert mesh.face_normals.tolist() == [[0, 0, 1]] * 3


def test_float_colors_may_go_up_to_255():
    mesh = model(header(more=("red", "green", "blue")) + rows("255 0 128"))
    assert mesh.colors["Color"][0] == pytest.approx([1, 0, 0.216, 1], abs=0.001)


def test_an_odd_broken_face_is_left_out_but_many_are_refused(caplog):
    mesh = model(header(faces="face 11") + rows(faces="3 0 1 2\n" * 10 + "3 0 1 9\n"))
    assert mesh.face_count == 10 and "left out" in caplog.text
    with pytest.raises(InputError, match="vertex that the file does not have"):
        model(header() + rows(faces="3 0 1 9\n"))


def test_an_unchanged_file_keeps_its_own_properties():
    text = header(more=("confidence",)) + rows("0.25")
    model(text)
    (data,) = encode_unchanged(read_model("model.ply"), Path("out.ply")).values()
    assert data.decode() == text
