"""Small tables whose turned legs make a style: quick to analyse, and enough to learn from."""

from importlib import import_module

import bpy
import numpy as np


def add_table(package, name, style=0, width=0.6, collection=None):
    modelling = import_module(f"{package}.algorithm.demo.modelling")
    wood = import_module(f"{package}.algorithm").Material(f"{name} Wood", (0.3, 0.15, 0.05, 1))
    heights = np.linspace(0, 1, 9)
    radii = 0.03 + 0.015 * np.sin((style + 1) * 2.2 * heights + style)
    leg = modelling.turned((width / 2, 0.2, 0), (width / 2, 0.2, 0.6), np.c_[heights, radii], wood)
    top = modelling.board((-width / 2 - 0.08, -0.28, 0.6), (width / 2 + 0.08, 0.28, 0.64), wood)
    mesh = modelling.assembled([modelling.mirrored(leg, "xy"), top])
    materials = import_module(f"{package}.scene.convert.materials").MaterialWriter()
    table = import_module(f"{package}.scene.convert.meshes").new_object(name, mesh, materials)
    (collection or bpy.context.scene.collection).objects.link(table)
    bpy.context.view_layer.update()
    return table


def add_sets(package, parent):
    """Three collections of four tables each."""
    for style in range(3):
        collection = bpy.data.collections.new(f"Set {style}")
        parent.children.link(collection)
        for number in range(4):
            table = add_table(
                package, f"Table {style}{number}", style, 0.5 + 0.2 * number, collection
            )
            table.location = 1.5 * number, 2 + style, 0
