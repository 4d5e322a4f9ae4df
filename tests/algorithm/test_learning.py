"""Mining, fitting and the learned thresholds, on small coordinated sets."""

from dataclasses import replace

import numpy as np
import pytest
from shape_style.algorithm import InputError, Mesh, analyze
from shape_style.algorithm.demo.modelling import assembled, board, mirrored, moved, turned
from shape_style.algorithm.demo.plain import PINE
from shape_style.algorithm.geometry.sampling import sample
from shape_style.algorithm.learning import fitting, kernels, style_weights
from shape_style.algorithm.learning.fitting import FOLDS, Fit, cross_validated_fit, fit
from shape_style.algorithm.learning.gradient import IS_WEIGHT, as_vector, with_vector
from shape_style.algorithm.learning.likelihood import Likelihood
from shape_style.algorithm.learning.matching import Specimen, is_plain_box, misfits
from shape_style.algorithm.learning.style_weights import Cells, style_triplets
from shape_style.algorithm.learning.thresholds import with_thresholds
from shape_style.algorithm.learning.training import mine_sets
from shape_style.algorithm.learning.triplets import PARTNERS, partners
from shape_style.algorithm.measures.compatibility import CERTAIN, similarities, to_distance
from shape_style.algorithm.measures.likeness import differences
from shape_style.algorithm.measures.parameters import (
    STYLE_TERMS,
    find_preset,
    parse_preset,
    preset_text,
)
from shape_style.algorithm.measures.style import StyleMeasure
from shape_style.algorithm.measures.style_features import StyleFeatures
from shape_style.algorithm.pipeline import learning as pipeline
from shape_style.algorithm.pipeline.learning import learn

UNTRAINED = find_preset("untrained")
LEGS = {
    "vase": ([0.5, 0.4, 0.9, 2.0, 1.6, 0.6, 1.0], 16),
    "spike": ([0.3, 2.0], 5),
    "bell": ([2.2, 1.0, 0.6, 0.5, 0.5, 0.6], 8),
}


def piece(style, x, y, height, back=False):
    radii, sides = LEGS[style]
    profile = np.column_stack([np.linspace(0, 1, len(radii)), np.multiply(radii, 0.06 * height)])
    parts = [
        mirrored(turned((x, y, 0), (x, y, height), profile, PINE, sides), "xy"),
        board((-x - 0.08, -y - 0.08, height), (x + 0.08, y + 0.08, height + 0.04), PINE),
    ]
    if back:
        parts.append(board((-x, y, height + 0.04), (x, y + 0.04, 2 * height), PINE))
    return assembled(parts)


@pytest.fixture(scope="module")
def sets():
    sizes = (0.55, 0.35, 0.7), (0.2, 0.2, 0.42, True), (0.45, 0.25, 0.4)
    return {style: [analyze(piece(style, *size)) for size in sizes] for style in LEGS}


@pytest.fixture(scope="module")
def evidence(sets):
    return mine_sets(sets, lambda stage, done: None)


@pytest.fixture(scope="module")
def likelihoods(evidence):
    return [Likelihood(some) for some in evidence.values()]


def one_leg(shape):
    mounted = [each for each in shape.elements if each.mounted]
    return min(mounted, key=lambda each: each.size[0] * each.size[1] / each.size[2])


def test_a_leg_matches_its_stretched_copy_and_no_other_leg(sets):
    tall, short = ([Specimen(one_leg(shapes[at])) for shapes in sets.values()] for at in (0, 2))
    assert ((misfits(tall, short) < 1) == np.eye(3)).all()


def test_a_box_is_plain_however_it_lies_and_a_turned_leg_or_four_posts_are_not(sets):
    post = board((0.3, 0.2, 0), (0.35, 0.25, 0.7), PINE)
    assert is_plain_box(sample(post, 256))
    assert is_plain_box(sample(moved(moved(post, (0, 0, 0), 25, 0), (0, 0, 0), 40), 256))
    assert not is_plain_box(sample(mirrored(post, "xy"), 256))
    assert not any(is_plain_box(one_leg(shapes[0]).samples) for shapes in sets.values())


def test_triplets_pair_like_with_like_against_a_third(evidence):
    assert set(evidence) == set(LEGS)
    for each in (each for some in evidence.values() for each in some):
        matched, other = each.triplets.swapaxes(0, 1)
        assert ((matched != other).any(axis=1)).all()
        for p, q in each.matched:
            one, twin = each.one.elements[p], each.other.elements[q]
            assert one.mounted == twin.mounted
            assert not (is_plain_box(one.samples) or is_plain_box(twin.samples))


