"""Swatches from baked textures."""

from dataclasses import replace
from io import BytesIO

import numpy as np
import pytest
from PIL import Image
from shape_style.algorithm import InputError, Map, Material, Settings, analyze, transfer
from shape_style.algorithm.assembly.assembly import Assembly, Change, Piece
from shape_style.algorithm.assembly.finishing.finish import finish
from shape_style.algorithm.assembly.warps.basic import Place
from shape_style.algorithm.geometry.arrays import unit
from shape_style.algorithm.geometry.srgb import to_bytes, to_linear
from shape_style.algorithm.style.grain import projected
from shape_style.algorithm.style.quilting import quilt
from shape_style.algorithm.style.texels import Texels
from shape_style.algorithm.style.tiling import tiles

ATLAS, SIDE, PERIOD = 2.8, 512, 0.04
"""The meters and the pixels of the baked images, and the meters between the grain's lines."""
BROWN = np.array([0.3, 0.15, 0.06])
ALONE = Settings(edits=("finish",))


def unwrapped(mesh):
    """(C, 2) every face by itself, standing on end in the image."""
    flat = projected(mesh, np.zeros(mesh.face_count, dtype=int))[:, ::-1] * (-1, 1) / ATLAS
    low, high = (side.reduceat(flat, mesh.face_starts) for side in (np.minimum, np.maximum))
    places, x, y, row = np.zeros_like(low), 0, 0, 0
    for face in np.argsort(-(high - low)[:, 1], kind="stable"):
        width, height = high[face] - low[face] + 0.002
        if x + width > 1:
            x, y, row = 0, y + row, 0
        places[face], x, row = (x, y), x + width, max(row, height)
    assert y + row < 1
    return flat + (places - low)[mesh.corner_faces]


@pytest.fixture(scope="module")
def baked(models):
    """A table with grain, a slow shadow, and a dark carving in a corner of its top."""
    v, u = np.indices((SIDE, SIDE)) / SIDE
    wave = np.sin(2 * np.pi * u * ATLAS / PERIOD)
    shade = (1 + 0.2 * wave) * (1 + 0.25 * np.sin(9 * v))
    shade[np.hypot(u - 0.05, v - 0.05) < 0.015] = 0.1
    rough, flat = 0.6 + 0.1 * wave, np.full((SIDE, SIDE), 0.5)
    data = (np.dstack(each) for each in ([rough] * 3, [0.5 + 0.1 * wave, flat, 2 * flat]))
    rough, normal = (Map({0: np.uint8(255 * each)}) for each in data)
    colors = BROWN * shade[..., None]
    maps = {"color": Map({0: to_bytes(colors)}, True), "roughness": rough, "normal": normal}
    material = Material("Oak", (1, 1, 1, 1), texture=colors[::8, ::8], key="oak", maps=maps)
    table = models["Table"]
    return analyze(replace(table, materials=(material,), uvs={"UVMap": unwrapped(table)}))


@pytest.fixture(scope="module")
def result(baked, shapes):
    return transfer(baked, shapes["Table"], ALONE).alternatives[0].mesh


def pixels(mesh, name):
    return np.asarray(Image.open(BytesIO(mesh.materials[0].maps[name].tiles[0])))[::-1] / 255


def test_a_baked_texture_never_lands_on_foreign_uvs(result):
    (swatch,) = result.materials
    assert swatch.key is None and set(swatch.maps) == {"color", "roughness", "metallic", "normal"}


