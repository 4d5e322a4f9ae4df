from dataclasses import replace

import numpy as np
import pytest
from shape_style.algorithm import Material, Settings, transfer
from shape_style.algorithm.assembly.assembly import Assembly, Change, Piece
from shape_style.algorithm.demo.heroes import heroes
from shape_style.algorithm.demo.modelling import board
from shape_style.algorithm.demo.room import furniture
from shape_style.algorithm.geometry.mesh import join
from shape_style.algorithm.geometry.rays import Caster
from shape_style.algorithm.measures.compatibility import shape_distance
from shape_style.algorithm.measures.guard import Guard
from shape_style.algorithm.measures.parameters import find_preset
from shape_style.algorithm.parts.naming import name_of

WOOD = Material("Wood")


def guard_of(shape, **changes):
    return Guard(shape, replace(find_preset().between(shape.frame, shape.frame), **changes))


def exchanged(shape, name, make):
    """The shape with its largest element of this name replaced by `make(its sketch)`."""
    named = [n for n, each in enumerate(shape.elements) if name_of(shape, each) == name]
    index = max(named, key=lambda n: shape.elements[n].area)
    element = shape.elements[index]
    piece = Piece(element, make(element.sketch), ())
    return Assembly(shape, (Change((index,), (piece,), (), 1.0, ""),))


def scaled(scale, shift=0.0):
    return lambda mesh: replace(mesh, vertices=mesh.vertices * scale + shift)


def block(mesh):
    return board(*mesh.bounds, WOOD).bare()


def posts_only(mesh):
    return mesh.select(np.abs(mesh.face_centers[:, 0]) > 0.9 * mesh.bounds[1, 0])


def with_a_fence(mesh):
    (left, _, low), (right, _, high) = mesh.bounds
    return join([mesh, board((left, -0.14, low), (right, -0.13, high), WOOD).bare()])


def huddled(mesh):
    """Every foot is drawn to the back."""
    shift = (0.2 - mesh.vertices[:, 1]) * (1 - mesh.vertices[:, 2] / mesh.bounds[1, 2])
    return replace(mesh, vertices=mesh.vertices + np.outer(0.9 * shift, (0, 1, 0)))


def inside_out(mesh):
    return mesh.rewound(np.ones(mesh.face_count, dtype=bool))


@pytest.mark.parametrize(
    ("model", "name", "make", "objection"),
    [
        ("Table", "the base", scaled(1), None),
        ("Table", "the base", block, "no room for knees"),
        ("Table", "the base", scaled((1, 1, 0.9), (0, 0, 0.04)), "not meet the floor"),
        ("Table", "the base", scaled((1, 1, 0.9)), "come apart"),
        ("Table", "the base", scaled((1.6, 1, 1)), "change its size"),
        ("Table", "the base", scaled((0.9, 0.05, 1), (0, 0.2, 0)), "too weak"),
        ("Table", "the base", huddled, "tip over"),
        ("Table", "the base", scaled((0.93, 1, 1), (0.03, 0, 0)), "symmetry"),
        ("Table", "the base", inside_out, "backs of faces"),
        ("Table", "the top", scaled((0.5, 1, 1)), "lose the use of a seat"),
        ("Bench", "the back", posts_only, "no back to lean on"),
        ("Bench", "the back", with_a_fence, "blocked"),
        ("Mug", "the handle", scaled((0.1, 1, 1), (0.17, 0, 0)), "lose its handle"),
    ],
)
def test_each_physical_fault_is_named(shapes, model, name, make, objection):
    guard = guard_of(shapes[model])
    found = guard.objection(exchanged(shapes[model], name, make))
    assert found is None if objection is None else objection in found


def test_equation_8_objects_to_a_part_that_changes_its_job(shapes):
    table = shapes["Table"]
    same, narrower = (exchanged(table, "the base", scaled(by)) for by in (1, (0.85, 0.7, 1)))
    noise = shape_distance(same, guard_of(table).parameters)
    guard = guard_of(table, shape_threshold=1.5 * noise)
    assert guard.objection(same) is None
    assert guard.objection(narrower) == "change what one of its parts does"


def test_a_seat_stays_deep_enough_under_a_thick_leaning_back():
    bench = furniture()["Bench"]
    result = transfer(heroes()["Armchair"], bench, Settings(1)).alternatives[0].mesh

    def depth(mesh):
        heights = Caster(mesh).depths(2, -1, np.array([0.2]), np.linspace(-0.5, 0.5, 100))
        return (np.abs(heights - 0.45) < 0.05).sum()

    assert depth(result) > 0.75 * depth(bench) > 20
