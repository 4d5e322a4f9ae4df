"""Finishes by role: which parts get which, and the settings, locks and steps around that."""

import json
from dataclasses import replace

import numpy as np
import pytest
from shape_style.algorithm import (
    FINISHES,
    InputError,
    Marks,
    Material,
    Part,
    Settings,
    Stepper,
    analyze,
    marked_transfer,
    marks_text,
    parse_marks,
    parse_steps,
    read_finishes,
    steps_text,
    transfer,
)
from shape_style.algorithm.analysis.colors import face_colors
from shape_style.algorithm.assembly.assembly import Assembly, Change, Piece
from shape_style.algorithm.assembly.finishing.filler import with_faces
from shape_style.algorithm.assembly.finishing.finish import Options, finish
from shape_style.algorithm.demo.chair import VELVET, WALNUT
from shape_style.algorithm.demo.modelling import board
from shape_style.algorithm.demo.plain import PINE, STEEL

ALONE = Settings(edits=("finish",))
RED, BLUE, GREEN, SAND = (0.5, 0.1, 0.1), (0.1, 0.1, 0.5), (0.1, 0.4, 0.1), (0.6, 0.5, 0.3)
PALETTE = np.array([[RED, BLUE], [GREEN, SAND]]).repeat(4, axis=0).repeat(4, axis=1)


def refinished(exemplar, target, **settings):
    return transfer(exemplar, target, replace(ALONE, **settings)).alternatives[0].mesh


def names(mesh, faces=slice(None)):
    return {mesh.materials[slot].name for slot in mesh.face_materials[faces]}


def wearing(mesh, material):
    return np.array([each is material for each in mesh.materials])[mesh.face_materials]


def area(mesh, faces):
    return mesh.face_areas[faces].sum()


def is_top(mesh):
    return mesh.face_centers[:, 2] > mesh.bounds[1, 2] - 0.0315


def in_palette(mesh, hard, soft=(0, 0)):
    """With one material of its own, as each file of a kit has."""
    uvs = np.where(wearing(mesh, VELVET)[mesh.corner_faces, None], soft, hard)
    materials = (Material("Kit", (1, 1, 1, 1), texture=PALETTE.copy()),)
    slots = np.zeros(mesh.face_count, dtype=int)
    return replace(mesh, materials=materials, face_materials=slots, uvs={"UVMap": uvs})


def repainted(mesh, faces, material):
    slots = np.where(faces, len(mesh.materials), mesh.face_materials)
    return replace(mesh, materials=(*mesh.materials, material), face_materials=slots)


def test_finish_alone_changes_no_shape_and_is_listed(models, shapes):
    (result,) = transfer(shapes["Chair"], shapes["Table"], ALONE).alternatives
    assert result.changes == ("Refinish the frame and surfaces",)
    assert names(result.mesh) == {"Walnut"} and result.mesh.materials[0] is WALNUT
    assert result.mesh.face_count == models["Table"].face_count
    assert np.allclose(result.mesh.bounds, models["Table"].bounds)


def test_it_is_on_top_of_every_alternative_unless_switched_off(shapes):
    def pine_is_left(**settings):
        results = transfer(shapes["Chair"], shapes["Table"], Settings(**settings)).alternatives
        return {("Pine" in names(e.mesh), e.changes[-1].startswith("Refinish")) for e in results}

    assert pine_is_left() == {(False, True)}
    assert pine_is_left(edits=("substitute", "deform", "add", "remove")) == {(True, False)}
    assert pine_is_left(materials="own") == {(True, False)}


def test_it_crosses_categories_where_no_part_fits(shapes):
    assert "Walnut" in names(transfer(shapes["Chair"], shapes["Mug"]).alternatives[0].mesh)
    lamp = refinished(shapes["Chair"], shapes["Plain Lamp"])
    assert names(lamp, lamp.face_centers[:, 2] < 20) == {"Walnut"} and "Velvet" in names(lamp)