def test_a_large_set_costs_linear_time():
    assert list(partners(3)) == [(0, 1), (0, 2), (1, 2)]
    assert len(list(partners(200))) < 200 * PARTNERS


def test_the_gradient_of_the_loss_agrees_with_finite_differences(likelihoods):
    vector, random = as_vector(UNTRAINED.kernel), np.random.default_rng(0)
    _, gradient = likelihoods[0].loss(UNTRAINED.kernel)
    for step in 0.01 * vector * random.uniform(0, 1, (5, len(vector))):
        up, down = (
            likelihoods[0].loss(with_vector(UNTRAINED.kernel, vector + s))[0] for s in (step, -step)
        )
        assert gradient @ step == pytest.approx((up - down) / 2, rel=0.02)


def test_a_fit_helps_on_another_set_and_lambda_makes_it_sparse(likelihoods):
    *seen, unseen = likelihoods
    free, sparse = (fit(seen, UNTRAINED.kernel, 0.01, strength) for strength in (0.01, 3))
    assert unseen.loss(free)[0] < 0.7 * unseen.loss(UNTRAINED.kernel)[0]
    assert (as_vector(sparse) > 0).all()
    assert (as_vector(free) >= 0.999 * as_vector(UNTRAINED.kernel))[~IS_WEIGHT].all()
    zeros = [(as_vector(each)[IS_WEIGHT] < 1e-3).sum() for each in (free, sparse)]
    assert zeros[1] > zeros[0] + 5


def test_a_stiff_pull_keeps_a_fit_at_its_prior(likelihoods):
    held = fit(likelihoods, UNTRAINED.kernel, 1e4, 0.01)
    assert as_vector(held) == pytest.approx(as_vector(UNTRAINED.kernel), rel=0.02)


def test_a_folds_fit_never_sees_that_fold(likelihoods, monkeypatch):
    monkeypatch.setattr(fitting, "LAMBDAS", (0.3,))
    first, second, third = likelihoods
    start = Fit.untrained(UNTRAINED.kernel)
    one, other = (
        cross_validated_fit({each: 0, second: 4}, start, 0.05, lambda: None)
        for each in (first, third)
    )
    assert len(one.without) == FOLDS
    assert one.losses[0] == first.loss(one.without[0])[0]
    assert (as_vector(one.without[0]) == as_vector(other.without[0])).all()
    assert (as_vector(one.without[4]) != as_vector(other.without[4])).any()


def test_cross_validation_rejects_a_lambda_that_wipes_out_the_weights(likelihoods, monkeypatch):
    monkeypatch.setattr(fitting, "LAMBDAS", (1e3, 0.1))
    folds = dict(zip(likelihoods, range(3), strict=True))
    found = cross_validated_fit(folds, Fit.untrained(UNTRAINED.kernel), 0.05, lambda: None)
    assert found.strength == 0.1


def test_a_special_kernel_is_kept_only_if_it_does_better_on_unseen_sets(likelihoods):
    folds = dict(zip(likelihoods, range(3), strict=True))
    lopsided = replace(
        UNTRAINED.kernel, node_weights=np.eye(14)[1] + 0.001, walk_weights=np.eye(6)[0] + 0.001
    )
    poor = Fit.untrained(lopsided)
    good = cross_validated_fit(folds, poor, 0.05, lambda: None)
    assert kernels.helps(good, poor, folds)
    assert not kernels.helps(good, good, folds)


def test_scopes_need_enough_evidence_of_their_own(evidence, monkeypatch):
    assert not list(kernels.special_scopes(evidence))
    monkeypatch.setattr(kernels, "LEAST_PAIRS", 3)
    found = {(scope, parent) for scope, parent, _ in kernels.special_scopes(evidence)}
    assert found == {("chair+table", "furniture"), ("table+table", "furniture")}


def test_thresholds_admit_the_legs_of_a_set(evidence):
    def legs(shape):
        return [each.job == "leg" and each.certainty > CERTAIN for each in shape.elements]

    everything = [each for some in evidence.values() for each in some]
    tables = (similarities(e.one.graph, e.other.graph, UNTRAINED.kernel) for e in everything)
    farthest = max(
        to_distance(table[np.ix_(legs(each.one), legs(each.other))]).max()
        for each, table in zip(everything, tables, strict=True)
    )
    lax = replace(UNTRAINED.kernel, element_threshold=1.4, shape_threshold=1.4)
    few, many = (with_thresholds(lax, everything * times) for times in (1, 30))
    assert farthest <= many.element_threshold == few.element_threshold < 1.4
    assert 0.1 < many.shape_threshold < few.shape_threshold < 1.4


