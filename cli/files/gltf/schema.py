"""The form of those of glTF's tables that are read, and where one table refers to another.

A path goes from key to key. `*` is each item of a list, `%` each value of an object, and a key
that ends in `!` must be there. This asks far less than the standard does, as Blender does too.
"""

from collections.abc import Callable
from typing import Any

from ....algorithm import InputError
from ..materials import GLOSSY, TRANSFORM, Json, texture_references

COMPONENTS = {5120: "<i1", 5121: "<u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT2": 4, "MAT3": 9, "MAT4": 16}
INSTANCING, VISIBILITY = "EXT_mesh_gpu_instancing", "KHR_node_visibility"
VARIANTS, DRACO, WEBP = "KHR_materials_variants", "KHR_draco_mesh_compression", "EXT_texture_webp"
LEVELS = "MSFT_lod"
POINTER = "KHR_animation_pointer"

Place = tuple[Any, Any]
"""An object and a key, or a list and an index."""
Rule = Callable[[Any], bool]

_PRIMITIVE = "meshes.*.primitives!.*"
_SPARSE = "accessors.*.sparse"
LINKS = {
    "scenes": ["scene"],
    "nodes": [
        *("scenes.*.nodes.*", "nodes.*.children.*", "skins.*.joints!.*"),
        "animations.*.channels!.*.target!.node",
    ],
    "skins": ["nodes.*.skin"],
    "meshes": ["nodes.*.mesh"],
    "materials": [
        f"{_PRIMITIVE}.material",
        f"{_PRIMITIVE}.extensions.{VARIANTS}.mappings!.*.material!",
    ],
    "textures": [],
    "images": ["textures.*.source", "textures.*.extensions.%.source"],
    "samplers": ["textures.*.sampler"],
    "accessors": [
        *(f"{_PRIMITIVE}.{end}" for end in ("attributes!.%", "indices", "targets.*.%")),
        *(f"animations.*.samplers!.*.{end}" for end in ("input!", "output!")),
        *("skins.*.inverseBindMatrices", f"nodes.*.extensions.{INSTANCING}.attributes.%"),
    ],
    "bufferViews": [
        *("accessors.*.bufferView", "images.*.bufferView"),
        *(f"{_SPARSE}.{part}!.bufferView!" for part in ("indices", "values")),
        f"{_PRIMITIVE}.extensions.{DRACO}.bufferView",
    ],
    "buffers": ["bufferViews.*.buffer!", "bufferViews.*.extensions.%.buffer"],
}
"""By the table that they refer to. Each table refers only to later ones, or to itself."""


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and abs(value) < 1e38


def _is_count(value: Any) -> bool:
    return type(value) is int and 0 <= value < 2**53


def _numbers(*lengths: int) -> Rule:
    return lambda it: isinstance(it, list) and len(it) in lengths and all(map(_is_number, it))


def _one_of(choices: Any) -> Rule:
    return lambda it: isinstance(it, int | str) and it in choices


