"""PLY, through plyfile: polygons with normals, UVs and colors, and at most one texture."""

import re
from dataclasses import replace
from html import unescape
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryFile

import numpy as np
from plyfile import PlyData, PlyElement, PlyParseError

from ...algorithm import InputError, Material, Mesh
from ...algorithm.geometry.arrays import Floats, Ints, runs
from ...algorithm.geometry.srgb import to_bytes, to_linear
from .materials import base_color_map, file_material, in_full
from .numbers import WINDOWS_NAN, as_shares, finite
from .paint import Paint
from .parts import Parts
from .ply_header import Header
from .rows import distinct_rows
from .source import Source, color_name, uv_name
from .textures import Texture

POSITION, NORMAL, RGBA = ("x", "y", "z"), ("nx", "ny", "nz"), ("red", "green", "blue", "alpha")
UV_NAMES = (("s", "t"), ("u", "v"), ("texture_u", "texture_v"))
TEXTURE_COMMENT = "TextureFile "
MOST_CORNERS = 255


def read(source: Source) -> Mesh:
    if not Header.of(source.data).has_faces:
        raise InputError("the model has no faces")
    ply = _parsed(source.data)
    vertices = np.asarray(ply["vertex"].data)
    faces = np.asarray(ply["face"].data) if "face" in ply else _unstripped(ply["tristrips"])
    lists = "vertex_index" if _has(faces, ("vertex_index",)) else "vertex_indices"
    sizes = np.array([len(face) for face in faces[lists]])
    faces, sizes = faces[sizes >= 3], sizes[sizes >= 3]
    if not len(faces):
        raise InputError("the model has no faces")
    corners = np.concatenate(faces[lists]).astype(int)
    absent = (corners < 0) | (corners >= len(vertices))
    broken = np.logical_or.reduceat(absent, np.cumsum(sizes) - sizes)
    sound = source.sound_faces(broken, "a face uses a vertex that the file does not have")
    faces, sizes, corners = faces[sound], sizes[sound], corners[sound.repeat(sizes)]
    at_corners = vertices[corners]
    uvs = [_columns(at_corners, names) for names in UV_NAMES if _has(vertices, names)]
    if _has(faces, ("texcoord",)):
        uvs = [_face_uvs(faces["texcoord"], sizes)]
    colored = [each for each in (at_corners, faces.repeat(sizes)) if _has(each, RGBA[:3])]
    return Mesh(
        _columns(vertices, POSITION),
        corners,
        sizes,
        np.zeros(len(sizes), dtype=int),
        (_material(source, ply.comments, bool(colored)),),
        _columns(at_corners, NORMAL) if _has(vertices, NORMAL) else None,
        {uv_name(): uvs[0]} if uvs else {},
        {color_name(): _colors(colored[0])} if colored else {},
    )


def encode(mesh: Mesh, path: Path, parts: Parts) -> dict[Path, bytes]:
    layers: dict[tuple[str, ...], np.ndarray] = {POSITION: mesh.points.astype("<f4")}
    if mesh.normals is not None:
        layers[NORMAL] = mesh.normals.astype("<f4")
    if mesh.uvs:
        layers[UV_NAMES[0]] = next(iter(mesh.uvs.values())).astype("<f4")
    texture = _only_texture(mesh)
    layers[RGBA] = to_bytes(_baked(mesh, with_materials=texture is None))
    first, corners = distinct_rows(np.c_[mesh.corners, np.hstack(list(layers.values()))])
    vertices = np.rec.fromarrays(
        [column for values in layers.values() for column in values[first].T],
        dtype=[(name, values.dtype) for names, values in layers.items() for name in names],
    )
    faces = _faces(mesh, corners)
    elements = [PlyElement.describe(vertices, "vertex"), PlyElement.describe(faces, "face")]
    images = {path.with_name(texture.file_name): texture.data} if texture else {}
    comments, stream = [TEXTURE_COMMENT + image.name for image in images], BytesIO()
    # Some programs read faces of mixed sizes only from text.
    PlyData(elements, text=np.ptp(mesh.face_sizes) > 0, comments=comments).write(stream)
    return {**images, path: stream.getvalue()}


def copy(source: Source, path: Path) -> dict[Path, bytes]:
    """The file as it is, with its textures beside it."""
    header, files, lines = Header.of(source.data), {}, []
    for line in header.lines:
        name = line.removeprefix(f"comment {TEXTURE_COMMENT}")
        if name == line:
            lines.append(line)
        elif texture := source.texture(unescape(name)):
            files[path.with_name(texture.file_name)] = texture.data
            lines.append(f"comment {TEXTURE_COMMENT}{texture.file_name}")
    return {**files, path: replace(header, lines=lines).encode() + source.data[header.size :]}


