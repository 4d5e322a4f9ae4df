"""Measure buried faces, lightmaps and Max Triangles on a list of pairs."""

import argparse
import csv
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from shape_style.algorithm import Settings, analyze
from shape_style.algorithm.assembly.finishing.finish import finish
from shape_style.algorithm.assembly.game.buried import buried_faces
from shape_style.algorithm.assembly.game.charts import laid_out
from shape_style.algorithm.assembly.game.lightmaps import cleared
from shape_style.algorithm.assembly.game.overlap import overlapping, uv_areas
from shape_style.algorithm.geometry.rays import Caster
from shape_style.algorithm.geometry.sampling import sphere_directions
from shape_style.algorithm.measures.parameters import find_preset
from shape_style.algorithm.pipeline.mix import Mix
from shape_style.algorithm.pipeline.pair import Pair
from shape_style.cli.files import read_mesh

LIMITS = (1500, 500)


def quiet(*_):
    pass


def timed(function, *arguments):
    started = time.process_time()
    return function(*arguments), 1000 * (time.process_time() - started)


def faces_seen(mesh, box):
    """By 8 cameras all round the `box`; -1 for the background."""
    size, caster = np.linalg.norm(box[1] - box[0]), Caster(mesh)
    pixels = size * np.random.default_rng(0).uniform(-0.5, 0.5, (30000, 2))
    starts = (
        (box.mean(axis=0) + pixels @ np.linalg.svd(view[None])[2][1:] - size * view, view)
        for view in sphere_directions(8)
    )
    return np.concatenate([caster.cast(*each)[1] for each in starts])


def measured(exemplar, target):
    light = laid_out(target, target.main_uvs, np.zeros(target.face_count, dtype=bool))
    target = replace(target, uvs={**(target.uvs or {"UVMap": target.main_uvs}), "Light": light})
    pair = Pair(Mix.of(analyze(exemplar)), analyze(target), find_preset())
    if not (found := pair.search(Settings(alternatives=1), quiet)[0]):
        return {}
    assembly = found[0].assembly
    made = finish(assembly, pair.mix.exemplars[0])
    mesh, nothing = made.mesh, np.zeros(made.mesh.face_count, dtype=bool)
    gone, burying = timed(buried_faces, made, assembly, nothing)
    lighting = timed(cleared, mesh, "Light", ~nothing, made.parts > 0, nothing)[1]
    seen, full = faces_seen(mesh, mesh.bounds), pair.transfer(Settings(1), quiet).alternatives[0]
    areas = uv_areas(full.mesh, full.mesh.uvs["Light"])
    shared = overlapping(full.mesh, full.mesh.uvs["Light"], areas >= 0)
    figures = {
        "triangles": mesh.triangle_count,
        "buried, % of faces": 100 * gone.mean(),
        "pixels that showed one, %": 100 * gone[seen[seen >= 0]].mean(),
        "burying, ms": burying,
        "lightmap, ms": lighting,
        "lightmap overlap, %": 100 * areas @ shared / areas.sum(),
        "surface without lightmap area, %": 100
        * np.average(areas == 0, weights=full.mesh.face_areas),
    }
    for limit in (e for e in LIMITS if target.triangle_count < e < full.mesh.triangle_count):
        light = pair.transfer(Settings(1, max_triangles=limit), quiet).alternatives[0]
        figures[f"{limit}: has every edit"] = same = light.changes == full.changes
        figures[f"{limit}: triangles"] = light.mesh.triangle_count
        if same:
            one, other = seen >= 0, faces_seen(light.mesh, mesh.bounds) >= 0
            figures[f"{limit}: silhouette, %"] = 100 * (one & other).sum() / (one | other).sum()
    return figures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path, help="a CSV file with `exemplar` and `target`")
    path, found = parser.parse_args().pairs, {}
    for row in csv.DictReader(path.read_text().splitlines()):
        models = (read_mesh(path.parent / row[each]) for each in ("exemplar", "target"))
        for name, value in measured(*models).items():
            found.setdefault(name, []).append(float(value))
    for name, values in found.items():
        least, median, most = np.percentile(values, [0, 50, 100])
        spread = (
            f"least {least:.4g}, median {median:.4g}, mean {np.mean(values):.4g}, most {most:.5g}"
        )
        print(f"{name} ({len(values)} pairs): {spread}")


if __name__ == "__main__":
    main()
