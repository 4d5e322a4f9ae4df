"""A glTF table, and the features that a file can add to it."""

from base64 import b64encode
from io import BytesIO

import numpy as np
import trimesh
from PIL import Image
from shape_style.algorithm import Mesh

FEET = [(x, 0, z) for x in (-0.5, 0.5) for z in (-0.3, 0.3)]
TOP, LEGS = 1, [2, 3, 4, 5]
VARIANTS = "KHR_materials_variants"


def uri(data):
    return "data:application/octet-stream;base64," + b64encode(data).decode()


def cuboid(bounds):
    box = trimesh.creation.box(bounds=bounds)
    return Mesh.from_faces(box.vertices, box.faces)


class Table(dict):
    """A top and four legs that share a mesh, under one root, with Y up."""

    def __init__(self):
        super().__init__(asset={"version": "2.0", "copyright": "The studio"}, scene=0)
        self.update(accessors=[], bufferViews=[], buffers=[], scenes=[{"nodes": [0]}])
        picture = BytesIO()
        Image.new("RGB", (4, 4), (128, 128, 255)).save(picture, "PNG")
        self["images"] = [
            {"uri": uri(picture.getvalue()).replace("application/octet-stream", "image/png")}
        ]
        self["textures"] = [{"source": 0}]
        self["materials"] = [
            {"name": "Slate"},
            {"name": "Pine", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}},
        ]
        top, leg = ((-0.6, 0, -0.4), (0.6, 0.05, 0.4)), ((-0.03, 0, -0.03), (0.03, 0.7, 0.03))
        self.boxes = [cuboid(each) for each in (top, leg)]
        self["meshes"] = [
            {"name": name, "primitives": [self.primitive(box, number)], "extras": {"price": 3}}
            for number, (name, box) in enumerate(zip(("Slab", "Post"), self.boxes, strict=True))
        ]
        self["nodes"] = [
            {"name": "Table", "children": [TOP, *LEGS], "extras": {"sku": None}},
            {"name": "Top", "mesh": 0, "translation": [0, 0.7, 0]},
            *({"name": f"Leg {n}", "mesh": 1, "translation": at} for n, at in enumerate(FEET)),
        ]

    def primitive(self, box, material):
        layers = {
            "POSITION": box.points,
            "NORMAL": box.corner_normals,
            "TEXCOORD_0": box.points[:, :2],
        }
        return {"attributes": {k: self.add(v) for k, v in layers.items()}, "material": material}

    def add(self, values, dtype="<f4"):
        values, number = np.asarray(values, dtype).reshape(len(values), -1), len(self["accessors"])
        self["buffers"].append({"byteLength": values.nbytes, "uri": uri(values.tobytes())})
        self["bufferViews"].append({"buffer": number, "byteLength": values.nbytes})
        kind = {1: "SCALAR", 16: "MAT4"}.get(values.shape[1], f"VEC{values.shape[1]}")
        entry = {"componentType": {"<f4": 5126, "u1": 5121}[dtype], "type": kind}
        entry |= {"min": values.min(axis=0).tolist(), "max": values.max(axis=0).tolist()}
        self["accessors"].append({"bufferView": number, "count": len(values), **entry})
        return number

    @property
    def leg(self):
        return self["meshes"][1]["primitives"][0]

    def node(self, parent=0, **node):
        self["nodes"][parent].setdefault("children", []).append(len(self["nodes"]))
        self["nodes"].append(node)

    def uses(self, extension):
        self.setdefault("extensionsUsed", []).append(extension)

    def animate(self, target, values):
        sampler = {"input": self.add([0, 1]), "output": self.add(values)}
        channels = [{"sampler": 0, "target": target}]
        self.setdefault("animations", []).append({"channels": channels, "samplers": [sampler]})


FEATURES = {}


def feature(add):
    FEATURES[add.__name__] = add
    return add


@feature
def pivots(table):
    table["nodes"][0] |= {"rotation": [0, 0.6, 0, 0.8], "scale": [2, 2, 2]}
    table["nodes"][2] |= {"scale": [-1, 1, 1.5]}
    table.animate({"node": 3, "path": "translation"}, [[0, 0, 0], [0, 1, 0]])