def test_with_nothing_to_do_it_says_so(shapes):
    assert "already" in transfer(shapes["Table"], shapes["Stool"], ALONE).reason
    ruled_out = transfer(shapes["Chair"], shapes["Table"], replace(ALONE, materials="own"))
    assert not ruled_out.alternatives and "materials" in ruled_out.reason


def test_a_steel_knob_and_a_glass_top_stay(models, shapes):
    assert names(refinished(shapes["Chair"], shapes["Nightstand"])) == {"Walnut", "Steel"}
    glass = Material("Glass", luminous=True)
    result = refinished(shapes["Chair"], repainted(models["Table"], is_top(models["Table"]), glass))
    assert names(result, is_top(result)) == {"Glass"} and "Pine" not in names(result)


def test_a_cushion_never_gets_wood(models, shapes):
    result = refinished(shapes["Table"], shapes["Chair"])
    soft = result.face_materials == [each.name for each in result.materials].index("Quiet Fabric")
    padded = area(models["Chair"], wearing(models["Chair"], VELVET))
    assert area(result, soft) == pytest.approx(padded, rel=0.05)
    assert names(result, ~soft) == {"Pine"}


def test_a_top_and_its_frame_can_differ(models, shapes):
    exemplar = repainted(models["Table"], ~is_top(models["Table"]), STEEL)
    exemplar = repainted(exemplar, is_top(exemplar), WALNUT)
    stool = refinished(exemplar, shapes["Stool"])
    heights = stool.face_centers[:, 2]
    assert names(stool, heights > 0.48) == {"Walnut"} and names(stool, heights < 0.3) == {"Steel"}


def test_a_kit_stays_one_material_and_its_faces_move_to_the_right_texel(models):
    exemplar = in_palette(models["Chair"], (0.25, 0.25), (0.75, 0.25))
    target = in_palette(models["Chair"], (0.75, 0.75), (0.25, 0.75))
    result = refinished(exemplar, target)
    assert result.materials == target.materials
    for material, color in ((WALNUT, RED), (VELVET, BLUE)):
        has = np.isclose(face_colors(result), color).all(axis=1)
        wanted = area(models["Chair"], wearing(models["Chair"], material))
        assert area(result, has) == pytest.approx(wanted, rel=0.05)


def test_a_color_attribute_gives_the_color_that_is_seen(models, shapes):
    def tinted(mesh, color):
        layer = np.tile((*color, 1), (len(mesh.corners), 1))
        white = tuple(Material("White", (1, 1, 1, 1)) for _ in mesh.materials)
        return replace(mesh, materials=white, colors={"Color": layer})

    result = refinished(tinted(models["Stool"], RED), shapes["Table"])
    assert np.allclose(face_colors(result), RED)
    result = refinished(shapes["Chair"], tinted(models["Table"], GREEN))
    assert np.allclose(face_colors(result), WALNUT.color[:3])


def test_any_finish_can_be_replaced_also_on_borrowed_parts(shapes):
    lacquer = Material("Lacquer", (0.5, 0, 0, 1), key="lacquer")
    settings = Settings(finishes=(("frame", lacquer), ("surface", STEEL)))
    result = transfer(shapes["Chair"], shapes["Table"], settings).alternatives[0].mesh
    assert set(result.materials) == {lacquer, STEEL}
    with pytest.raises(InputError, match="frame, surface, soft, metal"):
        Settings(finishes=(("legs", lacquer),))


def test_shape_and_finish_are_locked_apart(models, shapes):
    table = models["Table"]
    top, whole = Part.of_faces(table, is_top(table)), Part.of_faces(table, table.face_sizes > 0)

    def best(settings=None, **locks):
        marks = parse_marks(marks_text(Marks(**locks)))
        return marked_transfer(shapes["Chair"], shapes["Table"], settings, target_marks=marks)

    mesh = best(ALONE, finish_locks=(top,)).alternatives[0].mesh
    assert names(mesh, is_top(mesh)) == {"Pine"} and names(mesh, ~is_top(mesh)) == {"Walnut"}
    reshaped = best(finish_locks=(whole,)).alternatives[0]
    assert names(reshaped.mesh) == {"Pine"} and reshaped.mesh.face_count != table.face_count
    (recolored,) = best(shape_locks=(whole,)).alternatives
    assert names(recolored.mesh) == {"Walnut"} and recolored.mesh.face_count == table.face_count
    assert not best(locks=(whole,)).alternatives


