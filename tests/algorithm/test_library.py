"""The cache: by content, and proof against damage, other versions and other runs."""

import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from shape_style.algorithm import Entry, analyze
from shape_style.algorithm.demo.plain import stool
from shape_style.algorithm.pipeline import library
from shape_style.algorithm.pipeline.library import Cache, files_digest
from shape_style.algorithm.search.summary import summarize

STOOL = stool()
ENTRY = Entry("Stool", "../any/text\udc80", lambda: STOOL)


@pytest.fixture(scope="module")
def summary():
    return summarize(analyze(STOOL.bare()))


@pytest.fixture
def analyzed(monkeypatch, summary):
    """The meshes that were analysed. The work itself is done only once."""
    meshes = []
    monkeypatch.setattr(library, "analyze", meshes.append)
    monkeypatch.setattr(library, "summarize", lambda shape: summary)
    return meshes


def assert_same(one, other):
    np.testing.assert_equal(vars(one.frame), vars(other.frame))
    np.testing.assert_equal(one.graph.features, other.graph.features)
    np.testing.assert_equal(one.graph.links, other.graph.links)
    np.testing.assert_equal(one.parts, other.parts)
    assert list(one.traits.items()) == list(other.traits.items())


def test_a_cached_model_comes_back_whole_under_any_name_without_loading(tmp_path, summary):
    cache = Cache(tmp_path / "new" / "folder")
    assert not cache.has(ENTRY.key)
    cache.summary(ENTRY)
    assert cache.has(ENTRY.key) and not cache.has("another key")
    assert_same(cache.summary(Entry("Renamed", ENTRY.key, pytest.fail)), summary)
    assert [path.parent for path in tmp_path.rglob("*.npz")] == [tmp_path / "new" / "folder"]


def test_no_damage_gives_a_wrong_summary(tmp_path, summary, analyzed):
    cache, random = Cache(tmp_path), np.random.default_rng(0)
    cache.summary(ENTRY)
    (path,) = tmp_path.iterdir()
    whole = path.read_bytes()
    places = [*random.integers(len(whole), size=40), *range(0, 600, 3)]
    flipped = [whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :] for at in places]
    for damaged in (b"", b"text", whole[:100], whole[:-1], *flipped):
        path.write_bytes(damaged)
        assert_same(cache.summary(ENTRY), summary)
        assert cache.has(ENTRY.key)
    assert len(analyzed) > 40


def test_an_entry_of_other_code_is_replaced(tmp_path, monkeypatch, analyzed):
    Cache(tmp_path).summary(ENTRY)
    monkeypatch.setattr(library, "CODE", "newer")
    for _ in range(2):
        Cache(tmp_path).summary(ENTRY)
    assert len(analyzed) == 2
    assert len(list(tmp_path.iterdir())) == 1


def test_the_digest_follows_content_and_not_place(tmp_path):
    def digest(folder, *texts):
        (tmp_path / folder).mkdir()
        for number, text in enumerate(texts):
            (tmp_path / folder / str(number)).write_text(text)
        return files_digest(sorted((tmp_path / folder).iterdir()))

    assert digest("a", "x", "yz") == digest("b", "x", "yz") != digest("c", "xy", "z")


def test_a_reader_never_meets_half_an_entry(tmp_path, summary, analyzed):
    Cache(tmp_path).summary(ENTRY)

    def rewrite_and_read(_):
        Cache(tmp_path)._write(ENTRY.key, summary)
        return Cache(tmp_path).summary(ENTRY)

    with ThreadPoolExecutor(4) as pool:
        for found in pool.map(rewrite_and_read, range(100)):
            assert_same(found, summary)
    assert len(list(tmp_path.iterdir())) == 1
    assert len(analyzed) == 1 or os.name == "nt"  # There, an entry is shut while it is replaced.


def test_an_unusable_folder_costs_one_warning(tmp_path, summary, analyzed, caplog):
    (tmp_path / "file").write_text("mine")
    cache = Cache(tmp_path / "file")
    for _ in range(2):
        assert_same(cache.summary(ENTRY), summary)
    assert ["cannot be cached" in each for each in caplog.messages] == [True]
    assert (tmp_path / "file").read_text() == "mine"
