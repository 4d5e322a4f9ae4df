"""Segmentations, compatibility and marks."""

import json
import re
from colorsys import rgb_to_hsv
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from scipy.spatial.transform import Rotation
from shape_style.algorithm import (
    InputError,
    Marks,
    Overrides,
    Part,
    Settings,
    Stepper,
    analyze,
    compatibility,
    marked_transfer,
    marks_text,
    parse_marks,
    segment,
)
from shape_style.algorithm.analysis.repair import proxy
from shape_style.algorithm.assembly.finishing.locks import lies_on
from shape_style.algorithm.geometry.rays import Caster
from shape_style.algorithm.parts.roles import ROLES
from shape_style.algorithm.parts.table import row
from shape_style.algorithm.pipeline.results import SHAPE_EDITS
from shape_style.algorithm.pipeline.workbench.coloring import (
    NEUTRAL,
    PICKED,
    element_colors,
    heat_colors,
    role_color,
)
from shape_style.algorithm.pipeline.workbench.locating import locator
from shape_style.algorithm.pipeline.workbench.marks import packed, unpacked

from .solids import fused_table


def named(view, name):
    return [index for index, each in enumerate(view.names) if each.endswith(name)]


@pytest.fixture(scope="module")
def fused():
    """A table whose long faces are each both a leg's and the top's, so that parts need cuts."""
    return analyze(fused_table())


def surface_of(view, element):
    return view.surface.as_mesh().select(view.members[element][view.surface.labels])


@pytest.mark.parametrize("name", ["Chair", "Table", "Mug", "Beaded Lamp", "Fancy Spoon"])
def test_every_element_shows_whole_at_its_level_and_is_found_again(shapes, models, name):
    shape, view = shapes[name], segment(shapes[name])
    assert np.allclose(view.surface.as_mesh().bounds, models[name].bounds, atol=1e-4)
    for index, element in enumerate(shape.elements):
        assert view.areas[index] == pytest.approx(shape.surface.share(element.mask), abs=0.02)
        assert index in view.shown(view.levels[index])
        assert locator(shape).index(view.parts[index]) == index


@pytest.mark.parametrize("seed", range(5))
def test_faces_survive_packing(seed):
    random = np.random.default_rng(seed)
    faces = random.random(random.integers(1, 300)) < seed / 4
    assert np.array_equal(unpacked(packed(faces), len(faces)), faces)


@pytest.mark.parametrize("mirror", [1, -1])
def test_a_part_is_the_same_after_its_model_is_moved_turned_and_scaled(fused, mirror):
    matrix = np.eye(4)
    matrix[:3, :3] = Rotation.from_euler("z", 90, degrees=True).as_matrix() * (40 * mirror, 40, 40)
    matrix[:3, 3] = 7, -3, 100
    moved, view = analyze(fused.source.transformed(matrix)), segment(fused)
    assert any(part.cuts for part in view.parts)
    marked = segment(moved, Marks(locks=view.parts))
    for index, (_, cells) in enumerate(marked.marked):
        found = marked.surface.as_mesh().select(cells[marked.surface.labels])
        expected = surface_of(view, index).transformed(matrix)
        assert np.allclose(found.bounds, expected.bounds, atol=0.05)


def test_parts_of_a_dense_model_name_its_own_faces(models, monkeypatch):
    monkeypatch.setattr(proxy, "MOST_TRIANGLES", 1000)
    monkeypatch.setattr(proxy, "REDUCED_TRIANGLES", 2500)
    shape = analyze(models["Chair"], Overrides())
    assert shape.proxy.nearest is not None
    finder = locator(shape)
    indices = range(len(shape.elements))
    assert [finder.index(finder.part(index)) for index in indices] == list(indices)


def test_marks_on_other_faces_are_refused(shapes):
    foreign = Marks(locks=segment(shapes["Chair"]).parts[1:2])
    with pytest.raises(InputError, match="the target: its faces have changed"):
        marked_transfer(shapes["Chair"], shapes["Table"], target_marks=foreign)


