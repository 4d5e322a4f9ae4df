from collections import Counter
from io import BytesIO
from itertools import combinations

import numpy as np
import pytest
from PIL import Image
from shape_style.algorithm.demo import furniture_set
from shape_style.algorithm.demo.heroes import heroes
from shape_style.algorithm.demo.modelling import moved
from shape_style.algorithm.demo.room import DEPTH, PLACES, WIDTH, furniture
from shape_style.algorithm.geometry.rays import Caster
from shape_style.algorithm.style.tiling import tiles

MODELS = furniture_set()
HEROES, ROOM = heroes(), furniture()
DRESSED = HEROES | ROOM
EVERY = {f"small set's {name}": mesh for name, mesh in MODELS.items()} | DRESSED
every_model = pytest.mark.parametrize("mesh", EVERY.values(), ids=EVERY)


def test_the_ornate_exemplar_comes_first():
    exemplar, *targets = MODELS.values()
    assert list(MODELS) == ["Chair", "Table", "Bench", "Stool", "Nightstand"]
    assert all(10 * target.face_count < exemplar.face_count < 6000 for target in targets)


@every_model
def test_it_stands_at_the_origin_in_meters(mesh):
    assert mesh.bounds[:, :2].sum(axis=0) == pytest.approx([0, 0], abs=1e-9)
    assert mesh.bounds[0, 2] == pytest.approx(0, abs=1e-9)
    assert 0.4 < mesh.bounds[1, 2] < 2


@pytest.mark.parametrize("name", ["Chair", "Bench"])
def test_a_seats_back_is_behind_it(name):
    points = MODELS[name].points
    assert points[points[:, 2] > 0.6, 1].min() > 0.1


@every_model
def test_parts_are_closed_and_face_outward(mesh):
    edges = Counter(zip(mesh.corners, mesh.corners[mesh.next_corners], strict=True))
    assert all(count == edges[end, start] == 1 for (start, end), count in edges.items())
    around = np.random.default_rng(0).normal(size=(3000, 3))
    around /= np.linalg.norm(around, axis=1, keepdims=True)
    _, faces = Caster(mesh).cast(3 * around + (0.01, 0.02, 0.4), -around)
    assert (faces >= 0).sum() > 300
    assert ((mesh.face_normals[faces] * around).sum(axis=1)[faces >= 0] > -0.01).all()


@every_model
def test_it_is_modelled_in_quads_with_uvs_and_normals(mesh):
    assert np.mean(mesh.face_sizes == 4) > 0.9
    uv = mesh.uvs["UVMap"]
    assert (np.linalg.norm(uv - uv[mesh.next_corners], axis=1) > 0).all()
    assert ((mesh.normals * mesh.face_normals[mesh.corner_faces]).sum(axis=1) > 0.7).all()


@pytest.mark.parametrize("mesh", DRESSED.values(), ids=DRESSED)
def test_the_room_and_its_heroes_are_all_quads_with_textures_at_one_scale(mesh):
    assert (mesh.face_sizes == 4).all() and (mesh.face_areas > 1e-9).all()
    widths = np.array([getattr(each, "width", 1) for each in mesh.materials])[mesh.face_materials]
    uv = mesh.uvs["UVMap"][mesh.triangle_corners] * widths[mesh.triangle_faces, None, None]
    areas = np.abs(np.linalg.det(uv[:, 1:] - uv[:, :1])) / 2
    shares = areas / np.linalg.norm(mesh.triangle_vectors, axis=1)
    assert 0.4 < shares.min() <= shares.max() < 1.001


@pytest.mark.parametrize("hero", HEROES.values(), ids=HEROES)
def test_a_hero_has_two_textures_that_tile_without_a_seam(hero):
    slots = [slot for slot, each in enumerate(hero.materials) if each.maps]
    assert len(slots) == 2 and all(tiles(hero, slot) for slot in slots)
    for slot in slots:
        (data,) = hero.materials[slot].maps["color"].tiles.values()
        pixels = np.asarray(Image.open(BytesIO(data.tobytes())), dtype=float)
        assert pixels.std(axis=(0, 1)).max() > 2
        for rows in (pixels, pixels.swapaxes(0, 1)):
            *inner, seam = np.abs(np.roll(rows, -1, axis=0) - rows).mean(axis=(1, 2))
            assert seam < 1.2 * max(inner)


def test_the_furniture_stands_apart_in_the_room_and_the_heroes_outside_it():
    assert PLACES.keys() == DRESSED.keys()
    boxes = {name: moved(DRESSED[name], at[:3], at.degrees).bounds for name, at in PLACES.items()}
    for (low, high), (other_low, other_high) in combinations(boxes.values(), 2):
        assert ((high < other_low) | (other_high < low)).any()
    for name in ROOM:
        assert (boxes[name][:, :2] > (0, -DEPTH)).all() and (boxes[name][:, :2] < (WIDTH, 0)).all()
    assert all(boxes[name][1, 1] < -DEPTH for name in HEROES)
