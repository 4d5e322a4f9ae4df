"""A model whose category is in doubt takes that of the one it is paired with."""

from dataclasses import replace

from shape_style.algorithm import Overrides, Settings, analyze, transfer


def test_a_table_taken_for_a_lamp_is_still_restyled_after_a_chair(models, shapes):
    mistaken = analyze(models["Stool"], Overrides(kind="standing"))
    assert "looks like" in transfer(shapes["Chair"], mistaken).reason
    unsure = replace(mistaken, frame=replace(mistaken.frame, doubts=(shapes["Stool"].frame,)))
    assert transfer(shapes["Chair"], unsure, Settings(alternatives=1)).alternatives
