from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation
from shape_style.algorithm import Material, Mesh
from shape_style.algorithm.demo.modelling import board, turned
from shape_style.algorithm.geometry.contact import clusters, touch_cells
from shape_style.algorithm.geometry.cutting import Region, extract, slab, split
from shape_style.algorithm.geometry.decimation import decimated
from shape_style.algorithm.geometry.icp import icp
from shape_style.algorithm.geometry.mesh import join
from shape_style.algorithm.geometry.rays import Caster
from shape_style.algorithm.geometry.sampling import exposure, sample
from shape_style.algorithm.geometry.topology import (
    loose_parts,
    pair_numbers,
    renumbered,
    separated,
    unpaired,
    weld,
)

WOOD = Material("Wood")
CUBE = Mesh.from_faces(
    np.array([(x, y, z) for x in (0, 1) for y in (0, 1) for z in (0, 1)]),
    [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)],
)
U_OUTLINE = np.array([(0, 0), (1, 0), (1, 2), (2, 2), (2, 0), (3, 0), (3, 3), (0, 3)])
U_SHAPE = Mesh.from_faces(np.insert(U_OUTLINE, 1, 0, axis=1), [range(8)])


def volume(mesh):
    return np.linalg.det(mesh.vertices[mesh.triangles]).sum() / 6


def moved(mesh, linear=None, shift=0):
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = np.eye(3) if linear is None else linear, shift
    return mesh.transformed(matrix)


def test_a_concave_polygon_is_tiled_inside_its_outline():
    tiles = U_SHAPE.triangulated()
    assert tiles.face_areas.sum() == pytest.approx(7)
    assert np.allclose(tiles.face_normals, U_SHAPE.face_normals)


def test_cutting_a_concave_polygon_does_not_bridge_its_gap():
    halves, _ = split(U_SHAPE, (2, 1.0), np.array([True]))
    assert halves.face_areas[halves.face_centers[:, 2] < 1].sum() == pytest.approx(2)
    assert halves.face_areas.sum() == pytest.approx(7)


@pytest.mark.parametrize("seed", range(8))
def test_a_region_and_its_complement_are_closed_and_add_up(seed):
    random = np.random.default_rng(seed)
    cube = moved(CUBE, Rotation.random(random_state=seed).as_matrix())
    middle = cube.bounds.mean(axis=0) + random.uniform(-0.2, 0.2, 3)
    box = slab(2, middle[2] - 0.1, middle[2] + 0.1 if seed % 2 else np.inf)
    if seed > 3:
        box[0, 1], box[1, 2] = middle[1], np.inf
    inside, outside = (extract(cube, [Region.in_box(cube, box)], keep) for keep in (True, False))
    assert not unpaired(inside).any() and not unpaired(outside).any()
    assert volume(inside) > 0 and volume(inside) + volume(outside) == pytest.approx(1)
    assert (inside.points > box[0] - 1e-3).all() and (inside.points < box[1] + 1e-3).all()


def test_a_cut_keeps_quads_and_interpolates_every_attribute():
    points = CUBE.points
    cube = replace(CUBE, uvs={"a": points[:, 1:]}, colors={"c": points[:, [0, 1, 2, 2]]})
    halves, parents = split(cube, (2, 0.3), np.ones(6, dtype=bool))
    assert halves.face_sizes.tolist() == [4] * 10
    assert np.allclose(halves.uvs["a"], halves.points[:, 1:])
    assert np.allclose(halves.colors["c"][:, :3], halves.points)
    assert np.allclose(halves.face_normals, CUBE.face_normals[parents])


def test_a_cut_tube_gets_a_ring_and_not_a_lid():
    tube = turned((0, 0, 0), (0, 0, 1), np.array([(0, 0.5), (1, 0.5), (1, 0.3), (0.1, 0.3)]), WOOD)
    lower = extract(tube, [Region.in_box(tube, slab(high=0.5))], keep_inside=True)
    floor, _ = Caster(lower).cast(np.array([(0.0, 0, 2), (0.4, 0, 2)]), np.array([0, 0, -1.0]))
    assert floor == pytest.approx([1.9, 1.5], abs=1e-5)
    assert not unpaired(lower).any()


def test_a_face_on_the_plane_stays_with_the_solid_behind_it():
    stack = join([CUBE, moved(CUBE, shift=(0, 0, 1))])
    lower = extract(stack, [Region.in_box(stack, slab(high=1.0))], keep_inside=True)
    assert lower.face_count == 6 and volume(lower) == pytest.approx(1)


def test_a_mirror_image_still_faces_outward():
    mirrored = moved(board((0, 0, 0), (1, 2, 3), WOOD), np.diag([-1, 1, 1]))
    assert volume(mirrored) == pytest.approx(6, rel=1e-3)
    assert ((mirrored.normals * mirrored.face_normals[mirrored.corner_faces]).sum(1) > 0).all()


