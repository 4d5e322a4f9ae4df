"""Materials as an MTL file and its images."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from ....algorithm import Material
from ....algorithm.geometry.arrays import Floats
from ..materials import GLOSSY, Json, core_of, in_full
from ..textures import CLAMP, packed
from .mtl_reading import Statements
from .placing import Layout
from .statements import text_of


def encode_library(
    materials: Mapping[str, tuple[Material, Layout]], path: Path
) -> dict[Path, bytes]:
    files, lines = {}, []
    for name, (material, layout) in materials.items():
        lines.append(f"newmtl {name}")
        full = in_full(material)
        for keyword, value in (full.statements or _statements(full.definition, layout)).items():
            if not isinstance(value, str):
                options, texture = value
                files[path.with_name(texture.file_name)] = texture.data
                value = options + texture.file_name
            lines.append(f"{keyword} {value}")
        lines.append("")
    return {**files, path: text_of(lines)}


def _statements(definition: Json, layout: Layout) -> Statements:
    pbr = core_of(definition)["pbrMetallicRoughness"]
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
    if both := pbr.get("metallicRoughnessTexture"):
        for key, band, factor in (("map_Pr", "G", roughness), ("map_Pm", "B", metallic)):
            references[key] = {**both, "index": packed([(both["index"], band)], factor)}
    if (glossy := definition.get("extensions", {}).get(GLOSSY)) is not None:
        said["Ks"] = _numbers(*glossy.get("specularFactor", (1, 1, 1)))
        if both := glossy.get("specularGlossinessTexture"):
            rough = packed([(both["index"], "A")], roughness - 1, offset=1)
            references |= {"map_Ks": both, "map_Pr": {**both, "index": rough}}
    for key, reference in references.items():
        if reference and (placed := layout.placed(reference)):
            matrix, texture = placed
            clamped = texture.sampler.get("wrapS") == texture.sampler.get("wrapT") == CLAMP
            said[key] = ("-clamp on " * clamped + _options(matrix), texture)
    return said


def _options(matrix: Floats) -> str:
    if np.allclose(matrix, np.eye(3, 2), atol=1e-6):
        return ""
    return f"-s {_numbers(*matrix.diagonal(), 1)} -o {_numbers(*matrix[2], 0)} "


def _numbers(*values: float) -> str:
    return " ".join(f"{value:.6g}" for value in values)
