"""A glTF file as it is, in one self-contained file."""

from copy import deepcopy
from pathlib import Path
from urllib.parse import unquote

import numpy as np
from PIL import Image

from ....algorithm.geometry.arrays import Floats
from ..materials import Json, swap_textures
from ..source import Source
from ..textures import png
from .builder import DATA, Builder, spans_of
from .container import MAGIC
from .document import Document, embedded
from .scene import outside_uris, roots

SIGNATURES = {b"\x89PNG": "png", b"\xff\xd8": "jpeg", b"RIFF": "webp", b"\xabKTX": "ktx2"}
UNDECODED = (".ktx2", ".avif")
"""Images that an extension offers beside a plain one, and that pass through unseen."""


def copy(source: Source, path: Path, turn: Floats | None = None) -> dict[Path, bytes]:
    """`turn` (4, 4) leads to another up axis."""
    document = Document(source)
    outside = [uri for it in ("buffers", "images") for uri in outside_uris(document.tables, it)]
    same = source.data.startswith(MAGIC) == (path.suffix.lower() == ".glb")
    if same and not outside and turn is None:
        return {path: source.data}
    return reopened(document, turn).file(path)


def reopened(document: Document, turn: Floats | None) -> Builder:
    """A builder that holds all of the document, its images included."""
    builder = Builder(deepcopy(document.tables))
    tables = builder.tables
    for view in tables.get("bufferViews", ()):
        compressed = spans_of(view)[1:]
        # What is compressed need not be there in full as well.
        lacking = compressed and view["buffer"] and "uri" not in tables["buffers"][view["buffer"]]
        for each in compressed if lacking else spans_of(view):
            each[DATA] = document.span(each)
    _embed_images(builder, document.source)
    if turn is not None:
        _turn_scenes(builder, turn)
    return builder


def _embed_images(builder: Builder, source: Source) -> None:
    """A missing one leaves its materials, and holds its number with a single pixel."""
    tables, missing = builder.tables, set()
    for index, image in enumerate(tables.get("images", ())):
        if "uri" not in image:
            continue
        data, kind = _content(source, image.pop("uri"))
        if not data:
            missing.add(index)
            data, kind = png(Image.new("L", (1, 1), 255)), "png"
        image.update(builder.image(data, f"image/{kind}"))

    def kept(index: int) -> int | None:
        texture: Json = tables["textures"][index]
        sources = (it.get("source") for it in (texture, *texture.get("extensions", {}).values()))
        return None if missing.intersection(sources) else index

    if missing:
        tables["materials"] = [swap_textures(each, kept) for each in tables.get("materials", ())]


def _content(source: Source, uri: str) -> tuple[bytes, str]:
    """An image's bytes, which are none if it is missing, and its kind."""
    if uri.startswith("data:"):
        data = embedded(uri)
        kinds = (kind for start, kind in SIGNATURES.items() if data.startswith(start))
        return data, next(kinds, uri[:40].partition(";")[0].partition("/")[2])
    name = unquote(uri)
    if name.lower().endswith(UNDECODED):
        path = source.find_texture(name)
        return source.read(path) if path else b"", name.lower().rpartition(".")[2]
    texture = source.texture(name)
    return (texture.data, texture.kind) if texture else (b"", "")


def _turn_scenes(builder: Builder, turn: Floats) -> None:
    """Under new parents, so that the nodes' own transforms and animations hold."""
    tables = builder.tables
    parents: dict[int, int] = {}
    tables["scenes"] = tables.get("scenes") or [{"nodes": roots(tables)}]
    for scene in tables["scenes"]:
        for at, root in enumerate(scene.get("nodes", ())):
            if root not in parents:
                node = {"name": "Up axis", "matrix": np.ravel(turn.T).tolist(), "children": [root]}
                parents[root] = builder.add("nodes", node)
            scene["nodes"][at] = parents[root]
