"""MTL materials, kept as written and translated to glTF's terms."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..materials import TRANSFORM, FileMaterial, Json, file_material
from ..numbers import as_shares, finite, number, words
from ..source import Source
from ..textures import CLAMP, Texture, packed
from .statements import statements

Statements = dict[str, str | tuple[str, Texture]]

MAPS = ("map_", "bump", "norm", "disp", "decal", "refl")
VALUES = ("ka", "kd", "ks", "ke", "tf", "ns", "ni", "d", "tr", "illum", "pr", "pm", "ps", "pc")
OPTION = re.compile(
    r"-(?:imfchan|type|colorspace)\s+\S+\s+|-[a-z]+(?:\s+(?:on|off|[-+.,\de]+)(?=\s)){1,3}\s+"
)


def read_libraries(source: Source, names: Sequence[str]) -> dict[str, FileMaterial]:
    """The materials of the `mtllib` statements, by name."""
    return {
        title: file_material(_definition(title, said), said)
        for path in library_files(source, names)
        for title, said in _blocks(source, source.read(path)).items()
    }


def library_files(source: Source, lines: Sequence[str]) -> list[Path]:
    """Failing those that are named, the model's namesake, as both may have been renamed."""
    found = {
        name: _library(source, name)
        for line in dict.fromkeys(lines)
        for name in re.split(r"(?<=\.mtl)\s+", line.replace('"', ""), flags=re.IGNORECASE)
    }
    if not any(found.values()) and (namesake := _library(source, f"{source.path.stem}.mtl")):
        return [namesake]
    for name in (name for name, path in found.items() if path is None):
        source.warn(f"material file {name} is not in the model's folder; using plain gray")
    return list(dict.fromkeys(filter(None, found.values())))


def _library(source: Source, name: str) -> Path | None:
    return source.find(name) if name.lower().endswith(".mtl") else None


def map_of(keyword: str, rest: str) -> tuple[str, str] | None:
    """The options and the file's name, if the statement is a map's."""
    if not (keyword.lower().startswith(MAPS) and rest):
        return None
    end = 0
    while option := OPTION.match(rest, end):
        end = option.end()
    return rest[:end], rest[end:].strip('"')


def _blocks(source: Source, data: bytes) -> dict[str, Statements]:
    blocks: dict[str, Statements] = {}
    block: Statements = {}
    for _, keyword, rest in statements(data):
        if keyword == "newmtl":
            block = blocks[rest] = {}
        elif keyword.lower() in VALUES:
            block[keyword] = rest
        elif (named := map_of(keyword, rest)) and (texture := source.texture(named[1])):
            block[keyword] = (named[0], texture)
    return blocks


def _definition(name: str, said: Statements) -> Json:
    values = {key.lower(): _numbers(it) for key, it in said.items() if isinstance(it, str)}
    maps = {key.lower(): _reference(*it) for key, it in said.items() if not isinstance(it, str)}

    def share(key: str, default: float, scale: float = 1) -> float:
        value = (values.get(key) or [np.nan])[0]
        return float(np.clip(np.nan_to_num(value, nan=default) / scale, 0, 1))

    def color(key: str, default: float) -> list[float]:
        if f"map_{key}" in maps:  # A map takes the place of its color, as in Blender.
            return [1.0] * 3
        given = as_shares(np.resize(values.get(key) or [default], 3))
        return list(np.clip(np.nan_to_num(given, nan=default), 0, 1).tolist())

    # Some programs write "Tr 1" for opaque, and nobody means an invisible model by it.
    alpha = share("d", 1 - share("tr", 0) or 1)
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


def _numbers(rest: str) -> list[float]:
    """Those after a word such as "-halo" or "xyz". Any that is not a number is NaN."""
    return [number(each) for each in words(rest) if each.lower() not in ("-halo", "xyz")]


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
    given = {each.split()[0]: each.split()[1:] for each in OPTION.findall(options)}
    if given.get("-clamp") == ["on"]:
        texture = replace(texture, sampler={"wrapS": CLAMP, "wrapT": CLAMP})
    if "-s" not in given and "-o" not in given:
        return {"index": texture}

    def pair(option: str, default: float) -> list[float]:
        numbers = [*map(number, given.get(option, ())), default, default]
        return list(finite(np.array(numbers[:2], float), default).tolist())

    (wide, high), (left, bottom) = pair("-s", 1), pair("-o", 0)
    move = {"scale": [wide, high], "offset": [left, 1 - high - bottom]}
    return {"index": texture, "extensions": {TRANSFORM: move}}
