"""Which results there are, and what their objects wear. Nothing here changes anything."""

from collections.abc import Iterable, Iterator
from typing import Any

import bpy
from bpy.types import Object, Scene

from ..datablocks import in_scene
from .records import FORMAT_VERSION, ShapeStyleLedger, ShapeStyleResult, ShapeStyleVersion


def is_newer(result: ShapeStyleResult) -> bool:
    return result.format_version > FORMAT_VERSION


def usable(scene: Scene) -> list[ShapeStyleResult]:
    """Not those of a scene's full copy: its objects are copies, but its ledgers are not."""
    current = (e for e in scene.shape_style.results if e.format_version == FORMAT_VERSION)
    return [e for e in current if e.group and ledger(e).members[0].model == e.original]


def pending(scene: Scene) -> list[ShapeStyleResult]:
    """The results that still await a choice."""
    return [each for each in usable(scene) if not each.kept]


def everywhere() -> list[ShapeStyleResult]:
    """Each result once, the earliest first. An object may be in many scenes."""
    by_group = {each.group: each for scene in local_scenes() for each in usable(scene)}
    return sorted(by_group.values(), key=lambda each: ledger(each).number)


def listings(result: ShapeStyleResult) -> list[ShapeStyleResult]:
    """It, and the same in copies of its scene."""
    listed = (each for scene in local_scenes() for each in scene.shape_style.results)
    return [each for each in listed if each.group == result.group]


def local_scenes() -> list[Scene]:
    return [each for each in bpy.data.scenes if each.library is None]


def ledger(result: ShapeStyleResult) -> ShapeStyleLedger:
    return result.group.shape_style_ledger


def likeness(result: ShapeStyleResult) -> str:
    """What follows the target's name in its title."""
    return f"like {result.exemplar_name}" if result.exemplar_name else "with sliders"


def shown_rank(result: ShapeStyleResult) -> int:
    """0 for the original."""
    return ledger(result).shown


def is_side_by_side(result: ShapeStyleResult) -> bool:
    return any(each.beside for each in ledger(result).ranks)


def versions_of(result: ShapeStyleResult, rank: int) -> Any:
    return ledger(result).ranks[rank - 1].versions


def worn_versions(result: ShapeStyleResult) -> list[ShapeStyleVersion]:
    return versions_of(result, shown_rank(result))[:] if shown_rank(result) else []


def ranks_left(result: ShapeStyleResult) -> list[int]:
    """Of the alternatives that have not been deleted."""
    return [rank for rank, each in enumerate(result.alternatives, start=1) if each.collection]


def members_of(result: ShapeStyleResult) -> list[Object]:
    """The target's objects, or what stands in their places now."""
    return [each.model for each in ledger(result).members if each.model]


def parts_of(result: ShapeStyleResult) -> list[Object]:
    """The borrowed parts that hang on them now, as objects of their own."""
    return [each.holder for each in worn_versions(result) if each.kind == "PART" and each.holder]


def concerning(objects: Iterable[Object]) -> list[ShapeStyleResult]:
    """The results, kept ones too, that have to do with any of these. The earliest comes first."""
    wanted = set(objects)

    def involved(result: ShapeStyleResult) -> Iterator[Object]:
        yield from members_of(result)
        yield from (each.holder for rank in ledger(result).ranks for each in rank.versions)

    return [each for each in everywhere() if not wanted.isdisjoint(involved(each))]


def contenders(objects: Iterable[Object]) -> list[ShapeStyleResult]:
    """The pending results for these objects. Each object wears no more than one of them."""
    return [each for each in concerning(objects) if not each.kept]


def rivals(result: ShapeStyleResult) -> list[ShapeStyleResult]:
    return [each for each in contenders(members_of(result)) if each.group != result.group]


def worn_by(member: Object) -> ShapeStyleResult | None:
    """The pending result whose alternative is shown on the model that it belongs to."""
    return next(filter(shown_rank, contenders([member])), None)


def originals_of(objects: Iterable[Object]) -> list[Object]:
    """The user's own objects among or behind these, as they are with no alternative shown."""
    found: list[Object | None] = list(objects)
    for result in contenders(filter(None, found)):
        for version in reversed(worn_versions(result)):
            if version.kind == "PART":
                found = [each for each in found if each != version.holder]
            elif version.kind == "OBJECT":
                found = [version.holder if each == version.model else each for each in found]
    return list(filter(None, found))


def is_present(member: Object | None, scene: Scene) -> bool:
    """Whether it is in the scene, or only makes way there for an alternative that is shown."""
    if member is None or in_scene(member, scene):
        return member is not None
    worn = (each for result in pending(scene) for each in worn_versions(result))
    return any(each.kind == "OBJECT" and each.holder == member for each in worn)


def pictured(scene: Scene) -> dict[Object, tuple[ShapeStyleResult, int]]:
    """The objects that stand side by side, with the result and the rank that each shows."""
    return {
        picture: (result, rank)
        for result in pending(scene)
        for rank, each in enumerate(ledger(result).ranks, start=1)
        for picture in (each.beside.objects if each.beside else ())
    }
