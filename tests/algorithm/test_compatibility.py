"""The graph kernel against the paper's equations, and its gradient against finite differences."""

from dataclasses import replace

import numpy as np
import pytest
from shape_style.algorithm.assembly.assembly import Assembly
from shape_style.algorithm.demo.modelling import board, mirrored
from shape_style.algorithm.demo.plain import PINE
from shape_style.algorithm.geometry.sampling import sample
from shape_style.algorithm.learning.gradient import ProductGraphs, as_vector, with_vector
from shape_style.algorithm.measures.compatibility import (
    affinities,
    best_pair,
    drift,
    kernel,
    shape_distance,
    similarities,
    to_distance,
)
from shape_style.algorithm.measures.parameters import SHIPPED, find_preset
from shape_style.algorithm.parts.descriptors import COLUMNS, WIDTHS, describe, describe_edges
from shape_style.algorithm.parts.graph import Graph
from shape_style.algorithm.parts.roles import ROLES

UNTRAINED = find_preset("untrained").kernel


def random_graph(random, count):
    links = np.triu(random.random((3, count, count)) < 0.35, 1)
    features = random.uniform(0, 0.3, (count, sum(WIDTHS.values())))
    features[:, COLUMNS["histogram"]] /= 4
    features[:, COLUMNS["roles"]] /= 2
    return Graph(features, links | links.transpose(0, 2, 1))


def random_parameters(random):
    return with_vector(UNTRAINED, as_vector(UNTRAINED) * random.uniform(0.5, 2, 62))


def by_the_paper(one, other, parameters):
    """Eqs. 1 to 4, a pair of nodes at a time."""

    def radial(a, b, weights, sigmas):
        squares = np.array([((a[each] - b[each]) ** 2).sum() for each in COLUMNS.values()])
        return weights @ np.exp(-squares / (2 * sigmas**2))

    def edge(graph, start, end):
        return describe_edges(graph.features[[start]], graph.features[[end]])[0]

    shape = len(one.features), len(other.features)
    nodes, edges = np.zeros(shape), np.zeros(shape + shape)
    for p, q in np.ndindex(shape):
        ends = one.features[p], other.features[q]
        nodes[p, q] = radial(*ends, parameters.node_weights, parameters.node_sigmas)
        for _, a, b in np.argwhere(one.links[:, p, :, None] & other.links[:, q, None, :]):
            ends = edge(one, p, a), edge(other, q, b)
            edges[p, q, a, b] += radial(*ends, parameters.edge_weights, parameters.edge_sigmas)
    total, walks = 0, nodes
    for length, weight in enumerate(parameters.walk_weights):
        powers = (np.linalg.matrix_power(g.links.sum(axis=0), length) for g in (one, other))
        total += weight * walks / np.outer(*(each.sum(axis=1).clip(1) for each in powers))
        walks = nodes * np.tensordot(edges, walks)
    return total


@pytest.mark.parametrize("counts", [(1, 1), (1, 4), (5, 3), (6, 6)])
def test_the_kernel_is_the_papers(counts):
    random = np.random.default_rng(counts)
    one, other = (random_graph(random, count) for count in counts)
    parameters = random_parameters(random)
    expected = by_the_paper(one, other, parameters)
    assert kernel(one, other, parameters) == pytest.approx(expected, rel=1e-4)
    row, _ = ProductGraphs([(other, other), (one, other)]).kernel(parameters)
    assert row[counts[1] ** 2 :] == pytest.approx(expected.ravel(), rel=1e-4)


@pytest.mark.parametrize("seed", range(4))
def test_the_kernel_is_symmetric_definite_and_blind_to_numbering(seed):
    random = np.random.default_rng(seed)
    one, other = random_graph(random, 9), random_graph(random, 6)
    parameters, order = random_parameters(random), random.permutation(9)
    across = similarities(one, other, parameters)
    own, their = (similarities(each, each, parameters) for each in (one, other))
    assert similarities(other, one, parameters) == pytest.approx(across.T, rel=1e-4)
    assert own.diagonal() == pytest.approx(1)
    assert np.linalg.eigvalsh(np.block([[own, across], [across.T, their]])).min() > -1e-5
    shuffled = Graph(one.features[order], one.links[:, order][:, :, order])
    assert similarities(shuffled, other, parameters) == pytest.approx(across[order], rel=1e-4)