def test_welding_closes_seams_but_keeps_touching_solids_apart():
    soup = replace(CUBE, vertices=CUBE.points, corners=np.arange(24))
    assert len(weld(soup).vertices) == 8
    assert loose_parts(weld(join([CUBE, moved(CUBE, shift=(1, 0, 0))]))).max() == 1


def test_joining_keeps_each_models_uvs_under_either_name():
    one, other = (replace(CUBE, uvs={name: np.full((24, 2), n)}) for n, name in enumerate("ab"))
    both = join([one, other])
    assert list(both.uvs) == ["a", "b"]
    assert both.uvs["a"][:, 0].tolist() == both.uvs["b"][:, 0].tolist() == [0] * 24 + [1] * 24


def test_joining_never_makes_a_second_uv_map_the_main_one():
    one = replace(CUBE, uvs={"a": np.full((24, 2), 1)})
    other = replace(CUBE, uvs={"b": np.full((24, 2), 2), "a": np.full((24, 2), 3)})
    both = join([one, other])
    assert both.main_uvs[::24, 0].tolist() == [1, 2]
    assert both.uvs["a"][::24, 0].tolist() == [1, 3]


def test_samples_stand_for_the_area_whatever_their_density():
    samples = sample(CUBE, 1200, density=np.array([5.0, 1, 1, 1, 1, 1]))
    assert np.bincount(samples.faces, samples.areas) == pytest.approx(np.ones(6), rel=0.02)
    assert (samples.faces == 0).sum() == pytest.approx(600, abs=2)


def test_a_solid_is_seen_from_outside_only():
    samples, caster = sample(CUBE, 100), Caster(CUBE)
    assert exposure(caster, samples.points, samples.normals).min() == 1
    assert exposure(caster, samples.points, -samples.normals).max() == 0


@pytest.mark.parametrize(("gap", "bodies"), [(0.002, 1), (0.05, 2)])
def test_contact_has_a_tolerance(gap, bodies):
    small = moved(CUBE, 0.2 * np.eye(3))
    samples = sample(join([small, moved(small, shift=(0.2 + gap, 0, 0))]), 8000)
    assert clusters(touch_cells(samples.points), samples.faces // 6).max() + 1 == bodies


def test_only_affine_icp_undoes_a_stretch(models):
    bench = models["Bench"]
    one, other = sample(bench, 600), sample(moved(bench, np.diag([1.8, -1, 1]), 3), 500)
    match = icp(one, other, affine=True)
    assert np.diag(match.linear)[1:] == pytest.approx([-1, 1], abs=0.15)
    assert abs(match.linear[0, 0]) == pytest.approx(1.8, abs=0.2)
    assert match.gap < 0.5 * icp(one, other).gap


@pytest.mark.parametrize("spread", [5, 10**15])
def test_quick_numbering_agrees_with_sorting(spread):
    random = np.random.default_rng(0)
    major, minor = random.integers(40, size=300), random.integers(-3, 4, 300) * spread
    pairs = sorted(set(zip(major, minor, strict=True)))
    expected = [pairs.index(pair) for pair in zip(major, minor, strict=True)]
    assert pair_numbers(major, minor).tolist() == expected
    assert renumbered(major * spread).tolist() == np.searchsorted(np.unique(major), major).tolist()


def test_rewinding_keeps_the_fold_of_a_bent_quad():
    bent = Mesh.from_faces([(0, 0, 0), (1, 0, 0.3), (1, 1, 0), (0, 1, 0.3)], [range(4)])
    other = bent.rewound(np.array([True]))
    assert sorted(map(sorted, other.triangles.tolist())) == sorted(
        map(sorted, bent.triangles.tolist())
    )
    assert np.allclose(other.face_normals, -bent.face_normals)


def test_separated_parts_are_whole():
    mesh = join([CUBE, U_SHAPE, moved(CUBE, 2 * np.eye(3))])
    mixed = mesh.select(np.random.default_rng(0).permutation(mesh.face_count))
    areas = [part.face_areas.sum() for part in separated(mixed, loose_parts(mixed))]
    assert areas == pytest.approx([6, 7, 24])


@pytest.mark.parametrize("radius", [0.1, 0.0004])
def test_a_rod_of_slivers_is_decimated_and_does_not_waste_away(radius):
    along, around = np.indices((60, 200)).reshape(2, -1)
    ring = radius * np.exp(2j * np.pi * around / 200)
    start, beside = along * 200 + around, along * 200 + (around + 1) % 200
    quads = np.column_stack([start, beside, beside + 200, start + 200])[:-200]
    rod = Mesh.from_faces(np.column_stack([ring.real, ring.imag, along / 66]), quads)
    light = decimated(rod, 1500)
    assert light.triangle_count < (2250 if radius > 0.01 else rod.triangle_count + 1)
    assert light.face_areas.sum() == pytest.approx(rod.face_areas.sum(), rel=0.03)
