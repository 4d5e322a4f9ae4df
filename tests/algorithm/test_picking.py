"""Affinity propagation, the score, the search by representatives, and `pick`."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from shape_style.algorithm import (
    Entry,
    InputError,
    Overrides,
    analyze,
    pick,
    transfer,
)
from shape_style.algorithm.demo import furniture_set
from shape_style.algorithm.measures.compatibility import similarities
from shape_style.algorithm.measures.parameters import find_preset
from shape_style.algorithm.pipeline.mix import Mix
from shape_style.algorithm.pipeline.pair import Pair
from shape_style.algorithm.search import picking
from shape_style.algorithm.search.affinity import representatives
from shape_style.algorithm.search.forecast import standardized, votes
from shape_style.algorithm.search.prospects import Prospects
from shape_style.algorithm.search.rehearsal import BASE, Lender, Rehearsal
from shape_style.algorithm.search.summary import summarize
from shape_style.training.picking.fitting import fitted

from . import solids

MODELS = {**furniture_set(), "Chest": solids.chest(), "Plain Chair": solids.chair()}
MODELS["Long Table"] = MODELS["Table"].transformed(np.diag([1.3, 1, 1, 1]))


def entries(*names):
    return [Entry(name, name, lambda name=name: MODELS[name]) for name in names]


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(scope="module")
def chair():
    return analyze(MODELS["Chair"])


def blobs(seed, count, size, spread=0.05):
    random = np.random.default_rng(seed)
    labels = random.permutation(np.arange(count * size) % count)
    return np.eye(count)[labels] + random.normal(0, spread, (len(labels), count)), labels


@pytest.mark.parametrize("spread", [0.05, 0])
@pytest.mark.parametrize("count", [3, 4, 7])
def test_affinity_propagation_finds_how_many_clusters_there_are(count, spread):
    points, labels = blobs(count, count, 12, spread)
    similarity = -cdist(points, points, "sqeuclidean")
    leaders = representatives(similarity, np.median(similarity))
    assert len(set(leaders)) == count
    assert (labels[leaders] == labels).all() and (leaders[leaders] == leaders).all()


@pytest.mark.parametrize("seed", range(5))
def test_affinity_propagation_comes_near_the_best_choice_of_representatives(seed):
    points = np.random.default_rng(seed).random((10, 2))
    similarity = -cdist(points, points, "sqeuclidean")
    preference = np.median(similarity)

    def worth(leaders):
        return similarity[:, list(leaders)].max(axis=1).sum() + preference * len(leaders)

    best = max(worth(each) for size in range(1, 11) for each in combinations(range(10), size))
    assert worth(set(representatives(similarity, preference))) > 1.15 * best


@pytest.mark.parametrize("count", [1, 2, 30])
def test_items_that_are_all_alike_still_get_representatives(count):
    leaders = representatives(np.zeros((count, count)), 0)
    assert len(leaders) == count and (leaders[leaders] == leaders).all()


class Heights:
    """Prospects for a library of points, of which the highest is best."""

    def outline(self, point):
        return point

    def scores(self, points):
        return points[:, -1] ** 2

    def score(self, point):
        return point[-1] ** 2


@pytest.mark.parametrize("at_once", [600, 150])
def test_the_search_finds_the_best_after_scoring_a_few(monkeypatch, at_once):
    monkeypatch.setattr(picking, "MOST_AT_ONCE", at_once)
    points, _ = blobs(0, 10, 40)
    scores = picking.search_library(Heights(), list(points), 3)
    assert set(np.argsort(-points[:, -1])[:3]) <= set(scores)
    assert len(scores) < len(points) / 3
    assert len(picking.search_library(Heights(), list(points), 400)) == 400


@pytest.mark.parametrize("copies", [300, 400])
def test_many_copies_do_not_make_many_clusters(copies):
    points, _ = blobs(0, 10, 40)
    points[:copies] = 0
    assert len(set(picking.clusters(points)[:copies])) == 1


def test_a_look_that_the_target_has_already_counts_for_nothing(chair):
    summary = summarize(chair)
    assert Prospects(summary, find_preset()).score(summary) == 0


def test_another_category_is_picked_only_where_its_class_is_asked_for(chair, monkeypatch):
    lamp = analyze(MODELS["Chair"], Overrides(kind="standing"))
    monkeypatch.setattr("shape_style.algorithm.pipeline.library.analyze", lambda mesh: lamp)
    assert pick(chair, entries("Chair")).candidates == 0
    assert pick(chair, entries("Chair"), kind="standing").candidates == 1
    assert pick(chair, entries("Chair"), kind="table").candidates == 0
    assert pick(lamp, entries("Chair")).candidates == 1


def test_the_kernel_is_the_transfers_own(chair):
    prospects, graph = Prospects(summarize(chair), find_preset()), analyze(MODELS["Stool"]).graph
    for name in ("learned", "untrained"):
        kernel = find_preset(name).kernel
        expected = similarities(graph, chair.graph, kernel)
        np.testing.assert_allclose(prospects.similarities(graph, kernel), expected, atol=1e-3)


def rehearsal(exemplar, target, compatible=True):
    return Rehearsal(Lender(summarize(exemplar), find_preset().style), target, compatible)


@pytest.mark.parametrize("name", ["Table", "Stool", "Chest"])
def test_a_rehearsal_starts_from_the_transfers_own_distance(chair, name):
    target = analyze(MODELS[name])
    expected = Pair(Mix.of(chair), target, find_preset()).trials.style.distance
    assert rehearsal(chair, summarize(target)).distance == pytest.approx(expected, abs=0.03)


def test_only_what_can_be_exchanged_is_rehearsed(chair):
    table = summarize(analyze(MODELS["Table"]))
    parts = table.parts.copy()
    parts["job"] = "mattress"
    swept, replaced = (rehearsal(chair, table, each).edits()[BASE] for each in (False, True))
    assert 0 < swept[0] < replaced[0]
    assert not rehearsal(chair, replace(table, parts=parts)).edits().any()


def test_a_body_on_the_floor_is_rehearsed_on_feet(chair):
    chest = summarize(analyze(MODELS["Chest"]))
    parts = chest.parts.copy()
    parts["job"] = "panel"
    for footless in (0, 1):
        body = replace(chest, parts=parts, traits=chest.traits | {"footless": footless})
        assert rehearsal(chair, body).edits()[BASE].any() == footless


def test_the_pick_gains_more_than_the_last_in_a_real_transfer(chair, cache):
    library = entries("Chest", "Table", "Bench", "Nightstand")
    first, *_, last = (each.place for each in pick(chair, library, cache).best)
    tried = {each.place: each for each in pick(chair, library, cache, trials=4).best}
    assert tried[first].merit > tried[last].merit and tried[first].gain > tried[last].gain
    real = transfer(chair, library[first].load()).alternatives[0]
    assert tried[first].gain == pytest.approx(real.gain)


def test_the_forecast_is_fitted_as_it_is_read():
    points = np.random.default_rng(0).normal(size=(600, 3))
    wanted = np.sign(points[:, 0]) + points[:, 1]
    forecast = fitted(points[:500], wanted[:500], np.arange(500) % 20)
    leaves = votes(standardized(points[500:], forecast.means, forecast.spreads), forecast.nodes)
    for found in (leaves, forecast.standings(points[500:])):
        assert np.abs(found - wanted[500:]).mean() < 0.25


def test_scores_depend_on_neither_cache_nor_order_nor_unit(chair, cache):
    library = entries("Stool", "Table")
    small = Entry("Table", "small", lambda: MODELS["Table"].transformed(np.diag([0.25] * 3 + [1])))
    runs = [(library, cache), (library[::-1], cache), ([small, library[0]], None)]
    first, *others = ({each.name: each.score for each in pick(chair, *run).best} for run in runs)
    assert others == [first, pytest.approx(first, abs=0.01)]


def test_the_count_the_class_and_the_exemplar_itself(cache):
    exemplar, *_ = library = entries("Chair", "Table", "Plain Chair", "Long Table")
    picks = pick(exemplar, library, cache, count=2)
    assert (len(picks.best), picks.candidates) == (2, 3)
    tables = pick(exemplar, library, cache, kind="table").best
    assert {(each.name, each.kind) for each in tables} == {
        ("Table", "table"),
        ("Long Table", "table"),
    }
    assert pick(exemplar, [], cache, trials=1).best == ()


def test_trials_go_by_merit_and_put_failures_last(chair, cache, monkeypatch):
    library, told = entries("Table", "Bench", "Stool", "Nightstand"), []
    outcomes = iter([(0, None), (0.4, -0.5), (0.2, 1.0)])
    monkeypatch.setattr("shape_style.algorithm.pipeline.picking.trial", lambda *_: next(outcomes))
    places = [each.place for each in pick(chair, library, cache).best]
    tried = pick(chair, library, cache, trials=3, progress=lambda _, done: told.append(done)).best
    assert [places.index(each.place) for each in tried] == [2, 1, 3, 0]
    assert [each.gain for each in tried] == [0.2, 0.4, None, 0]
    assert [each.merit for each in tried] == [1.0, -0.5, None, None]
    assert told == sorted(told) and 0.5 < told[-1] < 1


def test_bad_entries_are_skipped_but_a_bad_exemplar_is_refused(chair, cache):
    chest = MODELS["Chest"]
    flat = Entry("Flat", "flat", lambda: replace(chest, vertices=chest.vertices * (1, 0, 0)))
    picks = pick(chair, [flat, Entry("Faulty", "faulty", lambda: 1 / 0), *entries("Table")], cache)
    assert [each.place for each in picks.best] == [2]
    assert [each.name for each in picks.skipped] == ["Flat", "Faulty"]
    assert picks.skipped[0].reason == "the model's faces have no area"
    with pytest.raises(InputError, match="Flat: the model's faces have no area"):
        pick(flat, entries("Table"), cache)


@pytest.mark.parametrize("option", [{"count": 0}, {"trials": -1}, {"kind": "x"}, {"preset": "x"}])
def test_a_bad_option_is_refused_before_any_work(option):
    with pytest.raises(InputError):
        pick(Entry("Chair", "", pytest.fail), [], **option)
