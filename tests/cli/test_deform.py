import json
from pathlib import Path

import numpy as np
import pytest
from plyfile import PlyData, PlyElement
from shape_style.algorithm.demo import plain
from shape_style.algorithm.geometry.sampling import sample
from shape_style.cli.clouds import read_cloud
from shape_style.cli.files import read_mesh, write_mesh


@pytest.fixture
def stool():
    write_mesh(plain.stool(), "stool.obj")
    return read_mesh("stool.obj")


def foot_width(points):
    return np.ptp(points[(points[:, 2] < 0.05) & (points[:, :2] > 0).all(axis=1), 0])


def test_a_mesh_keeps_its_faces_and_uvs(run, stool):
    done = run("deform", "stool.obj", "--set", "Sturdy=1", "-o", "out.obj", "--json")
    report, after = json.loads(done.out), read_mesh("out.obj")
    assert (done.status, report["category"], report["method"]) == (0, "furniture", "teacher")
    assert report["attributes"][0].items() >= {"name": "sturdy", "value": 1}.items()
    assert foot_width(after.points) > 1.3 * foot_width(stool.points)
    assert after.face_sizes.tolist() == stool.face_sizes.tolist()
    assert after.main_uvs == pytest.approx(stool.main_uvs)


def test_in_turn_goes_on_from_the_last_shape(run, stool):
    twice = ("--set", "sturdy=1", "--set", "sturdy=1")
    assert run("deform", "stool.obj", *twice, "--in-turn", "-o", "out.glb").status == 0
    assert foot_width(read_mesh("out.glb").points) > 1.8 * foot_width(stool.points)


def test_like_matches_another_model(run, stool):
    run("deform", "stool.obj", "--set", "sturdy=0.6", "-o", "stout.glb")
    done = run("deform", "stool.obj", "--like", "stout.glb", "-o", "out.glb", "--json")
    assert json.loads(done.out)["attributes"][0]["value"] == pytest.approx(0.6, abs=0.2)


def test_without_values_the_attributes_are_listed(run, stool):
    out = run("deform", "stool.obj").out
    assert "furniture, as a mesh" in out and "splayed" in out and "width" in out
    assert "(no effect here)" not in out
    assert "(no effect here)" in run("deform", "stool.obj", "--no-loops").out


@pytest.mark.parametrize("ending", ["obj", "glb"])
def test_curvy_adds_loops_unless_told_not_to(run, ending):
    write_mesh(plain.table(), name := f"table.{ending}")
    run("deform", name, "--set", "width=1", "curvy=1", "--in-turn", "-o", f"bent.{ending}")
    done = run("deform", name, "--set", "curvy=1", "--no-loops", "-o", f"same.{ending}")
    before, bent, same = (read_mesh(f"{each}.{ending}") for each in ("table", "bent", "same"))
    assert "curvy has no effect" in done.errors[0] and same.face_count == before.face_count
    shins = bent.points[np.abs(bent.points[:, 2] - 0.3) < 0.05, 0]
    assert shins.max() < bent.points[bent.points[:, 2] < 0.01, 0].max() - 0.04
    assert np.ptp(bent.bounds[:, 0]) == pytest.approx(1.3 * np.ptp(before.bounds[:, 0]), rel=0.02)
    assert np.ptp(bent.main_uvs, axis=0) == pytest.approx(np.ptp(before.main_uvs, axis=0))
    assert [each.name for each in bent.materials] == [each.name for each in before.materials]
    assert ending == "glb" or 3 not in bent.face_sizes


def test_a_cloud_keeps_its_colors_and_its_normals_turn(run):
    spots = sample(plain.stool(), 3000)
    reds = np.arange(3000).astype("u1")
    columns = [*spots.points.T.astype("f4"), *spots.normals.T.astype("f4"), reds]
    table = np.rec.fromarrays(columns, names="x,y,z,nx,ny,nz,red")
    PlyData([PlyElement.describe(table, "vertex")]).write("cloud.ply")
    done = run("deform", "cloud.ply", "--set", "splayed=1", "-o", "out.ply")
    assert done.status == 0 and "as a point set" in done.out
    after = PlyData.read("out.ply")["vertex"].data
    assert after.dtype == table.dtype and (after["red"] == reds).all()
    outer = (spots.normals[:, 0] > 0.99) & (spots.points[:, 0] > 0.15) & (spots.points[:, 2] < 0.3)
    assert (after["x"] - table["x"])[outer].mean() > 0.015
    assert after["nz"][outer].mean() > 0.04


def test_text_points_may_have_y_up_and_more_columns(run):
    x, y, z = sample(plain.stool(), 2000).points.T
    np.savetxt("cloud.xyz", np.c_[x, z, -y, np.arange(2000)])
    assert run("deform", "cloud.xyz", "--up", "y", "--set", "splayed=1", "-o", "o.xyz").status == 0
    after = np.loadtxt("o.xyz")
    assert (after[:, 3] == np.arange(2000)).all()
    assert np.ptp(after[z < 0.05, 0]) > np.ptp(x[z < 0.05]) + 0.04


@pytest.mark.parametrize(
    "text",
    ["X,Y,Z\n0.5,1,2\n3,4,5\n", "2\n0,5;1;2\r\n3;4;5\r\n", "0.5 1 2 1.#QNAN\n3 4 5 -nan(ind)"],
)
def test_spellings_of_two_points(text):
    Path("cloud.xyz").write_bytes(text.encode())
    assert read_cloud(Path("cloud.xyz"), None, set()).points.tolist() == [[0.5, 1, 2], [3, 4, 5]]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("stool.obj --set fluffy=1 -o out.obj", "sturdy, slender, tapered, curvy, splayed"),
        ("stool.obj --set sturdy=3 -o out.obj", "from -1 to 1"),
        ("stool.obj --set sturdy -o out.obj", "NAME=VALUE"),
        ("stool.obj --set sturdy=1", "-o OUT"),
        ("stool.obj --set sturdy=1 sturdy=0 -o out.obj", "set twice"),
        ("stool.obj --set sturdy=1 -o stool.obj", "never overwritten"),
        ("ball.xyz --set sturdy=1 -o out.xyz", "unlike any category"),
        ("ball.xyz --set sturdy=1 -o out.obj", ".ply or .xyz"),
        ("ball.xyz --like stool.obj -o out.xyz", "needs faces"),
        ("words.xyz --set sturdy=1 -o out.xyz", "not a readable XYZ"),
    ],
)
def test_bad_input_gets_one_line(run, stool, arguments, cause):
    points = np.random.default_rng(0).normal(size=(2000, 3))
    np.savetxt("ball.xyz", points / np.linalg.norm(points, axis=1)[:, None])
    Path("words.xyz").write_text("one two three")
    done = run("deform", *arguments.split())
    assert done.status == 2 and len(done.errors) == 1 and cause in done.errors[0]
    assert not list(Path().glob("out.*"))
