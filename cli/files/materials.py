"""A file's materials in full, in glTF's terms whatever the format."""

import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from hashlib import sha256
from typing import Any

import numpy as np

from ...algorithm import Map, Material, Mesh
from ...algorithm.geometry.arrays import Floats
from ...algorithm.geometry.material import REPEATING
from ...algorithm.style.texels import THUMBNAIL
from .source import uv_name
from .textures import Texture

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
        maps=_maps(definition),
        luminous=_is_luminous(definition),
        definition=definition,
        statements=statements or {},
    )


def _finish(pbr: Json) -> tuple[float, float]:
    """How metallic and how rough the material is, on average over its map."""
    rough, metal = 1.0, 1.0
    if reference := pbr.get("metallicRoughnessTexture"):
        _, rough, metal, _ = np.asarray(reference["index"].preview(1).resize((1, 1)))[0, 0] / 255
    return float(metal * pbr.get("metallicFactor", 1)), float(rough * pbr.get("roughnessFactor", 1))


def _maps(definition: Json) -> dict[str, Map]:
    """Those that a swatch is made from, and then any others."""
    pbr, maps = core_of(definition)["pbrMetallicRoughness"], {}
    if reference := pbr.get("baseColorTexture"):
        grade = np.eye(4, 3) * pbr.get("baseColorFactor", (1, 1, 1, 1))[:3]
        maps["color"] = _map(reference, grade, srgb=True)
    if reference := pbr.get("metallicRoughnessTexture"):
        for name, band in (("roughness", 1), ("metallic", 2)):
            grade = np.outer(np.eye(4)[band], np.full(3, pbr.get(f"{name}Factor", 1)))
            maps[name] = _map(reference, grade)
    if reference := definition.get("normalTexture"):
        scale = reference.get("scale", 1)
        grade = np.vstack([np.diag([scale, scale, 1]), np.array([1, 1, 0]) * (1 - scale) / 2])
        maps["normal"] = _map(reference, grade)
    known = [pbr.get("baseColorTexture"), pbr.get("metallicRoughnessTexture"), reference]
    others = (each for each in texture_references(definition) if each not in known)
    return maps | {f"other {n}": _map(each, np.eye(4, 3)) for n, each in enumerate(others)}


def _map(reference: Json, grade: Floats, srgb: bool = False) -> Map:
    tiles, number = {REPEATING: np.frombuffer(reference["index"].data, "u1")}, uv_number(reference)
    return Map(tiles, srgb, grade, uv_transform(reference), uv_name(number) if number else "")


def _is_luminous(definition: Json) -> bool:
    glass = definition.get("extensions", {}).get("KHR_materials_transmission", {})
    clear = glass.get("transmissionFactor", 0) * ("transmissionTexture" not in glass)
    glow = max(definition.get("emissiveFactor", [0])) * ("emissiveTexture" not in definition)
    return bool(max(clear, glow) > 0.5)


def in_full(material: Material) -> FileMaterial:
    """The file's own material for one with a key; otherwise a plain one, or a swatch."""
    if material.key is not None and isinstance(material, FileMaterial):
        return material
    if material.is_swatch:
        return _swatch(material)
    pbr = {
        "baseColorFactor": [min(max(float(part), 0), 1) for part in material.color],
        "metallicFactor": float(material.metallic),
        "roughnessFactor": float(material.roughness),
    }
    blend = {"alphaMode": "BLEND"} if material.color[3] < 1 else {}
    return file_material(
        {"name": material.name, "pbrMetallicRoughness": pbr, "doubleSided": True, **blend}
    )


@lru_cache(maxsize=8)
def _swatch(material: Material) -> FileMaterial:
    maps = {
        name: {"index": Texture.of(np.asarray(each.tiles[REPEATING]).tobytes())}
        for name, each in material.maps.items()
    }
    pbr: Json = {"baseColorTexture": maps["color"]}
    if "roughness" in maps:
        pbr["metallicRoughnessTexture"] = maps["roughness"]
    else:
        pbr |= {"metallicFactor": material.metallic, "roughnessFactor": material.roughness}
    bumps = {"normalTexture": maps["normal"]} if "normal" in maps else {}
    return file_material(
        {"name": material.name, "pbrMetallicRoughness": pbr, "doubleSided": True, **bumps}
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
