"""Each measurement of `survival.py` notices the harm that it is there for."""

from dataclasses import replace

import numpy as np
import pytest
import trimesh
from shape_style.algorithm.demo.modelling import board, moved
from shape_style.algorithm.demo.plain import PINE
from shape_style.algorithm.demo.room import furniture
from shape_style.algorithm.geometry.mesh import join
from shape_style.cli.files import write_mesh

from .survival import losses

ROOM = furniture()


def scaled(*factors):
    return lambda mesh: replace(mesh, vertices=mesh.vertices * factors)


def with_boards(*boxes):
    return lambda mesh: join([mesh, *(board(*each, PINE) for each in boxes)])


def without_left_legs(mesh):
    return mesh.select((mesh.face_centers[:, 0] > 0) | (mesh.face_centers[:, 2] > 0.5))


CANOPY = ((-0.6, -0.35, 0.9), (0.6, 0.35, 0.92)), ((0.55, 0.3, 0.74), (0.6, 0.35, 0.9))
HARMS = [
    ("Table", lambda mesh: moved(mesh, (0, 0, 0.01)), "off the floor"),
    ("Table", scaled(1.4, 1, 1), "footprint"),
    ("Table", scaled(1, 1, 1.08), "height"),
    ("Bed", scaled(1, 1, 0.9), "height"),
    ("Sofa", scaled(1, 1, 1.15), "height"),
    ("Table", without_left_legs, "tip over"),
    ("Table", with_boards(((0, 0, 0.2), (0.05, 0.05, 0.25))), "floats"),
    ("Table", with_boards(*CANOPY), "room above"),
    ("Bookcase", with_boards(((-0.42, -0.17, 0.45), (0.42, -0.16, 0.75))), "shut in"),
    ("Table", lambda mesh: replace(mesh, uvs={}), "no UVs"),
]


@pytest.mark.parametrize(("name", "harm", "words"), HARMS)
def test_a_harm_is_noticed_and_nothing_without_it(name, harm, words):
    write_mesh(ROOM[name], "whole.glb")
    write_mesh(harm(ROOM[name]), "harmed.glb")
    assert losses("whole.glb", "whole.glb") == []
    assert words in "; ".join(losses("whole.glb", "harmed.glb"))


def test_a_part_without_a_material_is_noticed():
    trimesh.creation.box(np.ones(3)).export("bare.glb")
    assert losses("bare.glb", "bare.glb") == ["a part has no material"]