@pytest.mark.parametrize("seed", range(3))
def test_all_62_derivatives_agree_with_finite_differences(seed):
    random = np.random.default_rng(seed)
    one, other = random_graph(random, 6), random_graph(random, 4)
    product, parameters = ProductGraphs([(one, other), (one, one)]), random_parameters(random)
    values, gradient = product.kernel(parameters)
    slopes, vector = random.uniform(0.5, 1, len(values)), as_vector(parameters)
    steps = 0.01 * np.diag(vector)
    up, down = (
        np.array([product.kernel(with_vector(parameters, each))[0] @ slopes for each in moved])
        for moved in (vector + steps, vector - steps)
    )
    assert gradient(slopes) == pytest.approx((up - down) / (0.02 * vector), rel=0.01)


def test_a_graph_without_nodes_has_no_similarities():
    random = np.random.default_rng(0)
    assert similarities(random_graph(random, 0), random_graph(random, 3), UNTRAINED).shape == (0, 3)


def test_groups_are_as_compatible_as_their_best_members():
    distances = np.array([[0.0, 0.9, 0.8], [0.7, 0.6, 0.2], [0.1, 0.3, 0.5]])
    assert best_pair(distances, np.array([1, 2]), np.array([1, 2])) == (1, 2)


def test_only_the_table_of_roles_lets_one_part_stand_in_for_another_and_doubt_weakens_it():
    ours = [("leg", 1.0), ("plinth", 0.9), ("leg", 0.4), ("mattress", 1.0)]
    found = affinities(ours, [("leg", 1.0), ("mattress", 1.0)])
    assert found[:2, 0].tolist() == [1, 1] and 0 < found[2, 0] < 0.5
    assert not found[3].any() and not found[:, 1].any()


def test_a_changed_neighbor_is_felt_only_through_walks():
    graph = random_graph(np.random.default_rng(1), 6)
    features = graph.features.copy()
    features[0] += 1
    changed, neighbors = Graph(features, graph.links), graph.links[:, 0].any(axis=0)
    nodes_only = replace(UNTRAINED, walk_weights=np.eye(6)[0])
    near, far = (
        to_distance(similarities(graph, changed, each).diagonal())[neighbors]
        for each in (nodes_only, UNTRAINED)
    )
    assert near.max() < 0.01 < far.min()
    assert drift(graph, features, np.ones(6, bool), UNTRAINED) > 1
    assert drift(graph, features, np.arange(6) > 0, UNTRAINED) < 0.01


def test_an_untouched_target_has_not_drifted(shapes):
    assert shape_distance(Assembly(shapes["Table"]), UNTRAINED) < 0.01


def test_feet_are_described_as_legs_are():
    def underframe(height):
        legs = mirrored(board((0.4, 0.2, 0), (0.45, 0.25, height), PINE), "xy")
        points, roles = sample(legs, 256).points, np.equal(ROLES, "leg").astype(float)
        return describe(points, roles, np.array([1, 0.6, 1]), 1, True, height)

    feet, legs = underframe(0.15), underframe(0.9)
    for name in ("lowest", "highest", "size_z"):
        assert feet[COLUMNS[name]] == pytest.approx(legs[COLUMNS[name]], abs=0.03)


@pytest.mark.parametrize("preset", SHIPPED)
@pytest.mark.parametrize("target", ["Table", "Bench", "Stool", "Nightstand"])
def test_what_stands_on_the_floor_finds_a_chairs_legs_before_its_back(shapes, preset, target):
    chair, target = shapes["Chair"], shapes[target]
    parameters = find_preset(preset).between(chair.frame, target.frame)
    distances = to_distance(similarities(target.graph, chair.graph, parameters))

    def legs(shape):
        return np.array([e.job in ("leg", "legs") for e in shape.elements])

    back = np.array([each.box[0, 2] > chair.work + 0.05 for each in chair.elements])
    to_legs, to_back = (distances[legs(target)][:, each] for each in (legs(chair), back))
    assert to_legs.min() < parameters.element_threshold
    assert (to_legs.min(axis=1) < to_back.min(axis=1)).all()
