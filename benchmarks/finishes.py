"""Time the swatches of a 4K texture set, as JPEG and as PNG.

The corpus holds small textures only. So a hero's color, roughness and normal images are enlarged
to 4096 pixels, and given fine noise so that they are as slow to decode as real ones.
"""

import argparse
import statistics
import time
from dataclasses import replace
from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image
from shape_style.algorithm import Map, Material, analyze, read_finishes
from shape_style.cli.files import read_mesh

SIDE = 4096
REPEATS = 3
HEROES = ("chinese_console_table", "chinese_sofa", "steel_frame_shelves_01")


def enlarged(data: bytes, kind: str) -> np.ndarray:
    image = Image.open(BytesIO(data)).convert("RGB").resize((SIDE, SIDE), Image.Resampling.BICUBIC)
    noise = np.random.default_rng(0).integers(-3, 4, (SIDE, SIDE, 1), np.int16)
    stream = BytesIO()
    noisy = Image.fromarray((np.asarray(image) + noise).clip(0, 255).astype(np.uint8))
    noisy.save(stream, kind, quality=92, compress_level=1)
    return np.frombuffer(stream.getvalue(), np.uint8)


def in_4k(material: Material, kind: str) -> Material:
    sources = {name: each.tiles[0].tobytes() for name, each in material.maps.items()}
    large = {data: enlarged(data, kind) for data in set(sources.values())}
    maps: dict[str, Map] = {
        name: replace(each, tiles={0: large[sources[name]]}) for name, each in material.maps.items()
    }
    return replace(material, maps=maps)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    corpus = parser.parse_args().corpus
    for hero in HEROES:
        mesh = read_mesh(corpus / f"models/polyhaven/{hero}.glb")
        for kind in ("JPEG", "PNG"):
            materials = tuple(in_4k(each, kind) for each in mesh.materials)
            shape, times = analyze(replace(mesh, materials=materials)), []
            for _ in range(REPEATS):
                started = np.array([time.process_time(), time.perf_counter()])
                swatches = read_finishes(replace(shape))  # A copy, for which nothing is kept.
                times.append((time.process_time(), time.perf_counter()) - started)
            cpu, wall = map(statistics.median, np.transpose(times))
            count = len({e.material for e in swatches if e.material.is_swatch})
            print(f"{hero}, {kind}: {count} swatches in {cpu:.2f} s of CPU, {wall:.2f} s in all")


if __name__ == "__main__":
    main()