def test_marks_are_saved_with_a_version(shapes):
    parts = segment(shapes["Table"]).parts
    marks = Marks((parts[1:3],), parts[3:5], parts[5:6], ((parts[6], "post"), (parts[7], "back")))
    saved = json.loads(marks_text(marks))
    assert parse_marks(json.dumps(saved)) == marks
    with pytest.raises(InputError, match="newer version"):
        parse_marks(json.dumps({**saved, "format_version": saved["format_version"] + 1}))
    for damaged in ("", "[]", json.dumps({**saved, "locks": [{"mesh": 1}]})):
        with pytest.raises(InputError, match="damaged"):
            parse_marks(damaged)
    with pytest.raises(InputError, match="damaged"):
        segment(shapes["Table"], Marks(locks=(replace(parts[1], whole="AAAA"),)))


def test_merged_elements_are_one_and_nothing_splits_them(shapes):
    view = segment(shapes["Table"])
    leg = named(view, "leg")[0]
    rails = [each for each in named(view, "rail") if not view.members[[leg, each]].all(0).any()]
    one, other = view.parts[leg], view.parts[rails[0]]
    merged = segment(shapes["Table"], Marks(((one, other),), bans=(one, other)))
    cells = merged.cells_of(one) | merged.cells_of(other)
    shares = merged.members[:, cells] @ merged.cell_areas[cells] / merged.cell_areas[cells].sum()
    assert not ((shares > 0.15) & (shares < 0.85)).any()
    assert merged.areas[shares > 0.99].min() == pytest.approx(merged.cell_areas[cells].sum(), 0.05)


def test_one_corrected_leg_corrects_all_four_and_is_used(shapes, models):
    table, view = models["Table"], segment(shapes["Table"])
    low, high = surface_of(view, named(view, "leg")[0]).bounds
    under = ((table.face_centers > low - 1e-3) & (table.face_centers < high + 1e-3)).all(axis=1)
    marks = Marks(((Part.of_faces(table, under),),))
    after = segment(shapes["Table"], marks)
    assert len(after.twins(len(after.names) - 1)) == 4
    assert after.parts[-4].whole == marks.corrections[0][0].whole
    choices = Stepper(shapes["Chair"], shapes["Table"], target_marks=marks).choices()
    assert set(after.parts[-4:]) in [set(each.step.outgoing) for each in choices.accepted]


@pytest.mark.parametrize(("chosen", "complaint"), [(False, "too small"), (True, "whole model")])
def test_nothing_and_everything_are_no_corrections(shapes, models, chosen, complaint):
    part = Part.of_faces(models["Table"], np.full(models["Table"].face_count, chosen))
    with pytest.raises(InputError, match=complaint):
        segment(shapes["Table"], Marks(((part,),)))


@pytest.mark.parametrize("keep_dimensions", [False, True])
@pytest.mark.parametrize("name", ["top", "rail", "leg"])
def test_a_locked_part_keeps_its_shape_and_material(shapes, models, name, keep_dimensions):
    shape, view = shapes["Table"], segment(shapes["Table"])
    twins = view.twins(named(view, name)[-1])
    marks = Marks(locks=tuple(view.parts[each] for each in twins))
    settings = Settings(4, keep_dimensions=keep_dimensions)
    results = marked_transfer(shapes["Chair"], shape, settings, target_marks=marks).alternatives
    assert results or name == "leg"
    spots = shape.surface.samples[shape.elements[twins[0]].mask & (shape.surface.seen > 0.5)]
    for result in results:
        mesh = result.mesh.transformed(shape.frame.matrix).select(result.face_parts == 0)
        assert lies_on(Caster(mesh), spots.points, spots.normals).mean() > 0.99
        faces = Caster(mesh).cast(spots.points + 1e-4 * spots.normals, -spots.normals)[1]
        own = np.array([each in models["Table"].materials for each in mesh.materials])
        assert own[mesh.face_materials[faces]].mean() > 0.99


def test_a_lock_holds_against_a_deformation(shapes):
    def changes(marks):
        settings = Settings(edits=("deform",))
        result = marked_transfer(shapes["Jar"], shapes["Mug"], settings, target_marks=marks)
        return {words for each in result.alternatives for words in each.changes}

    view = segment(shapes["Mug"])
    locked = Marks(locks=(view.parts[named(view, "body")[0]],))
    assert "Reshape the body" in changes(Marks()) - changes(locked)