@feature
def bystanders(table):
    table["cameras"] = [{"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}}]
    table["extensions"] = table.get("extensions", {}) | {
        "KHR_lights_punctual": {"lights": [{"type": "point"}]}
    }
    table.node(name="View", camera=0)
    table.node(name="Bulb", extensions={"KHR_lights_punctual": {"light": 0}})
    hidden = {"KHR_node_visibility": {"visible": False}}
    table.node(name="Spare", mesh=0, translation=[5, 0, 0], extensions=hidden)
    table.uses("KHR_lights_punctual")
    table.uses("KHR_node_visibility")
    line = {"attributes": {"POSITION": table.add([[0, 0, 0], [0, 1, 0]])}, "mode": 1}
    table["meshes"][0]["primitives"].append(line)


@feature
def layers(table):
    points = table.boxes[1].points
    table.leg["attributes"] |= {f"TEXCOORD_{n}": table.add(points[:, :2] + n) for n in (1, 2)}
    table.leg["attributes"] |= {f"COLOR_{n}": table.add(np.abs(points)) for n in (0, 1)}
    table.leg["attributes"]["_WEAR"] = table.add(points[:, 1])
    table.leg["attributes"]["_TAGS"] = table.add(np.full((len(points), 4), 7), "u1")
    table["materials"][1]["occlusionTexture"] = {"index": 0, "texCoord": 2}


@feature
def morph(table):
    table.leg["targets"] = [{"POSITION": table.add(np.tile([0.1, 0, 0], (36, 1)))}]
    table["meshes"][1] |= {"weights": [0.5], "extras": {"targetNames": ["Slide"]}}
    table.animate({"node": 2, "path": "weights"}, [0, 1])


@feature
def skin(table):
    """The first leg is a mesh of its own, whose foot follows one joint and whose head another.

    It is a root, so it is read last.
    """
    height = table.boxes[1].points[:, 1] / 0.7
    attributes = {
        "JOINTS_0": table.add(np.c_[height > 0, np.zeros((36, 3))], "u1"),
        "WEIGHTS_0": table.add(np.tile([1, 0, 0, 0], (36, 1))),
    }
    primitive = {**table.leg, "attributes": table.leg["attributes"] | attributes}
    table["meshes"].append({**table["meshes"][1], "primitives": [primitive]})
    first = len(table["nodes"])
    table.node(name="Foot", translation=FEET[0])
    table.node(first, name="Head", translation=[0, 0.7, 0], rotation=[0, 0.6, 0, 0.8])
    binds = np.tile(np.eye(4), (2, 1, 1))
    binds[1, 3, 1] = -0.7
    table["skins"] = [{"joints": [first, first + 1], "inverseBindMatrices": table.add(binds)}]
    table["nodes"][2] = {"name": "Leg 0", "mesh": 2, "skin": 0}
    table["nodes"][0]["children"].remove(2)
    table["scenes"][0]["nodes"].append(2)


@feature
def variants(table):
    table["materials"].append({"name": "Carved", "normalTexture": {"index": 0}})
    table["extensions"] = table.get("extensions", {}) | {
        VARIANTS: {"variants": [{"name": "Usual"}, {"name": "Fancy"}]}
    }
    mappings = [{"material": 1, "variants": [0]}, {"material": 2, "variants": [1]}]
    table.leg["extensions"] = {VARIANTS: {"mappings": mappings}}
    table.uses(VARIANTS)


@feature
def instances(table):
    instancing = {"attributes": {"TRANSLATION": table.add(FEET)}}
    table["nodes"][2] = {
        "name": "Legs",
        "mesh": 1,
        "extensions": {"EXT_mesh_gpu_instancing": instancing},
    }
    for index in LEGS[1:]:
        del table["nodes"][index]["mesh"]
    table.uses("EXT_mesh_gpu_instancing")


@feature
def pointer(table):
    target = {
        "KHR_animation_pointer": {"pointer": "/materials/1/pbrMetallicRoughness/metallicFactor"}
    }
    table.animate({"path": "pointer", "extensions": target}, [0, 1])
    table.uses("KHR_animation_pointer")