_PBR, _GLOSS = "materials.*.pbrMetallicRoughness", f"materials.*.extensions.{GLOSSY}"
_MOVE = f"texture.*.extensions.{TRANSFORM}"
RULES: list[tuple[Rule, list[str]]] = [
    (_is_count, ["accessors.*.count!", "accessors.*.byteOffset", f"{_SPARSE}.count!"]),
    (_is_count, [f"{_SPARSE}.{part}.byteOffset" for part in ("indices", "values")]),
    (_is_count, [f"bufferViews.*.{key}" for key in ("byteLength!", "byteOffset", "byteStride")]),
    (_is_count, [f"bufferViews.*.extensions.%.{key}" for key in ("byteLength", "byteOffset")]),
    (_one_of(range(7)), [f"{_PRIMITIVE}.mode"]),
    (_one_of(COMPONENTS), ["accessors.*.componentType!"]),
    (_one_of((5121, 5123, 5125)), [f"{_SPARSE}.indices.componentType!"]),
    (_one_of(WIDTHS), ["accessors.*.type!"]),
    (_numbers(16), ["nodes.*.matrix"]),
    (_numbers(4), ["nodes.*.rotation", f"{_GLOSS}.diffuseFactor", f"{_PBR}.baseColorFactor"]),
    (_numbers(3), ["nodes.*.translation", "nodes.*.scale", f"{_GLOSS}.specularFactor"]),
    (_numbers(3, 4), ["materials.*.emissiveFactor"]),
    (_is_number, ["nodes.*.weights.*", "meshes.*.weights.*", f"{_GLOSS}.glossinessFactor"]),
    (_is_number, [f"{_PBR}.metallicFactor", f"{_PBR}.roughnessFactor"]),
    (_one_of((False, True)), [f"nodes.*.extensions.{VISIBILITY}.visible"]),
    (
        lambda it: isinstance(it, dict),
        [
            *("asset", "samplers.*", "samplers.*.extensions"),
            *(f"materials.*.{name}Texture" for name in ("normal", "emissive")),
            *(f"{_PBR}.{name}Texture" for name in ("baseColor", "metallicRoughness")),
            *(f"{_GLOSS}.{name}Texture" for name in ("diffuse", "specularGlossiness")),
        ],
    ),
    (
        lambda it: isinstance(it, str),
        [
            *("extensionsUsed.*", "extensionsRequired.*", "buffers.*.uri", "images.*.uri"),
            *("asset.copyright", "materials.*.name"),
            f"animations.*.channels.*.target.extensions.{POINTER}.pointer",
        ],
    ),
]
TEXTURE_RULES: list[tuple[Rule, list[str]]] = [
    (_is_count, ["texture.*.index!"]),
    (_one_of(range(32)), ["texture.*.texCoord", f"{_MOVE}.texCoord"]),
    (_numbers(2), [f"{_MOVE}.offset", f"{_MOVE}.scale"]),
    (_is_number, [f"{_MOVE}.rotation"]),
]


class Walker:
    """Follows paths through one state of the tables, and each shared start only once."""

    def __init__(self, tables: Any) -> None:
        self._tables = tables
        self._found: dict[str, list[Place]] = {"": [([tables], 0)]}

    def places(self, path: str) -> list[Place]:
        if path not in self._found:
            start, _, step = path.rpartition(".")
            holders = [holder[key] for holder, key in self.places(start)]
            name = step.removesuffix("!")
            if not all(isinstance(each, list if step == "*" else dict) for each in holders):
                raise _invalid(start or "content")
            found: list[Place]
            if step == "*":
                found = [(each, at) for each in holders for at in range(len(each))]
            elif step == "%":
                found = [(each, key) for each in holders for key in each]
            else:
                found = [(each, name) for each in holders if name in each]
            if name != step and len(found) < len(holders):
                raise _invalid(path, "missing")
            self._found[path] = found
        return self._found[path]

    def textures(self) -> list[Json]:
        """Every material's texture references."""
        return [
            it for all_, at in self.places("materials.*") for it in texture_references(all_[at])
        ]

    def links(self, table: str) -> list[Place]:
        """Each place that holds an index into `table`."""
        if table == "textures":
            return [(each, "index") for each in self.textures()]
        return [place for path in LINKS[table] for place in self.places(path)]


def check(tables: Any) -> None:
    """Raises `InputError` at the first flaw. An index of -1, which stands for none, is removed."""
    walker = Walker(tables)
    if any(str(asset[key]).startswith("1") for asset, key in walker.places("asset.version")):
        raise InputError("the file is glTF 1; export it again as glTF 2")
    _obey(walker, RULES)
    _obey(Walker({"texture": walker.textures()}), TEXTURE_RULES)
    for table in LINKS:
        count = len(walker.places(f"{table}.*"))
        for holder, key in walker.links(table):
            if holder[key] == -1 and key in ("sampler", "source", "skin", "mesh", "indices"):
                del holder[key]
            elif not _is_count(holder[key]) or holder[key] >= count:
                raise InputError(f"the file refers to one of its {table} that it does not have")


def _obey(walker: Walker, rules: list[tuple[Rule, list[str]]]) -> None:
    for rule, paths in rules:
        for path in paths:
            if not all(rule(holder[key]) for holder, key in walker.places(path)):
                raise _invalid(path)


def _invalid(path: str, flaw: str = "not valid") -> InputError:
    steps = [each.removesuffix("!") for each in path.split(".") if each not in ("*", "%")]
    return InputError(f"not a readable glTF file: '{'.'.join(steps)}' is {flaw}")
