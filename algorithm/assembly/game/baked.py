"""A mesh whose look has been baked into an atlas."""

from dataclasses import replace

import numpy as np

from ...geometry.arrays import Floats
from ...geometry.material import Material
from ...geometry.mesh import Mesh
from ...geometry.origins import Origins
from .lightmaps import lightmaps_of


def on_atlas(mesh: Mesh, uvs: Floats, material: Material) -> Mesh:
    """With one material, and `uvs` (C, 2) for its main map. The colors that tinted it and the maps
    that only its images read are gone; a lightmap stays."""
    main, first = next(iter(mesh.uvs), "UVMap"), next(iter(mesh.colors), None)
    read = {each.uv_map for it in mesh.materials for each in it.maps.values()}
    kept = {each.name for each in lightmaps_of(mesh)} | (mesh.uvs.keys() - read)
    tints = {first if each.tint == "" else each.tint for each in mesh.materials}
    return replace(
        mesh,
        face_materials=np.zeros(mesh.face_count, dtype=int),
        materials=(material,),
        uvs={main: uvs} | {name: mesh.uvs[name] for name in mesh.uvs if name in kept - {main}},
        colors={name: each for name, each in mesh.colors.items() if name not in tints},
    )


def unchanged(mesh: Mesh) -> Origins:
    """Each corner as itself."""
    corners = np.arange(len(mesh.corners))[:, None].repeat(3, axis=1)
    return Origins(
        np.arange(mesh.face_count), corners, np.broadcast_to(np.eye(3)[0], corners.shape)
    )