def test_banning_everything_changes_no_shape_and_says_why(shapes):
    marks = Marks(bans=segment(shapes["Chair"]).parts[:1])
    result = marked_transfer(
        shapes["Chair"], shapes["Table"], Settings(edits=SHAPE_EDITS), exemplar_marks=marks
    )
    assert not result.alternatives and "bans" in result.reason


def test_a_leg_matches_a_leg_best_and_twins_alike(shapes):
    found = compatibility(shapes["Chair"], shapes["Table"])
    leg = named(found.target, "leg")[0]
    assert found.exemplar.roles[found.scores[leg].argmax()] == "leg"
    assert np.ptp(found.scores[found.target.twins(leg)], axis=0).max() == 0
    assert np.array_equal(found.scores > 0.5, found.distances < found.threshold)


def test_whatever_can_be_exchanged_matches_itself(shapes):
    table = shapes["Table"]
    scores = compatibility(table, table).scores.diagonal()
    exchanged = np.array([each.job in row(each.job).takes for each in table.elements])
    assert exchanged.sum() > 5 and scores[exchanged].min() > 0.99 and not scores[~exchanged].any()


@pytest.mark.parametrize("name", ["Chair", "Table", "Mug", "Beaded Lamp"])
def test_the_last_level_shows_single_parts_each_in_a_shade_of_its_role(shapes, name):
    view = segment(shapes[name])
    parts = np.flatnonzero(np.not_equal(view.roles, ""))
    assert view.shown(view.depth).tolist() == parts.tolist()
    assert len(set(view.names)) == len(view.names) and (view.certainties <= 1 + 1e-6).all()
    apart, twinned = (element_colors(view, by_group) for by_group in (False, True))
    assert len(np.unique(apart, axis=0)) == len(apart)
    assert len(np.unique(twinned, axis=0)) == view.groups.max() + 1
    for part in parts:
        hues = (rgb_to_hsv(*each)[0] for each in (apart[part], role_color(view.roles[part])))
        assert next(hues) == pytest.approx(next(hues))


def test_every_role_has_a_color_of_its_own():
    colors = [PICKED, NEUTRAL, *map(role_color, ROLES)]
    assert pdist(colors).min() > 0.08


def test_a_leg_that_is_given_another_role_takes_its_mirror_images_along(shapes):
    view = segment(shapes["Table"])
    marks = Marks(roles=((view.parts[view.names.index("front left leg")], "slab"),))
    after = segment(shapes["Table"], marks)
    slabs = np.equal(after.roles, "slab")
    assert slabs.sum() == 4 and "leg" not in after.roles and "rear right slab side" in after.names
    assert after.certainties[slabs] == pytest.approx(1, abs=0.01)
    assert segment(shapes["Table"]).names == view.names


def test_a_later_role_prevails_and_a_support_leaves_its_assembly(shapes):
    view = segment(shapes["Table"])
    top = view.parts[view.names.index("top")]

    def told(*roles):
        after = segment(shapes["Table"], Marks(roles=tuple((top, each) for each in roles)))
        at = next(n for n, each in enumerate(after.parts) if each == top and after.roles[n])
        return after.roles[at], after.assemblies[at]

    assert told("shelf", "pane") == told("pane", "footboard", "") == ("pane", "")
    assert told("panel", "footboard") == ("panel", "footboard")
    assert told("footboard", "slab") == ("slab", "")
    with pytest.raises(InputError, match="wing: no such role"):
        told("wing")


@pytest.mark.parametrize("whose", ["exemplar", "target"])
def test_a_transfer_obeys_roles(shapes, whose):
    pair = {"exemplar": shapes["Chair"], "target": shapes["Table"]}

    def changes(**marks):
        result = marked_transfer(*pair.values(), Settings(4, edits=("substitute",)), **marks)
        return " ".join(words for each in result.alternatives for words in each.changes)

    view = segment(pair[whose])
    legs = (view.parts[each] for each in np.flatnonzero(np.equal(view.roles, "leg")))
    told = changes(**{f"{whose}_marks": Marks(roles=tuple((each, "loose") for each in legs))})
    assert re.search("legs|base", changes()) and not re.search("legs|base", told)


def test_the_heat_scale_reads_without_color():
    lightness = heat_colors(np.linspace(0, 1, 50)) ** 2.2 @ (0.2126, 0.7152, 0.0722)
    assert (np.diff(lightness) > 0).all()
