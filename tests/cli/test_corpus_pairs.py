"""Real heroes restyle real plain models, a few for each place in a room."""

import csv
import json
import random
import shutil
from pathlib import Path

import pytest

from .survival import losses

SEED, PAIRS = 1, 4
PLACES = {
    "table": ("table", "coffee_table"),
    "desk": ("desk",),
    "chair": ("chair", "armchair", "stool", "bench"),
    "sofa": ("sofa",),
    "bed": ("bed",),
    "cabinet": ("cabinet",),
    "shelf": ("shelf",),
    "door or mirror": ("door", "mirror"),
    "lamp": ("floor_lamp", "table_lamp"),
}
WITHOUT_LEVELS = ("door or mirror", "lamp")


def drawn(corpus, place):
    """`PAIRS` of a hero's file and a target's."""
    with (corpus / "catalogue.csv").open(newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    heroes = [each["file"] for each in rows if each["look"] == "hero"]
    fitting = [each for each in rows if each["class"] in PLACES[place] and each["look"] != "hero"]
    plain = [each for each in fitting if each["look"] == "plain"]
    targets = [each["file"] for each in (plain if len(plain) >= PAIRS else fitting)]
    draw = random.Random(f"{SEED} {place}").sample
    return list(zip(draw(heroes, PAIRS), draw(targets, PAIRS), strict=True))


@pytest.mark.parametrize("number", range(PAIRS))
@pytest.mark.parametrize("place", PLACES)
def test_what_a_piece_is_for_survives(corpus, run, place, number):
    pair = drawn(corpus, place)[number]
    copies = dict(zip(("hero.glb", "target.glb"), (corpus / each for each in pair), strict=True))
    for copy, original in copies.items():
        shutil.copyfile(original, copy)
    done = run("transfer", *copies, "-o", "result.glb", "--json")
    assert done.status == 0, (pair, done.errors)
    assert all(Path(copy).read_bytes() == each.read_bytes() for copy, each in copies.items())
    (outcome,) = json.loads(done.out)["targets"]
    assert outcome["status"] == "changed", pair
    assert losses("target.glb", "result.glb", place not in WITHOUT_LEVELS) == [], pair
