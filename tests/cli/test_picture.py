from dataclasses import replace

import numpy as np
import pytest
from shape_style.algorithm import Material, Mesh
from shape_style.algorithm.demo.modelling import moved
from shape_style.algorithm.geometry.mesh import join
from shape_style.cli.files.materials import file_material
from shape_style.cli.files.textures import Texture
from shape_style.cli.picture import render
from shape_style.cli.picture.lighting import BACKDROP_SRGB

RED, GREEN, BLUE = range(3)
SQUARE = np.array([[0.0, 0], [1, 0], [1, 1], [0, 1]])


def panel(material):
    """Upright and facing the front."""
    mesh = Mesh.from_faces(np.insert(SQUARE, 1, 0, axis=1), [range(4)], material)
    return replace(mesh, uvs={"UVMap": SQUARE})


def plain(*color):
    return panel(Material(color=color))


def view(mesh, azimuth=0):
    return np.asarray(render(mesh, 32, azimuth, elevation=0)).astype(int)


@pytest.mark.parametrize(("azimuth", "left", "right"), [(0, RED, BLUE), (180, BLUE, RED)])
def test_x_runs_to_the_right_seen_from_the_front(azimuth, left, right):
    pixels = view(join([plain(1, 0, 0, 1), moved(plain(0, 0, 1, 1), (1, 0, 0))]), azimuth)
    assert (pixels[16, 8].argmax(), pixels[16, 24].argmax()) == (left, right)
    assert tuple(pixels[0, 0]) == BACKDROP_SRGB


def test_a_texture_is_the_right_way_up(image):
    pbr = {"baseColorTexture": {"index": Texture.of(image((0, 255, 0), (0, 0, 255)))}}
    pixels = view(panel(file_material({"pbrMetallicRoughness": pbr})))
    assert (pixels[8, 16].argmax(), pixels[24, 16].argmax()) == (GREEN, BLUE)


def test_corner_colors_tint_the_material():
    tinted = replace(plain(1, 1, 1, 1), colors={"Color": np.tile([0.0, 1, 0, 1], (4, 1))})
    assert view(tinted)[16, 16].argmax() == GREEN


@pytest.mark.parametrize(("alpha", "seen"), [(1, RED), (0.05, BLUE)])
def test_glass_shows_what_is_behind_it(alpha, seen):
    pixels = view(join([plain(1, 0, 0, alpha), moved(plain(0, 0, 1, 1), (0, 0.5, 0))]))
    assert pixels[16, 16].argmax() == seen


def test_size_and_place_do_not_matter(box):
    far = replace(box, vertices=box.vertices * 1000 + 1e7)
    near, distant = (np.asarray(render(mesh, (48, 32))).astype(int) for mesh in (box, far))
    assert near.shape == (32, 48, 3)
    assert np.abs(near - distant).mean() < 0.5


def test_a_mesh_with_no_area_leaves_the_picture_blank():
    point = Mesh.from_faces(np.zeros((3, 3)), [range(3)])
    assert (view(point) == BACKDROP_SRGB).all()
