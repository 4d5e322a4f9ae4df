"""What all of a target's alternatives are made from, read once."""

from collections.abc import Mapping
from dataclasses import dataclass

from ...algorithm import InputError
from ..convert.evaluation import proxy_of
from ..convert.layers import Layers, reading_layers
from ..convert.materials import MaterialWriter
from ..convert.modifiers import is_block_out
from ..datablocks import Scratch
from ..jobs.job import BUSY, Steps
from ..models.reading import Model
from .block_outs import BlockOut
from .carrying import TargetLayers
from .lenders import Lender, reading_lender
from .showing import Base, wearing


@dataclass(frozen=True, eq=False)
class Stock:
    """By the number of each of its objects: `proxies` to read, by `session_uid`; the types of the
    modifiers that are `live` on a new mesh; and the `block_outs` among them.
    `lenders` are the subdivided exemplars, by their places.
    """

    scratch: Scratch
    materials: MaterialWriter
    layers: TargetLayers
    proxies: dict[int, int]
    live: dict[int, set[str]]
    block_outs: dict[int, BlockOut]
    lenders: dict[int, Lender]


def reading_stock(
    model: Model,
    base: Base,
    exemplars: Mapping[int, Model],
    scratch: Scratch,
    materials: MaterialWriter,
) -> Steps[Stock]:
    """As the model is when it wears `base`. Raises `InputError`."""
    if (members := model.objects()) is None:
        raise InputError("the model has been deleted")
    proxies, live = {}, {}
    with wearing(members, base):
        for tag, each in enumerate(members):
            if model.placed[tag]:
                stack = model.stack_of(each)
                proxies[tag] = scratch.add(proxy_of(each, stack.reading))
                live[tag] = {modifier.type for modifier in stack.live(each)}
        caged = [
            tag for tag in proxies if len(model.placed[tag]) == 1 and is_block_out(members[tag])
        ]
    layers, block_outs, lenders = [Layers() for _ in members], {}, {}
    for tag, uid in proxies.items():
        yield BUSY
        own = yield from reading_layers(scratch, uid)
        if own.vertex_count == len(model.placed[tag][0][0].vertices):
            layers[tag] = own
    for tag in caged:
        yield BUSY
        if found := BlockOut.of(scratch.object(proxies[tag]), model.placed[tag][0][0].face_count):
            block_outs[tag] = found
    for place, exemplar in exemplars.items():
        if lender := (yield from reading_lender(scratch, exemplar)):
            lenders[place] = lender
    return Stock(
        scratch, materials, TargetLayers(model, layers), proxies, live, block_outs, lenders
    )
