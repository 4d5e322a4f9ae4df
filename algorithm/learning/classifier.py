"""Training the classifier that names a model's class and front."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from ..analysis.orientation.classes import CLASSES, FORMAT, TIPPED, Classifier, turned_features
from ..analysis.orientation.pose import UPRIGHT
from ..analysis.orientation.views import unit_sized
from ..geometry.arrays import Bools, Floats
from ..geometry.mesh import Mesh

HIDDEN_UNITS = 48
WEIGHT_DECAY = 2e-3
STEPS = 250


@dataclass(frozen=True, eq=False)
class Example:
    """One model that faces -Y: `features` (variants, 4, f), and which classes would be right."""

    features: Floats
    classes: Bools


def make_example(mesh: Mesh, classes: Sequence[str], variants: int, seed: int) -> Example:
    """A model as it is, and reproportioned at random; round models stay round."""
    random = np.random.default_rng(seed)
    mesh, _ = unit_sized(mesh.bare(), np.eye(3))
    meshes = [mesh] + [_reproportioned(mesh, random) for _ in range(variants - 1)]
    return Example(np.array([turned_features(each) for each in meshes]), np.isin(CLASSES, classes))


def tipped_examples(mesh: Mesh, classes: Sequence[str]) -> list[Example]:
    """The model on its back, face and side, and with legs, on its head. None of a wall lamp."""
    if "wall" in classes:
        return []
    ups = ["+Y", "-Y", "+X"] + ["-Z"] * (classes[0] in ("table", "chair", "sofa", "bed"))
    features = [turned_features(unit_sized(mesh.bare(), UPRIGHT[up])[0]) for up in ups]
    return [Example(np.array(features), np.isin(CLASSES, TIPPED))]


def _reproportioned(mesh: Mesh, random: np.random.Generator) -> Mesh:
    width, depth, height = np.ptp(mesh.bounds, axis=0)
    x, y, z = mesh.vertices.T
    waist = random.uniform(0.3, 0.7)
    z = np.interp(z / height, [0, waist, 1], [0, waist + random.uniform(-0.12, 0.12), 1]) * height
    oblong = abs(width - depth) > 0.1 * width
    stretch = np.exp(random.normal(0, [0.08 * oblong, 0.08 * oblong, 0.15]))
    moved = Mesh(np.c_[x, y, z] * stretch, mesh.corners, mesh.face_sizes, mesh.face_materials)
    return unit_sized(moved, np.eye(3))[0]


def fit_classifier(examples: Sequence[Example]) -> Classifier:
    """The weights that make the right class, unturned, likeliest; rare classes count for more."""
    features = np.concatenate([each.features for each in examples])
    counts = [len(each.features) for each in examples]
    classes = np.array([each.classes for each in examples])
    rarity = (classes @ classes.sum(axis=0) / classes.sum(axis=1)) ** -0.5
    weights = np.repeat(rarity / rarity.sum() / counts, counts)
    mean, scale = features.mean(axis=(0, 1)), features.std(axis=(0, 1)) + 0.02
    standard = ((features - mean) / scale).astype(np.float32)
    shapes = (len(mean) + 1, HIDDEN_UNITS), (HIDDEN_UNITS + 1, len(CLASSES))
    split = shapes[0][0] * shapes[0][1]
    right = np.repeat(classes, counts, axis=0)

    def unpacked(values: Floats) -> Classifier:
        values = values.astype(np.float32)
        return Classifier(values[:split].reshape(shapes[0]), values[split:].reshape(shapes[1]))

    def cost(values: Floats) -> tuple[float, Floats]:
        loss, slope = loss_and_slope(unpacked(values), standard, right, weights)
        return loss + WEIGHT_DECAY * float(values @ values) / 2, slope + WEIGHT_DECAY * values

    start = np.random.default_rng(0).normal(0, 0.1, split + shapes[1][0] * shapes[1][1])
    best = unpacked(
        minimize(cost, start, jac=True, method="L-BFGS-B", options={"maxiter": STEPS}).x
    )
    hidden = best.hidden[:-1] / scale[:, None]
    return Classifier(np.vstack([hidden, best.hidden[-1] - mean @ hidden]), best.output)


def loss_and_slope(
    classifier: Classifier, features: Floats, right: Bools, weights: Floats
) -> tuple[float, Floats]:
    """Cross-entropy of `features` (n, 4, f) against `right` (n, classes), and its flat gradient."""
    chances = classifier.chances(features)
    # What is tipped over has no front, so any turn will do.
    allowed = right[:, None] & ((np.arange(4) == 0)[:, None] | (np.array(CLASSES) == TIPPED))
    wanted = (chances + 3e-30) * allowed
    totals = wanted.sum(axis=(1, 2), keepdims=True)
    loss = -float(weights @ np.log(totals.ravel()))
    chances -= wanted / totals
    errors = (chances * weights[:, None, None]).reshape(-1, len(CLASSES)).astype(features.dtype)
    inputs = features.reshape(len(errors), -1)
    active = classifier.activations(inputs)
    inner = errors @ classifier.output[:-1].T * (active > 0)
    slopes = inputs.T @ inner, inner.sum(axis=0), active.T @ errors, errors.sum(axis=0)
    return loss, np.concatenate([slope.ravel() for slope in slopes])


def preset_text(classifier: Classifier, command: str, credits: Sequence[str]) -> str:
    """The classifier as JSON, one credit or row of weights to a line."""

    def lines(rows: Sequence[object]) -> str:
        return "[\n  " + ",\n  ".join(json.dumps(row, ensure_ascii=False) for row in rows) + "\n ]"

    fields = {
        "format": json.dumps(FORMAT),
        "command": json.dumps(command),
        "labels": json.dumps("model-labelled"),
        "credits": lines(credits),
        "classes": json.dumps(CLASSES),
        "hidden": lines(classifier.hidden.astype(float).round(4).tolist()),
        "output": lines(classifier.output.astype(float).round(4).tolist()),
    }
    return "{\n" + ",\n".join(f' "{name}": {text}' for name, text in fields.items()) + "\n}\n"
