"""Remake docs/gallery.md and its pictures from the corpus's CC0 models."""

import argparse
import csv
from pathlib import Path

import numpy as np
from shape_style.algorithm import Settings, transfer
from shape_style.cli.files import read_mesh
from shape_style.cli.picture import Tile, grid, render

DOCS = Path(__file__).parents[1] / "docs"
SIZE = 300
SECTIONS = {
    "Furniture": {
        "s03": "A chair styles a table",
        "s09": "A nightstand styles a desk",
        "s10": "A nightstand styles a chest of drawers",
        "s19": "A stool styles a chair",
        "s20": "A pedestal table styles a bar table",
        "s29": "An armchair styles a sofa",
    },
    "Lamps": {"s38": "A table lamp styles a pendant", "m13": "A floor lamp styles a chandelier"},
    "Cutlery": {"s43": "A knife styles a fork", "s44": "A spoon styles a fork"},
    "Tea sets": {"s45": "A teapot styles a mug", "s46": "A sugar bowl styles a teapot"},
}
INTRODUCTION = """# Gallery

The best result of each pair, with default settings and no retouching. All the models are CC0.
The pairs were chosen to show it well; [Results](method/results.md) has rooms drawn at random.
"""


def rows_by(path: Path, key: str) -> dict[str, dict[str, str]]:
    return {row[key]: row for row in csv.DictReader(path.read_text().splitlines())}


def entry(corpus: Path, name: str, title: str, models: list[dict[str, str]]) -> str:
    """Draws one pair, and returns its paragraph."""
    if not all(model["licence"].startswith("CC0") for model in models):
        raise SystemExit(f"{name}: not both models are CC0")
    exemplar, target = (read_mesh(corpus / model["file"]) for model in models)
    result = transfer(exemplar, target, Settings(alternatives=1))
    best = next(iter(result.alternatives), None)
    mesh = best.mesh if best else target
    frame = np.concatenate([target.points, mesh.points])
    tiles = [
        Tile(render(exemplar, SIZE), "Exemplar"),
        Tile(render(target, SIZE, frame=frame), "Target"),
        Tile(render(mesh, SIZE, frame=frame), "Result", f"{mesh.triangle_count:,} triangles"),
        Tile(render(mesh, SIZE, azimuth=215, elevation=10, frame=frame), "From behind"),
    ]
    grid([tiles]).save(DOCS / "images" / "gallery" / f"{name}.jpg", quality=88)
    said = f"{'; '.join(best.changes)}." if best else result.reason
    one, other = (f"`{Path(model['file']).stem}` by {model['author']}" for model in models)
    return (
        f"**{title}.** {said}\n\n![{title}](images/gallery/{name}.jpg)\n\nModels: {one}; {other}.\n"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    corpus = parser.parse_args().corpus
    catalogue = rows_by(corpus / "catalogue.csv", "file")
    pairs: dict[str, dict[str, str]] = {}
    for name in ("showcase", "matching", "random"):
        pairs |= rows_by(corpus / f"{name}.csv", "id")
    (DOCS / "images" / "gallery").mkdir(exist_ok=True)
    page = [INTRODUCTION]
    for heading, titles in SECTIONS.items():
        page.append(f"## {heading}\n")
        for name, title in titles.items():
            models = [catalogue[pairs[name][role]] for role in ("exemplar", "target")]
            page.append(entry(corpus, name, title, models))
    (DOCS / "gallery.md").write_text("\n".join(page), encoding="utf-8")


if __name__ == "__main__":
    main()