def test_a_banned_part_lends_no_finish(models, shapes):
    marks = Marks(bans=(Part.of_faces(models["Chair"], wearing(models["Chair"], VELVET)),))
    result = marked_transfer(shapes["Chair"], shapes["Plain Lamp"], ALONE, exemplar_marks=marks)
    assert names(result.alternatives[0].mesh) == {"Walnut", "Quiet Fabric"}


def test_the_finish_is_a_step(shapes):
    pair = shapes["Chair"], shapes["Table"]
    stepper = Stepper(*pair, ALONE)
    (choice,) = stepper.choices().accepted
    assert stepper.apply(choice.step).words == stepper.result().changes[0]
    assert not stepper.choices().accepted
    with pytest.raises(InputError, match="already"):
        stepper.apply(choice.step)
    again = Stepper(*pair, steps=parse_steps(steps_text(stepper.steps)))
    again.apply()
    assert names(again.result().mesh) == {"Walnut"}
    assert "Pine" in names(Stepper(*pair, steps=again.steps[1:]).result().mesh)


def test_steps_of_format_1_keep_the_finish_that_came_with_them(shapes):
    pair = shapes["Chair"], shapes["Table"]
    saved = {**json.loads(steps_text((Stepper(*pair).best(),))), "format_version": 1}
    steps = parse_steps(json.dumps(saved))
    assert names(Stepper(*pair, steps=steps).result().mesh) == {"Walnut"}
    own = Stepper(*pair, Settings(materials="own"), steps)
    assert "Pine" in names(own.result().mesh) and not own.left_out


class WithBlock:
    def apply(self, mesh):
        return with_faces(mesh, board((0, 0, 2), (0.1, 0.1, 2.1), PINE))

    def carry(self, slots):
        return slots


def test_filler_faces_and_upholstery_on_a_table_get_a_hard_finish(shapes):
    chair = shapes["Chair"]
    piece = Piece.of(chair.elements[0]).then(WithBlock())
    assembly = Assembly(shapes["Table"], (Change((), (piece,), (), 1, "Add"),))
    assert names(finish(assembly, chair).mesh) == {"Walnut"}
    made = finish(assembly, chair, Options("own"))
    block = made.mesh.face_centers[:, 2] > 2
    assert names(made.mesh, block) == {"Walnut"} and "Velvet" in names(made.mesh)


def test_a_tiling_texture_is_reused_at_its_own_scale(models, shapes):
    grain = 0.3 + 0.02 * np.random.default_rng(0).random((1, 8, 3)).repeat(8, axis=0)
    oak, table = Material("Oak", (1, 1, 1, 1), texture=grain, key="oak"), models["Table"]
    exemplar = analyze(replace(table, materials=(oak,), uvs={"UVMap": 10 * table.main_uvs}))
    result = refinished(exemplar, shapes["Table"])
    top = (result.face_areas * (result.face_normals[:, 2] > 0.9)).argmax()
    # The image's grain runs up it, so v runs along the top.
    spans = np.ptp(result.main_uvs[result.corner_faces == top], axis=0)
    assert result.materials == (oak,) and spans == pytest.approx((7.8, 12.8), rel=0.15)


def test_an_exemplars_finishes_can_be_read(shapes):
    found = {each.name: each for each in read_finishes(shapes["Chair"])}
    assert [found[name].material for name in FINISHES[:3]] == [WALNUT, WALNUT, VELVET]
    assert [each.quiet for each in found.values()] == [False, False, False, True]
    assert np.allclose(found["soft"].picture, VELVET.color[:3])
