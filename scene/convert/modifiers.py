"""Which of a target's modifiers go into its new mesh, and which stay live on top of it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from bpy.types import ID, FCurve, Modifier, NodeTree, Object

Values = dict[str, dict[str, Any]]
"""By a modifier's name, values for some of its properties."""

OBJECT_ITSELF = ""
"""In place of a modifier's name."""
OFF = {"show_viewport": False, "show_render": False}
MOVING = {
    *("ARMATURE", "HOOK", "WAVE", "MESH_DEFORM", "SURFACE_DEFORM", "LAPLACIANDEFORM"),
    *("CORRECTIVE_SMOOTH", "CLOTH", "SOFT_BODY", "COLLISION", "SURFACE", "FLUID"),
    *("DYNAMIC_PAINT", "PARTICLE_SYSTEM"),
}
"""They pose or simulate the surface, and leave its faces as they are."""
TIMED = {"BUILD", "EXPLODE"}
REPEATING = {"MIRROR", "ARRAY"}
"""Without them the model is incomplete, and their place in the stack hardly matters."""
REFINING = {"BEVEL", "SUBSURF"}
"""They finish a block-out's surface, and would spoil one that is finished already."""
FROM_OWN_DATA = {"MULTIRES", "SKIN", "SCREW", "MESH_CACHE", "MESH_SEQUENCE_CACHE"}
"""They make the surface from data that a new mesh lacks."""
IN_RENDERS = {
    "levels": "render_levels",
    "steps": "render_steps",
    "viewport_resolution": "resolution",
}
CHANGING_NODES = {
    "GeometryNodeIsViewport",
    "GeometryNodeInputSceneTime",
    "GeometryNodeSimulationInput",
}


@dataclass(frozen=True)
class Stack:
    """The values that an object is read with, and those that it has under its new mesh."""

    reading: Values = field(default_factory=dict)
    wearing: Values = field(default_factory=dict)

    def live(self, source: Object) -> list[Modifier]:
        return [e for e in _enabled(source) if "show_render" not in self.wearing.get(e.name, ())]


def as_seen(_source: Object) -> Stack:
    """For a model that is only looked at."""
    return Stack()


def under_live_modifiers(source: Object) -> Stack:
    """What comes after a live modifier works on its outcome, and so stays live too."""
    stack, is_behind = _without_modifiers(source), False
    has_faces = source.type != "MESH" or bool(source.data.polygons)
    for each in _enabled(source):
        may_stay = each.type in MOVING or (has_faces and each.type not in FROM_OWN_DATA)
        if may_stay and (_must_stay(each) or (is_behind and each.type not in REPEATING)):
            is_behind = True
            if each.show_viewport:
                stack.reading[each.name] = {"show_viewport": False}
            continue
        has_faces, rendered = True, _render_values(each)
        # Blender resets a Multires modifier's level whenever the object's mesh changes.
        stack.wearing[each.name] = OFF | {name: getattr(each, name) for name in rendered}
        if each.show_render and (rendered or not each.show_viewport):
            stack.reading[each.name] = {"show_viewport": True, **rendered}
    return stack


def with_viewport_faces(source: Object) -> Stack:
    """For a target whose marks or steps name the faces that the viewport shows."""
    stack = _without_modifiers(source)
    for each in (each for each in source.modifiers if each.show_viewport):
        if each.type in MOVING:
            stack.reading[each.name] = {"show_viewport": False}
        elif each.type == "SUBSURF" and each.show_render and each.render_levels > each.levels:
            stack.wearing[each.name] = {
                "levels": 0,
                "render_levels": each.render_levels - each.levels,
            }
        else:
            stack.wearing[each.name] = OFF
    return stack


def is_block_out(source: Object) -> bool:
    """Whether it is a cage of faces for Mirror, Bevel or Subdivision Surface, and nothing else."""
    kinds = {each.type for each in _enabled(source)}
    is_plain = source.type == "MESH" and source.data.polygons and source.instance_type == "NONE"
    return bool(is_plain and kinds & {"MIRROR", *REFINING} and not kinds & FROM_OWN_DATA)