def tidied(data: bytes) -> bytes:
    """The file as plyfile takes it, which is stricter than Blender."""
    header = Header.of(data)
    body = data[header.size :]
    if header.is_text:
        if b"#" in body or b"(" in body:
            body = re.sub(WINDOWS_NAN.encode(), b"nan", body)
        body = b"\n".join(line for line in body.splitlines() if line.strip())
    return header.encode() + body


def _parsed(data: bytes) -> PlyData:
    """plyfile is many times faster on a real file, and if told that all faces have one size."""
    with TemporaryFile() as file:
        file.write(tidied(data))
        for size in () if Header.of(data).is_text else (3, 4):
            lists = {"vertex_indices": size, "vertex_index": size, "texcoord": 2 * size}
            file.seek(0)
            try:
                return PlyData.read(file, known_list_len={"face": lists})
            except PlyParseError:
                continue  # The last reading says what is wrong, if it is more than the size.
        file.seek(0)
        return PlyData.read(file)


def _unstripped(strips: PlyElement) -> np.ndarray:
    """Triangle strips, in which -1 starts a new one, as a table of faces."""
    order = np.concatenate([np.append(each, -1) for each in strips["vertex_indices"]])
    at = np.arange(len(order) - 2)
    odd = (at - np.maximum.accumulate(np.where(order[at] < 0, at + 1, 0))) % 2
    triangles = order[np.stack([at, at + 1 + odd, at + 2 - odd], axis=1)]
    whole = triangles[triangles.min(axis=1) >= 0].astype(int)
    return whole.view([("vertex_indices", int, 3)])[:, 0]


def _face_uvs(lists: np.ndarray, sizes: Ints) -> Floats:
    """(C, 2), zero on the faces that have none."""
    given = np.array([len(each) for each in lists]) == 2 * sizes
    uvs = np.zeros((sizes.sum(), 2))
    uvs[given.repeat(sizes)] = np.concatenate([[], *lists[given]]).reshape(-1, 2)
    return uvs


def _has(table: np.ndarray, names: tuple[str, ...]) -> bool:
    return set(names) <= set(table.dtype.names or ())


def _columns(table: np.ndarray, names: tuple[str, ...]) -> Floats:
    return np.stack([table[name] for name in names], axis=1).astype(float)


def _colors(table: np.ndarray) -> Floats:
    kind = table.dtype["red"]
    given = _columns(table, RGBA if _has(table, RGBA) else RGBA[:3])
    if kind.kind == "f":
        given = np.hstack([as_shares(given[:, :3]), as_shares(given[:, 3:])])
    else:
        given /= 65535 if kind.itemsize == 2 else 255
    return to_linear(np.c_[finite(given, 1), np.ones(len(table))][:, :4])


def _material(source: Source, comments: list[str], colored: bool) -> Material:
    names = [it.removeprefix(TEXTURE_COMMENT) for it in comments if it.startswith(TEXTURE_COMMENT)]
    if len(names) > 1:
        source.warn("a PLY file with several textures is read without them")
    elif names and (texture := source.texture(unescape(names[0]))):
        pbr = {"baseColorTexture": {"index": texture}, "metallicFactor": 0}
        return file_material({"pbrMetallicRoughness": pbr, "doubleSided": True})
    return Material(color=(1, 1, 1, 1)) if colored else Material()


def _only_texture(mesh: Mesh) -> Texture | None:
    """The image that every face shows as it is, if there is one."""
    used = [in_full(mesh.materials[slot]) for slot in np.unique(mesh.face_materials)]
    first = base_color_map(used[0].definition)
    same = all(base_color_map(it.definition) == first and min(it.color) == 1 for it in used)
    return first["index"] if same and list(first) == ["index"] else None


def _baked(mesh: Mesh, with_materials: bool) -> Floats:
    """(C, 4) the corners' colors; PLY has no other place for the materials'."""
    colors = next(iter(mesh.colors.values()), np.ones((len(mesh.corners), 4))).copy()
    if with_materials:
        slots = mesh.face_materials[mesh.corner_faces]
        for slot in np.unique(slots):
            paint = Paint.of(mesh.materials[slot])
            colors[slots == slot] *= paint.at(paint.uv(mesh)[slots == slot])
    return colors


def _faces(mesh: Mesh, corners: Ints) -> np.ndarray:
    """A face's size is one byte, so the rare face too large for that goes in as triangles."""
    fits = mesh.face_sizes <= MOST_CORNERS
    kept = corners[runs(mesh.face_starts[fits], mesh.face_sizes[fits])]
    polygons = np.split(kept, np.cumsum(mesh.face_sizes[fits]))[:-1]
    polygons += list(corners[mesh.triangle_corners[~fits[mesh.triangle_faces]]])
    return np.array([(each,) for each in polygons], dtype=[("vertex_indices", object)])
