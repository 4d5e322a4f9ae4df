"""Materials as an MTL file and its images."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from ....algorithm import Material
from ..materials import Json, in_full, uv_transform
from ..textures import packed
from .mtl_reading import Statements


def encode_library(materials: Mapping[str, Material], path: Path) -> dict[Path, bytes]:
    files, lines = {}, []
    for name, material in materials.items():
        lines.append(f"newmtl {name}")
        full = in_full(material)
        for keyword, value in (full.statements or _statements(full.definition)).items():
            if not isinstance(value, str):
                options, texture = value
                files[path.with_name(texture.file_name)] = texture.data
                value = options + texture.file_name
            lines.append(f"{keyword} {value}")
        lines.append("")
    return {**files, path: "\n".join(lines).encode()}


def _statements(definition: Json) -> Statements:
    pbr = definition.get("pbrMetallicRoughness", {})
    *color, alpha = pbr.get("baseColorFactor", (1, 1, 1, 1))
    opaque = definition.get("alphaMode", "OPAQUE") == "OPAQUE"
    roughness, metallic = pbr.get("roughnessFactor", 1), pbr.get("metallicFactor", 1)
    said: Statements = {
        "Kd": _numbers(*color),
        "Ke": _numbers(*definition.get("emissiveFactor", (0, 0, 0))),
        "Ns": _numbers(1000 * (1 - roughness) ** 2),
        "Pr": _numbers(roughness),
        "Pm": _numbers(metallic),
        "d": _numbers(1 if opaque else alpha),
    }
    references = {
        "map_Kd": pbr.get("baseColorTexture"),
        "map_d": None if opaque else pbr.get("baseColorTexture"),
        "map_Ke": definition.get("emissiveTexture"),
        "map_Bump": definition.get("normalTexture"),
    }
    said.update({key: (_options(it), it["index"]) for key, it in references.items() if it})
    if both := pbr.get("metallicRoughnessTexture"):
        for key, band, factor in (("map_Pr", "G", roughness), ("map_Pm", "B", metallic)):
            said[key] = (_options(both), packed([(both["index"], band)], factor))
    return said


def _options(reference: Json) -> str:
    matrix = uv_transform(reference)
    if np.allclose(matrix, np.eye(3, 2)):
        return ""
    return f"-s {_numbers(*matrix.diagonal(), 1)} -o {_numbers(*matrix[2], 0)} "


def _numbers(*values: float) -> str:
    return " ".join(f"{value:.6g}" for value in values)
