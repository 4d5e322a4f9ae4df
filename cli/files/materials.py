"""A file's materials in full, in glTF's terms whatever the format."""

import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any

import numpy as np

from ...algorithm import Material, Mesh
from ...algorithm.geometry.arrays import Floats
from .textures import Texture

THUMBNAIL = 64
TRANSFORM = "KHR_texture_transform"
GLOSSY = "KHR_materials_pbrSpecularGlossiness"

Json = dict[str, Any]


@dataclass(frozen=True, eq=False)
class FileMaterial(Material):
    """A material with all that its file said of it; `key` is a hash of that.

    `definition` is a glTF material whose texture references hold a Texture as their "index".
    `statements` are those of the MTL that it came from, if any: a value, or a map's options
    and image.
    """

    definition: Json = field(default_factory=dict)
    statements: Mapping[str, str | tuple[str, Texture]] = field(default_factory=dict)


def file_material(
    definition: Json, statements: Mapping[str, str | tuple[str, Texture]] | None = None
) -> FileMaterial:
    pbr = core_of(definition)["pbrMetallicRoughness"]
    red, green, blue, alpha = map(float, pbr.get("baseColorFactor", (1, 1, 1, 1)))
    image = base_color_map(definition).get("index")
    content = json.dumps([definition, statements], default=lambda it: [it.digest, it.sampler])
    metallic, roughness = _finish(pbr)
    return FileMaterial(
        name=definition.get("name") or Material.name,
        color=(red, green, blue, alpha),
        metallic=metallic,
        roughness=roughness,
        texture=image.pixels(THUMBNAIL)[..., :3].astype(float) if image else None,
        key=sha256(content.encode()).hexdigest(),
        definition=definition,
        statements=statements or {},
    )


def _finish(pbr: Json) -> tuple[float, float]:
    """How metallic and how rough the material is, on average over its map."""
    rough, metal = 1.0, 1.0
    if reference := pbr.get("metallicRoughnessTexture"):
        _, rough, metal, _ = np.asarray(reference["index"].preview(1).resize((1, 1)))[0, 0] / 255
    return float(metal * pbr.get("metallicFactor", 1)), float(rough * pbr.get("roughnessFactor", 1))


def in_full(material: Material) -> FileMaterial:
    """The file's own material for one with a key; otherwise a plain one of the same look."""
    if material.key is not None and isinstance(material, FileMaterial):
        return material
    pbr = {
        "baseColorFactor": [min(max(float(part), 0), 1) for part in material.color],
        "metallicFactor": float(material.metallic),
        "roughnessFactor": float(material.roughness),
    }
    blend = {"alphaMode": "BLEND"} if material.color[3] < 1 else {}
    return file_material(
        {"name": material.name, "pbrMetallicRoughness": pbr, "doubleSided": True, **blend}
    )


def core_of(definition: Json) -> Json:
    """With a base color, metalness and roughness, which specular-glossiness takes the place of."""
    glossy = definition.get("extensions", {}).get(GLOSSY)
    if glossy is None:
        return {"pbrMetallicRoughness": {}, **definition}
    pbr = {
        "baseColorFactor": glossy.get("diffuseFactor", (1, 1, 1, 1)),
        "metallicFactor": 0,
        "roughnessFactor": 1 - glossy.get("glossinessFactor", 1),
    }
    if "diffuseTexture" in glossy:
        pbr["baseColorTexture"] = glossy["diffuseTexture"]
    return {**definition, "pbrMetallicRoughness": pbr}


def base_color_map(definition: Json) -> Json:
    """The base color's texture reference; empty if there is none."""
    return dict(core_of(definition)["pbrMetallicRoughness"].get("baseColorTexture", {}))


def texture_references(definition: Json, ending: str = "texture") -> Iterator[Json]:
    """Those whose name has that `ending`, in extensions too."""
    for name, value in definition.items():
        if isinstance(value, dict) and name != "extras":
            if not name.endswith("Texture"):
                yield from texture_references(value, ending)
            elif name.lower().endswith(ending):
                yield value


def uv_number(reference: Json) -> int:
    """Which UV map the referenced image is read through."""
    move = reference.get("extensions", {}).get(TRANSFORM, {})
    return int(move.get("texCoord", reference.get("texCoord", 0)))


def uv_of(mesh: Mesh, reference: Json) -> Floats:
    """(C, 2) that map of `mesh`, or else its main one."""
    maps, number = list(mesh.uvs.values()), uv_number(reference)
    return maps[number] if number < len(maps) else mesh.main_uvs


def uv_transform(reference: Json) -> Floats:
    """(3, 2) takes (u, v, 1) to a place in the referenced image, both with v up."""
    move = reference.get("extensions", {}).get(TRANSFORM, {})
    cos, sin = np.cos(move.get("rotation", 0)), np.sin(move.get("rotation", 0))
    # glTF states it for v down.
    down = (np.array([[1, 0], [0, -1], [0, 1]]) * move.get("scale", 1)) @ [[cos, -sin], [sin, cos]]
    down[2] += np.add(move.get("offset", 0), (0, -1))
    return down * (1, -1)


def swap_textures(definition: Json, swap: Callable[[Any], Any]) -> Json:
    """A copy with each texture reference's index swapped, in extensions too; None drops it."""
    copy = {}
    for name, value in definition.items():
        if not isinstance(value, dict) or name == "extras":
            copy[name] = value
        elif not name.endswith("Texture"):
            copy[name] = swap_textures(value, swap)
        elif (index := swap(value["index"])) is not None:
            copy[name] = {**value, "index": index}
    return copy