def test_a_stranger_is_of_another_set_and_of_the_same_class(sets):
    home = {shape: name for name, shapes in sets.items() for shape in shapes}
    triplets = style_triplets(sets)
    assert len(triplets) == 18
    for one, kin, stranger in triplets:
        assert home[one] == home[kin] != home[stranger]
        assert kin.frame.kind == stranger.frame.kind


def test_style_is_fitted_on_the_distance_that_the_search_uses(sets):
    one, other, style = (
        StyleFeatures(sets["vase"][0]),
        StyleFeatures(sets["vase"][1]),
        UNTRAINED.style,
    )
    terms = np.minimum(differences(one, other) / [style.ceilings[n] for n in STYLE_TERMS], 1)
    weights = np.array([style.weights[name] for name in STYLE_TERMS]) / style.match_threshold
    mine, theirs = Cells.of(one), Cells.of(other)
    mean = (mine.cost(terms, weights)[0] + theirs.cost(terms.swapaxes(0, 1), weights)[0]) / 2
    assert mean == pytest.approx(StyleMeasure(one, other, style).distance)
    up = [mine.cost(terms, weights + step)[0] for step in 1e-6 * np.eye(len(weights))]
    cost, *gradient = mine.cost(terms, weights)
    assert gradient == pytest.approx((np.array(up) - cost) / 1e-6, abs=1e-4)


def test_style_weights_go_to_the_term_that_tells_sets_apart(sets, monkeypatch):
    home = {shape: name for name, shapes in sets.items() for shape in shapes}
    random = np.random.default_rng(0)

    def noise_but_for_one_term(one, other):
        gaps = np.zeros_like(differences(one, other)) + random.random(len(STYLE_TERMS))
        gaps[..., 2] = home[one.shape] != home[other.shape]
        return gaps

    monkeypatch.setattr(style_weights, "differences", noise_but_for_one_term)
    weights = style_weights.fit_style(style_triplets(sets) * 10).weights
    assert weights[STYLE_TERMS[2]] > 0.6


def test_learning_is_repeatable_reports_progress_and_skips_what_it_must(sets):
    flat = Mesh.from_faces(np.zeros((3, 3)), [range(3)])
    damaged, skips, marks = sets | {"vase": [*sets["vase"], flat]}, [], []
    preset = learn(
        damaged,
        name="Studio",
        credits=["Us"],
        skipped=lambda *skip: skips.append(skip),
        progress=lambda stage, done: marks.append(done),
    )
    assert skips == [("vase", 3, "the model's faces have no area")]
    assert marks == sorted(marks)
    assert 0 <= marks[0] < 0.9 < marks[-1] <= 1
    assert preset_text(preset) == preset_text(learn(sets, name="Studio", credits=["Us"]))
    assert "9 models in 3 sets" in parse_preset(preset_text(preset)).note
    assert sum(preset.style.weights.values()) == pytest.approx(1)
    with pytest.raises(InputError, match="model 4 of vase: the model's faces have no area"):
        learn(damaged)


def test_a_model_whose_analysis_breaks_is_skipped_with_the_reason(sets, monkeypatch):
    monkeypatch.setattr(pipeline, "analyze", lambda mesh: [][0])
    damaged, skips = sets | {"bell": [piece("bell", 1, 1, 1), *sets["bell"]]}, []
    preset = learn(damaged, skipped=lambda *skip: skips.append(skip))
    assert skips == [("bell", 0, "its analysis failed (IndexError: list index out of range)")]
    assert not np.allclose(preset.curves.weights, UNTRAINED.curves.weights)
    with pytest.raises(IndexError):
        learn(damaged)


def test_too_little_data_is_refused_with_what_is_missing(sets):
    with pytest.raises(InputError, match=r"at least 2 sets.*there is 1"):
        learn({"vase": sets["vase"], "alone": sets["bell"][:1]})
    crates = [board((0, 0, 0), size, PINE) for size in ((1, 1, 1), (2, 1, 1), (1, 1, 2))]
    with pytest.raises(InputError, match=r"parts that recur.*found 0 from 0.*plain boxes"):
        learn({"crates": crates, "more crates": crates})