def subdivision_of(source: Object) -> Modifier | None:
    """A mesh's last Subdivision Surface."""
    found = (each for each in reversed(_enabled(source)) if each.type == "SUBSURF")
    return next(found, None) if source.type == "MESH" else None


def set_values(source: Object, values: Values) -> None:
    for owner, own in owners(source, values):
        for key, value in own.items():
            setattr(owner, key, value)


def owners(source: Object, values: Values) -> Iterator[tuple[Any, dict[str, Any]]]:
    """The modifiers that it has of those named, each with its values."""
    for name, own in values.items():
        owner = source if name == OBJECT_ITSELF else source.modifiers.get(name)
        if owner and all(hasattr(owner, key) for key in own):
            yield owner, own


def _without_modifiers(source: Object) -> Stack:
    """A parent that deforms it stays live, and its instances go into the new mesh."""
    stack = Stack()
    if source.parent and source.parent_type in ("ARMATURE", "LATTICE"):
        stack.reading[OBJECT_ITSELF] = {"parent_type": "OBJECT"}
    if source.instance_type != "NONE":
        stack.wearing[OBJECT_ITSELF] = {"instance_type": "NONE"}
    return stack


def _enabled(source: Object) -> list[Modifier]:
    return [each for each in source.modifiers if each.show_viewport or each.show_render]


def _render_values(modifier: Modifier) -> dict[str, int]:
    """Those that make the viewport show what a render would, where it does not."""
    pairs = (pair for pair in IN_RENDERS.items() if all(hasattr(modifier, e) for e in pair))
    wanted = {shown: getattr(modifier, rendered) for shown, rendered in pairs}
    return {name: value for name, value in wanted.items() if getattr(modifier, name) != value}


def _must_stay(modifier: Modifier) -> bool:
    """Whether what it does differs between the viewport and renders, or from frame to frame."""
    tree = getattr(modifier, "node_group", None)
    controller = modifier.type not in REPEATING and getattr(modifier, "object", None)
    return bool(
        modifier.type in MOVING | TIMED
        or modifier.show_viewport != modifier.show_render
        or _render_values(modifier)
        or (tree and _changes(tree))
        or _is_animated(modifier)
        or (controller and _moves(controller))
    )


def _changes(tree: NodeTree) -> bool:
    inner = (each.node_tree for each in tree.nodes if each.type == "GROUP" and each.node_tree)
    return any(each.bl_idname in CHANGING_NODES for each in tree.nodes) or any(map(_changes, inner))


def _is_animated(modifier: Modifier) -> bool:
    """A driver mostly sets a dimension once, so it counts only if it switches the modifier."""
    path, animation = modifier.path_from_id(), modifier.id_data.animation_data
    driven = (each.data_path for each in (animation.drivers if animation else ()))
    keyed = (each.data_path for each in keyed_curves(modifier.id_data))
    return any(e.startswith(f"{path}.show_") for e in driven) or any(
        each.startswith(path) for each in keyed
    )


def _moves(controller: Object) -> bool:
    owners = controller, controller.data, getattr(controller.data, "shape_keys", None)
    is_rigged = any(each.type in MOVING for each in controller.modifiers)
    return is_rigged or any(any(keyed_curves(each)) for each in owners if each)


def keyed_curves(owner: ID) -> Iterator[FCurve]:
    """Of its action and its strips."""
    animation = getattr(owner, "animation_data", None)
    strips = [each for track in animation.nla_tracks for each in track.strips] if animation else []
    for action in filter(None, (each.action for each in (animation, *strips) if each)):
        layers = getattr(action, "layers", ())  # From Blender 4.4.
        bags = [bag for layer in layers for strip in layer.strips for bag in strip.channelbags]
        for bag in bags or [action]:
            yield from getattr(bag, "fcurves", ())
