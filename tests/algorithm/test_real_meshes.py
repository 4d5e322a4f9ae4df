"""Models as people really have them give the clean model's result, in the right place."""

import numpy as np
import pytest
from shape_style.algorithm import Overrides, analyze, transfer
from shape_style.algorithm.analysis.frame import UPRIGHT
from shape_style.algorithm.analysis.overrides import KINDS


def test_a_lying_target_comes_back_where_it_lay(models, shapes):
    matrix = np.eye(4)
    matrix[:3] = np.c_[UPRIGHT["+Y"].T * 25.4, [300, -20, 7]]
    lying = analyze(models["Table"].transformed(matrix), Overrides(up="+Y"))
    result = transfer(shapes["Chair"], lying).alternatives[0]
    clean = transfer(shapes["Chair"], shapes["Table"]).alternatives[0]
    assert result.changes == clean.changes
    np.testing.assert_allclose(result.mesh.bounds, clean.mesh.transformed(matrix).bounds, atol=0.1)


@pytest.mark.parametrize("kind", KINDS)
def test_a_model_can_be_analysed_as_any_kind(models, kind):
    shape = analyze(models["Table"], Overrides(kind=kind))
    assert shape.frame.kind == kind
    assert shape.elements
