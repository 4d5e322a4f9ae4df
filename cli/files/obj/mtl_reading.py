"""MTL materials, kept as written and translated to glTF's terms."""

import re
from collections.abc import Sequence

import numpy as np

from ....algorithm import InputError
from ..materials import TRANSFORM, FileMaterial, Json, file_material
from ..source import Source
from ..textures import Texture, packed
from .statements import statements, words

Statements = dict[str, str | tuple[str, Texture]]

MAPS = ("map_", "bump", "norm", "disp", "decal", "refl")
VALUES = ("ka", "kd", "ks", "ke", "tf", "ns", "ni", "d", "tr", "illum", "pr", "pm", "ps", "pc")
OPTIONS = re.compile(r"(?:-(?:imfchan|type)\s+\S+\s+|-[a-z]+(?:\s+(?:on|off|[-+.\de]+))+\s+)*")


def read_libraries(source: Source, names: Sequence[str]) -> dict[str, FileMaterial]:
    """The materials of the `mtllib` statements, by name."""
    materials = {}
    for line in dict.fromkeys(names):
        for name in re.split(r"(?<=\.mtl)\s+", line.replace('"', ""), flags=re.IGNORECASE):
            path = source.find(name)
            if path is None or path.suffix.lower() != ".mtl":
                source.warn(f"material file {name} is not in the model's folder; using plain gray")
                continue
            for title, said in _blocks(source, source.read(path)).items():
                try:
                    materials[title] = file_material(_definition(title, said), said)
                except ValueError as error:
                    raise InputError(f"material {title} in {name} is not valid: {error}") from error
    return materials


def _blocks(source: Source, data: bytes) -> dict[str, Statements]:
    blocks: dict[str, Statements] = {}
    block: Statements = {}
    for _, keyword, rest in statements(data):
        if keyword == "newmtl":
            block = blocks[rest] = {}
        elif keyword.lower() in VALUES:
            block[keyword] = rest
        elif keyword.lower().startswith(MAPS) and rest:
            name = OPTIONS.sub("", rest, count=1)
            if texture := source.texture(name.strip('"')):
                block[keyword] = (rest.removesuffix(name), texture)
    return blocks


def _definition(name: str, said: Statements) -> Json:
    values = {key.lower(): words(it) for key, it in said.items() if isinstance(it, str)}
    maps = {key.lower(): _reference(*it) for key, it in said.items() if not isinstance(it, str)}

    def share(key: str, default: float, scale: float = 1) -> float:
        return _shares(values.get(key) or [default], scale)[0]

    def color(key: str, default: float) -> list[float]:
        # A map takes the place of its color, as in Blender.
        return [1.0] * 3 if f"map_{key}" in maps else _shares(values.get(key) or [default])

    alpha = share("d", 1 - share("tr", 0))
    pbr: Json = {
        "baseColorFactor": [*color("kd", 0.8), alpha],
        "metallicFactor": share("pm", 0),
        "roughnessFactor": share("pr", 1 - share("ns", 250, 1000) ** 0.5),
    }
    definition: Json = {"name": name, "pbrMetallicRoughness": pbr, "doubleSided": True}
    if any(color("ke", 0)):
        definition["emissiveFactor"] = color("ke", 0)
    _add_maps(definition, maps)
    base = pbr.get("baseColorTexture")
    if alpha < 1 or (base and base["index"].transparent):
        definition["alphaMode"] = "BLEND"
    return definition


def _shares(numbers: Sequence[str | float], scale: float = 1) -> list[float]:
    """Three numbers from 0 to 1; a single one stands for all three."""
    values = np.resize([float(each) / scale for each in numbers], 3)
    if not np.isfinite(values).all():
        raise ValueError("a value is NaN or infinite")
    return list(np.clip(values, 0, 1).tolist())


def _add_maps(definition: Json, maps: dict[str, Json]) -> None:
    pbr, images = definition["pbrMetallicRoughness"], {key: it["index"] for key, it in maps.items()}
    if "map_kd" in maps:
        pbr["baseColorTexture"] = maps["map_kd"]
    if "map_d" in maps and images["map_d"] != images.get("map_kd"):
        base, mask = images.get("map_kd"), images["map_d"]
        bands = [(base, "R"), (base, "G"), (base, "B"), (mask, "A" if mask.transparent else "R")]
        pbr["baseColorTexture"] = {**maps.get("map_kd", maps["map_d"]), "index": packed(bands)}
    for key, factor in (("map_pr", "roughnessFactor"), ("map_pm", "metallicFactor")):
        if key in maps:
            pbr[factor], pbr["metallicRoughnessTexture"] = 1.0, dict(maps[key])
    if "metallicRoughnessTexture" in pbr:
        bands = [(images.get(key), "R") for key in ("", "map_pr", "map_pm")]
        pbr["metallicRoughnessTexture"]["index"] = packed(bands)
    if "map_ke" in maps:
        definition["emissiveTexture"] = maps["map_ke"]
    for key in ("bump", "map_bump", "norm"):
        if key in maps and _holds_normals(images[key]):
            definition["normalTexture"] = maps[key]


def _holds_normals(texture: Texture) -> bool:
    """A bump map may hold heights instead, which are gray, and which glTF has no place for."""
    red, _, blue, _ = texture.pixels(1)[0, 0]
    return bool(blue > 2 * red)


def _reference(options: str, texture: Texture) -> Json:
    given = {each.split()[0]: each.split()[1:] for each in re.split(r"-(?=[a-z])", options) if each}
    if "s" not in given and "o" not in given:
        return {"index": texture}
    wide, high = map(float, [*given.get("s", ()), 1, 1][:2])
    left, bottom = map(float, [*given.get("o", ()), 0, 0][:2])
    move = {"scale": [wide, high], "offset": [left, 1 - high - bottom]}
    return {"index": texture, "extensions": {TRANSFORM: move}}
