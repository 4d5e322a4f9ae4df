"""Textures that glTF turns or gives a UV map of their own, in OBJ, which can say neither."""

from dataclasses import dataclass, replace

import numpy as np
from PIL import Image

from ....algorithm import Mesh
from ....algorithm.geometry.arrays import Floats, box_of
from ..materials import Json, core_of, in_full, texture_references, uv_of, uv_transform
from ..textures import Texture, png

MOST_REDRAWN = 4096


@dataclass(frozen=True)
class Layout:
    """One material's `corners` of `mesh`, and the UVs (n, 2) that the file gives them."""

    mesh: Mesh
    corners: np.ndarray
    uvs: Floats

    @classmethod
    def of(cls, mesh: Mesh, slot: int) -> "Layout":
        """The UVs are those of the material's main texture, and are turned with it."""
        corners = np.flatnonzero(mesh.face_materials[mesh.corner_faces] == slot)
        definition = core_of(in_full(mesh.materials[slot]).definition)
        base = definition["pbrMetallicRoughness"].get("baseColorTexture")
        main = base or next(texture_references(definition), {})
        uvs, matrix = uv_of(mesh, main)[corners], uv_transform(main)
        return cls(mesh, corners, uvs @ matrix[:2] + matrix[2] if _turns(matrix) else uvs)

    def placed(self, reference: Json) -> tuple[Floats, Texture] | None:
        """The (3, 2) scale and offset, and the image, that show `reference` through these UVs.

        None if its own UV map is laid out in another way.
        """
        own, matrix = uv_of(self.mesh, reference)[self.corners], uv_transform(reference)
        if not _turns(matrix) and np.array_equal(own, self.uvs):
            return matrix, reference["index"]
        given, wanted = np.c_[self.uvs, np.ones(len(own))], own @ matrix[:2] + matrix[2]
        if np.allclose(wanted, self.uvs):
            return np.eye(3, 2), reference["index"]
        matrix = np.linalg.lstsq(given, wanted, rcond=None)[0]
        if not np.allclose(given @ matrix, wanted, atol=1e-3):
            return None
        return (
            self._redrawn(reference["index"], matrix)
            if _turns(matrix)
            else (matrix, reference["index"])
        )

    def _redrawn(self, texture: Texture, matrix: Floats) -> tuple[Floats, Texture]:
        """A map that is turned against the main one, drawn anew over the box round the UVs."""
        texels = np.asarray(texture.decoded())[::-1]
        size = np.array(texels.shape[1::-1])
        low, high = box_of(self.uvs)
        span = np.maximum(high - low, 1e-6)
        wanted = np.ceil(span * np.linalg.norm(matrix[:2] * size, axis=1))
        us, vs = ((np.arange(n) + 0.5) / n for n in wanted.clip(1, MOST_REDRAWN).astype(int))
        across, up = (low[0] + span[0] * us)[None], (low[1] + span[1] * vs)[::-1, None]
        columns, rows = (
            np.floor((across * a + up * b + c) * n).astype(int) % n
            for (a, b, c), n in zip(matrix.T, size, strict=True)
        )
        image = Texture(png(Image.fromarray(texels[rows, columns])), "png")
        return np.vstack([np.diag(1 / span), -low / span]), image


def laid_out(mesh: Mesh) -> tuple[Mesh, dict[int, Layout]]:
    """The mesh with the one UV map that the file gets, and the layout of each slot in use."""
    layouts = {slot: Layout.of(mesh, slot) for slot in np.unique(mesh.face_materials).tolist()}
    uvs = np.zeros((len(mesh.corners), 2))
    for layout in layouts.values():
        uvs[layout.corners] = layout.uvs
    return replace(mesh, uvs=dict.fromkeys(list(mesh.uvs)[:1], uvs)), layouts


def _turns(matrix: Floats) -> bool:
    return bool(abs(matrix[0, 1]) + abs(matrix[1, 0]) > 1e-6 * np.abs(matrix[:2]).max())
