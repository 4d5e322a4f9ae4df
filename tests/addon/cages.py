"""Models as artists block them out: a few faces, and modifiers for the rest."""

import bpy

# isort: split
import bmesh  # As a Python module, `bpy` must come first.
import numpy as np
from mathutils import Matrix

TOP = (0, 0, 0.7), (0.6, 0.4, 0.75)
LEG = (0.48, 0.28, 0), (0.54, 0.34, 0.7)
APRONS = ((0, 0.3, 0.62), (0.49, 0.32, 0.7)), ((0.5, 0, 0.62), (0.52, 0.29, 0.7))
TURNING = [
    *((0, 0.016), (0.02, 0.028), (0.06, 0.014), (0.1, 0.022), (0.36, 0.034), (0.44, 0.05)),
    *((0.48, 0.016), (0.51, 0.042), (0.54, 0.02), (0.57, 0.036), (0.7, 0.036)),
]


def add_box(mesh, low, high):
    """It is open where it meets a mirror plane."""
    size, middle = np.subtract(high, low), np.add(high, low) / 2
    matrix = Matrix.LocRotScale(middle, None, size)
    made = bmesh.ops.create_cube(mesh, size=1, matrix=matrix, calc_uvs=True)["verts"]
    faces = {face for vertex in made for face in vertex.link_faces}
    inner = [f for f in faces if min(np.abs(f.calc_center_median()[:2])) < 1e-6]
    bmesh.ops.delete(mesh, geom=inner, context="FACES")
    return faces.difference(inner)


def add_turned(mesh, x, y, profile=TURNING, sides=6):
    """Its ends are creased, and its UVs are its angle and its height."""
    turns = np.arange(sides) / sides
    circle = np.column_stack([np.cos(2 * np.pi * turns), np.sin(2 * np.pi * turns)])
    rings = [[mesh.verts.new((*((x, y) + r * each), z)) for each in circle] for z, r in profile]
    uvs, crease = mesh.loops.layers.uv.verify(), mesh.edges.layers.float["crease_edge"]
    for row in range(len(rings) - 1):
        for side in range(sides):
            steps = (row, side), (row, side + 1), (row + 1, side + 1), (row + 1, side)
            face = mesh.faces.new([rings[a][b % sides] for a, b in steps])
            for loop, (a, b) in zip(face.loops, steps, strict=True):
                loop[uvs].uv = b / sides, profile[a][0]
    for ring in (rings[0][::-1], rings[-1]):
        for edge in mesh.faces.new(ring).edges:
            edge[crease], edge.smooth = 1, False


def as_object(name, mesh, color):
    data = bpy.data.meshes.new(name)
    mesh.to_mesh(data)
    data.shade_smooth()
    paint = bpy.data.materials.new(f"{name} Paint")
    paint.use_nodes, paint.diffuse_color = True, color
    paint.node_tree.nodes["Principled BSDF"].inputs[0].default_value = color
    data.materials.append(paint)
    made = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(made)
    made.modifiers.new("Mirror", "MIRROR").use_axis = True, True, False
    return made


def new_bmesh():
    mesh = bmesh.new()
    mesh.loops.layers.uv.new("UVMap")
    mesh.edges.layers.float.new("crease_edge")
    return mesh


def block_out(name="Table", boxes=(TOP, LEG), levels=(2, 2), bevel=0.006):
    """A quarter of a table under Mirror, Bevel and Subdivision."""
    mesh = new_bmesh()
    for low, high in boxes:
        add_box(mesh, low, high)
    table = as_object(name, mesh, (0.7, 0.7, 0.7, 1))
    if bevel:
        edges = table.modifiers.new("Bevel", "BEVEL")
        edges.width, edges.segments = bevel, 2
    if levels:
        smooth = table.modifiers.new("Subdivision", "SUBSURF")
        smooth.levels, smooth.render_levels = levels
    return table


def subdivided(name="Exemplar", levels=(2, 2), **leg):
    """A side table on turned legs, under Mirror and Subdivision."""
    mesh = new_bmesh()
    for face in add_box(mesh, (0, 0, 0.7), (0.35, 0.3, 0.74)):
        for edge in face.edges:
            edge[mesh.edges.layers.float["crease_edge"]], edge.smooth = not edge.is_boundary, False
    add_turned(mesh, 0.27, 0.22, **leg)
    table = as_object(name, mesh, (0.25, 0.1, 0.04, 1))
    smooth = table.modifiers.new("Subdivision", "SUBSURF")
    smooth.levels, smooth.render_levels = levels
    table.location.x = -3
    return table


def chair(name="Chair"):
    """Half of one, whose back legs run on as the posts of its back."""
    boxes = [
        *(((0, -0.22, 0.42), (0.22, 0.2, 0.46)), ((0.17, -0.21, 0), (0.21, -0.17, 0.42))),
        *(((0.17, 0.2, 0), (0.21, 0.24, 0.9)), ((0, 0.21, 0.72), (0.17, 0.23, 0.88))),
    ]
    made = block_out(name, boxes, levels=(1, 1))
    made.modifiers["Mirror"].use_axis[1] = False
    return made


def add_texture(model):
    """It is no even one, so it keeps its UVs wherever it goes."""
    tree, image = model.data.materials[0].node_tree, bpy.data.images.new("Grid", 64, 64)
    image.generated_type, node = "COLOR_GRID", tree.nodes.new("ShaderNodeTexImage")
    node.image = image
    tree.links.new(node.outputs[0], tree.nodes["Principled BSDF"].inputs[0])
