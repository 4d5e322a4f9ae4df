"""Preset files, and the choice of a kernel."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from shape_style.algorithm import InputError, Settings, transfer
from shape_style.algorithm.learning.gradient import as_vector
from shape_style.algorithm.measures.parameters import (
    DEFAULT,
    FORMAT,
    MOST_BYTES,
    SHIPPED,
    find_preset,
    load_preset,
    parse_preset,
    preset_names,
    preset_text,
    save_preset,
)
from shape_style.algorithm.parts.frame import Frame

UNTRAINED = find_preset("untrained")
FORMAT_2 = Path(__file__).with_name("released") / "preset.json"


def frame(kind):
    return Frame(np.eye(4), kind)


def marked(threshold):
    return replace(UNTRAINED.kernel, element_threshold=threshold)


@pytest.mark.parametrize("name", SHIPPED)
def test_a_shipped_preset_is_as_the_program_writes_it(name):
    assert preset_text(find_preset(name)) == SHIPPED[name].read_text(encoding="utf-8")


def test_the_learned_preset_says_where_it_came_from():
    learned = find_preset("learned")
    assert learned.command.startswith("shape-style learn ")
    assert learned.credits
    assert not np.allclose(as_vector(learned.kernel), as_vector(UNTRAINED.kernel), rtol=0.5)


def test_classes_come_before_the_category_and_that_before_the_general_kernel():
    special = {"chair+table": marked(0.1), "furniture": marked(0.2)}
    preset = replace(UNTRAINED, kernel=marked(0.3), special=special)
    chair, table, bed, lamp = map(frame, ("chair", "table", "bed", "standing"))
    pairs = (chair, table), (table, chair), (chair, bed), (lamp, lamp), (chair, lamp)
    assert [preset.between(*p).element_threshold for p in pairs] == [0.1, 0.1, 0.2, 0.3, 0.3]


def test_a_kernels_name_forces_it(tmp_path, monkeypatch):
    special = {"chair+table": marked(0.1), "lamp": marked(0.2)}
    save_preset(replace(UNTRAINED, kernel=marked(0.3), special=special), tmp_path / "all.json")
    monkeypatch.setitem(SHIPPED, "learned", tmp_path / "all.json")
    assert preset_names() == ("learned", "untrained", "general", "chair+table", "lamp")
    chosen = [find_preset(name) for name in ("learned", "lamp", "general")]
    limits = [each.between(frame("chair"), frame("table")).element_threshold for each in chosen]
    assert limits == [0.1, 0.2, 0.3]


def test_no_choice_is_the_default_and_a_wrong_one_lists_the_right_ones():
    assert preset_text(find_preset()) == preset_text(find_preset(DEFAULT))
    with pytest.raises(InputError, match=r"baroque: no such preset.*learned, untrained, general"):
        find_preset("baroque")
    with pytest.raises(InputError, match=r"absent\.json: the preset cannot be read"):
        find_preset("absent.json")


def test_a_saved_preset_comes_back_and_a_rewritten_one_is_read_anew(tmp_path):
    path = tmp_path / "new folder" / "Möbel.json"
    for threshold in (0.5, 0.75):
        preset = replace(UNTRAINED, special={"lamp": marked(threshold)}, credits=("Łukasz (MIT)",))
        save_preset(preset, path)
        loaded = find_preset(str(path))
        assert loaded.special["lamp"].element_threshold == threshold
    assert loaded.credits == ("Łukasz (MIT)",)
    assert as_vector(loaded.kernel) == pytest.approx(as_vector(UNTRAINED.kernel))
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("version", [1, 2])
def test_an_older_preset_opens_whole_and_gives_the_roles_no_weight(tmp_path, version):
    old = json.loads(FORMAT_2.read_text(encoding="utf-8")) | {"format": version}
    kernels = old["compatibility"]
    kernels["lamp"] = kernels["general"] | {"element_threshold": 0.2}
    curves = old["curves"] if version == 2 else json.loads(preset_text(UNTRAINED))["curves"]
    text = json.dumps({key: each for key, each in old.items() if (key, version) != ("curves", 1)})
    (tmp_path / "old.json").write_text(text)
    migrated = json.loads(preset_text(load_preset(tmp_path / "old.json")))
    for kernel in migrated["compatibility"].values():
        for side in ("node", "edge"):
            assert (
                kernel[f"{side}_weights"].pop("roles") == 0 < kernel[f"{side}_sigmas"].pop("roles")
            )
    for scope, kernel in migrated["compatibility"].items():
        widened = kernel.pop("element_threshold") / kernels[scope].pop("element_threshold")
        assert widened == pytest.approx(1.3, abs=1e-3), "as it used to be for a base or a shade"
    assert migrated == old | {"format": FORMAT, "curves": curves}
    assert (tmp_path / "old.json").read_text() == text


def test_a_folder_a_huge_file_and_endless_brackets_are_refused(tmp_path):
    with (tmp_path / "huge.json").open("wb") as file:
        file.truncate(MOST_BYTES + 1)
    for path in (tmp_path, tmp_path / "huge.json"):
        with pytest.raises(InputError, match="ordinary file of at most 10 MB"):
            load_preset(path)
    with pytest.raises(InputError, match="damaged"):
        parse_preset("[" * 10**6)


def test_a_newer_format_is_told_from_damage(tmp_path):
    (tmp_path / "next.json").write_text(json.dumps({"format": FORMAT + 1}))
    with pytest.raises(
        InputError, match=rf"next\.json: the preset has format {FORMAT + 1}.*upgrade"
    ):
        load_preset(tmp_path / "next.json")


@pytest.mark.parametrize("text", [b"", b"[]", b"{}", b"3", b"\xff\x00\xfe", b'{"format": 1, "na'])
def test_what_is_no_preset_is_refused(text):
    with pytest.raises(InputError, match="damaged"):
        parse_preset(text)


@pytest.mark.parametrize("bad", [None, "0.5", -1, float("nan"), float("inf"), [], {}])
def test_no_number_can_be_damaged_unnoticed(bad):
    stored = json.loads(preset_text(UNTRAINED))
    kernel = stored["compatibility"]["general"]
    tables = [kernel, stored["style"], stored["curves"]]
    tables += [each for table in tables for each in table.values() if isinstance(each, dict)]
    places = [(table, key) for table in tables for key in table]
    for table, key in [*places, (kernel["walk_weights"], 3)]:
        good, table[key] = table[key], bad
        with pytest.raises(InputError, match="damaged"):
            parse_preset(json.dumps(stored))
        table[key] = good


def test_a_kernel_of_zeros_is_refused():
    empty = replace(UNTRAINED, kernel=replace(UNTRAINED.kernel, node_weights=np.zeros(14)))
    with pytest.raises(InputError, match="zero"):
        parse_preset(preset_text(empty))


def test_a_transfer_obeys_the_preset_it_is_given(shapes, tmp_path):
    curves = replace(UNTRAINED.curves, threshold=0.01)
    save_preset(replace(UNTRAINED, kernel=marked(0.01), curves=curves), tmp_path / "strict.json")
    learned, strict = (
        transfer(
            shapes["Chair"], shapes["Table"], Settings(1, preset, edits=("substitute", "deform"))
        )
        for preset in ("learned", str(tmp_path / "strict.json"))
    )
    assert learned.alternatives
    borrowed = strict.alternatives[0].mesh.select(strict.alternatives[0].face_parts > 0)
    assert strict.alternatives[0].changes == ("Replace the legs",)  # By plain bars, with no score.
    assert borrowed.face_count < learned.alternatives[0].mesh.face_count / 10