def test_a_swatch_has_the_grain_without_shadows_or_carvings(result):
    colors = to_linear(pixels(result, "color"))
    assert colors.mean(axis=(0, 1)) == pytest.approx(BROWN, rel=0.2)
    red = colors[..., 0] / colors[..., 0].mean()
    assert 0.09 < red.std() < 0.2 and red.min() > 0.55
    assert red.reshape(4, len(red) // 4, 4, -1).mean(axis=(1, 3)).std() < 0.04
    assert np.abs(np.diff(red, axis=1)).mean() < 0.25 * np.abs(np.diff(red, axis=0)).mean()


def test_its_other_maps_go_with_the_grain(result):
    red, rough = pixels(result, "color")[..., 0], pixels(result, "roughness")[..., 1]
    along, across, _ = pixels(result, "normal").reshape(-1, 3).T
    assert rough.mean() == pytest.approx(0.6, abs=0.03)
    assert np.corrcoef(red.ravel(), rough.ravel())[0, 1] > 0.8
    assert across.std() > 5 * along.std()


def test_it_lies_at_the_exemplars_scale_along_each_board_and_leg(result):
    lines = np.abs(np.fft.rfft(pixels(result, "color")[..., 0], axis=0)).mean(axis=1)
    top = (result.face_areas * (result.face_normals[:, 2] > 0.9)).argmax()
    leg = (result.face_areas * (np.abs(result.face_centers[:, 2] - 0.36) < 0.05)).argmax()
    for face, size in ((top, (1.27, 0.77)), (leg, (0.71, 0.056))):
        spans = np.ptp(result.main_uvs[result.corner_faces == face], axis=0)
        assert spans * (lines[1:].argmax() + 1) * PERIOD == pytest.approx(size, rel=0.2)


def test_one_swatch_serves_every_target(baked, shapes, result):
    assert (
        transfer(baked, shapes["Stool"], ALONE).alternatives[0].mesh.materials == result.materials
    )


@pytest.mark.parametrize(("stretch", "own"), [(1.2, True), (4, False)])
def test_a_borrowed_part_keeps_its_texture_unless_it_would_smear(baked, shapes, stretch, own):
    warp = Place.about(np.zeros(3), np.diag([stretch, stretch, 1]))
    piece = Piece.of(baked.with_job("top")[0]).then(warp)
    made = finish(Assembly(shapes["Table"], (Change((), (piece,), (), 1, "Add"),)), baked)
    largest = (made.mesh.face_areas * made.parts).argmax()
    assert (made.mesh.materials[made.mesh.face_materials[largest]].key == "oak") == own


def test_mirrored_islands_do_not_make_an_atlas_tile(baked):
    mesh = baked.source
    halves = (mesh.face_centers[:, :1] > 0)[mesh.corner_faces] * (1, 0)
    assert not tiles(replace(mesh, uvs={"UVMap": mesh.main_uvs + halves}), 0)
    assert tiles(replace(mesh, uvs={"UVMap": 9 * mesh.main_uvs}), 0)


@pytest.mark.parametrize("seed", range(3))
def test_a_quilt_has_no_seam_and_no_mirror_line(seed):
    random = np.random.default_rng(seed)
    rough = random.normal(size=(4, *random.integers(12, 60, 2), 1)).cumsum(axis=1).cumsum(axis=2)
    square = quilt(np.float32(rough - rough.mean(axis=(1, 2), keepdims=True)), 128)[..., 0]
    for axis in (0, 1):
        steps = np.abs(square - np.roll(square, 1, axis)).mean(axis=1 - axis)
        assert steps[0] <= steps[1:].max() * 1.1
        assert np.corrcoef(square.ravel(), np.flip(square, axis).ravel())[0, 1] < 0.6


def test_grain_follows_a_member_at_any_angle(models):
    tilt = np.eye(4)
    tilt[:3, :3] = np.linalg.qr(np.random.default_rng(0).normal(size=(3, 3)))[0]
    table = models["Table"]
    leg = table.select((table.face_centers[:, :2] > (0.52, 0.28)).all(axis=1))
    leg = leg.select(leg.face_centers[:, 2] < 0.4).transformed(tilt)
    along = projected(leg, np.zeros(leg.face_count, dtype=int))[:, 0]
    sides = leg.points[leg.next_corners] - leg.points
    long = np.linalg.norm(sides, axis=1) > 0.5
    assert np.allclose(np.abs(along[leg.next_corners] - along)[long], 0.711, atol=0.01)
    assert np.allclose(np.abs(unit(sides[long]) @ tilt[:3, 2]), 1)


def test_udim_tiles_and_image_files_are_read(tmp_path):
    stream = BytesIO()
    Image.new("RGB", (4, 4), (255, 0, 0)).save(stream, "PNG")
    Image.new("L", (4, 4), 255).save(path := tmp_path / "white.png")
    image = Map({1002: np.frombuffer(stream.getvalue(), np.uint8), 1011: str(path)})
    seen = Texels().at(image, np.array([(1.5, 0.5), (0.5, 1.5), (0.5, 0.5)]))
    assert np.array_equal(seen, [(1, 0, 0), (1, 1, 1), (0, 0, 0)])
    with pytest.raises(InputError, match="cannot be read"):
        Texels().load(Map({0: str(tmp_path / "gone.png")}))


def test_a_material_without_a_thumbnail_gets_that_of_the_tile_that_it_uses(models):
    red, green = (np.full((2, 2, 3), color, np.uint8) for color in ((255, 0, 0), (0, 255, 0)))
    material = Material("Tiled", maps={"color": Map({1001: green, 1002: red})})
    uvs = {"UVMap": np.tile((1.5, 0.5), (len(models["Stool"].corners), 1))}
    (found,) = analyze(replace(models["Stool"], materials=(material,), uvs=uvs)).mesh.materials
    assert np.allclose(found.texture * found.color[:3], (1, 0, 0))
